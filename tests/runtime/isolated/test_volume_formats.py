"""Logs and configurations at the edges of their formats, in docs/reference/storage.md."""

import struct
from binascii import crc_hqx
from collections import defaultdict

import pytest

from tests.runtime.isolated.part import EBUSY, EINVAL, ESIZE, SUCCESS

SECTOR, BLOCK = 65536, 4096


def with_flash(part):
    """The part's `flash` has the bytes of each sector."""
    flash = part.flash = defaultdict(lambda: bytearray(b"\xff" * SECTOR))

    def program(sector, at, source, size):
        for place, byte in enumerate(part.board.peek(source, size), at):
            flash[sector][place] &= byte

    part.answers |= {
        "Flash.read": lambda n, at, to, size: part.board.program(to, bytes(flash[n][at:][:size])),
        "Flash.crc": lambda n, at, size, crc: crc_hqx(flash[n][at:][:size], crc),
        "Flash.isBlank": lambda n, at, size: set(flash[n][at:][:size]) <= {0xFF},
        "Flash.program": program,
        "Flash.erase": lambda n: flash.pop(n, None) and None,
    }
    return part


def finish(part, *call):
    assert any(part(*call, settle=0) for _ in range(400))


def record(data, decay=0):
    return struct.pack("<BBH", len(data), len(data) ^ 0xFF, crc_hqx(data, 0xFFFF) ^ decay) + data


def filling(size):
    """Records that take so many bytes in all."""
    return record(bytes(252)) * (size // 256) + record(bytes(size % 256 - 4))


class Log:
    """A log of one sector, whose number is the last before the numbers wrap."""

    START = 0xFFFF * SECTOR

    def __init__(self, isolate, blocks, full=False):
        self.part = with_flash(isolate("new LogVolumeP(VOLUME_LARGE, FALSE)"))
        self.part.answers |= {
            "Sectors.oldest": 0xFFFF,
            "Sectors.count": 1,
            "Sectors.areAllInUse": full,
            "Sectors.find": lambda number: number ^ 0xFFFF,
            "Crc.seededCrc16": lambda crc, at, size: crc_hqx(self.part.board.peek(at, size), crc),
        }
        self.sector, self.buffer = self.part.flash[0], self.part.hold(bytes(600))
        for number, data in enumerate(blocks):
            at = number * BLOCK or 8
            self.sector[at : at + len(data)] = data

    def do(self, *command):
        if refusal := self.part(*command, settle=0):
            return refusal
        assert self.part("LogWrite.sync", settle=0) == EBUSY
        finish(self.part, "Job.step")
        self.part("Job.done", SUCCESS, settle=0)
        (self.done,) = self.part.took("Log")
        return self.done[-1]

    def append(self, data):
        self.part.board.program(self.buffer, data)
        return self.do("LogWrite.append", self.buffer, len(data))

    def read(self, size, at=None):
        assert at is None or self.do("LogRead.seek", (self.START + at) % 2**32) == SUCCESS
        assert self.do("LogRead.read", self.buffer, size) == SUCCESS
        return self.part.board.peek(self.buffer, self.done[2])

    def offset(self, side):
        return (self.part(f"{side}.currentOffset") - self.START) % 2**32


@pytest.mark.parametrize(
    ("tail", "size", "place"),
    [
        (filling(BLOCK - 8 - 9), 5, BLOCK - 9),
        (filling(BLOCK - 8 - 9), 6, BLOCK),
        (filling(BLOCK - 8 - 4), 1, BLOCK),
        (filling(BLOCK - 8), 1, BLOCK),
        (record(b"a") + b"\xff" * 258 + b"\0", 1, BLOCK),
        (record(b"a") + b"\xff" * 259 + b"\0", 1, 13),
        (filling(BLOCK - 8 - 9) + record(b"sixsix")[:9], 1, BLOCK),
    ],
    ids=["fits", "too long", "no room", "full", "spoilt", "spoilt further on", "past the block"],
)
def test_a_record_goes_in_the_next_block_unless_it_has_blank_room_in_this(
    isolate, tail, size, place
):
    log, data = Log(isolate, [tail]), b"record"[:size]
    assert log.append(data) == SUCCESS and log.done[2:4] == (size, False)
    assert log.sector[place:].startswith(record(data))
    assert log.offset("LogWrite") == place + 4 + size
    assert log.append(b"z") == SUCCESS
    assert log.offset("LogWrite") == (place + 9 + size if place != BLOCK - 9 else BLOCK + 5)
    assert log.read(9, at=place) == data + b"z"


def test_a_reader_passes_over_what_has_decayed_and_over_a_blocks_unused_end(isolate):
    first = record(b"abc") + record(b"rotten", decay=1) + record(b"de")
    log = Log(isolate, [first, record(bytes(range(255))) + record(b"f")])
    whole = b"abcde" + bytes(range(255)) + b"f"
    assert log.read(600) == whole and log.read(1) == b""
    assert [log.read(2, at=0), log.read(0), log.read(2), log.read(300)] == [
        *(b"ab", b"", b"cd", whole[4:])
    ]
    starts = {-5: "ab", 12: "ab", 13: "bc", 14: "cd", 15: "de", 21: "de", 30: "e\0", 99: "\0\1"}
    assert {at: log.read(2, at).decode() for at in starts} == starts
    end = log.offset("LogWrite")
    assert end == BLOCK + 264 and log.do("LogRead.seek", log.START + end + 1) == EINVAL
    assert log.do("LogRead.seek", 0) == SUCCESS and log.offset("LogRead") == 0


def test_a_full_linear_log_refuses_even_the_append_that_mounts_it(isolate):
    log = Log(isolate, [record(b"a")] * 15 + [filling(BLOCK - 6)], full=True)
    assert log.append(b"abc") == ESIZE and log.done[2] == 0
    assert log.part("LogWrite.append", log.buffer, 3) == ESIZE
    assert log.part("LogWrite.append", log.buffer, 256) == EINVAL
    assert log.append(b"ab") == SUCCESS and log.offset("LogWrite") == SECTOR
    assert log.part("LogRead.getSize") == 2 * SECTOR
    assert log.read(3, at=SECTOR - 6) == b"ab"


def test_a_mount_programs_the_last_header_again_in_case_it_is_weak(isolate):
    log, programmed = Log(isolate, [record(b"abc") + record(b"de")]), []
    log.part.answers["Flash.program"] = lambda sector, at, source, size: programmed.append(
        (sector, at, log.part.board.peek(source, size))
    )
    assert log.do("LogWrite.sync") == log.append(b"") == SUCCESS
    assert programmed == [(0, 15, record(b"de")[:4])] and log.offset("LogWrite") == 21


def header(number, magic=b"LOG1", flaw=0):
    return magic + struct.pack("<HH", number, number ^ 0xFFFF ^ flaw) + record(b"a")


@pytest.mark.parametrize(
    ("headers", "oldest", "sectors"),
    [
        ((header(0), header(0xFFFF)), 0xFFFF, [3, 2]),
        ((header(300), header(301)), 300, [2, 3]),
        ((header(300), header(500)), 500, [3]),
        ((header(300), header(301)[:8]), 300, [2]),
        ((header(300, b"LOG2"), header(301)), 301, [3]),
        ((header(300), header(301, flaw=256)), 300, [2]),
        ((b"", b""), 0, []),
    ],
)
def test_a_log_is_its_newest_sector_and_those_that_lead_up_to_it(isolate, headers, oldest, sectors):
    part = with_flash(isolate("new LogSectorsP(VOLUME_LARGE)"))
    for sector, data in enumerate(headers, 2):
        part.flash[sector][: len(data)] = data
    for _ in range(2):
        part("Sectors.mount")
        assert (part("Sectors.oldest"), part("Sectors.areAllInUse")) == (oldest, len(sectors) == 2)
        assert [part("Sectors.find", oldest + n) for n in range(part("Sectors.count"))] == sectors


def commit(number, pages, flaw=0):
    version = struct.pack("<I", number) + bytes(pages).ljust(8, b"\0")
    complement = bytes(byte ^ 0xFF for byte in version)
    return (version + complement[:-1] + bytes([complement[-1] ^ flaw])).ljust(32, b"\xff")


def job(part, *call):
    part("Pages.abandon", settle=0)
    finish(part, *call)


def configuration(isolate, slots, pages):
    part = with_flash(isolate("new ConfigPagesP(VOLUME_LARGE)"))
    part.flash[2][:32], part.flash[3][: len(slots)] = commit(69_999, [99]), slots
    for page, byte in pages.items():
        part.flash[3][256 * page : 256 * page + 256] = [byte] * 256
    job(part, "Pages.mount")
    return part


def chunk(part, number):
    part("Pages.read", 256 * number, place := part.hold(bytes(256)), 256, settle=0)
    return part.board.peek(place, 256)


def test_a_write_takes_the_next_blank_page_and_a_commit_the_slot_after_a_torn_one(isolate):
    slots = commit(70_000, [17, 16]) + commit(70_001, [18], flaw=1)
    part = configuration(isolate, slots, {16: 6, 17: 7, 18: 8})
    job(part, "Pages.commit")
    assert part.took("Flash.program") == []
    job(part, "Pages.write", 256 + 63, part.hold(b"abc"), 2)
    assert (chunk(part, 1), chunk(part, 7)) == (b"\6" * 256, b"\xff" * 256)
    job(part, "Pages.commit")
    assert part.flash[3][:128] == slots + commit(70_001, [17, 19]) + b"\xff" * 32
    assert chunk(part, 1) == b"\6" * 63 + b"ab" + b"\6" * 191


@pytest.mark.parametrize("full", ["pages", "slots"])
def test_a_full_sector_moves_with_its_last_commit_and_the_writes_since(isolate, full):
    last = 254 if full == "pages" else 99
    slots = commit(70_000, [last, 0, 16]) * (128 if full == "slots" else 1)
    part = configuration(isolate, slots, {16: 6, last: 7})
    for address in (0, 7 * 256):
        job(part, "Pages.write", address, part.hold(b"a"), 1)
    job(part, "Pages.commit")
    moved = part.flash[2]
    assert moved[:96] == (
        commit(70_001, [16, 0, 18])
        + commit(70_002, [24, 0, 18, 0, 0, 0, 0, 32 if full == "pages" else 31])
        + b"\xff" * 32
    )
    assert moved[16 * 256 : 17 * 256] == b"\7" * 256 and part.took("Flash.erase") == [
        ("Flash.erase", 2)
    ]
    assert [chunk(part, number) for number in (0, 2, 7)] == [
        *(b"a" + b"\7" * 255, b"\6" * 256, b"a" + b"\xff" * 255)
    ]
