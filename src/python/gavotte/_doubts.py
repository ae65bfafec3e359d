"""Refuses options that are likely to mean something else than they say.

Any label is a valid item, so a slip makes another problem and a wrong count. Each refusal names
the way to say that the labels are meant as they are.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence

from gavotte._names import label_text


def refuse_matrix(
    written: Collection[Hashable], lengths: Sequence[int], declared: Collection[Hashable]
) -> None:
    is_rectangle = len(set(lengths)) == 1 and lengths[0] > 1
    is_bits = all(label in {0, 1} for label in written)
    if is_rectangle and is_bits and not all(label in declared for label in written):
        raise ValueError(
            "the options look like the rows of a 0/1 matrix: use Problem.from_matrix, "
            "or give primary=[0, 1] and secondary=[] if those are the items"
        )


def refuse_idle_multiplicity(
    multiplicities: Iterable[Hashable], used: Collection[Hashable], primary: Collection[Hashable]
) -> None:
    for label in multiplicities:
        if label not in used and label not in primary:
            raise ValueError(
                f"item {label!r} has a multiplicity, but is in no option: "
                "mend its name, or list it in primary too"
            )


def refuse_left_over(undeclared: Sequence[Hashable]) -> None:
    """For a call that names a primary item of every option, and leaves `secondary` out."""
    if undeclared:
        raise ValueError(
            f"item {undeclared[0]!r} is not in primary, and secondary is not given: list such "
            "items in secondary, or give secondary=[] if they are primary too"
        )


def refuse_near_miss(undeclared: Iterable[Hashable], idle_secondary: Iterable[Hashable]) -> None:
    """An item that is primary by default may be meant for a secondary one that is in no option."""
    idle = {_loose(label): label for label in idle_secondary}
    if not idle:
        return
    for label in undeclared:
        for stem in _stems(label):
            if _loose(stem) in idle:
                meant = idle[_loose(stem)]
                fix = "spell them alike" if stem is label else f"write Colored({meant!r}, color)"
                raise ValueError(
                    f"secondary item {meant!r} is in no option, but {label!r} is: "
                    f"{fix}, or list {label!r} in primary"
                )


def _stems(label: Hashable) -> Iterator[Hashable]:
    """The label, and its item if it could be one with a colour, as `"x:red"` and `("x", 1)` are."""
    yield label
    match label:
        case str() if ":" in label:
            yield label.partition(":")[0]
        case (str() as item, _):
            yield item


def _loose(label: Hashable) -> str:
    return label_text(label).strip().casefold()
