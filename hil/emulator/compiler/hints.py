"""The types and hints that joined modules use. See docs/explanation/compiling.md."""

from array import array
from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeVar

u8: TypeAlias = int
u64: TypeAlias = int
Doubles: TypeAlias = "array[float]"
Pointer = list

_Function = TypeVar("_Function")
_Constant = TypeVar("_Constant", int, tuple[int, ...])


def specialised(values: Iterable[int]) -> Callable[[_Function], _Function]:
    """Compiles a function once for each of those values, with its first argument as a constant.

    That argument must hold one of them. Where it is a variable, that is not checked.
    """
    return lambda function: function


def unrolled(constants: Iterable[_Constant]) -> Iterable[_Constant]:
    """Compiles a loop's body once for each constant. The loop may not be broken or continued."""
    return constants
