"""A built problem that can travel to another process."""

from collections.abc import Callable
from typing import Generic, TypeAlias, TypeVar

from gavotte import _native

P_co = TypeVar("P_co", bound=_native.Problem, covariant=True)


class Model(Generic[P_co]):
    """Pickles as its recipe, which is plain data: a worker needs none of the user's classes."""

    def __init__(self, recipe: Callable[[], P_co]) -> None:
        self._recipe = recipe
        self.problem = recipe()

    def __reduce__(self) -> tuple[object, ...]:
        return Model, (self._recipe,)


AnyModel: TypeAlias = Model[_native.Problem]
