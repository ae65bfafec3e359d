"""Projects the speed-up on a cluster from the measured times of the jobs of a split.

    python3 benches/cluster.py

It counts the 17 queens in jobs, one after another on one thread, and then deals the jobs out in the
order of their numbers, each to the worker that is free first. Queues and networks are left out.
"""

import heapq
import tempfile
from pathlib import Path

from measure import GAVOTTE, build_gavotte, expect, queens, run

QUEENS = 17
SOLUTIONS = "95815104"
COUNT = (GAVOTTE, "cover", "--count", "--memo-size", 0)


def finish_time(jobs: list[float], workers: int) -> float:
    free_at = [0.0] * workers
    for seconds in jobs:
        heapq.heapreplace(free_at, free_at[0] + seconds)
    return max(free_at)


def main() -> None:
    build_gavotte()
    whole = run(*COUNT, "--threads", 1, stdin=queens(QUEENS))
    expect(whole.out.strip(), SOLUTIONS, "the whole count")
    print(f"Unsplit: {whole.seconds:.1f} s\n")
    print(
        "| Jobs | All jobs (s) | Longest (s) | 100 workers | 1,000 workers |\n" + "|--:" * 5 + "|"
    )
    for wanted in (400, 4000):
        with tempfile.TemporaryDirectory() as folder:
            run(*COUNT, "--split", wanted, "--out", folder, stdin=queens(QUEENS))
            paths = sorted(Path(folder).glob("*.job"), key=lambda path: int(path.stem))
            jobs = [run(GAVOTTE, "run", "--threads", 1, path).seconds for path in paths]
            expect(run(GAVOTTE, "merge", folder).out.strip(), SOLUTIONS, "the merged count")
        gains = [f"{whole.seconds / finish_time(jobs, workers):.0f}x" for workers in (100, 1000)]
        print(f"| {len(jobs)} | {sum(jobs):.1f} | {max(jobs):.3f} | {' | '.join(gains)} |")


if __name__ == "__main__":
    main()
