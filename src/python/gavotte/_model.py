"""A built problem that can travel to another process."""

from collections.abc import Callable
from typing import Any, Generic, TypeAlias, TypeVar

from gavotte import _native
from gavotte._costs import CostType

P_co = TypeVar("P_co", bound=_native.Problem, covariant=True)


class Model(Generic[P_co]):
    """Pickles as its recipe, which is plain data: a worker needs none of the user's classes."""

    def __init__(
        self, recipe: Callable[[], P_co], cost_type: CostType = int, has_costs: bool = True
    ) -> None:
        self._recipe = recipe
        self.problem = recipe()
        self.cost_type = cost_type
        self.has_costs = has_costs

    def __reduce__(self) -> tuple[object, ...]:
        return Model, (self._recipe, self.cost_type, self.has_costs)

    def cost(self, scaled: int) -> Any:
        """A total in the type that the costs had."""
        return scaled if self.cost_type is int else self.cost_type(self.problem.cost_text(scaled))


AnyModel: TypeAlias = Model[_native.Problem]
