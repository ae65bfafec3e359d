"""The three kinds of search that every question comes down to."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from gavotte import _native
from gavotte._model import AnyModel
from gavotte._settings import Goal, Keywords, LongKeywords, checked
from gavotte._stopped import refuse_unproved

T = TypeVar("T")


def covers(model: AnyModel, keywords: Keywords, **question: object) -> Iterator[list[int]]:
    """Checks the arguments at once, and searches only when a solution is asked for."""
    settings = checked(model.problem.option_count, keywords, Keywords.__optional_keys__, question)
    return _to_the_end(_native.Search(model.problem, settings).covers())


def _to_the_end(solutions: _native.Covers) -> Iterator[list[int]]:
    yield from solutions
    report = solutions.report()
    refuse_unproved(report, report.interruption)


def count(model: AnyModel, keywords: LongKeywords, **question: object) -> int:
    report, interruption = _answer(model, "count", keywords, question)
    refuse_unproved(report, interruption)
    assert report.count is not None
    return report.count


def optimize(
    model: AnyModel,
    goal: Goal,
    decode: Callable[[int, list[int]], T],
    keywords: LongKeywords,
    **question: object,
) -> list[T]:
    report, interruption = _answer(model, goal, keywords, question)
    best = [decode(cost, options) for cost, options in report.best]
    refuse_unproved(report, interruption, best)
    return best


def _answer(
    model: AnyModel, goal: Goal, keywords: LongKeywords, question: Mapping[str, Any]
) -> tuple[_native.Report, BaseException | None]:
    settings = checked(
        model.problem.option_count, keywords, LongKeywords.__optional_keys__, question
    )
    if (client := keywords.get("client")) is not None:
        # Dask is optional, and slow to import.
        from gavotte import _cluster

        return _cluster.answer(client, model, goal, settings)
    report = _native.Search(model.problem, settings).answer(goal)
    return report, report.interruption
