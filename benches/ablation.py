"""Switches off each method in turn, on every benchmark problem where it runs, and prints how many
of them need it and which needs it most.
"""

import json
import math
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from measure import DATA, JOB_FLAGS, ROOT, TARGET, Run, problems, run

PROGRAM = TARGET / "ablation/release/gavotte"
# A search is stopped after this many seconds.
CAP = 2
# Where no proof is in reach, the costs are compared after each of these times.
STOPS = (0.2, CAP)
# A difference counts only if it is by this factor and by this many seconds, since less is noise.
LEAST_FACTOR = 2
LEAST_SECONDS = 0.005
# Likewise for costs without a proof.
LEAST_COST_FRACTION = 0.02
LEAST_COST_DIFFERENCE = 2
# The other questions, each on a problem that suits it.
OTHER_QUESTIONS = {
    "bins-60-none": ["--count"],
    "odd-tees": ["--minimize", "--unit-costs"],
    "roster-large": ["--possible"],
    "xc-langford12": ["--all"],
    "xc-domino12": ["--sample", "100", "--seed", "1"],
}


@dataclass
class Case:
    name: str
    arguments: list[str]
    problem: str
    stop: float | None = None


@dataclass
class Effect:
    """The seconds of a case with a method on and off, or its costs if it has a stop."""

    case: Case
    on: float
    off: float

    def gain(self) -> float:
        """At least 1 if the case needs the method, and at most -1 if it is better off without."""
        if self.case.stop:
            if math.inf in (self.on, self.off):
                # Which of two searches first has a solution at all is left to the timed cases.
                return 0
            least_difference = max(abs(self.on) * LEAST_COST_FRACTION, LEAST_COST_DIFFERENCE)
            return (self.off - self.on) / least_difference
        if abs(self.off - self.on) < LEAST_SECONDS:
            return 0
        factor = max(self.off / self.on, self.on / self.off) / LEAST_FACTOR
        return factor if self.off > self.on else -factor

    def __str__(self) -> str:
        if self.case.stop:
            return f"the cost of `{self.case.name}` after {self.case.stop} s: {self.on}, {self.off}"
        off = f">{CAP}" if self.off >= 0.9 * CAP else f"{self.off:.2g}"
        return f"`{self.case.name}`: {self.on:.2g}, {off}"


def cases() -> Iterator[Case]:
    for folder in ["cover", "counting", "planning", "structured", "unproved"]:
        for name, job, _, problem in problems(folder):
            for stop in STOPS if folder == "unproved" else [None]:
                yield Case(name, ["cover", *JOB_FLAGS[job]], problem, stop)
            if flags := OTHER_QUESTIONS.get(name):
                yield Case(f"{name} {flags[0]}", ["cover", *flags], problem)
    for command in ["sudoku", "target"]:
        for path in sorted(DATA.glob(f"{command}/*.txt")):
            # Each of these grids has weights of its own, and would take a process.
            if path.stem != "9x9-weights":
                yield Case(path.stem, [command], path.read_text())


def solve(case: Case, without: str) -> Run:
    os.environ["GAVOTTE_WITHOUT"] = without
    flags = ["--threads", 1, "--time-limit", case.stop or CAP, "--stats"]
    output = ["--format", "json"] if case.stop else []
    return run(PROGRAM, *case.arguments, *flags, *output, stdin=case.problem, cap=2 * CAP)


def figure(case: Case, result: Run) -> float:
    if case.stop is None:
        return result.seconds
    # Lower is better.
    sign = -1 if "--maximize" in case.arguments else 1
    cost = json.loads(result.out).get("cost")
    return math.inf if cost is None else sign * cost


def methods_that_ran(case: Case, result: Run) -> set[str]:
    methods = set(re.findall(r"^ +([a-z][\w-]+) +\d+ +\d+", result.err, re.MULTILINE))
    # All the work of a refutation is in the rows of the search that is nested in it.
    if "--count" in case.arguments and "learning" in methods:
        methods.add("refutation")
    return methods


def main() -> None:
    build = ["cargo", "build", "--release", "--quiet", "--features", "ablation"]
    subprocess.run([*build, "--target-dir", TARGET / "ablation"], cwd=ROOT, check=True)
    effects: dict[str, list[Effect]] = defaultdict(list)
    for case in cases():
        with_all = solve(case, "")
        for method in methods_that_ran(case, with_all):
            on, off = figure(case, with_all), figure(case, solve(case, method))
            effects[method].append(Effect(case, on, off))
    print("| Method | Runs on | Needed by | Slows | Needed most by |\n|---|--:|--:|--:|---|")
    for method, its in sorted(effects.items()):
        needed = [effect for effect in its if effect.gain() >= 1]
        slowed = sum(effect.gain() <= -1 for effect in its)
        # A time says more than a cost that nobody has proved.
        timed = [effect for effect in needed if effect.case.stop is None]
        most = max(timed or needed, key=Effect.gain, default="none")
        print(f"| `{method}` | {len(its)} | {len(needed)} | {slowed} | {most} |")


if __name__ == "__main__":
    main()
