"""Block, log and configuration storage on the M25P80, and the MCU's own flash."""

import binascii
import random
import struct

import pytest

from tests.runtime.drivers.flash_mote import (
    BASES,
    BLOCK,
    CIRCULAR,
    CONFIG,
    CONFIG_BYTES,
    INTERNAL,
    LINEAR,
    SECTOR,
    FlashMote,
    order,
)
from tests.runtime.drivers.mote import EBUSY, EINVAL, EOFF, ESIZE, FAIL, SUCCESS
from tests.runtime.drivers.power_cuts import Trials


@pytest.fixture
def mote(boot):
    return boot("Storage", kind=FlashMote)


@pytest.fixture
def rng():
    return random.Random(1)


def test_a_block_holds_what_was_written_where_its_table_says(mote, rng):
    mote.board.program_external_flash(
        BASES[BLOCK] - 1, bytes(2) + b"\xff" * (2 * SECTOR - 2) + bytes(1)
    )
    assert mote.do("ERASE", BLOCK)[0] == 2 * SECTOR
    data, start = rng.randbytes(3000), SECTOR - 1001
    assert mote.write(BLOCK, data, start) == (3000, start)
    mote.do("SYNC", BLOCK)
    mote.cut_power()
    assert mote.read(BLOCK, 3002, start - 1) == b"\xff" + data + b"\xff"
    whole = (b"\xff" * start + data).ljust(2 * SECTOR, b"\xff")
    assert mote.do("CRC", BLOCK, 0, 2 * SECTOR)[0] == binascii.crc_hqx(whole, 0x1234)
    assert (BASES[BLOCK] // 256 - 1).to_bytes(2) + b"\xff" * 255 + b"\0" in mote.board.flash
    assert (BASES[BLOCK] // 256 + 256).to_bytes(2) + data[1001:1257] in mote.board.flash


def test_a_command_that_cannot_be_met_is_refused(mote):
    assert mote.refusal(order("READ", BLOCK), 2 * SECTOR - 1, 2) == EINVAL
    assert mote.refusal(order("WRITE", BLOCK), 2**32 - 1, 2) == EINVAL
    assert mote.refusal(order("WRITE", LINEAR), 0, 256) == EINVAL
    assert mote.refusal(order("WRITE", CONFIG), 0, 1) == EOFF
    assert mote.do("MOUNT", CONFIG) == (False, CONFIG_BYTES)
    assert mote.refusal(order("READ", CONFIG), 0, 1) == FAIL
    assert mote.refusal(order("WRITE", CONFIG), CONFIG_BYTES, 1) == EINVAL
    assert mote.ask(order("SEEK", LINEAR), 5000)[0] == EINVAL
    assert [mote.refusal(order("ERASE", LINEAR)) for _ in range(2)] == [SUCCESS, EBUSY]


def test_volumes_take_turns_and_then_the_flash_sleeps(mote):
    for volume in (BLOCK, LINEAR):
        mote.tell(order("ERASE", volume))
    assert mote.seconds_in("mcu", 3.9)["active"] < 0.2
    assert [mote.answer(order("ERASE", volume))[0] for volume in (BLOCK, LINEAR)] == [SUCCESS] * 2
    assert mote.seconds_in("flash", 1)["power_down"] == pytest.approx(1)


def test_a_reset_in_the_middle_of_an_erase_is_waited_out(mote):
    mote.write(LINEAR, b"kept")
    mote.tell(order("ERASE", BLOCK), wait=0.2)
    mote.board.reset()
    mote.run(0.1)
    assert mote.read_to_end(LINEAR) == b"kept"


def test_the_radio_loses_nothing_while_the_flash_is_at_work(boot, rng):
    mote, other = boot("Storage", 2, kind=FlashMote)
    mote.ask("PING")
    other.tell("PING", 0, 60)
    data = rng.randbytes(4096)
    for n in range(3):
        mote.write(BLOCK, data, 4096 * n)
        assert mote.read(BLOCK, 4096, 4096 * n) == data
    assert other.answer("PING")[0] == 60
    mote.tell(order("WRITE", BLOCK), 20_000, 4096)
    mote.tell("PING", 0xFFFF)
    assert mote.answer(order("WRITE", BLOCK))[0] == SUCCESS
    assert mote.read(BLOCK, 4096, 20_000) == data


def test_a_log_is_read_in_any_pieces_and_from_any_cookie_even_after_a_reboot(mote, rng):
    whole, places = b"", {0: 0}
    for _ in range(90):
        record = rng.randbytes(rng.choice([0, 1, 255, rng.randrange(255), rng.randrange(255)]))
        whole += record
        places[mote.write(LINEAR, record)[1]] = len(whole)
    at = 0
    while piece := mote.read(LINEAR, rng.randint(1, 700)):
        assert piece == whole[at : at + len(piece)]
        at += len(piece)
        reader, writer = mote.do("OFFSETS", LINEAR)
        places[reader] = at
    assert at == len(whole) and reader == writer
    mote.cut_power()
    for cookie, at in rng.sample(sorted(places.items()), 60):
        mote.do("SEEK", LINEAR, cookie)
        assert mote.read(LINEAR, 300) == whole[at : at + 300]
    assert mote.do("OFFSETS", LINEAR)[1] == writer
    mote.do("ERASE", LINEAR)
    mote.cut_power()
    assert mote.read_to_end(LINEAR) == b""


def test_an_empty_record_takes_no_room_and_a_seek_may_go_to_the_end(mote):
    _, end = mote.write(LINEAR, b"one")
    assert mote.write(LINEAR, b"") == (False, end) and mote.do("SYNC", LINEAR) == (0, 0)
    assert mote.ask(order("SEEK", LINEAR), end + 1)[0] == EINVAL
    mote.do("SEEK", LINEAR, end)
    mote.write(LINEAR, b"two")
    assert mote.read_to_end(LINEAR) == b"two"


def test_a_log_and_a_configuration_are_read_in_the_format_that_was_released(mote):
    record = struct.pack("<BBH", 3, 0xFC, binascii.crc_hqx(b"old", 0xFFFF)) + b"old"
    for sector, number in ((0, 0), (1, 0xFFFE), (2, 0xFFFF)):
        header = b"LOG1" + struct.pack("<HH", number, number ^ 0xFFFF)
        mote.board.program_external_flash(BASES[CIRCULAR] + sector * SECTOR, header + record)
    assert mote.read_to_end(CIRCULAR) == b"old" * 3

    for sector, slot, number, page in ((0, 0, 65_535, 16), (1, 0, 65_536, 17), (1, 1, 65_537, 254)):
        start, version = BASES[CONFIG] + sector * SECTOR, struct.pack("<I7xB", number, page)
        commit = version + bytes(byte ^ 0xFF for byte in version)
        mote.board.program_external_flash(start + 32 * slot, commit)
        mote.board.program_external_flash(start + 256 * page, bytes([page]) * 256)
    assert mote.do("MOUNT", CONFIG)[0]
    mote.write(CONFIG, b"new", 1791)
    mote.do("SYNC", CONFIG)
    mote.cut_power()
    mote.do("MOUNT", CONFIG)
    assert mote.read(CONFIG, CONFIG_BYTES) == b"\xff" * 1791 + b"new" + b"\xfe" * 254


def test_a_linear_log_fills_and_then_refuses(mote, rng):
    records = []
    while len(records) < 2 * 16 * 16 - 2:  # 252 bytes and a header fill a block to its last byte
        records.append(rng.randbytes(252))
        assert not mote.write(LINEAR, records[-1])[0]
    assert mote.refusal(order("WRITE", LINEAR), 0, 1) == ESIZE
    mote.cut_power()
    assert mote.ask(order("WRITE", LINEAR), 0, 1)[0] == ESIZE
    assert mote.read_to_end(LINEAR) == b"".join(records)


def test_a_circular_log_drops_its_oldest_sector_and_moves_its_reader_on(mote, rng):
    records, lost = [], False
    _, first_cookie = mote.write(CIRCULAR, b"first")
    assert mote.read(CIRCULAR, 2) == b"fi"
    while not lost:
        records.append(rng.randbytes(255))
        lost, _ = mote.write(CIRCULAR, records[-1])
    assert len(records) == 3 * 16 * 15 + 1
    assert mote.read(CIRCULAR, 255) == records[16 * 15]
    mote.do("SEEK", CIRCULAR, first_cookie)
    assert mote.read_to_end(CIRCULAR) == b"".join(records[16 * 15 :])


def test_a_log_works_on_a_dirty_volume_and_skips_a_record_that_has_decayed(mote, rng):
    mote.board.program_external_flash(BASES[LINEAR], rng.randbytes(5000))
    assert mote.read_to_end(LINEAR) == b""
    ends = [mote.write(LINEAR, record)[1] for record in (b"one", b"two", b"three")]
    mote.board.program_external_flash(BASES[LINEAR] + ends[1] - 1, b"\x0f")
    assert mote.read_to_end(LINEAR) == b"onethree"
    mote.do("SEEK", LINEAR, 0)
    assert [mote.read(LINEAR, 2) for _ in range(5)] == [b"on", b"et", b"hr", b"ee", b""]


def test_a_configuration_changes_only_at_a_commit(mote, rng):
    mote.board.program_external_flash(BASES[CONFIG], rng.randbytes(5000))
    assert not mote.do("MOUNT", CONFIG)[0]
    draft = bytearray(b"\xff" * CONFIG_BYTES)
    committed = None
    # Enough to fill a sector first with commits, and then with pages.
    for writes in [1] * 140 + [150, 150, 0, 2]:
        for _ in range(writes):
            data = rng.randbytes(rng.randint(1, 4 if writes == 1 else 300))
            address = rng.randint(0, CONFIG_BYTES - len(data))
            mote.write(CONFIG, data, address)
            draft[address : address + len(data)] = data
        if writes > 1:
            assert mote.read(CONFIG, CONFIG_BYTES - 3, 3) == committed[3:]
        mote.do("SYNC", CONFIG)
        committed = bytes(draft)
    mote.write(CONFIG, b"never committed")
    mote.cut_power()
    assert mote.do("MOUNT", CONFIG)[0]
    assert mote.read(CONFIG, CONFIG_BYTES) == committed


def test_the_internal_flash_keeps_its_bytes_over_many_writes(mote, rng):
    kept = bytearray(b"\xff" * 127)
    for _ in range(20):
        address = rng.randrange(127)
        data = rng.randbytes(rng.randint(1, 127 - address))
        mote.write(INTERNAL, data, address)
        kept[address : address + len(data)] = data
        mote.cut_power()
        assert mote.read(INTERNAL, 127) == kept
    assert mote.ask(order("WRITE", INTERNAL), 127, 1)[0] == FAIL


def test_what_was_synced_survives_power_cuts(mote):
    tally = Trials(mote, seed=1).run(24)
    assert tally["while the chip was programming or erasing"] >= 8
