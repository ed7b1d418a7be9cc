"""Compiles the emulator, and each module whose first line is a Cython directive.

docs/explanation/compiling.md explains both.
"""

import gc
import os
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

sys.path.insert(0, str(Path(__file__).parent))  # A build does not put the source on the path.
from hil.emulator import compiler

JOINED = Path("build/joined/_core.pyx")
# Cython's own support code, which it would otherwise put in every module.
SHARED = Extension(
    "hil._cython_support", ["build/cython/_cython_support.c"], extra_compile_args=["-g0", "-O2"]
)


def emulator():
    try:
        source = compiler.join(compiler.marked_modules(Path("hil")))
    except SyntaxError as error:
        sys.exit(str(error))
    # An unchanged file keeps its date, and so is not compiled again.
    if not JOINED.exists() or JOINED.read_text(encoding="utf-8") != source:
        JOINED.parent.mkdir(parents=True, exist_ok=True)
        JOINED.write_text(source, encoding="utf-8")
    return Extension("hil.emulator._core", [str(JOINED)])


def separate_modules():
    for path in sorted(Path("hil").rglob("*.py")):
        if path.read_bytes().startswith(b"# cython:"):
            name = ".".join(path.with_suffix("").parts)
            yield Extension(name, [str(path)], extra_compile_args=["-g0"])


class BuildWhatChanged(build_ext):
    """An editable install builds in a fresh folder, and so would compile everything each time."""

    def run(self):
        if self.editable_mode or self.inplace:
            self.build_lib, self.build_temp = "build/editable/lib", "build/editable/temp"
        super().run()


@contextmanager
def redoing_unfinished_work():
    """A build that is killed, or fills the disk, leaves cut-off files that look up to date."""
    began = Path("build/unfinished")
    if began.exists():
        for path in [*Path("build/cython").rglob("*.c"), *Path("build").rglob("*.so")]:
            if path.stat().st_mtime_ns >= began.stat().st_mtime_ns:
                path.unlink()
    began.touch()
    yield
    began.unlink()


# Looking for garbage takes half of Cython's time, and finds little.
gc.set_threshold(1_000_000)

if __name__ == "__main__":  # Cython's workers may import this file.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Cython's workers carry on, and print traces
    cores = os.cpu_count()
    Path("build/cython").mkdir(parents=True, exist_ok=True)
    with redoing_unfinished_work():
        modules = cythonize(
            [emulator(), *separate_modules(), SHARED],
            build_dir="build/cython",
            shared_utility_qualified_name=SHARED.name,
            nthreads=cores,
            quiet=True,
        )
        setup(
            packages=[*find_packages(include=["hil*"]), "hil.nesc"],
            package_dir={"": ".", "hil.nesc": "nesc"},
            ext_modules=modules,
            options={"build_ext": {"parallel": cores}},
            cmdclass={"build_ext": BuildWhatChanged},
        )
