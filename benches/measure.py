"""What the other scripts here share: building, timing, and a problem of any size."""

import gzip
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "benches/data"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
GAVOTTE = TARGET / "release/gavotte"
# The flags of `gavotte cover` for each job that the folders of data name.
JOB_FLAGS = {
    "first": [],
    "visit": ["--count", "--memo-size", "0"],
    "count": ["--count"],
    "cost": ["--minimize"],
    "gain": ["--maximize"],
}


@dataclass
class Run:
    out: str
    err: str
    seconds: float
    """CPU time, user and system."""
    capped: bool = False


@dataclass
class Timing:
    seconds: float
    capped: bool = False

    def __str__(self) -> str:
        return f"{'>' * self.capped}{self.seconds:.3g}"


@dataclass
class Row:
    name: str
    ours: Callable[[], float]
    peers: dict[str, Callable[[], Timing]]


@cache
def peer_python() -> Path:
    venv = TARGET / "peers/venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ["install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([venv / "bin/pip", *install, "highspy", "ortools", "python-sat"], check=True)
    return venv / "bin/python"


def run(*command: object, stdin: str = "", cap: float | None = None) -> Run:
    """Input and output are files, since a pipe would make a quick program wait for this one."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    words = [str(word) for word in command]
    with TemporaryFile("w+") as source, TemporaryFile("w+") as out:
        source.write(stdin)
        source.seek(0)
        before = used()
        try:
            done = subprocess.run(
                words, stdin=source, stdout=out, stderr=subprocess.PIPE, text=True, timeout=cap
            )
        except subprocess.TimeoutExpired:
            return Run("", "", used() - before, capped=True)
        out.seek(0)
        return Run(out.read(), done.stderr, used() - before)


def least(measure: Callable[[], float]) -> float:
    """The least of five measurements, or of as many as begin within a second."""
    times = [measure()]
    while len(times) < 5 and sum(times) < 1:
        times.append(measure())
    return min(times)


def expect(found: object, wanted: object, who: object) -> None:
    if found != wanted:
        sys.exit(f"wrong answer from {who}: {str(found)[:200]} instead of {str(wanted)[:200]}")


def build_gavotte() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)


def problems(folder: str) -> Iterator[tuple[str, str, str, str]]:
    """The name, the job, the answer and the text of each problem in a folder of data."""
    for line in (DATA / folder / "answers.tsv").read_text().splitlines()[1:]:
        name, job, answer = line.split("\t")
        (path,) = (DATA / folder).glob(f"{name}.dlx*")
        data = path.read_bytes()
        yield name, job, answer, (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def queens(n: int) -> str:
    lines = [f"{kind}{k}" for k in range(n) for kind in "rc"]
    diagonals = [f"{kind}{k}" for kind in "ab" for k in range(2 * n)]
    options = [f"r{r} c{c} a{r + c} b{n + r - c}" for r in range(n) for c in range(n)]
    return "\n".join([" ".join([*lines, "|", *diagonals]), *options])
