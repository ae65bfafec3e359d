"""An exact-cover problem over the user's own labels, and the questions that it answers."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, Generic, Literal, Unpack, overload

from gavotte import _labels, _native, _search
from gavotte._answers import Conflict, Cost, Estimate, Name, Solution, Start
from gavotte._checks import warn, whole
from gavotte._labels import Built, Multiplicities, Options
from gavotte._model import Model
from gavotte._names import Labels, OptionNames
from gavotte._settings import Goal, Keywords, LongKeywords, MemoKeywords


class Problem(Generic[Name, Cost]):
    """Choose options so that every item is covered as often as it asks.

    An option is a list of items, and an item is any hashable value. An item is covered exactly
    once, unless it is in `secondary` (once at most, or by options that agree on its `Colored`
    value) or in `multiplicities` (`n` times, or `(low, high)` times, where `high` may be `None`).
    `primary` adds items that must be covered even if no option names them. If it names an item of
    every option, `secondary` must say what the others are, if only as `[]`. `costs` holds an
    integer, a float or a `Decimal` for each option. A problem never changes, and can be searched
    many times, from any thread.

    >>> problem = Problem([["a", "b"], ["a"], ["b"]], costs=[5, 1, 2])
    >>> problem.count()
    2
    >>> problem.minimize()
    Solution(cost=3, options=[1, 2])

    Options in a list go by their indices, and options in a dictionary by their names.

    >>> options = {"both": ["a", "b"], "left": ["a"], "right": ["b"]}
    >>> Problem(options, costs={"both": 0.35, "left": 0.1, "right": 0.2}).minimize()
    Solution(cost=0.3, options=['left', 'right'])

    Every search takes these keywords:

        require, forbid   options that a solution must hold, or must not
        seed              shuffles ties, and repeats samples
        threads           how many to use; 1 by default, and 0 for every core
        time_limit        the seconds after which it raises `Stopped`
        on_progress       called with a `Progress` a few times a second; true raises `Stopped`

    An optimisation takes `start`, a solution to begin from. Its answer is never worse.

    `count`, `minimize`, `maximize` and `top` also take:

        checkpoint        a file to save to, and to resume from if it is there
        memo_size         the most bytes for the sweep; 1 GiB by default
        client            a Dask `Client` to run on
        task_time         the seconds that one task runs there; 5 by default
    """

    @overload
    def __init__(
        self,
        options: Mapping[Name, Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] = (),
        secondary: Iterable[Hashable] | None = None,
        multiplicities: Multiplicities | None = None,
        costs: Mapping[Name, Cost] | Iterable[Cost] | None = None,
    ) -> None: ...

    @overload
    def __init__(
        self: "Problem[int, Cost]",
        options: Options,
        *,
        primary: Iterable[Hashable] = (),
        secondary: Iterable[Hashable] | None = None,
        multiplicities: Multiplicities | None = None,
        costs: Iterable[Cost] | None = None,
    ) -> None: ...

    def __init__(
        self,
        options: Any,
        *,
        primary: Iterable[Hashable] = (),
        secondary: Iterable[Hashable] | None = None,
        multiplicities: Multiplicities | None = None,
        costs: Any = None,
    ) -> None:
        multiplicities = {} if multiplicities is None else multiplicities
        self._hold(_labels.build(options, primary, secondary, multiplicities, costs))

    def _hold(self, built: Built) -> "Problem[Any, Any]":
        self._model, self._options, self._items, self._colors = built
        return self

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Iterable[int] = (),
        multiplicities: Multiplicities | None = None,
        costs: Iterable[float | Decimal] | None = None,
    ) -> "Problem[int, Any]":
        """Rows of 0 and 1 as options, and column numbers as items: lists, NumPy or SciPy sparse.

        >>> Problem.from_matrix([[1, 1, 0], [0, 0, 1], [0, 1, 1]]).first()
        [0, 1]
        """
        multiplicities = {} if multiplicities is None else multiplicities
        built = _labels.build_from_matrix(matrix, secondary, multiplicities, costs)
        return cls.__new__(cls)._hold(built)

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str],
        *,
        format: Literal["dlx", "matrix", "orlib", "scp", "lists"] | None = None,
        encoding: str | None = None,
        unit_costs: bool = False,
        at_least_once: bool = False,
    ) -> "Problem[int, Any]":
        r"""A file in any format of `gavotte cover`. Options count from 0; decimals are `Decimal`.

        `unit_costs` makes each option cost 1, and `at_least_once` makes the problem a covering.

        >>> _ = Path("menu.dlx").write_text("a b\na b |0.35\na |0.1\nb |0.2\n")
        >>> Problem.read("menu.dlx").minimize()
        Solution(cost=Decimal('0.3'), options=[1, 2])
        """
        data = Path(path).read_bytes()
        data = data if encoding is None else data.decode(encoding).encode()
        recipe = partial(_native.Document, data, format, bool(unit_costs), bool(at_least_once))
        try:
            model = Model(recipe)
        except ValueError as error:
            raise ValueError(f"{os.fspath(path)}: {error}") from None
        document = model.problem
        model.cost_type = Decimal if document.has_decimals else int
        model.has_costs = document.has_costs
        for warning in document.warnings:
            warn(f"{os.fspath(path)}: {warning}")
        built = Built(model, OptionNames(), Labels(document.items), Labels(()))
        return cls.__new__(cls)._hold(built)

    def write(self, path: str | os.PathLike[str], *, maximize: bool = False) -> None:
        """Writes Knuth's format or, to a name that ends in `.lp`, CPLEX LP form with an objective.

        >>> Problem([["a", "b"], ["a"], ["b"]]).write("pair.dlx")
        >>> Problem.read("pair.dlx").count()
        2
        """
        is_lp = Path(path).suffix.lower() == ".lp"
        if maximize and not is_lp:
            raise ValueError("only a .lp file has an objective to maximize")
        text = self._model.problem.written(
            self._items.texts(),
            self._colors.texts(),
            self._model.has_costs,
            bool(maximize) if is_lp else None,
        )
        Path(path).write_bytes(text.encode())

    def __repr__(self) -> str:
        return f"<gavotte.Problem of {self._model.problem.option_count} options>"

    def covers(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        limit: int | None = None,
        **keywords: Unpack[Keywords],
    ) -> Iterator[list[Name]]:
        """Yields up to `limit` solutions, each found when it is asked for, in no promised order.

        >>> sorted(Problem([[1, 2], [1], [2]]).covers())
        [[0], [1, 2]]
        """
        with self._question(require, forbid) as question:
            found = _search.covers(self._model, keywords, limit=limit, **question)
        return self._options.each_named(found)

    def first(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        **keywords: Unpack[Keywords],
    ) -> list[Name] | None:
        """One solution, or `None` if there is none. On hard problems it is faster than `covers`.

        >>> Problem([[1, 2], [1], [2]]).first(forbid=[0])
        [1, 2]
        """
        return next(self.covers(require=require, forbid=forbid, limit=1, **keywords), None)

    def count(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        limit: int | None = None,
        **keywords: Unpack[LongKeywords],
    ) -> int:
        """The number of solutions, or `limit` if there are more.

        >>> Problem([[n // 2] for n in range(20)]).count(require=[0])
        512
        """
        with self._question(require, forbid) as question:
            return _search.count(self._model, keywords, limit=limit, **question)

    def minimize(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        start: Start[Name, Cost] = None,
        **keywords: Unpack[LongKeywords],
    ) -> Solution[Name, Cost] | None:
        """The cheapest solution, or `None` if there is none.

        >>> Problem([["a"], ["a"]], costs=[4, -1]).minimize()
        Solution(cost=-1, options=[1])
        """
        best = self.top(1, require=require, forbid=forbid, start=start, **keywords)
        return best[0] if best else None

    def maximize(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        start: Start[Name, Cost] = None,
        **keywords: Unpack[LongKeywords],
    ) -> Solution[Name, Cost] | None:
        """The solution of the highest cost, or `None` if there is none.

        >>> Problem([["a"], ["a"]], costs=[4, -1]).maximize()
        Solution(cost=4, options=[0])
        """
        best = self.top(1, maximize=True, require=require, forbid=forbid, start=start, **keywords)
        return best[0] if best else None

    def top(
        self,
        k: int,
        *,
        maximize: bool = False,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        start: Start[Name, Cost] = None,
        **keywords: Unpack[LongKeywords],
    ) -> list[Solution[Name, Cost]]:
        """The `k` cheapest solutions, or with `maximize` the costliest, best first.

        >>> [cost for cost, _ in Problem([["a"]] * 3, costs=[4, -1, 9]).top(2)]
        [-1, 4]
        """
        goal: Goal = "maximize" if maximize else "minimize"
        k = whole(k, "k", low=1)
        with self._question(require, forbid, start) as question:
            return _search.optimize(self._model, goal, self._solution, keywords, top=k, **question)

    def optima(
        self,
        *,
        maximize: bool = False,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        start: Start[Name, Cost] = None,
        **keywords: Unpack[MemoKeywords],
    ) -> Iterator[Solution[Name, Cost]]:
        """Proves the least cost, or the highest, and then yields every solution that has it.

        >>> sorted(Problem([["a"]] * 3, costs=[4, 9, 4]).optima())
        [Solution(cost=4, options=[0]), Solution(cost=4, options=[2])]
        """
        with self._question(require, forbid, start) as question:
            return _search.optima(self._model, bool(maximize), self._solution, keywords, **question)

    def sample(
        self,
        n: int = 1,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        **keywords: Unpack[MemoKeywords],
    ) -> list[list[Name]]:
        """`n` solutions, each drawn independently and exactly uniformly, or none if there is none.

        >>> samples = Problem([["a"], ["a"]]).sample(100, seed=1)
        >>> len(samples), min(samples), max(samples)
        (100, [0], [1])
        """
        with self._question(require, forbid) as question:
            found = _search.sample(self._model, n, keywords, **question)
        return [self._options.named(options) for options in found]

    def frequencies(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        **keywords: Unpack[MemoKeywords],
    ) -> Any:
        """For each option, how many solutions hold it: a list, or a dictionary if they have names.

        >>> Problem([["a"], ["a"], ["b"]]).frequencies()
        [1, 1, 2]
        """
        with self._question(require, forbid) as question:
            search = _search.prepared(self._model, keywords, question)
            return self._options.keyed(_search.proved(search.frequencies()))

    def possible(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        **keywords: Unpack[MemoKeywords],
    ) -> list[Name]:
        """The options that are in some solution, found without counting.

        >>> Problem([["a", "b"], ["b", "c"], ["c"]]).possible()
        [0, 2]
        """
        with self._question(require, forbid) as question:
            search = _search.prepared(self._model, keywords, question)
            possible, _ = _search.proved(search.possible()) or ([], [])
        return self._options.named(possible)

    def forced(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        **keywords: Unpack[MemoKeywords],
    ) -> list[Name]:
        """The options that are in every solution, if there is one.

        >>> Problem([["a"], ["a"], ["b"]]).forced()
        [2]
        """
        with self._question(require, forbid) as question:
            search = _search.prepared(self._model, keywords, question)
            _, forced = _search.proved(search.possible()) or ([], [])
        return self._options.named(forced)

    def estimate(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        **keywords: Unpack[MemoKeywords],
    ) -> Estimate:
        """The number of solutions and the time to count them, estimated in about a second.

        >>> Problem([["a"], ["a"]]).estimate().solutions
        2.0
        """
        with self._question(require, forbid) as question:
            search = _search.prepared(self._model, keywords, question)
            return Estimate(*search.estimate())

    def why(
        self,
        *,
        require: Iterable[Name] = (),
        forbid: Iterable[Name] = (),
        **keywords: Unpack[MemoKeywords],
    ) -> Conflict[Name] | None:
        """Why there is no solution, or `None` if there is one. No member of it is to spare.

        >>> Problem([["a"], ["b"], ["b"]]).why(forbid=[0, 1])
        Conflict(items=['a'], required=[], forbidden=[0])
        """
        with self._question(require, forbid) as question:
            search = _search.prepared(self._model, keywords, question)
            conflict = _search.proved(search.why())
        if conflict is None:
            return None
        items, required, forbidden = conflict
        labels = [self._items.label(item) for item in items]
        return Conflict(labels, self._options.named(required), self._options.named(forbidden))

    @contextmanager
    def _question(
        self, require: Iterable[Name], forbid: Iterable[Name], start: Start[Name, Cost] = None
    ) -> Iterator[dict[str, Any]]:
        """Gives the options by their indices, and names them again if the search refuses them."""
        indices = self._options.indices
        question = {"require": indices(require, "require"), "forbid": indices(forbid, "forbid")}
        if start is not None:
            options = start.options if isinstance(start, Solution) else start
            question["start"] = indices(options, "start")
        try:
            yield question
        except _native.ItemError as error:
            cause, item, option = error.args
            places = [] if item is None else [f"item {self._items.label(item)!r}"]
            if option is not None:
                places.append(f"option {self._options.name(option)!r}")
            raise ValueError(f"{cause} ({' in '.join(places)})") from None

    def _solution(self, cost: Cost, options: list[int]) -> Solution[Name, Cost]:
        return Solution(cost, self._options.named(options))
