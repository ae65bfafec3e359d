"""The ones of a 0/1 matrix, from lists, NumPy, pandas or SciPy, without importing any of them."""

import itertools
from typing import Any, NamedTuple, NoReturn

from gavotte._checks import in_order


class Ones(NamedTuple):
    width: int
    columns: list[int]
    """Those of one row after another."""
    lengths: list[int]


def ones(matrix: Any) -> Ones:
    if hasattr(matrix, "tocsr"):
        return _of_sparse(matrix.tocsr(copy=True))
    if hasattr(matrix, "__array__"):
        return _of_array(matrix.__array__())
    return _of_rows([list(in_order(row, "a row")) for row in in_order(matrix, "the matrix")])


def _of_sparse(matrix: Any) -> Ones:
    width = _width(matrix)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    is_wrong = matrix.data != 1
    if is_wrong.any():
        at = is_wrong.argmax()
        _refuse(matrix.indptr.searchsorted(at, "right") - 1, matrix.indices[at], matrix.data[at])
    return Ones(width, matrix.indices.tolist(), (matrix.indptr[1:] - matrix.indptr[:-1]).tolist())


def _of_array(matrix: Any) -> Ones:
    width = _width(matrix)
    is_one = matrix == 1
    is_wrong = ~is_one & (matrix != 0)
    if is_wrong.any():
        row, column = divmod(is_wrong.argmax(), width)
        _refuse(row, column, matrix[row, column])
    return Ones(width, is_one.nonzero()[1].tolist(), is_one.sum(axis=1).tolist())


def _of_rows(rows: list[list[Any]]) -> Ones:
    found = Ones(len(rows[0]) if rows else 0, [], [])
    for index, row in enumerate(rows):
        if len(row) != found.width:
            raise ValueError(f"row {index} has {len(row)} cells, but row 0 has {found.width}")
        found.lengths.append(row.count(1))
        if row.count(0) + found.lengths[-1] != len(row):
            column = next(at for at, cell in enumerate(row) if cell not in (0, 1))
            _refuse(index, column, row[column])
        found.columns.extend(itertools.compress(itertools.count(), row))
    return found


def _width(matrix: Any) -> int:
    if len(matrix.shape) != 2:
        raise ValueError(f"the matrix must have two dimensions, not the shape {matrix.shape}")
    return int(matrix.shape[1])


def _refuse(row: int, column: int, value: Any) -> NoReturn:
    value = value.item() if hasattr(value, "item") else value
    raise ValueError(f"row {row}, column {column} of the matrix must be 0 or 1, not {value!r}")
