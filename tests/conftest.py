import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[1]


def pytest_pycollect_makemodule(module_path):
    """Seeds the property tests. `flash test` has none, and is spared the import."""
    if module_path.parent.name != "rack":
        from hypothesis import settings

        settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
        settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = CHECKOUT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    from tests.report.chromium import Chromium

    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with Chromium(program, tmp_path_factory.mktemp("chromium")) as running:
        yield running


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def app_image():
    """motehil's own application, as `flash` builds it."""
    from hil.firmware.project import build_project, load_project

    return build_project(load_project(CHECKOUT))


@pytest.fixture(scope="session")
def motehil():
    """Runs the installed command, or another `program` of the environment, as a user would."""

    def run(*words, cwd, program="motehil", timeout=600):
        return subprocess.run(
            [Path(sys.executable).with_name(program), *map(str, words)],
            cwd=cwd,
            env={name: value for name, value in os.environ.items() if name != "MOTEHIL_RACK"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    return run
