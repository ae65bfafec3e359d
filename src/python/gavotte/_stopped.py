"""Keeps a search that was cut short from passing for an answer."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from gavotte import _native


class Stopped(Exception):
    """A search ended before its answer was proved.

    A time limit or `on_progress` raises it. After Ctrl-C it is the `__cause__` of the
    `KeyboardInterrupt`.

    >>> import gavotte
    >>> try:
    ...     gavotte.count([[n // 2] for n in range(200)], memo_size=0, time_limit=0.01)
    ... except Stopped as stopped:
    ...     stopped.count < 2**100
    True
    """

    count: int | None = None
    """The solutions counted or yielded so far, or the puzzles done. Otherwise `None`."""

    best: tuple[Any, ...] = ()
    """When optimising, the best solutions so far, best first. Of many puzzles, those done."""

    bound: Any = None
    """When optimising, a cost that no solution beats, if one is known."""


class StopRequested(Stopped):
    """Carries the wish of `on_progress` out of a search, as an interruption is carried."""


def refuse_unproved(
    report: _native.Report,
    interruption: BaseException | None,
    *,
    count: int | None = None,
    best: Sequence[Any] | None = None,
    bound: Any = None,
) -> None:
    if isinstance(interruption, StopRequested):
        cause = "was stopped by on_progress"
        interruption = None
    else:
        cause = "reached its time limit" if interruption is None else "was interrupted"
    if report.complete and interruption is None:
        return
    stopped = Stopped(f"the search {cause} {_known(count, best, bound)}")
    stopped.count = count
    stopped.best = tuple(best or ())
    stopped.bound = bound
    if interruption is None:
        raise stopped
    raise interruption from stopped


def _known(count: int | None, best: Sequence[Any] | None, bound: Any) -> str:
    if count is not None:
        # `str` refuses an integer of many thousand digits.
        return f"with {Decimal(count)} {'solutions found' if best is None else 'puzzles done'}"
    if best is None:
        return "before its answer was proved"
    found = f"a best cost of {best[0][0]}" if best else "no solution found"
    return f"with {found}" + ("" if bound is None else f" and a bound of {bound}")
