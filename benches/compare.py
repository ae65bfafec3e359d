"""Checks gavotte's answers and prints its time beside the fastest peer's, as Markdown tables.

Peers from PyPI and crates.io are installed under target/. Knuth's programs and tdoku are used if
they are on PATH. `tdoku LIMIT` must read a puzzle a line, and print a line for each: with 1 its
solution, and with 2 `unique`, `multiple` or `none`.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from measure import (
    DATA,
    GAVOTTE,
    JOB_FLAGS,
    ROOT,
    TARGET,
    Row,
    Timing,
    build_gavotte,
    expect,
    least,
    peer_python,
    problems,
    queens,
    run,
)
from planning import planning_rows, print_unproved, structured_rows

# A peer is charged its cap, in seconds, when it reaches it.
PUZZLE_CAP = 3
PROBLEM_CAP = 10
SAT_SOLVERS = ["minisat22", "glucose4", "cadical195"]

# The arguments of a command, its input and its answer.
Task = tuple[list[object], str, str]


@cache
def rust_peers() -> Path:
    """The peers are tuned to this very CPU, which gavotte is not."""
    tuned = os.environ | {"RUSTFLAGS": "-C target-cpu=native"}
    build = ["cargo", "build", "--release", "--quiet", "--package", "gavotte-peers"]
    subprocess.run([*build, "--target-dir", TARGET / "peers"], cwd=ROOT, env=tuned, check=True)
    return TARGET / "peers/release"


def python_peer(path: Path, wanted: list[str], name: str, *limit: int) -> Timing:
    script = ROOT / "benches/peers/solvers.py"
    result = run(peer_python(), script, name, PUZZLE_CAP, *limit, stdin=path.read_text())
    rows = [line.split() for line in result.out.splitlines()]
    expect(len(rows), len(wanted), f"{name}: {result.err}")
    for (answer, _), right in zip(rows, wanted, strict=True):
        expect(right if answer == "?" else answer, right, name)
    return Timing(sum(float(row[1]) for row in rows), any(row[0] == "?" for row in rows))


def program_peer(name: str, problem: str, pattern: str, wanted: list[str]) -> Timing:
    """The last matches of `pattern` in what the program prints are its answers."""
    program = shutil.which(name) or rust_peers() / name
    timing = Timing(0)

    def once() -> float:
        result = run(program, stdin=problem, cap=PROBLEM_CAP)
        timing.capped = result.capped
        if not result.capped:
            expect(re.findall(pattern, result.out + result.err)[-len(wanted) :], wanted, name)
        return result.seconds

    timing.seconds = least(once)
    return timing


def our_target(path: Path, wanted: list[str]) -> float:
    """Puzzles with weights of their own take a process each."""
    command = (GAVOTTE, "target", "--threads", 1)
    puzzles = [line.split() for line in path.read_text().splitlines()]
    runs = [] if puzzles[0][1:] else [run(*command, path)]
    for puzzle, *weights in puzzles if not runs else []:
        side = math.isqrt(len(weights))
        with tempfile.NamedTemporaryFile("w") as file:
            for start in range(0, len(weights), side):
                print(*weights[start : start + side], file=file, flush=True)
            runs.append(run(*command, "--weights", file.name, stdin=puzzle))
    expect([score for result in runs for score in result.out.split()], wanted, path.name)
    return sum(result.seconds for result in runs)


def target_rows() -> Iterator[Row]:
    for path in sorted(DATA.glob("target/*.txt"), reverse=True):
        wanted = path.with_suffix(".expected").read_text().split()
        peers: dict[str, Callable[[], Timing]] = {}
        peers["CP-SAT"] = partial(python_peer, path, wanted, "cpsat")
        if path.stem in ("9x9-contest", "16x16-110"):
            puzzles = path.read_text()
            peers["textbook"] = partial(program_peer, "textbook", puzzles, r"-?\d+", wanted)
        yield Row(path.stem, partial(our_target, path, wanted), peers)


def is_completion(grid: str, puzzle: str) -> bool:
    side = math.isqrt(len(puzzle))
    box = math.isqrt(side)
    places = [(*divmod(cell, side), symbol) for cell, symbol in enumerate(grid)]
    units = [{(r, s), (side + c, s), (r // box, c // box, s)} for r, c, s in places]
    keeps_clues = all(clue in (".", symbol) for clue, symbol in zip(puzzle, grid, strict=True))
    return keeps_clues and len(set(grid)) == side and len(set().union(*units)) == 3 * len(grid)


def our_sudoku(path: Path, solutions: int, limit: int) -> float:
    result = run(GAVOTTE, "sudoku", "--threads", 1, *["--unique"] * (limit - 1), path)
    for answer, puzzle in zip(result.out.split(), path.read_text().split(), strict=True):
        if limit == 1 and solutions:
            expect(is_completion(answer, puzzle), True, path.name)
        else:
            expect(answer, ["none", "unique", "multiple"][solutions], path.name)
    return result.seconds


def sudoku_rows() -> Iterator[Row]:
    for path in sorted(DATA.glob("sudoku/*.txt")):
        solutions = {"none": 0, "pigeonhole": 0, "many": 2}.get(path.stem.split("-")[1], 1)
        for limit in (1, 2) if solutions == 1 else (1,):
            wanted = [str(min(solutions, limit))] * len(path.read_text().split())
            peers = {name: partial(python_peer, path, wanted, name, limit) for name in SAT_SOLVERS}
            name = path.stem + " --unique" * (limit - 1)
            yield Row(name, partial(our_sudoku, path, solutions, limit), dict(peers))


@cache
def listed(number: int, clues: int) -> tuple[Path, list[str]]:
    """A file of new 9x9 puzzles, and their solutions by the plainest engine."""
    path = TARGET / f"9x9-{clues}.txt"
    flags = ["--seed", 1, "--number", number, "--clues", clues, "--format", "line"]
    path.write_text(run(GAVOTTE, "generate", *flags).out)
    solutions = run(GAVOTTE, "sudoku", "--engine", "links", path).out.split()
    expect(len(solutions), number, "the generator")
    return path, solutions


def our_list(number: int, clues: int, limit: int) -> float:
    path, solutions = listed(number, clues)
    result = run(GAVOTTE, "sudoku", "--threads", 1, *["--unique"] * (limit - 1), path)
    expect(result.out.split(), solutions if limit == 1 else ["unique"] * number, "gavotte")
    return result.seconds


def list_peer(name: str, number: int, clues: int, limit: int) -> Timing:
    program = shutil.which(name) or rust_peers() / name
    path, solutions = listed(number, clues)

    def once() -> float:
        result = run(program, limit, stdin=path.read_text())
        expect(result.out.split(), solutions if limit == 1 else ["unique"] * number, name)
        return result.seconds

    return Timing(least(once))


def list_rows() -> Iterator[Row]:
    for kind, number, clues in [("with 36 clues", 100_000, 36), ("minimal", 50_000, 0)]:
        for limit in (1, 2):
            task = (number, clues, limit)
            peers = {"sudoku crate": partial(list_peer, "sudoku-crate", *task)}
            if shutil.which("tdoku"):
                peers["tdoku"] = partial(list_peer, "tdoku", *task)
            name = f"{number:,} {kind}" + " --unique" * (limit - 1)
            yield Row(name, partial(our_list, *task), dict(peers))


def expect_proper(puzzles: str, number: int, who: str) -> None:
    verdicts = run(GAVOTTE, "sudoku", "--unique", stdin=puzzles).out.split()
    expect(verdicts, ["unique"] * number, who)


def generated(number: int, *command: object) -> float:
    result = run(*command, number)
    expect_proper(result.out, number, str(command[0]))
    return result.seconds


def crate_generates(number: int) -> Timing:
    return Timing(least(partial(generated, number, rust_peers() / "sudoku-crate", "generate")))


def minisat_reduces(number: int, side: int) -> Timing:
    """It is given the full grids, which gavotte has to make as well."""
    flags = ["--seed", 1, "--side", side, "--clues", side * side, "--number", number]
    script, grids = ROOT / "benches/peers/solvers.py", run(GAVOTTE, "generate", *flags).out
    words = run(peer_python(), script, "minisat22", PROBLEM_CAP, 0, stdin=grids).out.split()
    expect_proper("\n".join(words[::2]), number, "minisat22")
    return Timing(sum(map(float, words[1::2])))


def generation_rows() -> Iterator[Row]:
    def row(number: int, side: int, peers: dict[str, Callable[[], Timing]]) -> Row:
        command = [GAVOTTE, "generate", "--threads", 1, "--seed", 1, "--side", side, "--number"]
        return Row(f"{number} of {side}x{side}", partial(generated, number, *command), peers)

    yield row(5000, 9, {"sudoku crate": partial(crate_generates, 5000)})
    yield row(40, 16, {"incremental minisat22": partial(minisat_reduces, 40, 16)})


def our_cover(problem: str, job: str, wanted: str) -> float:
    flags = ["--threads", 1, "--format", "json", *JOB_FLAGS[job]]
    result = run(GAVOTTE, "cover", *flags, stdin=problem)
    expect(str(json.loads(result.out)["cost" if job == "cost" else "count"]), wanted, "gavotte")
    return result.seconds


def cover_programs(problem: str, job: str) -> list[str]:
    has_multiplicities = re.search(r"\d\|", problem) is not None
    if job == "visit":
        sparse_sets = "ssmcc" if has_multiplicities else "ssxcc"
        return [*filter(shutil.which, [sparse_sets, f"{sparse_sets}-frb"]), "dlx-crate"]
    knuth = "dlx5" if job == "cost" else "dlx6"
    return [knuth] if shutil.which(knuth) and not has_multiplicities else []


def cover_rows(folder: str, job: str) -> Iterator[Row]:
    pattern = r"optimum cost is \$(\d+)" if job == "cost" else r"Altogether (\d+) solution"
    for name, its_job, wanted, problem in problems(folder):
        if its_job == job:
            # The peers count in 64 bits.
            theirs = (problem, pattern, [str(int(wanted) % 2**64)])
            programs = cover_programs(problem, job)
            peers = {program: partial(program_peer, program, *theirs) for program in programs}
            yield Row(name, partial(our_cover, problem, job, wanted), dict(peers))


def wall_time(threads: int, tasks: list[Task]) -> float:
    start = time.perf_counter()
    for arguments, stdin, wanted in tasks:
        expect(
            run(GAVOTTE, *arguments, "--threads", threads, stdin=stdin).out.strip(), wanted, threads
        )
    return time.perf_counter() - start


def alone(tasks: list[Task]) -> Timing:
    return Timing(wall_time(1, tasks))


def list_wall_time(threads: int) -> float:
    path, solutions = listed(50_000, 0)
    wanted = "\n".join(["unique"] * 10 * len(solutions))
    return wall_time(threads, [(["sudoku", "--unique", *[path] * 10], "", wanted)])


def thread_rows() -> Iterator[Row]:
    """The nodes of an optimisation vary much with chance, so it is run with several seeds."""
    weights = TARGET / "weights.txt"
    weights.write_text(" ".join(str(cell**3 % 257 % 20 + 1) for cell in range(256)))
    grids = (DATA / "target/16x16-64.txt").read_text().split()
    searches: dict[str, list[Task]] = {
        "16 queens": [(["cover", *JOB_FLAGS["visit"]], queens(16), "14772512")],
        "16x16 target, scattered weights": [
            (["target", "--weights", weights, "--seed", seed], grids[index], score)
            for index, score in [(0, "26363"), (2, "25700"), (3, "26180")]
            for seed in range(2)
        ],
    }
    for name, tasks in searches.items():
        yield Row(name, partial(wall_time, 2, tasks), {"one thread": partial(alone, tasks)})
    one_thread = {"one thread": lambda: Timing(least(partial(list_wall_time, 1)))}
    yield Row("500,000 minimal 9x9", partial(list_wall_time, 2), one_thread)


def print_table(title: str, rows: list[Row]) -> None:
    print(f"\n### {title}\n")
    print("| Problem | gavotte (s) | Fastest other (s) | Lead |\n|---|--:|---|--:|")
    leads = []
    for row in rows:
        ours = least(row.ours)
        peers = {name: measure() for name, measure in row.peers.items()}
        if not peers:
            print(f"| {row.name} | {ours:.3g} | none | |", flush=True)
            continue
        name = min(peers, key=lambda name: peers[name].seconds)
        fastest = peers[name]
        leads.append(fastest.seconds / ours)
        lead = f"{'>' * fastest.capped}{leads[-1]:.1f}x"
        # Where no peer has finished, the order of their times is chance.
        has_none_finished = all(timing.capped for timing in peers.values())
        other = "each" if has_none_finished and len(peers) > 1 else name
        print(f"| {row.name} | {ours:.3g} | {other} {fastest} | {lead} |", flush=True)
    if len(leads) > 1:
        print(f"| geometric mean | | | {statistics.geometric_mean(leads):.1f}x |")


FAMILIES = {
    "target": ("Target sudoku", target_rows()),
    "lists": ("Lists of 9x9 sudoku", list_rows()),
    "sudoku": ("Large sudoku", sudoku_rows()),
    "generate": ("Making minimal puzzles", generation_rows()),
    "visit": ("Visiting every solution", cover_rows("cover", "visit")),
    "count": ("Counting", cover_rows("cover", "count")),
    "narrow": ("Counting narrow problems", cover_rows("counting", "count")),
    "cost": ("Least cost", cover_rows("cover", "cost")),
    "plan-some": ("Planning: one solution", planning_rows("some")),
    "plan-none": ("Planning: no solution", planning_rows("none")),
    "plan-cost": ("Planning: least cost", planning_rows("cost")),
    "structured": ("Problems with structure", structured_rows()),
    "threads": ("Two threads, by the wall clock", thread_rows()),
}
# It has a table of costs, and not of times.
UNPROVED = "unproved"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    known = [*FAMILIES, UNPROVED]
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=", ".join(known))
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows whose name has this")
    arguments = parser.parse_args()
    if unknown := set(arguments.families) - set(known):
        parser.error(f"no family is named {unknown.pop()}")
    build_gavotte()
    for family in arguments.families or known:
        if family == UNPROVED:
            print_unproved(arguments.only)
            continue
        title, rows = FAMILIES[family]
        if chosen := [row for row in rows if arguments.only in row.name]:
            print_table(title, chosen)


if __name__ == "__main__":
    main()
