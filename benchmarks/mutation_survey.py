"""A pytest plugin that notes what each test costs, and what it builds and runs of nesc/.

It adds a line of JSON for each test that passes to the file that MUTATION_SURVEY names. Firmware
that a test runs in another process is not seen.
"""

import functools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import hil.emulator
from hil.debug.coverage import FileCoverage, add_coverage, as_bits
from hil.debug.program import Program
from hil.firmware.image import Image

NESC = Path("nesc").resolve()
MOST_PATCHED_BYTES = 32
"""Flashing writes an id and a few settings into an image."""

_Network, _make_image = hil.emulator.Network, Image.__init__
_images: dict[str, Image] = {}
_boards: list[tuple[hil.emulator.Board, Any]] = []


class _CoveredNetwork:
    def __new__(cls, *args: Any, **options: Any) -> Any:
        network = _Network(*args, **options)
        _boards.extend((board, board.debugger.cover()) for board in network.boards.values())
        return network


def _note_image(image: Image, *args: Any, **fields: Any) -> None:
    _make_image(image, *args, **fields)
    if image.elf:
        _images.setdefault(image.digest, image)


hil.emulator.Network, Image.__init__ = _CoveredNetwork, _note_image


def _is_on(image: Image, memory: bytes) -> bool:
    differing = 0
    for start, data in image.segments:
        for ours, theirs in zip(data, memory[start:], strict=False):
            differing += ours != theirs
            if differing > MOST_PATCHED_BYTES:
                return False
    return True


@functools.cache
def _program(digest: str) -> Program:
    return Program(_images[digest])


def _files_read(image: Image) -> list[str]:
    """As the build noted them."""
    stamp = image.path.with_name("inputs.json")
    return json.loads(stamp.read_text())[1] if stamp.exists() else []


def _within_nesc(path: str) -> str | None:
    whole = Path(path).resolve()
    return whole.relative_to(NESC).as_posix() if whole.is_relative_to(NESC) else None


def _lines_run() -> dict[str, list[int]]:
    """By file, for every file in an image on the boards that were made since the last call."""
    ran: dict[str, set[int]] = {}
    for board, coverage in _boards:
        memory = bytes(0x4000) + board.peek(0x4000, 0xC000)
        if image := next((i for i in reversed(_images.values()) if _is_on(i, memory)), None):
            ran.setdefault(image.digest, set()).update(coverage.addresses())
    _boards.clear()
    files: dict[str, FileCoverage] = {}
    for digest, addresses in ran.items():
        add_coverage(files, _program(digest), [(0, as_bits(addresses))])
        for path in _files_read(_images[digest]):
            files.setdefault(path, FileCoverage())
    return {
        name: sorted(line for line, tests in file.lines.items() if tests)
        for path, file in files.items()
        if (name := _within_nesc(path))
    }


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    """The seconds are of CPU time, with that of compilers."""
    failures, start = item.session.testsfailed, sum(os.times()[:4])
    result = yield
    seconds = sum(os.times()[:4]) - start
    entry = {"test": item.nodeid, "seconds": round(seconds, 2), "lines": _lines_run()}
    if item.session.testsfailed == failures:
        with Path(os.environ["MUTATION_SURVEY"]).open("a", encoding="utf-8") as survey:
            print(json.dumps(entry), file=survey)
    return result
