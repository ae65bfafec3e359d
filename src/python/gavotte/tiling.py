r"""Fills a board with pieces, both drawn as text in the format of `gavotte tile`.

>>> from gavotte import tiling
>>> tiling.Puzzle("board\n####\n####\npiece D any\n##").count()
5

A first line `grid hex`, `grid triangle` or `grid balls` sets the shape of the cells:

>>> tiling.Puzzle("grid triangle\nboard\n###\n###\npiece D any\n##").count()
2
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeAlias, Unpack

from gavotte import _native, _search
from gavotte._checks import members, pair
from gavotte._model import Model
from gavotte._settings import Keywords, LongKeywords, MemoKeywords

__all__ = ["Piece", "Puzzle", "Tiling"]

_Cells: TypeAlias = Iterable[tuple[int, int]]


class Piece(NamedTuple):
    """A placed piece. A cell is `(row, column)` from 0, or `(layer, row, column)` in a solid."""

    name: str
    cells: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, repr=False)
class Tiling:
    """A filled board. It prints as text, and draws itself in a notebook."""

    pieces: tuple[Piece, ...]
    _text: str = field(compare=False)
    _model: Model[_native.Board] = field(compare=False)
    _options: list[int] = field(compare=False)

    @property
    def score(self) -> int:
        """The number of cells that the pieces cover."""
        return sum(len(piece.cells) for piece in self.pieces)

    def __repr__(self) -> str:
        return self._text

    def _repr_svg_(self) -> str:
        return self._model.problem.svg(self._options)


class Puzzle:
    """A board and its pieces, which may be turned over and rotated unless `flip` or `turn` is off.

    Every method takes `without`, cells to leave uncovered as `(row, column)` from 0, and the
    keywords of a `gavotte.Problem` search except `require` and `forbid`.
    """

    def __init__(self, text: str, *, flip: bool = True, turn: bool = True) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a puzzle is the text of a file, not a {type(text).__name__}")
        self._recipe = partial(_native.Board, text, bool(flip), bool(turn))
        self._whole = Model(partial(self._recipe, [], distinct=False, packing=False))

    def first(self, *, without: _Cells = (), **keywords: Unpack[Keywords]) -> Tiling | None:
        r"""One tiling, or `None` if there is none.

        >>> Puzzle("board\n##\n##\npiece L\n##\n#.").first(without=[(0, 1)]).pieces
        (Piece(name='L', cells=((0, 0), (1, 0), (1, 1))),)
        """
        return next(self.tilings(without=without, limit=1, **keywords), None)

    def tilings(
        self, *, without: _Cells = (), limit: int | None = None, **keywords: Unpack[Keywords]
    ) -> Iterator[Tiling]:
        r"""Yields up to `limit` tilings, each found when it is asked for.

        >>> len(set(Puzzle("board\n###\n###\npiece D 3\n##").tilings()))
        3
        """
        model = self._model(without)
        return map(partial(_tiling, model), _search.covers(model, keywords, limit=limit))

    def sample(
        self, n: int = 1, *, without: _Cells = (), **keywords: Unpack[MemoKeywords]
    ) -> list[Tiling]:
        r"""`n` tilings, each drawn independently and exactly uniformly, or none if there is none.

        >>> len(set(Puzzle("board\n###\n###\npiece D 3\n##").sample(100, seed=1)))
        3
        """
        model = self._model(without)
        return [_tiling(model, options) for options in _search.sample(model, n, keywords)]

    def count(
        self,
        *,
        without: _Cells = (),
        distinct: bool = False,
        limit: int | None = None,
        **keywords: Unpack[LongKeywords],
    ) -> int:
        r"""The number of tilings, or `limit` if there are more.

        With `distinct`, those that a symmetry of the board maps onto each other are one.

        >>> Puzzle("board\n###\n###\npiece D 3\n##").count(distinct=True)
        2
        """
        model = self._model(without, distinct=bool(distinct))
        return _search.count(model, keywords, divisor=model.problem.divisor, limit=limit)

    def maximize(self, *, without: _Cells = (), **keywords: Unpack[LongKeywords]) -> Tiling | None:
        r"""A tiling that covers as many of the `?` cells as any, or `None` if there is none.

        >>> Puzzle("board\n???\n???\n???\npiece D any\n##").maximize().score
        8
        """
        model = self._model(without, packing=True)

        def decode(_score: int, options: list[int]) -> Tiling:
            return _tiling(model, options)

        best = _search.optimize(model, "maximize", decode, keywords)
        return best[0] if best else None

    def _model(
        self, without: _Cells, *, distinct: bool = False, packing: bool = False
    ) -> Model[_native.Board]:
        cells = [
            pair(cell, "a cell of without", "(row, column)") for cell in members(without, "without")
        ]
        if cells or distinct or packing:
            return Model(partial(self._recipe, cells, distinct=distinct, packing=packing))
        return self._whole


def _tiling(model: Model[_native.Board], options: list[int]) -> Tiling:
    text, pieces = model.problem.describe(options)
    placed = tuple(Piece(name, tuple(map(tuple, cells))) for name, cells in pieces)
    return Tiling(placed, text, model, options)
