"""Tells the user's `on_progress` what a running search knows."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from gavotte._model import AnyModel
from gavotte._stopped import StopRequested

# The seconds between calls.
INTERVAL = 0.25


class Progress(NamedTuple):
    """What a running search knows. A figure is `None` if it is unknown, or not of this question.

    >>> def is_enough(progress):
    ...     return progress.count >= 1000
    >>> count([[n // 2] for n in range(200)], memo_size=0, on_progress=is_enough)
    ... # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    Stopped: the search was stopped by on_progress with 1000 solutions found
    """

    count: int | None  # type: ignore[assignment]
    """The solutions that have been counted or yielded."""
    best: Any
    """The cost of the best solution so far."""
    bound: Any
    """A cost that no solution beats."""
    share_done: float | None
    """A guess at how much of the search is done, from 0 to 1."""


class Listener:
    """Takes a search's own figures many times a second, and passes a few on in the user's units."""

    def __init__(
        self, on_progress: Callable[[Progress], object], model: AnyModel, divisor: int
    ) -> None:
        if not callable(on_progress):
            raise TypeError(f"on_progress must be a function, not {on_progress!r}")
        self._on_progress = on_progress
        self._model = model
        self._divisor = divisor
        self._due = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def __call__(
        self, count: int | None, best: int | None, bound: int | None, share_done: float | None
    ) -> None:
        """Raises whatever is to end the search."""
        if not self.is_due():
            return
        progress = Progress(
            None if count is None else count // self._divisor,
            None if best is None else self._model.cost(best),
            None if bound is None else self._model.cost(bound),
            share_done,
        )
        if self._on_progress(progress):
            raise StopRequested("the search was stopped by on_progress")
        self._due = time.monotonic() + INTERVAL
