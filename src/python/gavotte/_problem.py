"""An exact-cover problem over the user's own labels, and the questions that it answers."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, Unpack

from gavotte import _labels, _search
from gavotte._checks import whole
from gavotte._labels import Multiplicities, Options
from gavotte._settings import Goal, Keywords, LongKeywords


class Solution(NamedTuple):
    """A total cost, and the indices of the chosen options in ascending order."""

    cost: int
    options: list[int]


class Problem:
    """Choose options so that every item is covered as often as it asks.

    An option is a list of items, and an item is any hashable value. An item is covered exactly
    once, unless it is in `secondary` (once at most, or by options that agree on its `Colored`
    value) or in `multiplicities` (`n` times, or `(low, high)` times, where `high` may be `None`).
    `primary` adds items that must be covered even if no option names them. `costs` holds an integer
    for each option. A problem never changes, and can be searched many times, from any thread.

    >>> problem = Problem([["a", "b"], ["a"], ["b"]], costs=[5, 1, 2])
    >>> problem.count()
    2
    >>> problem.minimize()
    Solution(cost=3, options=[1, 2])

    Every search takes these keywords:

        require, forbid   indices of options that a solution must hold, or must not
        threads           how many to use; 1 by default, and 0 for every core
        time_limit        the seconds after which it raises `Stopped`

    `count`, `minimize`, `maximize` and `top` also take:

        checkpoint        a file to save to, and to resume from if it is there
        memo_size         the most bytes that a count spends on remembering; 1 GiB by default
        client            a Dask `Client` to run on
        task_time         the seconds that one task runs there; 5 by default
    """

    def __init__(
        self,
        options: Options,
        *,
        primary: Iterable[Hashable] = (),
        secondary: Iterable[Hashable] = (),
        multiplicities: Multiplicities | None = None,
        costs: Iterable[int] | None = None,
    ) -> None:
        multiplicities = {} if multiplicities is None else multiplicities
        self._model = _labels.build(options, primary, secondary, multiplicities, costs)

    def __repr__(self) -> str:
        return f"<gavotte.Problem of {self._model.problem.option_count} options>"

    def covers(
        self,
        *,
        require: Iterable[int] = (),
        forbid: Iterable[int] = (),
        limit: int | None = None,
        **keywords: Unpack[Keywords],
    ) -> Iterator[list[int]]:
        """Yields up to `limit` solutions, each found when it is asked for, as ascending indices.

        >>> sorted(Problem([[1, 2], [1], [2]]).covers())
        [[0], [1, 2]]
        """
        return _search.covers(self._model, keywords, require=require, forbid=forbid, limit=limit)

    def first(
        self,
        *,
        require: Iterable[int] = (),
        forbid: Iterable[int] = (),
        **keywords: Unpack[Keywords],
    ) -> list[int] | None:
        """One solution, or `None` if there is none. On hard problems it is faster than `covers`.

        >>> Problem([[1, 2], [1], [2]]).first(forbid=[0])
        [1, 2]
        """
        return next(self.covers(require=require, forbid=forbid, limit=1, **keywords), None)

    def count(
        self,
        *,
        require: Iterable[int] = (),
        forbid: Iterable[int] = (),
        limit: int | None = None,
        **keywords: Unpack[LongKeywords],
    ) -> int:
        """The number of solutions, or `limit` if there are more.

        >>> Problem([[n // 2] for n in range(20)]).count(require=[0])
        512
        """
        return _search.count(self._model, keywords, require=require, forbid=forbid, limit=limit)

    def minimize(
        self,
        *,
        require: Iterable[int] = (),
        forbid: Iterable[int] = (),
        **keywords: Unpack[LongKeywords],
    ) -> Solution | None:
        """The cheapest solution, or `None` if there is none.

        >>> Problem([["a"], ["a"]], costs=[4, -1]).minimize()
        Solution(cost=-1, options=[1])
        """
        best = self.top(1, maximize=False, require=require, forbid=forbid, **keywords)
        return best[0] if best else None

    def maximize(
        self,
        *,
        require: Iterable[int] = (),
        forbid: Iterable[int] = (),
        **keywords: Unpack[LongKeywords],
    ) -> Solution | None:
        """The solution of the highest cost, or `None` if there is none.

        >>> Problem([["a"], ["a"]], costs=[4, -1]).maximize()
        Solution(cost=4, options=[0])
        """
        best = self.top(1, maximize=True, require=require, forbid=forbid, **keywords)
        return best[0] if best else None

    def top(
        self,
        k: int,
        *,
        maximize: bool = False,
        require: Iterable[int] = (),
        forbid: Iterable[int] = (),
        **keywords: Unpack[LongKeywords],
    ) -> list[Solution]:
        """The `k` cheapest solutions, or with `maximize` the costliest, best first.

        >>> [cost for cost, _ in Problem([["a"]] * 3, costs=[4, -1, 9]).top(2)]
        [-1, 4]
        """
        goal: Goal = "maximize" if maximize else "minimize"
        question = {"top": whole(k, "k", low=1), "require": require, "forbid": forbid}
        return _search.optimize(self._model, goal, Solution, keywords, **question)


def covers(
    options: Options,
    *,
    primary: Iterable[Hashable] = (),
    secondary: Iterable[Hashable] = (),
    multiplicities: Multiplicities | None = None,
    require: Iterable[int] = (),
    forbid: Iterable[int] = (),
    limit: int | None = None,
    **keywords: Unpack[Keywords],
) -> Iterator[list[int]]:
    """Lazily yields the solutions as lists of option indices: `Problem(...).covers(...)`.

    >>> sorted(covers([["a", "x"], ["b", "x"], ["a"], ["b"]], secondary=["x"]))
    [[0, 3], [1, 2], [2, 3]]
    """
    problem = Problem(options, primary=primary, secondary=secondary, multiplicities=multiplicities)
    return problem.covers(require=require, forbid=forbid, limit=limit, **keywords)


def count(
    options: Options,
    *,
    primary: Iterable[Hashable] = (),
    secondary: Iterable[Hashable] = (),
    multiplicities: Multiplicities | None = None,
    require: Iterable[int] = (),
    forbid: Iterable[int] = (),
    limit: int | None = None,
    **keywords: Unpack[LongKeywords],
) -> int:
    """The number of solutions: `Problem(...).count(...)`.

    >>> count([["a"]] * 5, multiplicities={"a": 2})
    10
    """
    problem = Problem(options, primary=primary, secondary=secondary, multiplicities=multiplicities)
    return problem.count(require=require, forbid=forbid, limit=limit, **keywords)
