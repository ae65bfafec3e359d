"""Gives sudoku to CP-SAT or to a SAT solver, and prints each answer with its seconds.

    solvers.py cpsat CAP < puzzles          the best score; weights may follow a puzzle
    solvers.py NAME CAP LIMIT < puzzles     the solutions up to LIMIT, by a solver of python-sat
    solvers.py NAME CAP 0 < full grids      a minimal puzzle of each, by one incremental solver

Only the solver's own calls are timed. A puzzle that reaches CAP seconds is answered with `?`.
"""

import itertools
import math
import multiprocessing
import random
import signal
import sys
import time
from collections import defaultdict

from ortools.sat.python import cp_model
from pysat.solvers import Solver

SYMBOLS = ".123456789ABCDEFGHIJKLMNOP"


def encode(puzzle: str) -> tuple[list[tuple[int, int]], list[list[int]]]:
    """The (cell, digit) options that the clues leave, and each open item's options from 1."""
    side = math.isqrt(len(puzzle))
    box = math.isqrt(side)

    def items(cell: int, digit: int) -> set[tuple[int, ...]]:
        row, column = divmod(cell, side)
        square = (row // box, column // box)
        return {(0, cell), (1, row, digit), (2, column, digit), (3, *square, digit)}

    clues = [(cell, SYMBOLS.index(mark)) for cell, mark in enumerate(puzzle) if mark != "."]
    covered = set().union(*itertools.starmap(items, clues))
    options = []
    holders: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for option in itertools.product(range(side * side), range(1, side + 1)):
        fits = covered.isdisjoint(items(*option))
        if fits:
            options.append(option)
        for item in items(*option) - covered:
            holders[item] += [len(options)] * fits
    return options, list(holders.values())


def best_score(line: str, cap: float) -> tuple[str, float]:
    puzzle, *words = line.split()
    side = math.isqrt(len(puzzle))
    distances = [abs(2 * place - side + 1) // 2 for place in range(side)]
    rings = [10 - max(pair) for pair in itertools.product(distances, repeat=2)]
    weights = [int(word) for word in words] or rings
    given = sum(SYMBOLS.index(mark) * weight for mark, weight in zip(puzzle, weights, strict=True))

    options, items = encode(puzzle)
    model = cp_model.CpModel()
    chosen = [model.new_bool_var("") for _ in options]
    for item in items:
        model.add_exactly_one(chosen[option - 1] for option in item)
    scores = [digit * weights[cell] for cell, digit in options]
    model.maximize(cp_model.LinearExpr.weighted_sum(chosen, scores))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = cap
    # This puts the items into its linear relaxation, which makes it much faster here.
    solver.parameters.linearization_level = 2
    start = time.process_time()
    status = solver.solve(model)
    seconds = time.process_time() - start
    if status == cp_model.OPTIMAL:
        return str(given + round(solver.objective_value)), seconds
    return "-1" if status == cp_model.INFEASIBLE else "?", seconds


def count(puzzle: str, name: str, limit: int) -> tuple[str, float]:
    _, items = encode(puzzle)
    if not all(items):
        return "0", 0.0
    pairs = {pair for item in items for pair in itertools.combinations(item, 2)}
    found, seconds = 0, 0.0
    with Solver(name=name, bootstrap_with=items + [[-a, -b] for a, b in sorted(pairs)]) as solver:
        while found < limit:
            start = time.process_time()
            solved = solver.solve()
            seconds += time.process_time() - start
            if not solved:
                break
            found += 1
            solver.add_clause([-literal for literal in solver.get_model() if literal > 0])
    return str(found), seconds


def reduce(grid: str, name: str) -> tuple[str, float]:
    """Clues are assumptions, so the solver keeps what it learns from one clue to the next."""
    options, items = encode("." * len(grid))
    pairs = {pair for item in items for pair in itertools.combinations(item, 2)}
    clues = {n: cell for n, (cell, digit) in enumerate(options, 1) if SYMBOLS[digit] == grid[cell]}
    with Solver(name=name, bootstrap_with=items + [[-a, -b] for a, b in sorted(pairs)]) as solver:
        start = time.process_time()
        for clue in random.Random(grid).sample(list(clues), len(clues)):
            cell = clues.pop(clue)
            if solver.solve(assumptions=[-clue, *clues]):
                clues[clue] = cell
        seconds = time.process_time() - start
    kept = set(clues.values())
    return "".join(mark if cell in kept else "." for cell, mark in enumerate(grid)), seconds


def print_count(puzzle: str, name: str, cap: float, limit: int) -> None:
    """Runs in a process of its own, since not every solver can be interrupted."""
    signal.setitimer(signal.ITIMER_PROF, cap)
    answer = count(puzzle, name, limit) if limit else reduce(puzzle, name)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(*answer, flush=True)


def main() -> None:
    name, cap = sys.argv[1], float(sys.argv[2])
    for line in sys.stdin.read().splitlines():
        if name == "cpsat":
            print(*best_score(line, cap), flush=True)
            continue
        arguments = (line, name, cap, int(sys.argv[3]))
        child = multiprocessing.get_context("fork").Process(target=print_count, args=arguments)
        child.start()
        child.join()
        if child.exitcode == -signal.SIGPROF:
            print("?", cap, flush=True)
        elif child.exitcode:
            sys.exit(f"{name} failed")


if __name__ == "__main__":
    main()
