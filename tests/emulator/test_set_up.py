"""A set-up that is cut short is done again, whatever it left behind."""

import os
import runpy
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def script(checkout, tmp_path):
    """The names of `invoke`, as in a checkout of its own that has a venv."""
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").touch()
    return runpy.run_path(shutil.copy(checkout / "invoke", tmp_path))


def test_a_step_that_was_cut_short_is_due_even_for_the_inputs_before_it(script, tmp_path):
    source = tmp_path / "source.py"

    def is_due_with(text):
        source.write_text(text)
        with script["step"]("project", [source]) as is_due:
            if text == "cut short":
                raise KeyboardInterrupt
        return is_due

    assert is_due_with("whole") and not is_due_with("whole")
    with pytest.raises(KeyboardInterrupt):
        is_due_with("cut short")
    assert is_due_with("whole")


def test_a_package_that_is_half_installed_is_forgotten(script, tmp_path):
    packages = tmp_path / ".venv/lib/python3.11/site-packages"
    for name in (
        "whole-1.dist-info/INSTALLER",
        "half-1.dist-info/METADATA",
        "~ld-1.dist-info/INSTALLER",
    ):
        (packages / name).parent.mkdir(parents=True)
        (packages / name).touch()

    script["forget_unfinished_installs"]()

    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


def test_only_what_a_killed_build_wrote_is_built_again(checkout, tmp_path):
    def build(work):
        code = f"import os, setup\nwith setup.redoing_unfinished_work(): {work}"
        environment = {**os.environ, "PYTHONPATH": str(checkout)}
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, timeout=60)
        return {path.name for path in (tmp_path / "build").rglob("*.*")}

    (tmp_path / "build/cython").mkdir(parents=True)
    assert build("open('build/cython/old.c', 'w')") == {"old.c"}
    killed = "open('build/cython/new.c', 'w'), open('build/new.so', 'w'), os.kill(os.getpid(), 9)"
    assert build(killed) == {"old.c", "new.c", "new.so"}
    assert build("pass") == {"old.c"}


def test_the_first_run_compiles_and_fetches_with_its_first_packages_alone(checkout, script):
    code = """
import sys
before = set(sys.modules)
from pathlib import Path
from hil.emulator import compiler
import hil.firmware.toolchain
compiler.marked_modules(Path("hil"))
print(*{name.partition(".")[0].lower() for name in sys.modules.keys() - before})
"""
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=checkout, timeout=60)
    outside = set(imported.decode().split()) - {"hil", *map(str.lower, sys.stdlib_module_names)}
    assert outside <= set(script["FIRST_PACKAGES"])
