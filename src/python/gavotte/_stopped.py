"""Keeps a search that was cut short from passing for an answer."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from gavotte import _native


class Stopped(Exception):
    """A search ended before its answer was proved.

    A time limit raises it. After Ctrl-C it is the `__cause__` of the `KeyboardInterrupt`.

    >>> import gavotte
    >>> try:
    ...     gavotte.count([[n // 2] for n in range(200)], memo_size=0, time_limit=0.01)
    ... except Stopped as stopped:
    ...     stopped.count < 2**100
    True
    """

    count: int | None = None
    """The solutions counted or yielded so far, or `None` when optimising."""

    best: tuple[Any, ...] = ()
    """When optimising, the best solutions so far, best first."""

    bound: int | None = None
    """When optimising, a cost that no solution beats, if one is known."""


def refuse_unproved(
    report: _native.Report, interruption: BaseException | None, best: Iterable[Any] = ()
) -> None:
    if report.complete and interruption is None:
        return
    cause = "reached its time limit" if interruption is None else "was interrupted"
    stopped = Stopped(f"the search {cause} {_known(report)}")
    stopped.count, stopped.best, stopped.bound = report.count, tuple(best), report.bound
    if interruption is None:
        raise stopped
    raise interruption from stopped


def _known(report: _native.Report) -> str:
    if report.count is not None:
        # `str` refuses an integer of many thousand digits.
        return f"with {Decimal(report.count)} solutions found"
    found = f"a best cost of {report.best[0][0]}" if report.best else "no solution found"
    return f"with {found}" + ("" if report.bound is None else f" and a bound of {report.bound}")
