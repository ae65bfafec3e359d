"""The keywords that say how a sudoku is read and what holds in it, and their checked values."""

from collections.abc import Hashable, Iterable
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from gavotte._checks import in_order, members, pair, whole
from gavotte._settings import Keywords, LongKeywords

Rule: TypeAlias = Literal["diagonal", "windoku", "disjoint", "anti-knight", "anti-king"]
Rows: TypeAlias = Iterable[Iterable[int]]

# The extension holds a digit in a byte.
MAX_DIGIT = 255


class VariantKeywords(TypedDict, total=False):
    box: tuple[int, int] | None
    diagonal: bool
    symbols: str | None
    rules: Rule | Iterable[Rule]
    regions: str | Iterable[Iterable[Hashable]] | None


class GridKeywords(VariantKeywords, Keywords, total=False):
    """What every function of `gavotte.sudoku` takes."""


class LongGridKeywords(VariantKeywords, LongKeywords, total=False):
    """What a count or a score takes."""


class Variant(NamedTuple):
    box: tuple[int, int] | None
    symbols: str | None
    rules: list[str]
    regions: str | list[str] | None

    def clues(self, puzzle: str | Rows, what: str = "the puzzle") -> str | list[list[int]]:
        if isinstance(puzzle, str):
            return puzzle
        if self.symbols is not None:
            raise TypeError("symbols are for a puzzle that is text")
        return numbers(puzzle, what)


def split(keywords: VariantKeywords) -> tuple[Variant, Any]:
    """The variant, and the keywords that are left for the search."""
    box = keywords.get("box")
    regions = keywords.get("regions")
    rules = keywords.get("rules") or ()
    names: list[str] = [rules] if isinstance(rules, str) else list(members(rules, "rules"))
    if keywords.get("diagonal"):
        names.append("diagonal")
    variant = Variant(
        None if box is None else pair(box, "box", "(rows, columns)"),
        keywords.get("symbols"),
        names,
        regions if regions is None or isinstance(regions, str) else _labels(regions),
    )
    own = VariantKeywords.__optional_keys__
    return variant, {name: value for name, value in keywords.items() if name not in own}


def numbers(rows: Rows, what: str, high: int | None = None) -> list[list[int]]:
    """A square of integers up to `high`, which is by default the side."""
    square = _square(rows, what)
    high = min(len(square), MAX_DIGIT) if high is None else high
    for r, row in enumerate(square, 1):
        if not all(type(n) is int and 0 <= n <= high for n in row):
            row[:] = (whole(n, f"r{r}c{c} of {what}", high=high) for c, n in enumerate(row, 1))
    return square


def _labels(rows: Iterable[Iterable[Hashable]]) -> list[str]:
    """A row of labels may be a string."""
    rows = [list(row) if isinstance(row, str) else row for row in in_order(rows, "regions")]
    return [str(label) for row in _square(rows, "regions") for label in row]


def _square(rows: Iterable[Iterable[Any]], what: str) -> list[list[Any]]:
    if hasattr(rows, "to_numpy"):
        # A loop over a data frame gives the names of its columns.
        rows = rows.to_numpy().tolist()
    square = [list(in_order(row, f"a row of {what}")) for row in in_order(rows, what)]
    for r, row in enumerate(square, 1):
        if len(row) != len(square):
            cause = f"has {len(row)} cells, but there are {len(square)} rows"
            raise ValueError(f"row {r} of {what} {cause}")
    return square
