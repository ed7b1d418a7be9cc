"""The emulator, behind the same four protocols as a rack of boards."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec

from hil.bench.emulated.flash_store import FlashStore, flash_store
from hil.bench.emulated.meter import EmulatedMeter
from hil.bench.protocols import Parity, Slot, Source
from hil.bench.rack_file import RackFile
from hil.bench.request import BenchRequest
from hil.emulator import Air, Finding, Network
from hil.errors import RackError
from hil.firmware.image import Image

if TYPE_CHECKING:
    from hil.emulator import Board

USB_LATENCY_S = 0.004
DESK_SPACING_M = 0.5


def positions(rack_file: RackFile) -> dict[int, tuple[float, float]]:
    """Motes with no position of their own stand side by side, as on a desk."""
    row = math.ceil(math.sqrt(len(rack_file.motes)))
    return {
        mote.id: mote.position or (n % row * DESK_SPACING_M, n // row * DESK_SPACING_M)
        for n, mote in enumerate(rack_file.boards)
    }


class EmulatedBench:
    source: Source = "emulated"
    is_physical = False
    next_test_time = 0.0

    @classmethod
    @contextmanager
    def open(cls, request: BenchRequest) -> Iterator[Self]:
        with nullcontext() if request.private else request.lock():
            store = flash_store(request.project, request.rack_path, keep=not request.private)
            with closing(cls(request.rack_file, request.images, store)) as bench:
                yield bench

    def __init__(self, rack_file: RackFile, images: Mapping[int, Image], store: FlashStore) -> None:
        self.clock = self
        self._images, self._store = images, store
        self._start_network(rack_file)

    def begin_test(
        self, rack_file: RackFile, lost: Collection[int], set_aside: Collection[int]
    ) -> dict[int, RackError]:
        """A new emulator each time, so that a test's result never depends on those before it."""
        self.close()
        self._start_network(rack_file)
        return {}

    def save_captures_in(self, folder: Path) -> None:
        """Its meters give whole traces, which the record keeps."""

    def _start_network(self, rack_file: RackFile) -> None:
        air = Air(**msgspec.structs.asdict(rack_file.radio))
        self.network = Network(positions(rack_file), seed=rack_file.seed, air=air)
        self.medium = self.network.air
        for link in rack_file.links:
            for sender, receiver in link.ways:
                self.medium.set_link(sender, receiver, link.gain_db, link.loss)
        for mote in rack_file.boards:
            if mote.crystal_ppm is not None:
                self.network.boards[mote.id].environment.set_crystal(mote.crystal_ppm)
        self.slots: dict[int, Slot] = {}
        self._sockets: list[_Socket] = []
        for id, board in self.network.boards.items():
            board.set_sht11(rack_file.sht11)
            if id in self._store.contents:
                board.restore_flash(self._store.contents[id])
            if image := self._images.get(id):
                board.name_functions(image.functions, image.data_end)
            socket = _Socket(id, board)
            self._sockets.append(socket)
            self.slots[id] = Slot(
                socket,
                EmulatedMeter(board),
                board,
                board.set_climate,
                surroundings=board.environment,
                panel=board,
                activity=board.activity,
                debugger=board.debugger,
            )

    def now(self) -> float:
        return self.network.now

    def wait(self, until: float) -> None:
        self.network.run(until, USB_LATENCY_S)
        # Bytes that nobody reads must end only one wait, or time would stand still.
        for socket in self._sockets:
            if pieces := socket.board.read():
                socket.arrived += pieces

    def take_findings(self) -> list[Finding]:
        return self.network.take_findings()

    def close(self) -> None:
        if self.network.now:  # only a mote that has run can have been flashed
            self._store.update({id: board.flash for id, board in self.network.boards.items()})


class _Socket:
    """One emulated board's port."""

    has_control_lines = True

    def __init__(self, id: int, board: "Board") -> None:
        self.name = f"emulated port {id}"
        self.board = board
        self.arrived: list[tuple[float, bytes]] = []

    def configure(self, baud: int, parity: Parity) -> None:
        self.board.configure(baud, parity)

    def set_dtr(self, asserted: bool) -> None:
        self.board.set_dtr(asserted)

    def set_rts(self, asserted: bool) -> None:
        self.board.set_rts(asserted)

    def write(self, data: bytes) -> None:
        self.board.write(data)

    def read(self) -> list[tuple[float, bytes]]:
        arrived, self.arrived = self.arrived, []
        return arrived
