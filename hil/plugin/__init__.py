"""The pytest plugin: options and fixtures. The rest is imported only when a test needs a rack."""

import gc
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from hil.garbage import collect_less_often
from hil.link import mig
from hil.plugin import hooks
from hil.project_folder import project_above

if TYPE_CHECKING:
    import pandas as pd

    from hil.plugin.lending import LendingPlugin
    from hil.plugin.measuring import Measure
    from hil.rack.rack import Rack

LENDING = "motehil-lending"


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    mig.offer()
    if early_config.known_args_namespace.motehil_run:  # a command's pytest, or one of its workers
        collect_less_often()


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hooks)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("motehil", "tests on a rack of motes").addoption
    add("--rack", type=Path, metavar="FILE", help="the rack file (default: $MOTEHIL_RACK)")
    add("--image", type=Path, metavar="FILE", help="an image built elsewhere, ELF or Intel HEX")
    add("--only", metavar="IDS", help="use just these motes of the rack, as in 0,1,4")
    add("--wait", type=float, default=0, metavar="SECONDS", help="wait for a rack that is held")
    add("--readings", type=Path, metavar="FILE", help="a table for the `trace` fixture")
    add("--day-first", action="store_true", default=None, help="its dates are as in 31/12/2026")
    add("--month-first", action="store_false", dest="day_first", help="or as in 12/31/2026")
    add("--coverage", action="store_true", help="write the firmware's coverage to coverage.lcov")
    add("--sanitize", action="store_true", help="fail for the firmware's array overruns and races")
    add("--reports", type=Path, metavar="DIR", help="where runs are kept (default: reports)")
    add("--motehil-run", type=Path, metavar="DIR", help="add to this run, and leave it unfinished")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "seed(n): the emulated rack's seed for this test")
    config.addinivalue_line("markers", "radio(**keys): the emulated rack's [radio] for this test")
    config.addinivalue_line("markers", "accept(text): a finding or reboot with this text may pass")
    config.addinivalue_line("markers", "firmware(app, defines): the image for this test")
    in_project = config.option.rack or _project(config)
    if in_project and getattr(config.option, "dist", "no") != "no":
        _lending(config)  # pytest-xdist's controller collects nothing, but owns the run


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if config.option.motehil_run or any("rack" in getattr(i, "fixturenames", ()) for i in items):
        _lending(config)


def pytest_collection_finish(session: pytest.Session) -> None:
    if session.config.option.motehil_run:
        gc.freeze()  # what has been imported stays, and pytest searches it again as it ends


def _project(config: pytest.Config) -> Path | None:
    return project_above(config.rootpath) or project_above(config.invocation_params.dir)


def _lending(config: pytest.Config) -> "LendingPlugin":
    from hil.plugin.lending import LendingPlugin
    from hil.plugin.recording import RecordingPlugin

    lending: LendingPlugin | None = config.pluginmanager.get_plugin(LENDING)
    if lending is None:
        folder = _project(config) or config.invocation_params.dir
        recording = RecordingPlugin(config, folder)
        lending = LendingPlugin(config, folder, recording)
        config.pluginmanager.register(recording)
        config.pluginmanager.register(lending, LENDING)
    return lending


@pytest.fixture
def rack(request: pytest.FixtureRequest) -> Iterator["Rack"]:
    """Gives a `Rack` whose motes have just been reset, and have no faults."""
    __tracebackhide__ = True
    with _lending(request.config).clean_rack(request.node) as clean:
        yield clean


@pytest.fixture
def measure(request: pytest.FixtureRequest, rack: "Rack") -> "Measure":
    """Gives a `Measure`, which records figures and holds them to their limits."""
    return _lending(request.config).measure_for(rack)


@pytest.fixture(scope="session")
def trace(pytestconfig: pytest.Config) -> "pd.DataFrame | None":
    """Gives the table that `test --trace FILE` names, with a column for each sensor, or None."""
    from hil.rack.trace import read_trace

    option = pytestconfig.option
    return read_trace(option.readings, option.day_first) if option.readings else None
