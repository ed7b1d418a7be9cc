"""One mote's connection: packets both ways, and commands that are repeated until answered."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache
from typing import Any

from hil.bench.protocols import Port
from hil.errors import FirmwareError, InputError, RackError
from hil.events import Recorder, SerialBytes
from hil.interleave import poll
from hil.link.framing import BYTE_SECONDS, Ack, Frame, Packet, Request, encode
from hil.link.messages import Message, am_type_of, decode
from hil.link.printed import PLAIN_TEXT
from hil.link.receiver import Receiver
from hil.rack.mote_clock import MoteClock
from hil.rack.scheduler import Scheduler
from hil.rack.wire import WIRE, part_for

TRIES = 8
ANSWER_S = 0.3
RELAYED_TRIES = 30
"""A mote whose radio sleeps asks for its commands every 4 s, and one such call may be lost."""
_FRAME_OVERHEAD = 13
_ESIZE, _EINVAL, _ENOMEM = 2, 6, 10
_ERRORS = {_ESIZE: "the image was built from other headers", _EINVAL: "it is invalid"}


class InvalidCommandError(FirmwareError):
    pass


class MissingCommandError(FirmwareError):
    """The mote is sound, and its image lacks the part that a call needs."""


class SilentMoteError(RackError):
    pass


@cache
def _require_token(kind: type[Message]) -> None:
    """The mote takes a command's first byte as its token, whatever the header calls that byte."""
    with suppress(InputError):
        if bytes(kind(token=0xFF))[:1] == b"\xff":
            return
    raise InputError(
        f"`{kind.__name__}` cannot be a command. Make `nx_uint8_t token` its first field, by "
        "which motehil knows the reply."
    )


class Connection:
    def __init__(self, mote: int, port: Port, scheduler: Scheduler, record: Recorder) -> None:
        self.mote, self.port, self.clock = mote, port, scheduler.clock
        self._scheduler = scheduler
        self.mote_clock = MoteClock()
        self.listeners: list[Callable[[float, Packet], None]] = []
        self.frames = Receiver()
        self.last_heard: float | None = None
        self.lost: RackError | None = None
        """Why the port cannot be read."""
        self.boots = 0
        """Goes up at each sign that the mote has started again."""
        self._lent = False
        self._record = record
        self._gateway: Connection | None = None
        self._relayed_number: int | None = None
        self._latest: dict[int, tuple[float, bytes]] = {}
        self._counter = 0
        self._acked: int | None = None
        self._in_use = False
        scheduler.pumps.append(self._pump)

    def reach_through(self, gateway: "Connection") -> None:
        self._gateway = gateway
        self.hear_through(gateway)

    def hear_through(self, gateway: "Connection") -> None:
        """A mote that was reached by radio answers that way until it reboots, even on USB."""
        if self._unwrap not in gateway.listeners:
            gateway.listeners.append(self._unwrap)

    @property
    def is_relayed(self) -> bool:
        return self._gateway is not None

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Leaves the port to the bootloader's client."""
        self._lent = True
        try:
            yield
        finally:
            self._lent = False
            self.forget_boot()

    def forget_boot(self) -> None:
        """The host has reset the mote, or switched it on."""
        self.lost = self._relayed_number = None
        self._take(self.clock.now(), self.frames.restart())
        self.note_boot()

    def note_boot(self) -> None:
        self.boots += 1
        self.mote_clock.forget()

    async def send(self, am_type: int, payload: bytes) -> None:
        """Returns once the mote's serial stack has acknowledged it."""
        if self._gateway:
            raise InputError(
                f"Mote {self.mote} is reached via mote {self._gateway.mote}, so `send` has no "
                "serial link to it. Take the message through CommandC, and call `mote.command`."
            )
        async with self._turn():
            sequence = self._next_number()
            for _ in range(TRIES):
                self._acked = None
                self._write(sequence, Packet(am_type, payload, self.mote))
                if await poll(self.clock, lambda: self._acked == sequence or None, ANSWER_S):
                    return
        raise self.silence(f"a message of AM type {am_type:#04x}", TRIES)

    async def command(
        self, kind: type[Message], /, *, answer: Any = None, tries: int = TRIES, **fields: Any
    ) -> Any:
        """Returns the reply's value or, where the mote sends one before it, the `answer`."""
        _require_token(kind)  # type: ignore[arg-type]  # the class itself is hashable
        async with self._turn():
            token = self._next_number()
            packet = Packet(am_type_of(kind), bytes(kind(token=token, **fields)), self.mote)
            first_sent = self.clock.now()
            tries = max(tries, RELAYED_TRIES) if self.is_relayed else tries
            for _ in range(tries):
                self._latest.clear()
                self._write(token, packet)
                reply = await poll(self.clock, lambda: self._reply_to(token), ANSWER_S)
                if reply is None or reply.result == _ENOMEM:
                    continue
                self.mote_clock.sighted(
                    reply.now,
                    first_sent + (len(packet.payload) + _FRAME_OVERHEAD - 1) * BYTE_SECONDS,
                    reply.received_at - (len(bytes(reply)) + _FRAME_OVERHEAD - 2) * BYTE_SECONDS,
                )
                if reply.result:
                    why = _ERRORS.get(reply.result, f"error_t {reply.result}")
                    error = InvalidCommandError if reply.result == _EINVAL else FirmwareError
                    raise error(f"Mote {self.mote} refused {kind(**fields)}: {why}.")
                if answer is None:
                    return reply.value
                if (answered := self._newest(answer)) is not None:
                    return answered
        raise self.silence(f"the command `{kind.__name__}`", tries)

    async def command_or_explain(self, kind: type[Message], /, **options: Any) -> Any:
        """As `command`, but it tells a silent mote from an image that lacks the command."""
        heard_before = self.last_heard
        try:
            return await self.command(kind, **options)
        except SilentMoteError as silence:
            if self.last_heard == heard_before and not self.is_relayed:
                raise  # it has not even acknowledged the frames
            try:
                await self.command(WIRE.identify)
            except RackError:
                raise silence from None
            raise MissingCommandError(
                f"Mote {self.mote} answers, but its image has no command `{kind.__name__}`. "
                f"Wire in {part_for(kind)}."
            ) from silence

    def silence(self, what: str, tries: int) -> RackError:
        return self.lost or SilentMoteError(
            f"Mote {self.mote} on {self.port.name} did not answer {what} in {tries} tries. "
            f"{self.health()} Check its cable and power, and that it holds the image under test."
        )

    def health(self) -> str:
        text = "Nothing has come from it."
        if self.last_heard is not None:
            ago = self.clock.now() - self.last_heard
            text = f"It was last heard at {self.last_heard:.1f} s, {ago:.1f} s ago."
        if self.frames.damaged:
            text += (
                f" Damaged frames: {self.frames.damaged}, the last with {self.frames.last_damage}."
            )
        return text

    def _next_number(self) -> int:
        self._counter = (self._counter + 1) % 256
        return self._counter

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """A mote has one buffer, so it gets one request at a time. Each holder has a deadline."""
        while self._in_use:
            await poll(self.clock, lambda: not self._in_use or None, ANSWER_S)
        self._in_use = True
        try:
            yield
        finally:
            self._in_use = False

    def _newest(self, kind: Any) -> Any:
        time, payload = self._latest.get(kind._am_type, (0, None))
        return None if payload is None else decode(kind, payload, time)

    def _reply_to(self, token: int) -> Any:
        reply = self._newest(WIRE.reply)
        return reply if reply is not None and reply.token == token else None

    def _write(self, sequence: int, packet: Packet) -> None:
        if self._gateway:
            parcel = WIRE.relayed(mote=self.mote, type=packet.am_type, payload=packet.payload)
            self._gateway._write(sequence, Packet(WIRE.AM_RELAYED, bytes(parcel)))
            return
        data = encode(Request(sequence, packet))
        self._record(SerialBytes(time=self.clock.now(), mote=self.mote, to_mote=True, data=data))
        self.port.write(data)

    def _pump(self) -> None:
        if self._lent:
            return
        if self._gateway:
            with suppress(RackError):  # its own port may well be unplugged
                self.port.read()
            return
        try:
            pieces, self.lost = self.port.read(), None
        except RackError as error:
            pieces, self.lost = [], error
        for time, data in pieces:
            self._record(SerialBytes(time=time, mote=self.mote, to_mote=False, data=data))
            self._take(time, self.frames.feed(time, data))
        if self.frames.is_holding:
            now = self.clock.now()
            self._take(now, self.frames.settle(now))

    def _take(self, time: float, received: Sequence[Frame | bytes]) -> None:
        for each in received:
            if isinstance(each, Packet):
                self._deliver(time, each)
            elif isinstance(each, Ack):
                self._acked, self.last_heard = each.sequence, time
            elif isinstance(each, bytes):
                self._deliver(time, Packet(PLAIN_TEXT, each))

    def _unwrap(self, time: float, packet: Packet) -> None:
        if packet.am_type == WIRE.AM_RELAYED:
            parcel = WIRE.relayed.from_bytes(packet.payload)
            if parcel.mote == self.mote and parcel.number != self._relayed_number:
                self._relayed_number = parcel.number
                self._deliver(time, Packet(parcel.type, bytes(parcel.payload)))

    def _deliver(self, time: float, packet: Packet) -> None:
        self.last_heard = self._scheduler.heard_at = time
        self._latest[packet.am_type] = time, packet.payload
        for listener in self.listeners:
            listener(time, packet)
