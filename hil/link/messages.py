"""Messages as Python objects: from a nesC header, from `mig`, or from the SDK's `tos.Packet`."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from hil.errors import InputError
from hil.link.fields import Fields, Payload, ShortMessageError, refusal, write
from hil.link.framing import MAX_PAYLOAD
from hil.link.header.builds import header_as_built
from hil.link.header.types import Type, UnreadableError
from hil.link.layout import Struct

Kind = TypeVar("Kind")


class Message(Fields):
    """An `nx_struct`, whose fields are attributes. Those not given are zero."""

    _layout: ClassVar[Struct]
    _am_type: ClassVar[int | None]
    __slots__ = ("received_at",)
    received_at: float
    """When it reached the host, on the rack's clock."""

    def __init__(self, /, **fields: Any) -> None:
        data = bytearray()
        try:
            write(data, 0, self._layout, fields, self._title)
        except (ValueError, TypeError) as error:
            raise refusal(self._title, error) from error
        self._unpack(data)

    @classmethod
    def from_bytes(cls, payload: bytes) -> Self:
        """Decodes a payload. If it is short, the fields that came can be read, and no others."""
        return cls.__new__(cls)._unpack(payload)

    def _unpack(self, data: bytes | bytearray) -> Self:
        payload = Payload(data)
        payload.name, payload.full_bits = type(self).__name__, self._layout.bits
        return self._load(payload, 0, self._layout, False)

    def __repr__(self) -> str:
        return self._title + super().__repr__()

    @property
    def _title(self) -> str:
        return type(self).__name__


class Messages:
    """Reads a nesC header, and offers its structs as classes and its constants as numbers.

    After `app = Messages("src/App.h")`, `app.reading(id=3)` makes an `nx_struct reading`, and
    `app.PERIOD` is that constant. As with `mig`, the AM type of `nx_struct foo` is `AM_FOO`. The
    header is read as the project's build reads it: for the same chip, under the same defines and
    along the same search path.

    Args:
        header: The path of the header.
        include: More folders to search, for an image that was built elsewhere.
        defines: More macros, by name, for an image that was built elsewhere.
    """

    def __init__(
        self,
        header: str | Path,
        include: Sequence[str | Path] = (),
        defines: Mapping[str, object] = {},
    ) -> None:
        folders = map(Path, [include] if isinstance(include, str | Path) else include)
        caller = Path(sys._getframe(1).f_code.co_filename).absolute()
        self._path = Path(header)
        self._header = header_as_built(self._path, list(folders), defines, caller)
        self._types = dict(self._header.types)
        self._classes: dict[tuple[Type, int | None], type[Message]] = {}
        self._names: dict[Type, list[str]] = {}
        for name, kind in self._header.types:
            self._names.setdefault(kind, []).append(name)
        for name in self._header.own_names:
            with suppress(UnreadableError):
                if (found := self._find(name)) is not None:
                    vars(self).setdefault(name, found)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "_names" not in vars(self):
            raise AttributeError(name)
        missing = ", ".join(self._header.missing)
        advice = f" These headers were not found: {missing}." if missing else ""
        try:
            if (found := self._find(name)) is not None:
                return found
        except UnreadableError as error:
            raise InputError(
                f"{name} in {self._path} has {error}.{advice} If the image was built elsewhere, "
                "give `Messages` the `include` folders and `defines` of that build."
            ) from error
        own = (self._types.get(each) for each in self._header.own_names)
        structs = dict.fromkeys(self._names[kind][0] for kind in own if kind and kind.is_network)
        raise AttributeError(
            f"{self._path} does not define {name}.{advice} "
            f"Its nx_structs: {', '.join(structs) or 'none'}"
        )

    def _find(self, name: str) -> type[Message] | int | float | None:
        kind = self._types.get(name)
        if not kind or not isinstance(kind.layout, Struct):
            return self._header.constant(name)
        first, *others = self._names[kind]
        am_types = ((each, self._am_type(each)) for each in (first, name, *others))
        title, am_type = next((each for each in am_types if each[1] is not None), (first, None))
        if (kind, am_type) not in self._classes:
            members = {"_layout": kind.layout, "_am_type": am_type}
            self._classes[kind, am_type] = type(title, (Message,), members)
        return self._classes[kind, am_type]

    def _am_type(self, name: str) -> int | None:
        for stem in (name.removesuffix("_t"), name):
            with suppress(UnreadableError):
                if isinstance(number := self._header.constant(f"AM_{stem.upper()}"), int):
                    return number
        return None


def am_type_of(kind: type, given: int | None = None) -> int:
    if given is None and issubclass(kind, Message):
        given = kind._am_type
    elif given is None and hasattr(kind, "get_amType"):
        given = kind.get_amType()
    if given is None or not 0 <= given <= 0xFF:
        raise InputError(f"{kind.__name__} needs an AM type from 0 to 255. Pass `am_type`.")
    return given


def decode(kind: type[Kind], payload: bytes, received_at: float) -> Kind:
    make: Any = kind
    message: Kind
    if issubclass(kind, Message):
        message = make.from_bytes(payload)
    elif hasattr(kind, "get_amType"):
        message = make(data=payload, data_length=len(payload))
    else:
        message = make(list(payload))
    object.__setattr__(message, "received_at", received_at)
    return message


def payload_of(message: Any) -> bytes:
    if isinstance(message, Message):
        payload = bytes(message)
    elif hasattr(type(message), "get_amType"):
        data = message.dataGet()
        payload = data.encode("latin-1") if isinstance(data, str) else bytes(data)
    else:
        payload = bytes(message.payload())
    if len(payload) > MAX_PAYLOAD:
        raise InputError(f"A message holds {MAX_PAYLOAD} bytes at most, not {len(payload)}.")
    return payload


def check_fields(kind: type, names: Iterable[str]) -> None:
    """A misspelt field would otherwise go unnoticed for as long as no such message came."""
    if issubclass(kind, Message):
        for name in names:
            if name not in kind._layout.fields and not hasattr(kind, name):
                fields = ", ".join(kind._layout.fields)
                raise InputError(f"{kind.__name__} has no field {name}, only {fields}.")


def field_of(message: Any, name: str) -> Any:
    """`mig` hides fields behind getters."""
    try:
        if hasattr(type(message), "get_amType"):
            return getattr(message, f"get_{name}")()
        return getattr(message, name)
    except ValueError as error:
        raise ShortMessageError(f"Cannot read `{name}`: {error}.") from error
    except AttributeError as error:
        raise InputError(f"Cannot match on `{name}`: {error}.") from error
