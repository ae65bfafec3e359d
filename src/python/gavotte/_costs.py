"""Costs as the extension takes them, and totals as the user gave them."""

from collections.abc import Iterable
from decimal import Decimal
from numbers import Rational, Real
from typing import Any, TypeAlias

from gavotte._checks import MAX_I64, in_order, whole

CostType: TypeAlias = type[int] | type[float] | type[Decimal]


def checked(costs: Iterable[Any] | None, options: int) -> tuple[list[int] | list[str], CostType]:
    """Integers, or else the shortest decimal form of each cost, and the type of a total."""
    if costs is None:
        return [0] * options, int
    given = list(in_order(costs, "costs"))
    if len(given) != options:
        raise ValueError(f"there are {options} options, but {len(given)} costs")
    kinds = set(map(type, given))
    inexact = {kind for kind in kinds if _has_decimals(kind)}
    values = [
        cost if type(cost) in inexact else _whole(cost, index) for index, cost in enumerate(given)
    ]
    if not inexact:
        return values, int
    return list(map(str, values)), Decimal if Decimal in kinds else float


def _has_decimals(kind: type) -> bool:
    return issubclass(kind, Decimal | Real) and not issubclass(kind, Rational)


def _whole(cost: Any, index: int) -> int:
    what = f"the cost of option {index}"
    try:
        return whole(cost, what, low=-MAX_I64 - 1)
    except TypeError:
        raise TypeError(f"{what} must be an integer, a float or a Decimal, not {cost!r}") from None
