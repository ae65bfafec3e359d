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
    symbols    for text, its symbols in order of value; detected by default
"""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Generic, NamedTuple, TypeAlias, TypeVar, Unpack

from gavotte import _native, _search
from gavotte._checks import MAX_U32, in_order, whole
from gavotte._model import Model
from gavotte._settings import Keywords, LongKeywords

__all__ = ["Scored", "count", "solutions", "solve", "target"]

_Rows: TypeAlias = Iterable[Iterable[int]]
_Grid = TypeVar("_Grid", str, list[list[int]])

# The extension holds a digit in a byte.
_MAX_DIGIT = 255


class Scored(NamedTuple, Generic[_Grid]):
    """A finished grid with its score."""

    score: int
    grid: _Grid


def solve(
    puzzle: _Grid,
    *,
    box: tuple[int, int] | None = None,
    diagonal: bool = False,
    symbols: str | None = None,
    **keywords: Unpack[Keywords],
) -> _Grid | None:
    """A completion of the puzzle, or `None` if it has none.

    >>> solve([[1, 2, 0, 0], [3, 0, 1, 0], [2, 0, 0, 3], [0, 0, 0, 1]])
    [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]
    """
    model = _encode(puzzle, box, symbols, diagonal)
    return next(map(model.problem.grid, _search.covers(model, keywords, limit=1)), None)


def solutions(
    puzzle: _Grid,
    *,
    box: tuple[int, int] | None = None,
    diagonal: bool = False,
    symbols: str | None = None,
    limit: int | None = None,
    **keywords: Unpack[Keywords],
) -> Iterator[_Grid]:
    """Yields up to `limit` completions, each found when it is asked for.

    >>> sorted(solutions("12343412.1.3.3.1"))
    ['1234341221434321', '1234341241232341']
    """
    model = _encode(puzzle, box, symbols, diagonal)
    return map(model.problem.grid, _search.covers(model, keywords, limit=limit))


def count(
    puzzle: _Grid,
    *,
    box: tuple[int, int] | None = None,
    diagonal: bool = False,
    symbols: str | None = None,
    limit: int | None = None,
    **keywords: Unpack[LongKeywords],
) -> int:
    """The number of completions, or `limit` if there are more: 2 asks whether it is unique.

    >>> count([[0] * 4] * 4), count([[0] * 4] * 4, limit=2)
    (288, 2)
    """
    return _search.count(_encode(puzzle, box, symbols, diagonal), keywords, limit=limit)


def target(
    puzzle: _Grid,
    *,
    weights: _Rows | None = None,
    box: tuple[int, int] | None = None,
    diagonal: bool = False,
    symbols: str | None = None,
    **keywords: Unpack[LongKeywords],
) -> Scored[_Grid] | None:
    """The completion with the highest sum of digit times weight, or `None` if there is none.

    `weights` holds a row of integers for each row. By default they rise in rings to the centre.

    >>> target("12343412.1.3.3.1", weights=[[0] * 4, [0] * 4, [1, 0, 0, 0], [0] * 4])
    Scored(score=4, grid='1234341241232341')
    """
    scoring = True if weights is None else _square(weights, "weights", high=MAX_U32)
    model = _encode(puzzle, box, symbols, diagonal, scoring)

    def decode(score: int, options: list[int]) -> Scored[_Grid]:
        return Scored(score, model.problem.grid(options))

    best = _search.optimize(model, "maximize", decode, keywords)
    return best[0] if best else None


def _encode(
    puzzle: str | _Rows,
    box: tuple[int, int] | None,
    symbols: str | None,
    diagonal: bool,
    scoring: bool | list[list[int]] = False,
) -> Model[_native.Sudoku]:
    if symbols is not None and not isinstance(puzzle, str):
        raise TypeError("symbols are for a puzzle that is text")
    clues = puzzle if isinstance(puzzle, str) else _square(puzzle, "the puzzle")
    model = Model(partial(_native.Sudoku, clues, _box(box), symbols, bool(diagonal), scoring))
    if model.problem.note is not None:
        warnings.warn(model.problem.note, stacklevel=3)
    return model


def _box(box: tuple[int, int] | None) -> tuple[int, int] | None:
    if box is None:
        return None
    match [whole(side, "the side of a box", high=MAX_U32) for side in in_order(box, "box")]:
        case [rows, columns]:
            return rows, columns
    raise ValueError(f"box must be (rows, columns), not {box!r}")


def _square(rows: _Rows, what: str, high: int | None = None) -> list[list[int]]:
    """Rows as long as they are many, of integers up to `high`, which is by default the side."""
    square = [list(in_order(row, f"a row of {what}")) for row in in_order(rows, what)]
    side = len(square)
    high = min(side, _MAX_DIGIT) if high is None else high
    for r, row in enumerate(square, 1):
        if len(row) != side:
            raise ValueError(f"row {r} of {what} has {len(row)} cells, but there are {side} rows")
        row[:] = (whole(n, f"r{r}c{c} of {what}", high=high) for c, n in enumerate(row, 1))
    return square
