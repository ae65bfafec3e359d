"""Times the Python calls that handle much data, on one thread, as the least CPU time of a few runs.

    pip install ./src/python scipy
    python benches/python_calls.py [PROGRAM]

PROGRAM is the command that `solve_many` stands beside; by default, the release build.
"""

import contextlib
import io
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy
from scipy import sparse

from gavotte import Problem, sudoku

ROOT = Path(__file__).parents[1]
RUNS = 3
PUZZLES = 200_000


def clock() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def report(name: str, call: Callable[[], object]) -> None:
    def once() -> float:
        start = clock()
        call()
        return clock() - start

    print(f"{name:44}{min(once() for _ in range(RUNS)):8.3f} s", flush=True)


def every_date() -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(str(ROOT / "puzzles/every_date.py"))


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else ROOT / "target/release/gavotte"
    puzzles = sudoku.generate(PUZZLES // 100, clues=36, seed=1) * 100
    with tempfile.NamedTemporaryFile("w") as file:
        print(*puzzles, sep="\n", file=file, flush=True)
        command = [program, "sudoku", "--threads", "1", file.name]
        if subprocess.check_output(command, text=True).split() != sudoku.solve_many(puzzles):
            sys.exit("the command and solve_many differ")
        report(
            f"{PUZZLES} easy puzzles, the command",
            lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
        )
    report(f"{PUZZLES} easy puzzles, solve_many", lambda: sudoku.solve_many(puzzles))

    rows, columns = numpy.divmod(numpy.arange(10**6), 5)
    columns = (rows * 7 + columns * 1999) % 10_000
    matrix = sparse.coo_array((numpy.ones(10**6), (rows, columns)))
    report("from_matrix, a million entries", lambda: Problem.from_matrix(matrix))
    report("the calendar's 366 dates", every_date)


if __name__ == "__main__":
    main()
