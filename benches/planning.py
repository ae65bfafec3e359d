"""The rows of compare.py that set rosters, timetables and the like beside HiGHS and CP-SAT."""

import json
from collections.abc import Iterator
from functools import partial

from measure import GAVOTTE, ROOT, Row, Timing, expect, peer_python, problems, run

# Each solver, gavotte too, is charged this many seconds if it has not finished by then.
CAP = 3


def ours(problem: str, job: str, wanted: str) -> float:
    flags = ["--threads", 1, "--time-limit", CAP, "--format", "json"]
    result = run(GAVOTTE, "cover", *flags, *["--minimize"] * (job == "cost"), stdin=problem)
    answer = json.loads(result.out)
    words = {"solved": "some", "optimal": str(answer.get("cost")), "none": "none"}
    if answer["status"] != "stopped":
        expect(words[answer["status"]], wanted, "gavotte")
    return result.seconds


def peer(name: str, problem: str, job: str, wanted: str) -> Timing:
    result = run(peer_python(), ROOT / "benches/peers/mip.py", name, job, CAP, stdin=problem)
    answer, seconds = result.out.split()
    expect(wanted if answer == "?" else answer, wanted, name)
    return Timing(min(float(seconds), CAP), capped=answer == "?")


def planning_rows(kind: str) -> Iterator[Row]:
    """The kinds are `some`, `none` and `cost`."""
    for name, job, wanted, problem in problems("planning"):
        if kind == (wanted if wanted in ("some", "none") else "cost"):
            task = (problem, job, wanted)
            peers = {solver: partial(peer, solver, *task) for solver in ("HiGHS", "CP-SAT")}
            yield Row(name, partial(ours, *task), dict(peers))
