"""The answers that have more than one part."""

from collections.abc import Hashable, Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    Name = TypeVar("Name", default=int)
    Cost = TypeVar("Cost", bound=float | Decimal, default=int)
else:
    # Before Python 3.13, only a type checker knows of defaults.
    from typing import TypeVar

    Name, Cost = TypeVar("Name"), TypeVar("Cost")


class Solution(NamedTuple, Generic[Name, Cost]):
    """A total cost, and the chosen options in the problem's order."""

    cost: Cost
    options: list[Name]


Start: TypeAlias = Solution[Name, Cost] | Iterable[Name] | None


class Conflict(NamedTuple, Generic[Name]):
    """Items, and required and forbidden options, whose rules cannot all hold."""

    items: list[Hashable]
    required: list[Name]
    forbidden: list[Name]


class Estimate(NamedTuple):
    """The number of solutions and the seconds to count them, each with its standard error.

    A figure is None if it is unknown, as the number of solutions is when no sample reached one.
    """

    solutions: float | None
    solutions_error: float | None
    seconds: float | None
    seconds_error: float | None
    log10_solutions: float | None
    """It stays finite where `solutions` is too large for a float."""
    exact: int | None
    """The true count, if the search was short enough to finish instead."""
