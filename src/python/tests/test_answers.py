"""The answers agree with brute force and with published counts."""

import itertools
import pickle
from decimal import Decimal
from pathlib import Path

import pytest

import gavotte
from gavotte import Colored, Problem
from problems import QUEENS, brute_force, dominoes, queens, random_case


@pytest.mark.parametrize("seed", range(200))
@pytest.mark.filterwarnings("ignore:secondary item")
def test_every_question_agrees_with_brute_force(seed):
    case = random_case(seed)
    problem, expected = Problem(**case), brute_force(**case)
    covers, costs = [cover for _, cover in expected], [cost for cost, _ in expected]

    assert sorted(problem.covers()) == sorted(covers)
    assert problem.count() == len(covers)
    assert problem.count(limit=2) == len(list(problem.covers(limit=2))) == len(covers[:2])
    assert problem.first() in (covers or [None])
    assert problem.minimize() in ([s for s in expected if s[0] == costs[0]] or [None])
    assert problem.maximize() in ([s for s in expected if s[0] == costs[-1]] or [None])
    assert [best.cost for best in problem.top(3)] == costs[:3]
    assert [best.cost for best in problem.top(3, maximize=True)] == costs[::-1][:3]
    if len(case["options"]) > 1:
        within = [s for s in expected if 0 in s[1] and 1 not in s[1]]
        assert problem.count(require=[0], forbid={1}) == len(within)
        assert sorted(problem.top(2000, require=[0], forbid=[1])) == within
        assert sorted(problem.covers(require=[0], forbid=[1])) == sorted(s[1] for s in within)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("n", [1, 2, 3, 4, 8, 12])
def test_queens(n, threads):
    assert queens(n).count(threads=threads) == QUEENS[n]
    assert len(set(map(tuple, queens(n).covers(threads=threads)))) == QUEENS[n]


def test_dominoes():
    assert dominoes(6).count() == dominoes(6).count(memo_size=0) == 6728
    assert dominoes(12).count() == 53060477521960000


@pytest.mark.parametrize("items", [64, 2500])
def test_a_count_has_any_size(items):
    # The larger has more digits than Python will read from a string.
    assert gavotte.count([item] for item in range(items) for _ in range(60)) == 60**items


def test_the_shortcuts_pass_on_every_keyword():
    options = [["a", "x"], ["a", "x"], ["a"], ["a"], ["a"]]
    model = {"secondary": ["x"], "multiplicities": {"a": 2}}
    assert gavotte.count(options, **model) == len(list(gavotte.covers(options, **model))) == 9
    for more, expected in [({"require": [0], "forbid": [2]}, 2), ({"limit": 4}, 4)]:
        assert gavotte.count(options, **model, **more) == expected
        assert len(list(gavotte.covers(options, **model, **more))) == expected
    assert gavotte.count(options, primary=["unnamed"]) == 0
    assert list(gavotte.covers(options, primary=["unnamed"])) == []


def test_covers_are_found_lazily():
    covers = gavotte.covers([n // 2] for n in range(200))
    assert [len(cover) for cover in itertools.islice(covers, 3)] == [100] * 3


def test_nothing_to_cover_has_one_solution():
    assert list(gavotte.covers([])) == [[]]


@pytest.mark.filterwarnings("ignore:option 0")
def test_an_option_without_a_primary_item_is_never_chosen():
    assert list(gavotte.covers([[], ["x"], ["a"]], secondary=["x"])) == [[2]]


@pytest.mark.filterwarnings("ignore:option 0")
def test_no_label_has_a_hidden_meaning():
    labels = ["x", "x:red", ("x", "red"), "|", "", None, 0, -1, b"x"]
    assert list(gavotte.covers([[label] for label in labels], secondary=["x"])) == [
        list(range(1, len(labels)))
    ]


def test_any_iterable_serves_as_an_option():
    options = [{1, 2}, range(3, 5), iter([5]), (6,), {7: "seven"}.keys()]
    assert list(gavotte.covers(iter(options))) == [[0, 1, 2, 3, 4]]


def test_a_problem_pickles_even_if_its_labels_do_not():
    def label():
        pass

    options = [["a", Colored(label, label)], ["b", Colored(label, label)], ["b", label]]
    problem = Problem(options, secondary=[label], costs=[1, 2, 0])
    assert pickle.loads(pickle.dumps(problem)).top(5) == [(3, [0, 1])]


def test_costs_are_exact_to_64_bits():
    problem = Problem([["a"], ["a"], ["a"]], costs=[2**63 - 2, 2**63 - 1, -(2**63)])
    assert problem.maximize() == (2**63 - 1, [1])
    assert problem.minimize() == (-(2**63), [2])


def test_the_pickles_of_the_first_release_load():
    path = Path(__file__).parents[3] / "tests/data/release-0.1/problems.pickle"
    stored = pickle.loads(path.read_bytes())
    assert stored["read"].minimize() == (Decimal("0.3"), [1, 2])
    assert stored["built"].minimize() == stored["solution"] == (3, ["x", "y"])
    assert stored["matrix"].minimize() == (2, [0, 1])
