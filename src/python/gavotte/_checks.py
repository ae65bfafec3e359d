"""Refuses arguments that would be misread, and says which one is at fault."""

import inspect
import operator
import warnings
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import SupportsIndex, TypeVar

T = TypeVar("T")

MAX_U32 = 2**32 - 1
MAX_I64 = 2**63 - 1


def whole(value: SupportsIndex, what: str, low: int = 0, high: int = MAX_I64) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {value!r}") from None
    if not low <= number <= high:
        raise ValueError(f"{what} must be from {low} to {high}, not {number}")
    return number


def pair(values: Iterable[SupportsIndex], what: str, form: str) -> tuple[int, int]:
    match [whole(value, f"each part of {what}", high=MAX_U32) for value in in_order(values, what)]:
        case [first, second]:
            return first, second
    raise ValueError(f"{what} must be {form}, not {values!r}")


def no_mask(values: Iterable[T], what: str) -> list[T]:
    """Refuses booleans, NumPy's too, which would pass for the indices 0 and 1."""
    given = list(values)
    if any(kind.__name__ in ("bool", "bool_") for kind in set(map(type, given))):
        raise TypeError(f"{what} takes indices or names, not a mask of booleans")
    return given


def seconds(value: object, what: str) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{what} must be a number of seconds, not {value!r}")
    if not float(value) >= 0:
        raise ValueError(f"{what} must be 0 or more seconds, not {value!r}")
    return float(value)


def members(values: Iterable[T], what: str) -> Iterable[T]:
    """The members of a collection, in an order that is the same in every process.

    A checkpoint fits only if the items are numbered as they were, and the order of a set of
    strings changes from run to run.
    """
    return sorted(values, key=repr) if isinstance(values, Set) else in_order(values, what)


def in_order(values: Iterable[T], what: str) -> Iterable[T]:
    """Refuses what would quietly give its characters, its keys, or no order at all."""
    if isinstance(values, str | bytes | Mapping | set | frozenset):
        raise TypeError(f"{what} must be a list or the like, not a {type(values).__name__}")
    try:
        return iter(values)
    except TypeError:
        raise TypeError(f"{what} must be a list or the like, not {values!r}") from None


def warn(message: str) -> None:
    """Warns at the line that called this package."""
    frame = inspect.currentframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, stacklevel=level)
