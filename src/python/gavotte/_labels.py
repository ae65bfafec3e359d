"""Numbers the user's items and colours, and names them again in errors."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from gavotte import _costs, _doubts, _matrix, _native
from gavotte._checks import MAX_U32, in_order, members, no_mask, warn, whole
from gavotte._model import Model
from gavotte._names import Labels, OptionNames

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


class Built(NamedTuple):
    model: Model[_native.Problem]
    options: OptionNames
    items: Labels
    colors: Labels


def build(
    options: Options | Mapping[Any, Iterable[Hashable]],
    primary: Iterable[Hashable],
    secondary: Iterable[Hashable] | None,
    multiplicities: Multiplicities,
    costs: Any,
) -> Built:
    names = OptionNames()
    if isinstance(options, Mapping):
        names = OptionNames(options)
        options = list(options.values())
    primary = dict.fromkeys(members(primary, "primary"))
    declared = _declare_primary(primary, multiplicities)
    optional = _declare_secondary(() if secondary is None else secondary, declared)
    written, entries, lengths = _flatten(options, names)

    used = dict.fromkeys(label.item if isinstance(label, Colored) else label for label in written)
    undeclared = [label for label in used if label not in declared and label not in optional]
    idle_secondary = [label for label in optional if label not in used]
    _doubts.refuse_matrix(written, lengths, declared)
    _doubts.refuse_idle_multiplicity(multiplicities, used, primary)
    _doubts.refuse_near_miss(undeclared, idle_secondary)
    if secondary is None and primary and _is_in_every_option(primary, written, entries, lengths):
        _doubts.refuse_left_over(undeclared)
    _warn_of(idle_secondary, "secondary item", "is in no option")

    items = _numbering(declared)
    colors = _numbering()
    mentions = [
        (items[label.item], colors[label.color])
        if isinstance(label, Colored)
        else (items[label], None)
        for label in written
    ]
    bounds = [None if label in optional else declared.get(label, ONCE) for label in items]
    recipe = partial(_native.Problem, bounds, mentions, entries, lengths)
    labels = list(items)
    model = _model(recipe, names.in_order(costs), len(lengths), names, labels)
    return Built(model, names, Labels(labels), Labels(list(colors)))


def build_from_matrix(
    matrix: Any, secondary: Iterable[int], multiplicities: Multiplicities, costs: Any
) -> Built:
    width, columns, lengths = _matrix.ones(matrix)
    declared = _declare_primary((), multiplicities)
    optional = _declare_secondary(no_mask(members(secondary, "secondary"), "secondary"), declared)
    bounds: list[Bounds] = [ONCE] * width
    given: dict[Any, Bounds] = {**declared, **dict.fromkeys(optional)}
    for column, own in given.items():
        bounds[whole(column, "the number of a column", high=width - 1)] = own
    if optional:
        used = set(columns)
        _warn_of([n for n in optional if n not in used], "secondary item", "is in no option")
    recipe = partial(_native.Problem, bounds, None, columns, lengths)
    model = _model(recipe, costs, len(lengths), OptionNames(), range(width))
    return Built(model, OptionNames(), Labels(range(width)), Labels(()))


def _model(
    recipe: partial[_native.Problem],
    costs: Iterable[Any] | None,
    option_count: int,
    options: OptionNames,
    items: Sequence[Hashable],
) -> Model[_native.Problem]:
    values, cost_type = _costs.checked(costs, option_count)
    try:
        model = Model(partial(recipe, values), cost_type, has_costs=costs is not None)
    except _native.ItemError as error:
        complaint, item, option = error.args
        place = "" if option is None else f"option {options.name(option)!r}: "
        raise ValueError(f"{place}item {items[item]!r} {complaint}") from None
    never_chosen = options.named(model.problem.never_chosen)
    _warn_of(never_chosen, "option", "has no primary item, so it is never chosen")
    return model


def _warn_of(culprits: Sequence[Hashable], kind: str, complaint: str) -> None:
    if culprits:
        others = f" (and {len(culprits) - 1} more)" if len(culprits) > 1 else ""
        warn(f"{kind} {culprits[0]!r}{others} {complaint}")


def _is_in_every_option(
    labels: Collection[Hashable],
    written: Iterable[Hashable],
    entries: list[int],
    lengths: list[int],
) -> bool:
    """Whether each option has one of the `labels`. The other arguments are from `_flatten`."""
    numbers = {number for number, label in enumerate(written) if label in labels}
    spans = itertools.pairwise(itertools.accumulate(lengths, initial=0))
    return not any(start < end and numbers.isdisjoint(entries[start:end]) for start, end in spans)


def _numbering(first: Iterable[Hashable] = ()) -> defaultdict[Hashable, int]:
    """Gives each new key the next number, without running any Python code."""
    numbers = itertools.count()
    known = {key: next(numbers) for key in first}
    return defaultdict(numbers.__next__, known)


def _flatten(
    options: Options, names: OptionNames
) -> tuple[Collection[Hashable], list[int], list[int]]:
    """All that options mention, each option's mentions as numbers in one list, and the lengths."""
    written = _numbering()
    number = written.__getitem__
    entries: list[int] = []
    lengths: list[int] = []
    for index, option in enumerate(in_order(options, "options")):
        if type(option) not in (list, tuple):
            option = members(option, f"option {names.name(index)!r}")
        start = len(entries)
        try:
            entries += map(number, option)
        except TypeError as error:
            raise TypeError(f"option {names.name(index)!r}: {error}") from error
        lengths.append(len(entries) - start)
    return written, entries, lengths


def _declare_primary(
    primary: Iterable[Hashable], multiplicities: Multiplicities
) -> dict[Hashable, Bounds]:
    if not isinstance(multiplicities, Mapping):
        raise TypeError("multiplicities must map items to a number or to (low, high)")
    declared: dict[Hashable, Bounds] = dict.fromkeys(primary, ONCE)
    # A dictionary that was made from a set has no lasting order either.
    for label in sorted(multiplicities, key=repr):
        declared[label] = _bounds(multiplicities[label], f"the multiplicity of {label!r}")
    return declared


def _declare_secondary(
    secondary: Iterable[Hashable], primary: Mapping[Hashable, Bounds]
) -> dict[Hashable, None]:
    labels = list(members(secondary, "secondary"))
    for label in itertools.chain(primary, labels):
        if isinstance(label, Colored):
            raise TypeError(f"only an option can give a colour: declare {label.item!r} itself")
    for label in labels:
        if label in primary:
            raise ValueError(f"item {label!r} is secondary, but also primary or has a multiplicity")
    return dict.fromkeys(labels)


def _bounds(multiplicity: Multiplicity, what: str) -> Bounds:
    if isinstance(multiplicity, tuple | list) and len(multiplicity) == 2:
        low, high = multiplicity
    else:
        low = high = multiplicity
    high = MAX_U32 if high is None else high
    return whole(low, what, high=MAX_U32), whole(high, what, high=MAX_U32)
