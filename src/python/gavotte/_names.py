"""What the user calls a problem's options, items and colours."""

import pickle
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from gavotte._checks import members, no_mask


class OptionNames:
    """The names of options that came in a dictionary. Other options go by their indices."""

    def __init__(self, names: Iterable[Hashable] | None = None) -> None:
        self._names = None if names is None else list(names)

    @cached_property
    def _indices(self) -> dict[Hashable, int]:
        return {name: index for index, name in enumerate(self._names or ())}

    def name(self, index: int) -> Any:
        return index if self._names is None else self._names[index]

    def named(self, indices: list[int]) -> list[Any]:
        return indices if self._names is None else [self._names[index] for index in indices]

    def each_named(self, solutions: Iterator[list[int]]) -> Iterator[list[Any]]:
        return solutions if self._names is None else map(self.named, solutions)

    def keyed(self, values: list[int]) -> Any:
        return values if self._names is None else dict(zip(self._names, values, strict=True))

    def indices(self, options: Iterable[Any], keyword: str) -> list[Any]:
        given = no_mask(members(options, keyword), keyword)
        if self._names is None:
            return given
        try:
            return [self._indices[name] for name in given]
        except KeyError as error:
            raise ValueError(f"{keyword}: no option is named {error.args[0]!r}") from None

    def in_order(self, costs: Any) -> Any:
        """Costs by name as a list."""
        if self._names is None or not hasattr(costs, "keys"):
            return costs
        # A pandas Series is no Mapping. It goes by name if its index has any.
        if not isinstance(costs, Mapping) and self._indices.keys().isdisjoint(costs.keys()):
            return costs
        if unknown := set(costs.keys()) - self._indices.keys():
            raise ValueError(f"costs: no option is named {min(unknown, key=repr)!r}")
        try:
            return [costs[name] for name in self._names]
        except KeyError as error:
            raise ValueError(f"option {error.args[0]!r} has no cost") from None


class Labels:
    """Items or colours by their numbers.

    Few answers name them, so where they cannot be pickled their text travels instead.
    """

    def __init__(self, labels: Sequence[Hashable]) -> None:
        self._all = labels

    def label(self, number: int) -> Hashable:
        return self._all[number] if self._all else number

    def texts(self) -> list[str]:
        return [label_text(label) for label in self._all]

    def __reduce__(self) -> tuple[object, ...]:
        try:
            stored = pickle.dumps(self._all)
        except (pickle.PicklingError, AttributeError, TypeError):
            return Labels, (self.texts(),)
        return _restored, (stored, self.texts())


def _restored(stored: bytes, texts: list[str]) -> Labels:
    try:
        return Labels(pickle.loads(stored))
    except (ImportError, AttributeError):
        return Labels(texts)


def label_text(label: Hashable) -> str:
    return "_".join(map(label_text, label)) if isinstance(label, tuple) else str(label)
