"""The keywords of a search, and their checked values."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from gavotte._checks import members, seconds, whole
from gavotte._progress import Listener, Progress

if TYPE_CHECKING:
    from distributed import Client

Goal: TypeAlias = Literal["count", "minimize", "maximize"]


class Keywords(TypedDict, total=False):
    """What every search takes."""

    threads: int
    time_limit: float | None
    seed: int | None
    on_progress: Callable[[Progress], object] | None


class MemoKeywords(Keywords, total=False):
    """What a search that may count takes."""

    memo_size: int | None


class LongKeywords(MemoKeywords, total=False):
    """What a count or an optimisation takes."""

    checkpoint: str | os.PathLike[str] | None
    client: "Client | None"
    task_time: float


@dataclass
class Settings:
    require: Iterable[int] = ()
    forbid: Iterable[int] = ()
    start: Iterable[int] | None = None
    limit: int | None = None
    top: int = 1
    threads: int = 1
    seed: int | None = None
    time_limit: float | None = None
    memo_size: int | None = None
    checkpoint: str | None = None
    task_time: float = 5.0
    listener: Listener | None = None

    def check(self, option_count: int) -> None:
        """Refuses bad values, and brings the others to the types that the extension reads."""
        self.require = _options(self.require, "require", option_count)
        self.forbid = _options(self.forbid, "forbid", option_count)
        if self.start is not None:
            self.start = _options(self.start, "start", option_count)
        self.threads = whole(self.threads, "threads", high=sys.maxsize)
        self.task_time = seconds(self.task_time, "task_time")
        if self.task_time == 0:
            raise ValueError("task_time must be more than 0 seconds")
        if self.seed is not None:
            self.seed = whole(self.seed, "seed", high=2**64 - 1)
        if self.limit is not None:
            self.limit = whole(self.limit, "limit")
        if self.time_limit is not None:
            self.time_limit = seconds(self.time_limit, "time_limit")
        if self.memo_size is not None:
            self.memo_size = whole(self.memo_size, "memo_size", high=sys.maxsize)
        if self.checkpoint is not None:
            self.checkpoint = os.fsdecode(self.checkpoint)


def _options(indices: Iterable[int], keyword: str, option_count: int) -> list[int]:
    last = option_count - 1
    return [whole(i, f"an option to {keyword}", high=last) for i in members(indices, keyword)]


def checked(
    option_count: int,
    keywords: Mapping[str, Any],
    known: Any,
    question: Mapping[str, Any],
) -> Settings:
    """`known` is the class of the keywords that may be given."""
    # `**keywords` lets anything through, and a keyword that is ignored would change the answer.
    # A call that reports its progress has taken that keyword out.
    if unknown := keywords.keys() - (known.__optional_keys__ - {"on_progress"}):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    settings = Settings(**question, **{k: v for k, v in keywords.items() if k != "client"})
    settings.check(option_count)
    return settings
