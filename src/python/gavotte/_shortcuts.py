"""The two commonest questions, for options that need no `Problem` of their own."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, Unpack

from gavotte._labels import Multiplicities, Options
from gavotte._problem import Problem
from gavotte._settings import Keywords, LongKeywords


def covers(
    options: Options | Mapping[Any, Iterable[Hashable]],
    *,
    primary: Iterable[Hashable] = (),
    secondary: Iterable[Hashable] | None = None,
    multiplicities: Multiplicities | None = None,
    require: Iterable[Any] = (),
    forbid: Iterable[Any] = (),
    limit: int | None = None,
    **keywords: Unpack[Keywords],
) -> Iterator[list[Any]]:
    """Lazily yields the solutions as lists of options: `Problem(...).covers(...)`.

    >>> sorted(covers([["a", "x"], ["b", "x"], ["a"], ["b"]], secondary=["x"]))
    [[0, 3], [1, 2], [2, 3]]
    """
    problem = Problem(options, primary=primary, secondary=secondary, multiplicities=multiplicities)
    return problem.covers(require=require, forbid=forbid, limit=limit, **keywords)


def count(
    options: Options | Mapping[Any, Iterable[Hashable]],
    *,
    primary: Iterable[Hashable] = (),
    secondary: Iterable[Hashable] | None = None,
    multiplicities: Multiplicities | None = None,
    require: Iterable[Any] = (),
    forbid: Iterable[Any] = (),
    limit: int | None = None,
    **keywords: Unpack[LongKeywords],
) -> int:
    """The number of solutions: `Problem(...).count(...)`.

    >>> count([["a"]] * 5, multiplicities={"a": 2})
    10
    """
    problem = Problem(options, primary=primary, secondary=secondary, multiplicities=multiplicities)
    return problem.count(require=require, forbid=forbid, limit=limit, **keywords)
