"""The kinds of search that every question comes down to."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from gavotte import _native
from gavotte._checks import MAX_I64, whole
from gavotte._model import AnyModel
from gavotte._settings import Goal, Keywords, LongKeywords, MemoKeywords, checked
from gavotte._stopped import refuse_unproved

T = TypeVar("T")


def prepared(
    model: AnyModel, keywords: MemoKeywords, question: Mapping[str, Any]
) -> _native.Search:
    """A search that runs in this process and saves nothing."""
    settings = checked(model.problem.option_count, keywords, MemoKeywords, question)
    return _native.Search(model.problem, settings)


def proved(answer: tuple[T, _native.Report]) -> T:
    value, report = answer
    refuse_unproved(report, report.interruption)
    return value


def covers(model: AnyModel, keywords: Keywords, **question: object) -> Iterator[list[int]]:
    """Checks the arguments at once, and searches only when a solution is asked for."""
    settings = checked(model.problem.option_count, keywords, Keywords, question)
    return _to_the_end(_native.Search(model.problem, settings).covers())


def sample(model: AnyModel, n: int, keywords: MemoKeywords, **question: object) -> list[list[int]]:
    samples = prepared(model, keywords, question).sample(whole(n, "the number of samples"))
    return list(_to_the_end(samples))


def _to_the_end(solutions: _native.Covers) -> Iterator[list[int]]:
    yield from solutions
    report = solutions.report()
    refuse_unproved(report, report.interruption, count=report.count)


def count(
    model: AnyModel,
    keywords: LongKeywords,
    divisor: int = 1,
    limit: int | None = None,
    **question: object,
) -> int:
    """The problem has `divisor` solutions for each one that counts."""
    if limit is not None:
        limit = min(whole(limit, "limit") * divisor, MAX_I64)
    report, interruption = _answer(model, "count", keywords, {**question, "limit": limit})
    assert report.count is not None
    found = report.count // divisor
    refuse_unproved(report, interruption, count=found)
    return found


def optimize(
    model: AnyModel,
    goal: Goal,
    decode: Callable[[Any, list[int]], T],
    keywords: LongKeywords,
    **question: object,
) -> list[T]:
    return _best(model, decode, *_answer(model, goal, keywords, question))


def optima(
    model: AnyModel,
    maximize: bool,
    decode: Callable[[Any, list[int]], T],
    keywords: MemoKeywords,
    **question: object,
) -> Iterator[T]:
    ties, report = prepared(model, keywords, question).optima(maximize)
    _best(model, decode, report, report.interruption)
    if ties is None:
        return iter(())
    return (decode(model.cost(report.best[0][0]), options) for options in _to_the_end(ties))


def _best(
    model: AnyModel,
    decode: Callable[[Any, list[int]], T],
    report: _native.Report,
    interruption: BaseException | None,
) -> list[T]:
    best = [decode(model.cost(cost), options) for cost, options in report.best]
    bound = None if report.bound is None else model.cost(report.bound)
    refuse_unproved(report, interruption, best=best, bound=bound)
    return best


def _answer(
    model: AnyModel, goal: Goal, keywords: LongKeywords, question: Mapping[str, Any]
) -> tuple[_native.Report, BaseException | None]:
    settings = checked(model.problem.option_count, keywords, LongKeywords, question)
    if (client := keywords.get("client")) is not None:
        # Dask is optional, and slow to import.
        from gavotte import _cluster

        return _cluster.answer(client, model, goal, settings)
    report = _native.Search(model.problem, settings).answer(goal)
    return report, report.interruption
