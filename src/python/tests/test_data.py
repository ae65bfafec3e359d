"""Problems from dictionaries, matrices and files, with costs that are not whole."""

import pickle
import re
import tomllib
import warnings
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import gavotte
from gavotte import Colored, Problem, Stopped
from problems import brute_force, queens, random_case

SHIFTS = {"both": ["mon", "tue"], "ann": ["mon"], ("bob", 2): ["tue"]}
# From Knuth's "Dancing Links".
MATRIX = [
    [0, 0, 1, 0, 1, 1, 0],
    [1, 0, 0, 1, 0, 0, 1],
    [0, 1, 1, 0, 0, 1, 0],
    [1, 0, 0, 1, 0, 0, 0],
    [0, 1, 0, 0, 0, 0, 1],
    [0, 0, 0, 1, 1, 0, 1],
]
CONTAINERS = [list, np.array, sparse.csr_array, sparse.coo_matrix, sparse.lil_array]


def test_answers_use_the_names_of_options():
    built = Problem(SHIFTS, costs={"ann": 1, ("bob", 2): 2, "both": 5})
    for problem in built, pickle.loads(pickle.dumps(built)):
        assert problem.minimize() == (3, ["ann", ("bob", 2)])
        assert problem.first(forbid=["ann"]) == ["both"]
        assert problem.count(require={("bob", 2)}) == 1
        assert problem.frequencies(forbid=["both"]) == {"both": 0, "ann": 1, ("bob", 2): 1}
        assert problem.why(require=["both"], forbid=["both"]).forbidden == ["both"]
    assert list(gavotte.covers(SHIFTS, require=["both"])) == [["both"]]
    assert Problem(SHIFTS, costs=[1, 2, 3]).minimize() == (1, ["both"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Problem(SHIFTS).count(require=[0]), "require: no option is named 0"),
        (lambda: Problem(SHIFTS, costs={"both": 1}), "option 'ann' has no cost"),
        (lambda: Problem(SHIFTS, costs={"anne": 1}), "costs: no option is named 'anne'"),
        (lambda: Problem({"x": ["a", "a"]}), "option 'x': item 'a' is listed twice"),
        (lambda: Problem.from_matrix([[1, 0], [1]]), "row 1 has 1 cells"),
        (lambda: Problem.from_matrix(np.ones(3)), "two dimensions"),
        (lambda: Problem.from_matrix([[1, 1]], secondary=[2]), "from 0 to 1, not 2"),
        (lambda: Problem([["a"]], costs=[float("nan")]), "no number"),
    ],
)
def test_bad_data(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


def test_pandas_keeps_its_meaning():
    options = {"both": ["a", "b"], "left": ["a"], "right": ["b"]}
    by_name = pd.Series({"right": 1, "left": 2, "both": 5})
    for costs in by_name, pd.Series([5, 2, 1]):
        assert Problem(options, costs=costs).minimize() == (3, ["left", "right"])
    rows = [[1, 2, 0, 0], [3, 0, 1, 0], [2, 0, 0, 3], [0, 0, 0, 1]]
    assert gavotte.sudoku.solve(pd.DataFrame(rows))[0] == [1, 2, 3, 4]


@pytest.mark.parametrize("mask", [[True, False], np.array([True, False])])
def test_a_mask_is_no_list_of_indices(mask):
    for problem in Problem([["a"], ["a"]]), Problem({0: ["a"], 1: ["a"]}):
        for keyword in "require", "forbid":
            with pytest.raises(TypeError, match="mask"):
                problem.count(**{keyword: mask})
    with pytest.raises(TypeError, match="mask"):
        Problem.from_matrix([[1, 1]], secondary=mask)


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_matrix(container):
    assert list(Problem.from_matrix(container(MATRIX)).covers()) == [[0, 3, 4]]
    assert Problem.from_matrix(container([[1, 0], [1, 0]])).why().items == [1]
    rows = container([[1, 0, 1], [0, 1, 1], [1, 0, 0], [0, 1, 0]])
    loose = Problem.from_matrix(rows, secondary=[2], multiplicities={0: 2}, costs=[1, 2, 3, 4])
    assert loose.top(5) == [(8, [0, 2, 3])]
    with pytest.raises(ValueError, match="row 1, column 0 of the matrix must be 0 or 1, not 2"):
        Problem.from_matrix(container([[0, 1], [2, 0]]))


def test_a_stored_zero_is_no_one_and_stays_stored():
    matrix = sparse.csr_array(([1, 0, 1], [0, 1, 1], [0, 2, 3]))
    assert Problem.from_matrix(matrix).first() == [0, 1]
    assert matrix.nnz == 3


@pytest.mark.parametrize("kind", [float, Decimal, np.float32, np.float64])
def test_decimal_costs_add_up_exactly(kind, tmp_path):
    problem = Problem([["a"], ["b"], ["a", "b"]], costs=[kind("0.1"), kind("0.2"), 1])
    total = Decimal("0.3") if kind is Decimal else 0.3
    for _ in "saved", "resumed":
        cost = problem.minimize(checkpoint=tmp_path / "saved").cost
        assert (cost, type(cost)) == (total, type(total))
    assert pickle.loads(pickle.dumps(problem)).maximize().cost == 1


def test_a_stopped_bound_is_in_the_units_of_the_costs():
    with pytest.raises(Stopped) as raised:
        queens(60, costs=[(n**3 % 997) / 1000 for n in range(3600)]).maximize(time_limit=0.3)
    assert 0 < raised.value.bound < 60


def test_costs_are_never_rounded():
    with pytest.raises(OverflowError, match="cannot be scaled"):
        Problem([["a"], ["a"]], costs=[1 / 3, 1e6])
    with pytest.raises(TypeError, match="an integer, a float or a Decimal"):
        Problem([["a"]], costs=[Fraction(1, 3)])


@pytest.mark.filterwarnings("ignore:secondary item")
def test_what_is_written_is_read_again(tmp_path):
    for seed in range(60):
        case = random_case(seed)
        Problem(**case).write(tmp_path / "case.dlx")
        again = pickle.loads(pickle.dumps(Problem.read(tmp_path / "case.dlx")))
        assert sorted(again.top(2000)) == brute_force(**case)


def test_files_in_other_formats(tmp_path):
    path = tmp_path / "problem"
    path.write_text("north,south\n1,0\n1,0\n")
    assert Problem.read(path).why().items == ["south"]
    path.write_bytes("é ü\né\n".encode("latin-1"))
    with pytest.raises(ValueError, match=r"problem: line 1, column 1.*give encoding="):
        Problem.read(path)
    assert Problem.read(path, encoding="latin-1", format="dlx").why().items == ["ü"]
    path.write_text("a | x\na\nx\n")
    with pytest.warns(UserWarning, match="problem: line 3"):
        Problem.read(path)
    with pytest.raises(FileNotFoundError):
        Problem.read(tmp_path / "missing")


def test_an_lp_file_has_the_objective(tmp_path):
    problem = Problem([["a"], ["a"]], costs=[0.25, 3])
    for maximize, sense in (False, "Minimize"), (True, "Maximize"):
        problem.write(tmp_path / "model.lp", maximize=maximize)
        assert re.search(rf"{sense}\s.*0\.25", (tmp_path / "model.lp").read_text())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Problem([["a"], ["x"]], secondary=["x"]), "option 1 has no primary item"),
        (lambda: Problem({"a": ["a"], "idle": []}), "option 'idle' has no primary item"),
        (lambda: gavotte.count([["a"]], secondary=["x"]), "secondary item 'x' is in no option"),
        (lambda: Problem.from_matrix([[1, 0]], secondary=[1]), "secondary item 1 is in no"),
    ],
)
def test_likely_mistakes_are_warned_of(call, message):
    with pytest.warns(UserWarning, match=message) as caught:
        call()
    assert [warning.filename for warning in caught] == [__file__]


def test_sound_problems_are_not_warned_of():
    with warnings.catch_warnings(action="error"):
        assert gavotte.count([[0], [1], [0, 1]]) == 2
        assert gavotte.count([["a", Colored("x", 1)]], secondary=["x"]) == 1


def test_items_that_cannot_be_pickled_travel_as_text():
    problem = Problem([[lambda: None]], primary=[("cell", 1)])
    assert pickle.loads(pickle.dumps(problem)).why().items == ["cell_1"]


def test_the_version():
    manifest = tomllib.loads((Path(__file__).parents[1] / "Cargo.toml").read_text())
    assert gavotte.__version__ == manifest["package"]["version"]
