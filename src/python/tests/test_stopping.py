"""Time limits, Ctrl-C, the GIL and checkpoints."""

import os
import pickle
import signal
import subprocess
import sys
import threading

import pytest

import gavotte
from gavotte import Problem, Stopped, sudoku
from gavotte.tiling import Puzzle
from problems import QUEENS, endless, queens

# Only a test that is failing waits this long.
PATIENCE = 60

VERBS = {
    "count": Problem.count,
    "first": Problem.first,
    "covers": lambda problem, **keywords: list(problem.covers(**keywords)),
}


@pytest.mark.parametrize("verb", VERBS.values(), ids=VERBS)
def test_a_time_limit_is_no_answer(verb):
    with pytest.raises(Stopped, match="time limit with 0 solutions found") as raised:
        verb(endless(), time_limit=0.01)
    assert raised.value.count == 0


def test_a_stopped_listing_says_how_much_it_yielded():
    yielded = []
    with pytest.raises(Stopped) as raised:
        yielded.extend(gavotte.covers([[n // 2] for n in range(200)], time_limit=0.05))
    assert raised.value.count == len(yielded)


def test_a_stopped_optimisation_holds_its_best_and_pickles():
    weights = [[(r * 7 + c) ** 3 % 101 for c in range(16)] for r in range(16)]
    with pytest.raises(Stopped) as raised:
        sudoku.target([[0] * 16] * 16, weights=weights, time_limit=1)
    stopped = pickle.loads(pickle.dumps(raised.value))
    assert (stopped.best, stopped.bound) == (raised.value.best, raised.value.bound)
    assert stopped.count is None
    for score, grid in stopped.best:
        assert sudoku.target(grid, weights=weights) == (score, grid)
        assert stopped.bound is None or score <= stopped.bound


def test_an_endless_time_limit_is_none():
    assert queens(8).count(time_limit=float("inf")) == 92


@pytest.fixture
def ctrl_c():
    """Arms a thread that sends SIGINT, but can do so only once this one releases the GIL."""
    armed = threading.Event()
    sender = threading.Thread(target=lambda: armed.wait() and os.kill(os.getpid(), signal.SIGINT))
    sender.daemon = True
    sender.start()
    interval, handler = sys.getswitchinterval(), signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.setswitchinterval(10 * PATIENCE)
    yield armed.set
    sys.setswitchinterval(interval)
    signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("verb", [Problem.count, Problem.minimize])
def test_a_search_releases_the_gil_and_answers_ctrl_c(verb, threads, ctrl_c):
    problem = endless()
    ctrl_c()
    with pytest.raises(KeyboardInterrupt) as raised:
        verb(problem, threads=threads, time_limit=PATIENCE)
    assert "was interrupted" in str(raised.value.__cause__)


QUESTIONS = {
    "sample": lambda **keywords: endless().sample(1, **keywords),
    "frequencies": lambda **keywords: endless().frequencies(**keywords),
    "possible": lambda **keywords: endless().possible(**keywords),
    "optima": lambda **keywords: endless().optima(**keywords),
    "why": lambda **keywords: endless().why(**keywords),
    "generate": lambda **keywords: sudoku.generate(10**9, **keywords),
    "solve_many": lambda **keywords: sudoku.solve_many(["." * 1296] * 5000, **keywords),
    "tilings": lambda **keywords: Puzzle(HEXOMINOES).count(**keywords),
}
HEXOMINOES = "board\n" + ("#" * 30 + "\n") * 30 + "pieces hexominoes any"


@pytest.mark.parametrize("verb", QUESTIONS.values(), ids=QUESTIONS)
def test_every_question_can_be_stopped(verb, ctrl_c):
    with pytest.raises(Stopped):
        verb(time_limit=0.01)
    ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        verb(time_limit=PATIENCE)


@pytest.mark.parametrize("limit", [None, 1])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_listing_releases_the_gil_and_answers_ctrl_c(limit, threads, ctrl_c):
    covers = endless().covers(limit=limit, threads=threads, time_limit=PATIENCE)
    ctrl_c()
    with pytest.raises(KeyboardInterrupt) as raised:
        list(covers)
    assert raised.value.__cause__.count == 0


def test_a_checkpoint_resumes_without_loss(tmp_path):
    problem, known = queens(12), []
    while True:
        try:
            total = problem.count(checkpoint=tmp_path / "saved", time_limit=0.001 * len(known))
            break
        except Stopped as stopped:
            known.append(stopped.count)
    assert known
    assert known == sorted(known)
    assert total == QUEENS[12]


def test_a_checkpoint_fits_in_another_process_though_sets_change_order(tmp_path):
    script = """
import sys, gavotte
options = [set("abcd"), set("efgh"), set("abef"), set("cdgh")]
model = {"primary": set("hca"), "multiplicities": dict.fromkeys(set("bdf"), (1, 2))}
print(gavotte.count(options, **model, checkpoint=sys.argv[1]))
"""
    for seed in "123":
        command = [sys.executable, "-c", script, tmp_path / "saved"]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        assert subprocess.check_output(command, env=environment, cwd=tmp_path, text=True) == "2\n"


def test_no_other_file_is_overwritten(tmp_path):
    notes, other = tmp_path / "notes", tmp_path / "other"
    notes.write_text("mine")
    queens(4).count(checkpoint=other)
    for path in notes, other:
        before = path.read_bytes()
        with pytest.raises(ValueError, match=path.name):
            queens(6).count(checkpoint=path)
        assert path.read_bytes() == before
    with pytest.raises(OSError, match="missing"):
        queens(6).count(checkpoint=tmp_path / "missing" / "saved")
