"""The kinds of search that every question comes down to."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from gavotte import _native
from gavotte._checks import MAX_I64, warn, whole
from gavotte._model import AnyModel
from gavotte._progress import Listener
from gavotte._settings import Goal, Keywords, LongKeywords, MemoKeywords, Settings, checked
from gavotte._stopped import refuse_unproved

T = TypeVar("T")


def _settings(
    model: AnyModel,
    keywords: Mapping[str, Any],
    known: Any,
    question: Mapping[str, Any],
    divisor: int = 1,
) -> Settings:
    others = dict(keywords)
    on_progress = others.pop("on_progress", None)
    settings = checked(model.problem.option_count, others, known, question)
    if on_progress is not None:
        settings.listener = Listener(on_progress, model, divisor)
    return settings


def prepared(
    model: AnyModel, keywords: MemoKeywords, question: Mapping[str, Any]
) -> _native.Search:
    """A search that runs in this process and saves nothing."""
    return _native.Search(model.problem, _settings(model, keywords, MemoKeywords, question))


def proved(answer: tuple[T, _native.Report]) -> T:
    value, report = answer
    refuse_unproved(report, report.interruption)
    return value


def covers(model: AnyModel, keywords: Keywords, **question: object) -> Iterator[list[int]]:
    """Checks the arguments at once, and searches only when a solution is asked for."""
    settings = _settings(model, keywords, Keywords, question)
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
        limit = whole(limit, "limit")
        # A search cannot be given a larger limit, so it then counts them all.
        if limit * divisor <= MAX_I64:
            question["limit"] = limit * divisor
    settings = _settings(model, keywords, LongKeywords, question, divisor)
    report, interruption = _answer(model, "count", settings, keywords.get("client"))
    assert report.count is not None
    found = report.count // divisor
    if limit is not None:
        found = min(found, limit)
    refuse_unproved(report, interruption, count=found)
    return found


def optimize(
    model: AnyModel,
    goal: Goal,
    decode: Callable[[Any, list[int]], T],
    keywords: LongKeywords,
    **question: object,
) -> list[T]:
    settings = _settings(model, keywords, LongKeywords, question)
    _refuse_costless(model)
    return _best(model, decode, *_answer(model, goal, settings, keywords.get("client")))


def optima(
    model: AnyModel,
    maximize: bool,
    decode: Callable[[Any, list[int]], T],
    keywords: MemoKeywords,
    **question: object,
) -> Iterator[T]:
    _refuse_costless(model)
    ties, report = prepared(model, keywords, question).optima(maximize)
    _best(model, decode, report, report.interruption)
    if ties is None:
        return iter(())
    return (decode(model.cost(report.best[0][0]), options) for options in _to_the_end(ties))


def _refuse_costless(model: AnyModel) -> None:
    if not model.has_costs and model.problem.option_count > 0:
        raise ValueError(
            "no option has a cost, so every solution is as good as any other: "
            "give costs=, or read a file with unit_costs=True"
        )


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
    model: AnyModel, goal: Goal, settings: Settings, client: Any
) -> tuple[_native.Report, BaseException | None]:
    if client is not None:
        # Dask is optional, and slow to import.
        from gavotte import _cluster

        return _cluster.answer(client, model, goal, settings)
    report = _native.Search(model.problem, settings).answer(goal)
    if report.save_error is not None:
        warn(report.save_error)
    return report, report.interruption
