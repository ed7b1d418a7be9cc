"""A mote that plays any number of neighbours, frame by frame, and the frames that others send."""

import struct
from typing import NamedTuple

from hil.link import framing

BROADCAST = NO_ROUTE = 0xFFFF
AM_BEACON, AM_DATA, AM_FORGE = 0x70, 0x71, 7
PULL = 0x80
FRAME_S = 0.025
"""For the serial line, the backoff and the air."""
TURNAROUND_S = 0.0003
"""Two radios that begin within this time do not sense each other."""


class Sent(NamedTuple):
    time: float
    destination: int
    am_type: int
    payload: bytes


class CtpHeader(NamedTuple):
    options: int = 0
    thl: int = 0
    etx: int = 100
    origin: int = 9
    sequence: int = 0
    type: int = 6

    def __bytes__(self):
        return struct.pack(">BBHHBB", *self)

    @classmethod
    def of(cls, sent):
        return cls(*struct.unpack_from(">BBHHBB", sent.payload))


class Forger:
    """The mote `id`, which runs ForgerAppC, and the one mote that is under test."""

    def __init__(self, network, run, id, target):
        self.id, self.target, self.run = id, target, run
        self._network, self._frames = network, []
        network.start_capture()

    def send(self, source, destination, am_type, payload, power=31, wait=FRAME_S):
        """Sends it again if the target began a frame at that moment, and so could not hear it."""
        envelope = struct.pack(">HHBB", source, destination, am_type, power)
        request = framing.Request(0, framing.Packet(AM_FORGE, envelope + bytes(payload)))
        self._network.boards[self.id].write(framing.encode(request))
        self.run(wait)
        self._frames += (new := self._network.take_frames())
        ours, theirs = ([f.time for f in new if f.mote == id] for id in (self.id, self.target))
        if ours and any(abs(ours[-1] - time) < TURNAROUND_S for time in theirs):
            self.send(source, destination, am_type, payload, power, wait)

    def beacon(self, source, etx, sequence=0, parent=0, options=0):
        payload = struct.pack(">BBBHH", 0, sequence % 256, options, parent, etx)
        self.send(source, BROADCAST, AM_BEACON, payload)

    def data(self, source, payload=b"", to=None, power=31, wait=FRAME_S, **header):
        to = self.target if to is None else to
        self.send(source, to, AM_DATA, bytes(CtpHeader(**header)) + bytes(payload), power, wait)

    def take_frames(self):
        """All that the target has sent since the last call, with its acknowledgements."""
        frames, self._frames = self._frames + self._network.take_frames(), []
        return [frame for frame in frames if frame.mote == self.target]

    def take(self, am_type):
        """The target's messages of that type since the last call. Others are dropped."""
        return [
            Sent(frame.time, int.from_bytes(frame.data[5:7], "little"), am_type, frame.data[11:-2])
            for frame in self.take_frames()
            if frame.data[10:11] == bytes([am_type])
        ]
