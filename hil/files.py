"""Writes a file whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to make, which takes the place of `path` if the block ends well."""
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, contents: str | bytes) -> None:
    """It is on the disk when this returns. Text is written as UTF-8."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
        file.flush()
        os.fsync(file.fileno())


def as_json(value: object) -> str:
    """Indented, as every JSON file and `--json` output is."""
    return msgspec.json.format(msgspec.json.encode(value), indent=1).decode() + "\n"
