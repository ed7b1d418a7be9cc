import functools

import pytest

from hil.firmware.build import build
from tests.runtime.isolated.harness import source_of, write_harness
from tests.runtime.isolated.part import Part

VOLUMES = """<volume_table>
  <volume name="SMALL" size="65536" base="65536"/>
  <volume name="LARGE" size="131072" base="131072"/>
</volume_table>"""


@pytest.fixture(scope="session")
def harnessed(tmp_path_factory):
    @functools.cache
    def built(component, unwired, beside, defines):
        folder = tmp_path_factory.mktemp("isolated")
        functions = write_harness(folder, component, unwired.split(), beside)
        if "VOLUME_" in component:
            (folder / "volumes-stm25p.xml").write_text(VOLUMES)
        home = source_of(component).parent
        include = [home] if home.parent.name == "apps" else []
        image = build(folder / "BenchC.nc", folder / "out", defines=dict(defines), include=include)
        return image, functions

    return built


@pytest.fixture
def isolate(harnessed):
    """Boots a mote with one component. The test fails if it does what would fail on a board."""
    parts = []

    def boot(component, answers=(), *, unwired="", beside="", id=1, **defines):
        built = harnessed(component, unwired, beside, tuple(defines.items()))
        parts.append(Part(*built, answers, id))
        return parts[-1]

    yield boot
    assert [str(found) for part in parts for found in part.network.take_findings()] == []
