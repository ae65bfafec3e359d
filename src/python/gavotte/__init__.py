"""A fast exact-cover solver, with colours, multiplicities, costs and sudoku.

>>> import gavotte
>>> options = [["a", "b"], ["c"], ["a"], ["b", "c"]]
>>> sorted(gavotte.covers(options))
[[0, 1], [2, 3]]
>>> gavotte.count(options)
2

`Problem` has the other questions and describes the keywords. `gavotte.sudoku` solves grids.
"""

from gavotte import sudoku
from gavotte._labels import Colored
from gavotte._problem import Problem, Solution, count, covers
from gavotte._stopped import Stopped

__all__ = ["Colored", "Problem", "Solution", "Stopped", "count", "covers", "sudoku"]

# Tracebacks and pickles hold the public names, which outlast the private modules.
for _class in Colored, Problem, Solution, Stopped:
    _class.__module__ = __name__
