"""A fast exact-cover solver, with colours, multiplicities, costs, sudoku and tiling.

>>> import gavotte
>>> options = [["a", "b"], ["c"], ["a"], ["b", "c"]]
>>> sorted(gavotte.covers(options))
[[0, 1], [2, 3]]
>>> gavotte.count(options)
2

`Problem` has the other questions and describes the keywords. `gavotte.sudoku` solves and makes
grids, and `gavotte.tiling` fills boards.
"""

from gavotte import _native, sudoku, tiling
from gavotte._answers import Conflict, Estimate, Solution
from gavotte._labels import Colored
from gavotte._problem import Problem
from gavotte._progress import Progress
from gavotte._shortcuts import count, covers
from gavotte._stopped import Stopped

__all__ = [
    "Colored",
    "Conflict",
    "Estimate",
    "Problem",
    "Progress",
    "Solution",
    "Stopped",
    "count",
    "covers",
    "sudoku",
    "tiling",
]

__version__: str = _native.VERSION

# Tracebacks and pickles hold the public names, which outlast the private modules.
for _class in Colored, Conflict, Estimate, Problem, Progress, Solution, Stopped:
    _class.__module__ = __name__
