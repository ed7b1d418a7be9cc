"""The M25P80's driver and its volumes: their steps, and their answers when the flash fails."""

import struct
from binascii import crc_hqx
from io import BytesIO
from itertools import count

import pytest

from tests.runtime.isolated.part import EBUSY, EINVAL, EOFF, ESIZE, FAIL, SUCCESS

SECTOR = 65536


def steps(part, only):
    calls = []
    while not part("Job.step", settle=0):
        calls += part.took(only)
        assert len(calls) < 99
    return calls + part.took(only)


def test_a_block_is_read_a_page_at_a_time_and_reports_a_failure(isolate):
    part = isolate("new BlockVolumeP(VOLUME_LARGE)")
    limits = [(2 * SECTOR + 1, 0), (1, 2 * SECTOR), (2 * SECTOR, 0), (0, 0)]
    assert [part("BlockRead.read", at, 0, n) for at, n in limits] == [EINVAL, EINVAL, 0, EBUSY]
    part("Job.done", SUCCESS), part("BlockRead.read", SECTOR - 10, 1000, 300)
    assert [call[1:] for call in steps(part, "Flash")] == [
        *((2, SECTOR - 10, 1000, 10), (3, 0, 1010, 256), (3, 256, 1266, 34))
    ]
    assert part.does("Job.done", FAIL) == [("BlockRead.readDone", SECTOR - 10, 1000, 300, FAIL)]
    assert [part("BlockRead.computeCrc", 1, 70_000, crc) for crc in (999, 5)] == [SUCCESS, EBUSY]
    assert part.does("Job.done", FAIL) == [("BlockRead.computeCrcDone", 1, 70_000, 999, FAIL)]
    for name, calls in (("erase", [("Flash.erase", 2), ("Flash.erase", 3)]), ("sync", [])):
        assert part.does(f"BlockWrite.{name}") == [("Job.start",)] and steps(part, "Flash") == calls
        assert part.does("Job.done", FAIL) == [(f"BlockWrite.{name}Done", FAIL)]


def test_a_configuration_needs_two_sectors_and_a_mount_that_worked(isolate):
    assert isolate("new ConfigVolumeP(VOLUME_SMALL)")("Mount.mount") == ESIZE
    part = isolate("new ConfigVolumeP(VOLUME_LARGE)", {"Pages.wasEverCommitted": True})
    for result, then in ((FAIL, EOFF), (SUCCESS, SUCCESS)):
        assert part.does("Mount.mount") == [("Pages.abandon",), ("Job.start",)]
        assert part("Mount.mount") == EBUSY
        assert part.does("Job.done", result) == [("Mount.mountDone", result)]
        assert part("Config.commit") == then
    assert part.does("Job.done", FAIL) == [("Config.commitDone", FAIL)]
    limits = [(2049, 0), (SECTOR, 1), (1, 2048), (2048, 0)]
    assert [part("Config.read", at, 0, n) for at, n in limits] == [EINVAL] * 3 + [SUCCESS]
    assert steps(part, "Pages.read") == []
    part("Job.done", SUCCESS), part("Config.read", 250, 1000, 300)
    assert [call[1:] for call in steps(part, "Pages.read")] == [
        *((250, 1000, 6), (256, 1006, 256), (512, 1262, 38))
    ]
    assert part.does("Job.done", FAIL) == [("Config.readDone", 250, 1000, 300, FAIL)]


@pytest.mark.parametrize(
    ("command", "event"),
    [
        (("LogRead.read", 1000, 9), ("LogRead.readDone", 1000, 0)),
        (("LogRead.seek", 9), ("LogRead.seekDone",)),
        (("LogWrite.append", 1000, 9), ("LogWrite.appendDone", 1000, 0, False)),
        (("LogWrite.erase",), ("LogWrite.eraseDone",)),
        (("LogWrite.sync",), ("LogWrite.syncDone",)),
    ],
)
def test_after_a_failure_a_log_is_mounted_again(isolate, command, event):
    part = isolate("new LogVolumeP(VOLUME_LARGE, FALSE)")
    for _ in range(2):
        assert part.does(*command) == [("Job.start",)]
        assert part.does("Job.step") == [("Sectors.mount",)]
        assert part.does("Job.done", FAIL) == [("Sectors.abandon",), (*event, FAIL)]
    part("LogWrite.sync")
    assert steps(part, "") == [("Job.start",), ("Sectors.mount",)]
    assert part.does("Job.done", SUCCESS) == [("LogWrite.syncDone", SUCCESS)]


def test_a_sectors_header_is_zeroed_before_the_sector_is_erased(isolate):
    part, programmed = isolate("new LogSectorsP(VOLUME_LARGE)"), []
    part.answers["Flash.program"] = lambda sector, at, data, size: programmed.append(
        (sector, at, part.board.peek(data, size))
    )

    def erased_by(command):
        assert any(part(f"Sectors.{command}") for _ in range(9))
        return [sector for _, sector in part.took("Flash.erase")]

    def header(number):
        return b"LOG1" + struct.pack("<HH", number, number ^ 0xFFFF)

    assert [erased_by("open") for _ in range(3)] == [[2], [3], [2]]
    assert (erased_by("erase"), erased_by("open")) == ([2, 3], [])
    assert programmed == [
        *((2, 0, header(0)), (3, 0, header(1)), (2, 0, bytes(8)), (2, 0, header(2))),
        *((3, 0, bytes(8)), (2, 0, bytes(8)), (2, 0, header(0))),
    ]


@pytest.fixture
def flash(isolate):
    """The M25P80's driver, with one job. The chip's status and each of its bytes can be set."""
    jobs = [3]
    part = isolate("FlashP", {"Jobs.isEmpty": lambda: not jobs, "Jobs.dequeue": jobs.pop})
    part.status, part.stored, part.jobs = 2, 0, jobs
    part.answers["Bus.read"] = lambda at, size: part.board.program(
        at, bytes([part.status] if size == 1 else [part.stored] * size)
    )
    return part


def instructions(part):
    return [call[1] for call in part.took("Bus.begin", "FlashJob.done")]


def test_a_flash_that_does_not_wake_fails_its_job_after_5_s(flash):
    times = iter([0, 6, 7, 5000, 5001])
    flash.status, flash.answers["Timer.getNow"] = 0, lambda: next(times, 0)
    assert flash.does("FlashJob.start", 3, only="Timer") == [("Timer.startOneShot", 16)]
    flash("Timer.fired")
    assert instructions(flash) == [0xAB, 0x06, 0x05, 0x04]
    ended = flash.does("Timer.fired", only=("FlashJob", "Bus.begin", "Bus.rest"))[-3:]
    assert ended == [("FlashJob.done", 3, FAIL), ("Bus.begin", 0xB9), ("Bus.rest",)]


@pytest.mark.parametrize(
    ("status", "stored", "result"), [(0x9C, 0x05, SUCCESS), (0, 0x15, FAIL), (2, 0x05, FAIL)]
)
def test_a_program_fails_if_the_flash_is_protected_or_does_not_keep_it(
    flash, status, stored, result
):
    times = iter([0])
    flash.status, flash.answers["Timer.getNow"] = 0, lambda: next(times, 100)
    flash("FlashJob.start", 3)
    flash("Flash.program", 2, 250, b"\x0f" * 40, 40)
    flash.status, flash.stored, flash.answers["FlashJob.step"] = status, stored, True
    calls = flash.does("Timer.fired", only=("Bus.beginAt", "FlashJob"))
    assert calls[-1] == ("FlashJob.done", 3, result)
    pages = [("Bus.beginAt", 3, 0x200FA), ("Bus.beginAt", 2, 0x20100), ("Bus.beginAt", 3, 0x20100)]
    assert result or calls[:-1] == pages


@pytest.mark.parametrize(("status", "wakings"), [(0, 0), (2, 1)], ids=["erased", "protected"])
def test_the_flash_is_woken_again_only_after_a_job_that_failed(flash, status, wakings):
    times = count(0, 100)
    flash.jobs.append(4)
    flash.status, flash.answers["Timer.getNow"] = 0, times.__next__
    flash("FlashJob.start", 4)
    flash("Flash.erase", 2)
    flash.status, flash.answers["FlashJob.step"] = status, True
    woken = flash.does("Timer.fired").count(("Bus.begin", 0xAB))
    assert woken == wakings


def test_a_range_is_blank_only_if_every_bit_to_its_end_is_set_and_its_crc_covers_it_all(flash):
    def holding(data):
        stream = BytesIO(data)
        flash.answers["Bus.read"] = lambda at, size: flash.board.program(at, stream.read(size))

    for size, blank in ((300, True), (301, False)):
        holding(b"\xff" * 300 + b"\x7f")
        assert flash("Flash.isBlank", 2, 300, size, settle=0) == blank
        first, *_, last = flash.took()
        assert (first, last) == (("Bus.beginAt", 3, 2 * SECTOR + 300), ("Bus.end",))
    flash.answers["Crc.seededCrc16"] = lambda crc, at, n: crc_hqx(flash.board.peek(at, n), crc)
    holding(data := bytes(range(150)) * 2)
    assert flash("Flash.crc", 2, 300, 299, 999) == crc_hqx(data[:299], 999)
    assert flash.took()[-1] == ("Bus.end",) and flash.does("Flash.program", 2, 0, 0, 0) == []
