"""Sudoku and target sudoku, from 4x4 to 36x36.

A puzzle is text in any layout that the `gavotte` command reads, or rows of integers with 0 for a
blank. Answers come back in the same form.

>>> from gavotte import sudoku
>>> sudoku.solve("12..3.1.2..3...1")
'1234341221434321'

Every function takes these keywords, and those of a `gavotte.Problem` search except `require` and
`forbid`:

    box        the rows and columns of a box, such as (3, 2); the usual shape by default
    diagonal   whether both main diagonals must also hold every digit once
    rules      more rules: "windoku", "disjoint", "anti-knight" or "anti-king"
    regions    for a jigsaw, a square of labels, as text or as rows
    symbols    for text, its symbols in order of value; detected by default

`solve_many`, `generate`, `rate` and `why` do not take `on_progress`.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar, Unpack, overload

from gavotte import _native, _search, _variant
from gavotte._checks import MAX_U32, in_order, warn, whole
from gavotte._model import Model
from gavotte._settings import Keywords, Settings, checked
from gavotte._stopped import refuse_unproved
from gavotte._variant import GridKeywords, LongGridKeywords, Rows, VariantKeywords

__all__ = [
    "Conflict",
    "Scored",
    "booklet",
    "candidates",
    "count",
    "generate",
    "rate",
    "solutions",
    "solve",
    "solve_many",
    "target",
    "why",
]

_Grid = TypeVar("_Grid", str, list[list[int]])

_IMPOSSIBLE = "no grid obeys these rules, whatever its clues"


class Scored(NamedTuple, Generic[_Grid]):
    """A finished grid with its score."""

    score: int
    grid: _Grid


class Conflict(NamedTuple):
    """Why a puzzle has no solution. A cell is `(row, column)` from 0."""

    cells: list[tuple[int, int]]
    """Clues that have no solution by themselves, none of them to spare."""

    mends: list[tuple[int, int]]
    """The clues whose removal alone gives a solution."""


def solve(puzzle: _Grid, **keywords: Unpack[GridKeywords]) -> _Grid | None:
    """A completion of the puzzle, or `None` if it has none.

    >>> solve([[1, 2, 0, 0], [3, 0, 1, 0], [2, 0, 0, 3], [0, 0, 0, 1]])
    [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]
    """
    return next(solutions(puzzle, limit=1, **keywords), None)


def solve_many(puzzles: Iterable[_Grid], **keywords: Unpack[GridKeywords]) -> list[_Grid | None]:
    """What `solve` gives for each puzzle of a list, or of a file's text, at a fraction of the cost.

    >>> solve_many(["12..3.1.2..3...1", "11..3.1.2..3...1"])
    ['1234341221434321', None]
    """
    variant, rest = _variant.split(keywords)
    clues: Any = puzzles
    if not isinstance(puzzles, str):
        clues = list(in_order(puzzles, "puzzles"))
        if set(map(type, clues)) != {str}:
            clues = [variant.clues(one, f"puzzle {at}") for at, one in enumerate(clues)]
    answers, note, report = _native.solve_many(clues, variant, _unwatched(rest))
    if note is not None:
        warn(note)
    refuse_unproved(report, report.interruption, count=len(answers), best=answers)
    return answers


def solutions(
    puzzle: _Grid, *, limit: int | None = None, **keywords: Unpack[GridKeywords]
) -> Iterator[_Grid]:
    """Yields up to `limit` completions, each found when it is asked for.

    >>> sorted(solutions("12343412.1.3.3.1"))
    ['1234341221434321', '1234341241232341']
    """
    model, rest = _encode(puzzle, keywords)
    if _has_impossible_rules(model, rest):
        return iter(())
    return map(model.problem.grid, _search.covers(model, rest, limit=limit))


def count(puzzle: _Grid, *, limit: int | None = None, **keywords: Unpack[LongGridKeywords]) -> int:
    """The number of completions, or `limit` if there are more: 2 asks whether it is unique.

    >>> count([[0] * 4] * 4), count([[0] * 4] * 4, limit=2)
    (288, 2)
    """
    model, rest = _encode(puzzle, keywords)
    return 0 if _has_impossible_rules(model, rest) else _search.count(model, rest, limit=limit)


def target(
    puzzle: _Grid,
    *,
    weights: Rows | None = None,
    minimize: bool = False,
    **keywords: Unpack[LongGridKeywords],
) -> Scored[_Grid] | None:
    """The completion with the highest sum of digit times weight, or `None` if there is none.

    `weights` holds a row of integers for each row. By default they rise in rings to the centre.
    `minimize` asks for the lowest sum.

    >>> target("12343412.1.3.3.1", weights=[[0] * 4, [0] * 4, [1, 0, 0, 0], [0] * 4])
    Scored(score=4, grid='1234341241232341')
    """
    scoring = True if weights is None else _variant.numbers(weights, "weights", high=MAX_U32)
    model, rest = _encode(puzzle, keywords, scoring)
    if _has_impossible_rules(model, rest):
        return None

    def decode(score: int, options: list[int]) -> Scored[_Grid]:
        return Scored(score, model.problem.grid(options))

    best = _search.optimize(model, "minimize" if minimize else "maximize", decode, rest)
    return best[0] if best else None


@overload
def candidates(puzzle: str, **keywords: Unpack[GridKeywords]) -> str | None: ...
@overload
def candidates(puzzle: Rows, **keywords: Unpack[GridKeywords]) -> list[list[list[int]]] | None: ...
def candidates(puzzle: str | Rows, **keywords: Unpack[GridKeywords]) -> Any:
    """For each cell, the digits that it has in some solution, or `None` if there is none.

    Text gives pencil marks as text, which can be read as a puzzle again.

    >>> candidates([[1, 2, 3, 4], [3, 4, 1, 2], [0, 1, 0, 3], [0, 3, 0, 1]])[2]
    [[2, 4], [1], [2, 4], [3]]
    """
    model, rest = _encode(puzzle, keywords)
    if _has_impossible_rules(model, rest):
        return None
    found = _search.proved(_search.prepared(model, rest, {}).possible())
    return None if found is None else model.problem.marks(found[0])


def why(puzzle: str | Rows, **keywords: Unpack[GridKeywords]) -> Conflict | None:
    """Why the puzzle has no solution, or `None` if it has one.

    >>> why("1..1" + "." * 77)
    Conflict(cells=[(0, 0), (0, 3)], mends=[(0, 0), (0, 3)])
    """
    model, rest = _encode(puzzle, keywords)
    found = _search.proved(model.problem.why(_unwatched(rest)))
    return None if found is None else Conflict(*found)


def rate(puzzle: str | Rows, **keywords: Unpack[GridKeywords]) -> str:
    """The least grade whose steps finish the puzzle, or else "none" or "multiple".

    The grades are "simple", "easy", "intermediate" and "expert".

    >>> rate("12..3.1.2..3...1"), rate([[0] * 4] * 4)
    ('simple', 'multiple')
    """
    model, rest = _encode(puzzle, keywords)
    return _search.proved(model.problem.rate(_unwatched(rest)))


def generate(
    n: int = 1,
    *,
    side: int | None = None,
    symmetry: Literal["half-turn", "quarter-turn", "mirror", "diagonal"] | None = None,
    clues: int = 0,
    difficulty: Literal["simple", "easy", "intermediate", "expert"] | None = None,
    **keywords: Unpack[GridKeywords],
) -> list[str]:
    """`n` new puzzles, 9x9 by default, each on a line, with one solution and no clue to spare.

    With `symmetry` no set of images is to spare, and with `clues` at least so many are left. With
    `difficulty` each has just that grade, and keeps the clues that it needs for that. A `seed`
    gives the puzzles that the command gives for it.

    >>> [count(puzzle) for puzzle in generate(2, symmetry="half-turn", seed=1)]
    [1, 1]
    """
    variant, rest = _variant.split(keywords)
    n = whole(n, "the number of puzzles")
    side = None if side is None else whole(side, "side")
    demands = (symmetry, whole(clues, "clues"), difficulty)
    settings = _unwatched(rest)
    puzzles, report = _native.generate(n, side, demands, variant, settings)
    refuse_unproved(report, report.interruption, count=len(puzzles), best=puzzles)
    if len(puzzles) < n:
        raise ValueError(_IMPOSSIBLE)
    return puzzles


def booklet(
    puzzles: Iterable[str | Rows], *, title: str = "Sudoku", **keywords: Unpack[GridKeywords]
) -> str:
    """HTML to print on A4 or Letter paper: the puzzles with their grades, and then their answers.

    Each puzzle must have one solution. A `time_limit` is for each of them.

    >>> "Answer 2" in booklet(generate(2, difficulty="easy"))
    True
    """
    solved = []
    for at, puzzle in enumerate(in_order(puzzles, "puzzles")):
        model, rest = _encode(puzzle, keywords)
        is_impossible = _has_impossible_rules(model, rest)
        found = [] if is_impossible else list(_search.covers(model, rest, limit=2))
        if len(found) != 1:
            raise ValueError(f"puzzle {at} has {'several solutions' if found else 'no solution'}")
        solved.append((model.problem, found[0]))
    return _native.booklet(title, solved)


def _encode(
    puzzle: str | Rows, keywords: VariantKeywords, scoring: bool | list[list[int]] = False
) -> tuple[Model[_native.Sudoku], Any]:
    """The problem, and the keywords that are left for its search."""
    variant, rest = _variant.split(keywords)
    model = Model(partial(_native.Sudoku, variant.clues(puzzle), variant, scoring))
    if model.problem.note is not None:
        warn(model.problem.note)
    return model, rest


def _unwatched(keywords: Mapping[str, Any]) -> Settings:
    """The settings of a search that has no options to name, and refuses `on_progress`."""
    return checked(0, keywords, Keywords, {})


def _has_impossible_rules(model: Model[_native.Sudoku], keywords: Any) -> bool:
    """Spares a nearly empty variant an endless search. It takes its time from the `time_limit`."""
    started = time.monotonic()
    shared = {name: keywords[name] for name in keywords.keys() & {"seed", "threads", "time_limit"}}
    is_impossible, report = model.problem.refute_rules(_unwatched(shared))
    refuse_unproved(report, report.interruption, count=0)
    if is_impossible:
        warn(_IMPOSSIBLE)
    if keywords.get("time_limit") is not None:
        keywords["time_limit"] = max(keywords["time_limit"] - (time.monotonic() - started), 0)
    return is_impossible
