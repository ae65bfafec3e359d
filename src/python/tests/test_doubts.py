"""A call with two readings is refused, and the way out that its message names is right."""

import pickle
import re

import numpy as np
import pytest

import gavotte
from gavotte import Colored, Problem

QUEENS = [[("r", r), ("c", c), ("u", r + c), ("d", r - c)] for r in range(6) for c in range(6)]
LINES = [(kind, n) for kind in "rc" for n in range(6)]
DIAGONALS = {item for option in QUEENS for item in option[2:]}
DAYS = [["ann", "mon"], ["ann", "tue"]]


@pytest.mark.parametrize(
    ("options", "keywords", "message"),
    [
        (QUEENS, {"primary": LINES}, "item ('u', 0) is not in primary"),
        (DAYS, {"multiplicities": {"Ann": (0, 2)}}, "item 'Ann' has a multiplicity, but is in no"),
        ([["a", "x:red"], ["b", "x:red"]], {"secondary": ["x"]}, "write Colored('x', color)"),
        ([["a", ("x", 1)], ["b", ("x", 1)]], {"secondary": ["x"]}, "write Colored('x', color)"),
        (DAYS, {"secondary": ["Mon"]}, "'Mon' is in no option, but 'mon' is"),
        ([["a", 7]], {"secondary": ["7"]}, "'7' is in no option, but 7 is"),
        ([[1, 0], [0, 1]], {}, "use Problem.from_matrix"),
        (np.eye(3, dtype=bool), {"secondary": [2]}, "use Problem.from_matrix"),
    ],
)
@pytest.mark.parametrize("call", [Problem, gavotte.count, gavotte.covers])
def test_a_doubtful_problem_is_refused(call, options, keywords, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call(options, **keywords)


@pytest.mark.filterwarnings("ignore:secondary item")
@pytest.mark.parametrize(
    ("options", "keywords", "count"),
    [
        (QUEENS, {"primary": LINES, "secondary": DIAGONALS}, 4),
        (QUEENS, {"primary": LINES, "secondary": []}, 0),
        ([["a", "b"], ["b"], ["c"]], {"primary": ["a"]}, 1),
        (DAYS, {"primary": ["mon", "tue"], "multiplicities": {"ann": 2}}, 1),
        (DAYS, {"primary": ["bob"], "multiplicities": {"ann": 2, "bob": (0, 1)}}, 1),
        ([["a", Colored("x", "red")], ["b", Colored("x", "red")]], {"secondary": ["x"]}, 1),
        ([["x:red"], ["x:red"]], {"primary": ["x:red"], "secondary": ["x"]}, 2),
        ([[1, 0], [0, 1]], {"primary": [0, 1]}, 2),
    ],
)
def test_a_problem_that_says_what_it_means_is_counted(options, keywords, count):
    assert gavotte.count(options, **keywords) == count


@pytest.mark.filterwarnings("ignore:option 'bonus'")
def test_no_answer_hangs_on_an_option_that_is_never_chosen():
    problem = Problem({"plain": ["a"], "bonus": ["s"]}, secondary=["s"], costs=[5, -3])
    required = {"require": ["bonus"]}
    for verb, keywords in [
        (problem.minimize, {}),
        (problem.optima, {}),
        *((verb, required) for verb in (problem.covers, problem.count, problem.sample)),
        *((verb, required) for verb in (problem.why, problem.possible, problem.estimate)),
    ]:
        with pytest.raises(ValueError, match=r"no primary item.*option 'bonus'"):
            verb(**keywords)
    assert problem.maximize() == problem.minimize(forbid=["bonus"]) == (5, ["plain"])


def test_a_best_solution_needs_costs(tmp_path):
    path = tmp_path / "sets.dlx"
    path.write_text("a b c\na b\nb c\nb\n")
    for problem in Problem([["a"]]), Problem.from_matrix([[1]]), Problem.read(path):
        for verb in Problem.minimize, Problem.maximize, Problem.optima:
            with pytest.raises(ValueError, match="no option has a cost"):
                verb(pickle.loads(pickle.dumps(problem)))
    covering = Problem.read(path, unit_costs=True, at_least_once=True)
    assert pickle.loads(pickle.dumps(covering)).minimize() == (2, [0, 1])


def test_a_file_with_two_readings_is_refused(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("hours,a,b\n5,1,0\n7,0,1\n30,1,1\n")
    with pytest.raises(ValueError, match="`hours`"):
        Problem.read(path)
    path.write_text(path.read_text().replace("hours", "cost"))
    assert Problem.read(path).minimize() == (12, [0, 1])


def test_a_start_that_is_no_solution_names_its_fault():
    problem = Problem({"both": ["a", "b"], "left": ["a"], "right": ["b"]}, costs=[5, 1, 2])
    assert problem.minimize(start=["both"]) == (3, ["left", "right"])
    assert list(problem.optima(maximize=True, start={"left", "right"})) == [(5, ["both"])]
    for keywords, message in [
        ({"start": ["left"]}, "not covered often enough (item 'b')"),
        ({"start": ["both", "left"]}, "too often (item 'a' in option 'left')"),
        ({"start": ["both"], "forbid": ["both"]}, "is chosen (option 'both')"),
        ({"start": ["neither"]}, "start: no option is named 'neither'"),
    ]:
        with pytest.raises(ValueError, match=re.escape(message)):
            problem.minimize(**keywords)
