"""A timer is on time even if it is started while the timers' own code is under way."""

import pytest

from hil.emulator import Network
from hil.firmware.build import build
from tests.runtime.conftest import PROGRAMS


@pytest.mark.parametrize("from_interrupt", [0, 1], ids=["awaited in a handler", "in an interrupt"])
def test_a_timer_fires_on_time_when_it_is_started(tmp_path, from_interrupt):
    image = build(
        PROGRAMS / "RestartsAppC.nc", tmp_path, defines={"FROM_INTERRUPT": from_interrupt}
    )
    network = Network({0: (0, 0)}, seed=1)
    network.boards[0].load(image.for_node(0).segments)
    network.run(16)

    started, fired, late = (
        int.from_bytes(network.boards[0].peek(image.symbols[f"RestartsP__{name}"], 2), "little")
        for name in ("started", "fired", "late")
    )
    assert started > 1000 and started - fired <= 1 and late == 0, (started, fired, late)
