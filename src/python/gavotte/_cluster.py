"""Counts and optimises on a Dask cluster.

A task takes one job and returns the jobs that stand for it: the same job further on, or its parts.
Tasks change nothing, and one result of each is used, so Dask is free to run any of them again.
Dask alone decides where and when they run.
"""

import contextlib
import math
import pickle
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from distributed import Client, Future, KilledWorker, as_completed

from gavotte._checks import warn
from gavotte._model import AnyModel
from gavotte._native import Checkpoint, Job, Report, Search
from gavotte._settings import Goal, Settings
from gavotte._stopped import StopRequested

# Enough that a thread finds its next task waiting, and few enough that a best cost spreads soon.
TASKS_PER_THREAD = 2
# The seconds between checkpoints, and between looks at the size of the cluster.
UPKEEP_INTERVAL = 2.0
SHORTEST_TASK = 0.001
# Dask gives up on a task that was on several workers when they died. Where workers are preempted
# that is bad luck, but a task that keeps doing it is killing them.
MAX_SUBMISSIONS = 5


def answer(
    client: Client, model: AnyModel, goal: Goal, settings: Settings
) -> tuple[Report, BaseException | None]:
    if not isinstance(client, Client) or client.asynchronous:
        raise TypeError(f"client must be a Dask Client that is not asynchronous, not {client!r}")
    search = Search(model.problem, replace(settings, listener=None))
    job = search.job(goal)
    if settings.checkpoint is None:
        return Spread(client, model, settings, job, None).answer()
    job, checkpoint = search.resume(job, settings.checkpoint)
    with contextlib.closing(checkpoint):
        return Spread(client, model, settings, job, checkpoint).answer()


def run_job(model: AnyModel, settings: Settings, job: Job, seconds: float) -> list[Job]:
    return [Search(model.problem, replace(settings, time_limit=seconds)).run(job)]


def split_job(model: AnyModel, settings: Settings, job: Job, parts: int) -> list[Job]:
    return Search(model.problem, settings).split(job, parts)


@dataclass
class Part:
    """A node in the tree of splits.

    Each change is one assignment, so the leaves make up the whole job wherever Ctrl-C strikes.
    """

    job: Job
    task_time: float
    parts: list["Part"] = field(default_factory=list)
    failed_submissions: int = 0

    def leaves(self) -> Iterator[Job]:
        stack = [self]
        while stack:
            part = stack.pop()
            stack += part.parts
            if not part.parts:
                yield part.job


class Spread:
    """One job, spread over a cluster."""

    def __init__(
        self,
        client: Client,
        model: AnyModel,
        settings: Settings,
        job: Job,
        checkpoint: Checkpoint | None,
    ) -> None:
        self.client = client
        self.checkpoint = checkpoint
        self.listener = settings.listener
        self.task_settings = replace(settings, checkpoint=None, time_limit=None, listener=None)
        time_limit = math.inf if settings.time_limit is None else settings.time_limit
        self.deadline = time.monotonic() + time_limit
        self.root = Part(job, settings.task_time)
        self.best = job
        self.pickled_model = pickle.dumps(model)
        self.model = self.send_model()
        self.tasks: dict[Future[Any], tuple[Part, bool]] = {}
        timeout = time_limit if time_limit < math.inf else None
        self.results = as_completed(
            loop=client.loop, with_results=True, raise_errors=False, timeout=timeout
        )
        self.wanted_tasks = 0
        self.last_upkeep = -math.inf

    def answer(self) -> tuple[Report, BaseException | None]:
        """What is known when the run ends, and what interrupted it."""
        interruption = None
        try:
            self.run()
        except (KeyboardInterrupt, StopRequested) as error:
            interruption = error
        finally:
            self.cancel()
            self.save()
        return self.whole().report(), interruption

    def run(self) -> None:
        """Returns when the job is finished or its time is up."""
        self.submit(self.root, parts=1)
        while self.tasks and time.monotonic() < self.deadline:
            self.keep_up()
            self.tell_progress()
            try:
                future, jobs = next(self.results)
            except TimeoutError:
                return
            if isinstance(jobs, BaseException):
                raise jobs
            part, was_split = self.tasks.pop(future)
            if future.status == "error":
                self.take_failure(part, jobs[1].with_traceback(jobs[2]))
            elif was_split:
                self.take_parts(part, jobs)
            else:
                self.take_progress(part, jobs[0])

    def send_model(self) -> "Future[Any]":
        """Scattered data would be lost with its worker. A task's result is computed again."""
        future: Future[Any] = self.client.submit(pickle.loads, self.pickled_model, pure=False)
        return future

    def take_failure(self, part: Part, error: BaseException) -> None:
        part.failed_submissions += 1
        if not isinstance(error, KilledWorker) or part.failed_submissions >= MAX_SUBMISSIONS:
            raise error
        if error.task == self.model.key:
            self.model = self.send_model()
        self.submit(part, parts=1)

    def take_parts(self, part: Part, jobs: list[Job]) -> None:
        part.parts = [Part(job, part.task_time) for job in jobs]
        for child in part.parts:
            self.submit(child, parts=1)

    def take_progress(self, part: Part, job: Job) -> None:
        if job.to_bytes() == part.job.to_bytes():
            # Setting out took all of its time, and would do so again.
            part.task_time *= 2
        part.job = job
        part.failed_submissions = 0
        self.best = self.best.with_best_of(job)
        self.submit(part, parts=self.wanted_tasks - len(self.tasks))

    def submit(self, part: Part, parts: int) -> None:
        """Has a job split if more than one part is wanted, and run otherwise."""
        if part.job.is_finished:
            return
        part.job = part.job.with_best_of(self.best)
        # What a task finds is lost if the time limit passes before it returns.
        seconds = min(part.task_time, max((self.deadline - time.monotonic()) / 2, SHORTEST_TASK))
        task, amount = (split_job, parts) if parts > 1 else (run_job, seconds)
        arguments = self.model, self.task_settings, part.job, amount
        future = self.client.submit(task, *arguments, pure=False)
        self.tasks[future] = part, parts > 1
        self.results.add(future)

    def keep_up(self) -> None:
        if time.monotonic() - self.last_upkeep >= UPKEEP_INTERVAL:
            self.wanted_tasks = TASKS_PER_THREAD * max(sum(self.client.nthreads().values()), 1)
            self.save()
            self.last_upkeep = time.monotonic()

    def tell_progress(self) -> None:
        if self.listener is not None and self.listener.is_due():
            report = self.whole().report()
            best = report.best[0][0] if report.best else None
            self.listener(report.count, best, report.bound, None)

    def whole(self) -> Job:
        return Job.merge(list(self.root.leaves()))

    def save(self) -> None:
        if self.checkpoint is None:
            return
        whole = self.whole()
        try:
            self.checkpoint.save(whole)
        except OSError as error:
            # A finished answer is worth more than its file.
            if not whole.is_finished:
                raise
            warn(str(error))

    def cancel(self) -> None:
        self.results.clear()
        for future in [*self.tasks, self.model]:
            future.release()
