"""Samples, frequencies, possible options, estimates and conflicts, against brute force."""

from collections import Counter

import pytest

from gavotte import Problem
from problems import QUEENS, brute_force, dominoes, queens, random_case


@pytest.mark.filterwarnings("ignore:secondary item")
def test_every_question_agrees_with_brute_force():
    for seed in range(150):
        case = random_case(seed)
        problem = Problem(**case)
        options = range(len(case["options"]))
        costed = brute_force(**case)
        solutions = [chosen for _, chosen in costed]
        held = [sum(option in chosen for chosen in solutions) for option in options]
        assert problem.frequencies() == held
        assert problem.possible() == [option for option in options if held[option]]
        assert problem.forced() == [o for o in options if held[o] == len(solutions) > 0]
        assert problem.estimate().exact == len(solutions)
        assert (problem.why() is None) == bool(solutions)
        for maximize, end in (False, 0), (True, -1):
            best = [one for one in costed if one[0] == costed[end][0]]
            assert sorted(problem.optima(maximize=maximize)) == best
        samples = problem.sample(5, seed=seed)
        assert len(samples) == 5 * bool(solutions)
        assert all(sample in solutions for sample in samples)


def test_samples_are_uniform_and_repeat_only_with_a_seed():
    times = Counter(map(tuple, dominoes(4).sample(36 * 200, seed=1)))
    assert len(times) == 36
    assert all(140 < count < 260 for count in times.values())
    problem = dominoes(8)
    assert problem.sample(5, seed=2) == problem.sample(5, seed=2)
    assert problem.sample(5) != problem.sample(5)


def test_a_seed_shuffles_a_search():
    problem = queens(8)
    assert len({tuple(problem.first(seed=seed)) for seed in range(10)}) > 1
    assert problem.first(seed=3) == problem.first(seed=3)
    assert problem.count(seed=3) == QUEENS[8]


def test_a_conflict_has_nothing_to_spare():
    rooms = {(who, room): [who, room] for who in "abc" for room in (1, 2, 3)}
    problem = Problem({**rooms, "other": ["d"]}, secondary=[1, 2, 3])
    conflict = problem.why(require=["other"], forbid=[(who, 3) for who in "abc"])
    assert set(conflict.items) == {"a", "b", "c", 1, 2}
    assert (conflict.required, conflict.forbidden) == ([], [("a", 3), ("b", 3), ("c", 3)])


def test_an_estimate_that_no_sample_reached_is_unknown():
    pairs = [((r, c), (r + d, c + 1 - d)) for r in range(60) for c in range(60) for d in (0, 1)]
    board = Problem([pair for pair in pairs if max(pair[1]) < 60])
    estimate = board.estimate(memo_size=0)
    assert estimate.solutions is estimate.solutions_error is estimate.log10_solutions is None
