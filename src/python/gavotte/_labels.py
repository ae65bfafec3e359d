"""Numbers the user's items and colours, and names them again in errors."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from gavotte import _native
from gavotte._checks import MAX_I64, MAX_U32, in_order, members, whole
from gavotte._model import Model

Options: TypeAlias = Iterable[Iterable[Hashable]]
Multiplicity: TypeAlias = int | tuple[int, int | None]
# The key is `Any` because a mapping from `str` is not a mapping from `Hashable`.
Multiplicities: TypeAlias = Mapping[Any, Multiplicity]
Bounds: TypeAlias = tuple[int, int] | None

ONCE = (1, 1)


@dataclass(frozen=True, slots=True)
class Colored:
    """A secondary item with a colour, which can be any hashable value.

    Options that give an item equal colours can be chosen together.

    >>> import gavotte
    >>> options = [["a", Colored("x", "red")], ["b", Colored("x", "red")], ["b", Colored("x", 7)]]
    >>> list(gavotte.covers(options, secondary=["x"]))
    [[0, 1]]
    """

    item: Hashable
    color: Hashable


def build(
    options: Options,
    primary: Iterable[Hashable],
    secondary: Iterable[Hashable],
    multiplicities: Multiplicities,
    costs: Iterable[int] | None,
) -> Model[_native.Problem]:
    declared = _declare_primary(primary, multiplicities)
    optional = _declare_secondary(secondary, declared)
    written, entries, lengths = _flatten(options)

    items, colors = _numbering(declared), _numbering()
    mentions = [
        (items[label.item], colors[label.color])
        if isinstance(label, Colored)
        else (items[label], None)
        for label in written
    ]
    bounds = [None if label in optional else declared.get(label, ONCE) for label in items]
    recipe = partial(_native.Problem, bounds, mentions, entries, lengths, _costs(costs, lengths))
    try:
        return Model(recipe)
    except _native.ItemError as error:
        complaint, item, option = error.args
        place = "" if option is None else f"option {option}: "
        raise ValueError(f"{place}item {list(items)[item]!r} {complaint}") from None


def _numbering(first: Iterable[Hashable] = ()) -> defaultdict[Hashable, int]:
    """Gives each new key the next number, without running any Python code."""
    numbers = itertools.count()
    known = {key: next(numbers) for key in first}
    return defaultdict(numbers.__next__, known)


def _flatten(options: Options) -> tuple[Iterable[Hashable], list[int], list[int]]:
    """All that options mention, each option's mentions as numbers in one list, and the lengths."""
    written = _numbering()
    number = written.__getitem__
    entries: list[int] = []
    lengths: list[int] = []
    for index, option in enumerate(in_order(options, "options")):
        if type(option) not in (list, tuple):
            option = members(option, f"option {index}")
        start = len(entries)
        try:
            entries += map(number, option)
        except TypeError as error:
            raise TypeError(f"option {index}: {error}") from error
        lengths.append(len(entries) - start)
    return written, entries, lengths


def _declare_primary(
    primary: Iterable[Hashable], multiplicities: Multiplicities
) -> dict[Hashable, Bounds]:
    if not isinstance(multiplicities, Mapping):
        raise TypeError("multiplicities must map items to a number or to (low, high)")
    declared: dict[Hashable, Bounds] = dict.fromkeys(members(primary, "primary"), ONCE)
    # A dictionary that was made from a set has no lasting order either.
    for label in sorted(multiplicities, key=repr):
        declared[label] = _bounds(multiplicities[label], f"the multiplicity of {label!r}")
    return declared


def _declare_secondary(
    secondary: Iterable[Hashable], primary: Mapping[Hashable, Bounds]
) -> set[Hashable]:
    labels = list(members(secondary, "secondary"))
    for label in itertools.chain(primary, labels):
        if isinstance(label, Colored):
            raise TypeError(f"only an option can give a colour: declare {label.item!r} itself")
    for label in labels:
        if label in primary:
            raise ValueError(f"item {label!r} is secondary, but also primary or has a multiplicity")
    return set(labels)


def _bounds(multiplicity: Multiplicity, what: str) -> Bounds:
    if isinstance(multiplicity, tuple | list) and len(multiplicity) == 2:
        low, high = multiplicity
    else:
        low = high = multiplicity
    high = MAX_U32 if high is None else high
    return whole(low, what, high=MAX_U32), whole(high, what, high=MAX_U32)


def _costs(costs: Iterable[int] | None, lengths: list[int]) -> list[int]:
    if costs is None:
        return [0] * len(lengths)
    checked = [
        whole(cost, f"the cost of option {index}", low=-MAX_I64 - 1)
        for index, cost in enumerate(in_order(costs, "costs"))
    ]
    if len(checked) != len(lengths):
        raise ValueError(f"there are {len(lengths)} options, but {len(checked)} costs")
    return checked
