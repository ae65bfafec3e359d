"""Times the Python package beside xcover and exact-cover, on one thread, and checks each answer.

    pip install ./src/python xcover exact-cover
    python benches/python.py [NAME ...]

Each solver gets its input ready-made in its own form, and is timed from that to the answer. A time
is the least CPU time of a few runs, after a small problem has paid for imports and compilation.
"""

import argparse
import importlib.util
import itertools
import math
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

import gavotte

RUNS = 5
# No further run is begun after so many seconds.
BUDGET = 1.0

PENTOMINOES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "##.. .###",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "### #.. #..",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}
# Arto Inkala's puzzle of 2012.
HARD_SUDOKU = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


@dataclass
class Case:
    """Items are strings, and a colour follows a colon, as xcover needs."""

    options: list[list[str]]
    solutions: int
    secondary: list[str] = field(default_factory=list)

    @property
    def is_colored(self) -> bool:
        return any(":" in item for option in self.options for item in option)

    @property
    def primary(self) -> list[str]:
        items = dict.fromkeys(item.split(":")[0] for option in self.options for item in option)
        return [item for item in items if item not in self.secondary]


class UnsupportedError(Exception):
    pass


def queens(n: int, solutions: int) -> Case:
    squares = itertools.product(range(n), repeat=2)
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r, c in squares]
    return Case(options, solutions, sorted({item for option in options for item in option[2:]}))


def langford(n: int, solutions: int) -> Case:
    places = [(k, at) for k in range(1, n + 1) for at in range(2 * n - k - 1)]
    return Case([[f"n{k}", f"s{at}", f"s{at + k + 1}"] for k, at in places], solutions)


def orientations(picture: str) -> list[tuple[tuple[int, ...], ...]]:
    rows = enumerate(picture.split())
    cells = [(r, c) for r, row in rows for c, mark in enumerate(row) if mark == "#"]
    found = set()
    for down, right, swap in itertools.product([1, -1], repeat=3):
        turned = [(down * r, right * c)[::swap] for r, c in cells]
        top, left = map(min, zip(*turned, strict=True))
        found.add(tuple(sorted((r - top, c - left) for r, c in turned)))
    return sorted(found)


def placements(picture: str, height: int, width: int) -> Iterator[list[str]]:
    for shape in orientations(picture):
        for top, left in itertools.product(range(height), range(width)):
            if all(top + r < height and left + c < width for r, c in shape):
                yield [f"{top + r},{left + c}" for r, c in shape]


def pentominoes(height: int, width: int, solutions: int) -> Case:
    options = [
        [name, *cells]
        for name, picture in PENTOMINOES.items()
        for cells in placements(picture, height, width)
    ]
    return Case(options, solutions)


def dominoes(height: int, width: int, solutions: int) -> Case:
    return Case(list(placements("##", height, width)), solutions)


def sudoku(line: str) -> Case:
    options = [
        [f"p{r}{c}", f"r{r}{digit}", f"c{c}{digit}", f"b{r // 3}{c // 3}{digit}"]
        for (r, c), clue in zip(itertools.product(range(9), repeat=2), line, strict=True)
        for digit in ("123456789" if clue == "." else clue)
    ]
    return Case(options, 1)


def latin_squares(n: int, solutions: int) -> Case:
    """Each row and column picks a permutation, and they agree on the cells by colours."""
    options = []
    for line, word in itertools.product(range(n), itertools.permutations(range(n))):
        options.append([f"r{line}", *(f"{line},{at}:{digit}" for at, digit in enumerate(word))])
        options.append([f"c{line}", *(f"{at},{line}:{digit}" for at, digit in enumerate(word))])
    return Case(options, solutions, [f"{r},{c}" for r in range(n) for c in range(n)])


CASES = {
    "queens-8": partial(queens, 8, 92),
    "queens-12": partial(queens, 12, 14200),
    "langford-11": partial(langford, 11, 35584),
    "pentominoes-4x15": partial(pentominoes, 4, 15, 1472),
    "dominoes-6x8": partial(dominoes, 6, 8, 167089),
    "sudoku-9x9": partial(sudoku, HARD_SUDOKU),
    "latin-squares-5": partial(latin_squares, 5, 161280),
}


def length(solutions: Iterable[object]) -> int:
    return sum(1 for _ in solutions)


def with_colors(case: Case) -> list[list[Hashable]]:
    def label(item: str) -> Hashable:
        return gavotte.Colored(*item.split(":")) if ":" in item else item

    return [list(map(label, option)) for option in case.options]


def gavotte_covers(case: Case) -> Callable[[], int]:
    options = with_colors(case)
    return lambda: length(gavotte.covers(options, secondary=case.secondary))


def gavotte_count(case: Case) -> Callable[[], int]:
    return partial(gavotte.count, with_colors(case), secondary=case.secondary)


def xcover_covers(case: Case) -> Callable[[], int]:
    import xcover

    model = {"primary": case.primary, "secondary": case.secondary, "colored": case.is_colored}
    return lambda: length(xcover.covers(case.options, **model))


def exact_cover_count(case: Case) -> Callable[[], int]:
    import exact_cover
    import numpy

    if case.is_colored:
        raise UnsupportedError("has no colours")
    # It has no secondary items either, but an option that covers nothing else does the same.
    options = case.options + [[item] for item in case.secondary]
    items = case.primary + case.secondary
    rows = [[item in option for item in items] for option in options]
    return partial(exact_cover.get_solution_count, numpy.array(rows, dtype=bool))


# Each of ours stands beside the peer that does the same job: the module, and how to set it up.
SOLVERS = {
    "gavotte.covers": ("gavotte", gavotte_covers),
    "xcover.covers": ("xcover", xcover_covers),
    "gavotte.count": ("gavotte", gavotte_count),
    "exact-cover count": ("exact_cover", exact_cover_count),
}


def measure(name: str, case: Case) -> float:
    module, prepare = SOLVERS[name]
    if importlib.util.find_spec(module) is None:
        raise UnsupportedError("is not installed")
    solve = prepare(case)
    prepare(queens(4, 2))()
    least, spent = math.inf, 0.0
    for _ in range(RUNS):
        start = time.process_time()
        found = solve()
        seconds = time.process_time() - start
        if found != case.solutions:
            sys.exit(f"{name} found {found} solutions, not {case.solutions}")
        least, spent = min(least, seconds), spent + seconds
        if spent > BUDGET:
            break
    return least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(CASES))
    names = parser.parse_args().names or CASES
    if unknown := set(names) - set(CASES):
        parser.error(f"no problem is named {unknown.pop()}")

    notes: dict[str, None] = {}
    print(f"{'milliseconds':18}", *(f"{solver:>18}" for solver in SOLVERS))
    for name in names:
        case, cells = CASES[name](), []
        for solver in SOLVERS:
            try:
                cells.append(f"{1000 * measure(solver, case):.2f}")
            except UnsupportedError as reason:
                cells.append("-")
                notes[f"- {SOLVERS[solver][0]} {reason}"] = None
        print(f"{name:18}", *(f"{cell:>18}" for cell in cells), flush=True)
    for note in notes:
        print(note)


if __name__ == "__main__":
    main()
