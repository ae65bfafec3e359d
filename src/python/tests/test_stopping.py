"""Time limits, Ctrl-C, the GIL and checkpoints."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import warnings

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
print(gavotte.count(options, **model, secondary=[], checkpoint=sys.argv[1]))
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


@pytest.mark.parametrize("verb", [*VERBS.values(), Problem.minimize, Problem.why])
def test_on_progress_can_stop_a_search(verb):
    heard = []

    def is_enough(progress):
        heard.append(progress)
        return len(heard) == 2

    with pytest.raises(Stopped, match="stopped by on_progress") as raised:
        verb(endless(), on_progress=is_enough, time_limit=PATIENCE)
    assert len(heard) == 2
    assert type(raised.value) is Stopped


@pytest.mark.parametrize("verb", [sudoku.solve, sudoku.count, sudoku.target, sudoku.candidates])
def test_a_sudoku_takes_on_progress(verb):
    puzzle = "12..3.1.2..3...1"
    assert verb(puzzle, on_progress=lambda progress: False) == verb(puzzle)


def test_on_progress_can_stop_the_count_of_a_sudoku():
    with pytest.raises(Stopped, match="stopped by on_progress"):
        sudoku.count("." * 81, on_progress=lambda progress: True, time_limit=PATIENCE)


def test_on_progress_hears_of_costs_in_their_own_units():
    heard = []

    def has_both(progress):
        heard.append(progress)
        return progress.best is not None and progress.bound is not None

    problem = queens(40, costs=[(n**3 % 997) / 1000 for n in range(1600)])
    with pytest.raises(Stopped) as raised:
        problem.maximize(on_progress=has_both, time_limit=PATIENCE)
    assert heard[-1].count is None
    assert 0 < heard[-1].best <= raised.value.best[0].cost <= heard[-1].bound < 40


def test_an_exception_in_on_progress_ends_the_search():
    with pytest.raises(ZeroDivisionError) as raised:
        endless().count(on_progress=lambda progress: 1 / progress.count, time_limit=PATIENCE)
    assert raised.value.__cause__.count == 0
    with pytest.raises(TypeError, match="on_progress"):
        sudoku.generate(on_progress=print)


def test_a_start_is_kept_by_a_search_that_is_stopped_at_once():
    problem = queens(20, costs=[n**3 % 97 for n in range(400)])
    start = problem.first()
    with pytest.raises(Stopped) as first:
        problem.minimize(start=start, time_limit=0)
    assert first.value.best[0].cost <= sum(n**3 % 97 for n in start)
    with pytest.raises(Stopped) as second:
        problem.top(2, start=first.value.best[0], time_limit=0)
    assert second.value.best[0].cost <= first.value.best[0].cost


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a fork copies an iterator")
def test_an_iterator_that_lost_its_threads_to_a_fork_raises(tmp_path):
    script = """
import gavotte, itertools, os, sys, time
def begun(threads):
    covers = gavotte.covers([[n // 2] for n in range(200)], threads=threads)
    end = time.monotonic() + 0.3
    while time.monotonic() < end:
        next(covers)
    return covers
def goes_on(covers):
    return len(list(itertools.islice(covers, 20_000))) == 20_000
alone, shared, untouched = begun(1), begun(3), begun(3)
if os.fork() == 0:
    try:
        goes_on(shared)
    except RuntimeError:
        del shared, untouched
        print(goes_on(alone), goes_on(begun(2)))
    sys.exit()
os.wait()
print(goes_on(shared))
"""
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=PATIENCE)
    assert printed.split() == ["True"] * 3


def test_an_answer_outlives_the_folder_of_its_checkpoint(tmp_path):
    folder = tmp_path / "gone"
    folder.mkdir()

    def remove_folder(progress):
        shutil.rmtree(folder, ignore_errors=True)

    # The counts grow until one lasts long enough to report its progress.
    coins = 0
    with warnings.catch_warnings(record=True, action="always") as caught:
        while folder.exists():
            coins += 1
            problem = Problem([[n // 2] for n in range(2 * coins)])
            saved = folder / str(coins)
            assert (
                problem.count(checkpoint=saved, memo_size=0, on_progress=remove_folder) == 2**coins
            )
    assert ["cannot write" in str(warning.message) for warning in caught] == [True]
