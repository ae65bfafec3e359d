"""The rows of compare.py that set rosters, timetables and the like beside HiGHS and CP-SAT."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from measure import GAVOTTE, JOB_FLAGS, ROOT, Row, Timing, expect, peer_python, problems, run

# Each solver, gavotte too, is charged this many seconds if it has not finished by then.
CAP = 3
# Where no proof is in reach, each solver shows its best solution after this many seconds.
SHORT_RUN = 2
SOLVERS = ("HiGHS", "CP-SAT")


def our_answer(problem: str, job: str, cap: int) -> tuple[dict[str, Any], float]:
    flags = ["--threads", 1, "--time-limit", cap, "--format", "json", *JOB_FLAGS[job]]
    result = run(GAVOTTE, "cover", *flags, stdin=problem)
    return json.loads(result.out), result.seconds


def peer_answer(name: str, problem: str, job: str, cap: int) -> list[str]:
    """The answer, the seconds, and the best cost that it has found."""
    script = ROOT / "benches/peers/mip.py"
    return run(peer_python(), script, name, job, cap, stdin=problem).out.split()


def ours(problem: str, job: str, wanted: str) -> float:
    answer, seconds = our_answer(problem, job, CAP)
    words = {"solved": "some", "optimal": str(answer.get("cost")), "none": "none"}
    if answer["status"] != "stopped":
        expect(words[answer["status"]], wanted, "gavotte")
    return seconds


def peer(name: str, problem: str, job: str, wanted: str) -> Timing:
    answer, seconds, _ = peer_answer(name, problem, job, CAP)
    expect(wanted if answer == "?" else answer, wanted, name)
    return Timing(min(float(seconds), CAP), capped=answer == "?")


def row(name: str, job: str, wanted: str, problem: str) -> Row:
    task = (problem, job, wanted)
    peers = {solver: partial(peer, solver, *task) for solver in SOLVERS}
    return Row(name, partial(ours, *task), dict(peers))


def planning_rows(kind: str) -> Iterator[Row]:
    """The kinds are `some`, `none` and `cost`."""
    for name, job, wanted, problem in problems("planning"):
        if kind == (wanted if wanted in ("some", "none") else "cost"):
            yield row(name, job, wanted, problem)


def structured_rows() -> Iterator[Row]:
    for name, job, wanted, problem in problems("structured"):
        yield row(name, job, wanted, problem)


def print_unproved(only: str) -> None:
    """Prints the costs that each solver reaches where none has a proof."""
    print(f"\n### The best cost after {SHORT_RUN} s\n")
    print(f"| Problem | gavotte | Its bound | {' | '.join(SOLVERS)} | Best known |")
    print("|---" + "|--:" * (3 + len(SOLVERS)) + "|")
    for name, job, known, problem in problems("unproved"):
        if only in name:
            answer, _ = our_answer(problem, job, SHORT_RUN)
            theirs = [peer_answer(solver, problem, job, SHORT_RUN)[-1] for solver in SOLVERS]
            title = name + " --maximize" * (job == "gain")
            cells = [title, answer.get("cost", "-"), answer["bound"], *theirs, known]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
