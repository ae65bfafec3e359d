"""Searches on a real cluster of worker processes."""

import contextlib
import os
import signal
import threading

import psutil
import pytest
from distributed import KilledWorker, WorkerPlugin

from gavotte import Problem, Stopped, _cluster, sudoku
from gavotte._native import Job
from problems import QUEENS, brute_force, endless, priced_queens, queens, random_case

# So short that even small problems are split again and again.
BRIEF = 0.002


@contextlib.contextmanager
def plugged_in(client, plugin):
    client.register_plugin(plugin, name="test")
    yield
    client.wait_for_workers(2)
    client.unregister_worker_plugin("test")


class Diary(WorkerPlugin):
    """Leaves a file, named after it, for each task that a worker starts."""

    def __init__(self, folder):
        self.folder = folder

    def transition(self, key, start, finish, **kwargs):
        if finish == "executing":
            (self.folder / f"{key}@{os.getpid()}").touch()


class Killer(Diary):
    """Kills one worker as it starts on a job, when the search is split and well under way."""

    def transition(self, key, start, finish, **kwargs):
        super().transition(key, start, finish, **kwargs)
        is_due = len(list(self.folder.glob("run_job*"))) > 6
        if finish == "executing" and key.startswith("run_job") and is_due:
            with contextlib.suppress(FileExistsError):
                with open(self.folder / "killed", "x") as note:
                    note.write(key)
                os.kill(os.getpid(), signal.SIGKILL)


class FirstKiller(Diary):
    """Kills the worker that is the first to start a task of one kind."""

    def __init__(self, folder, kind):
        self.folder, self.kind = folder, kind

    def transition(self, key, start, finish, **kwargs):
        if finish == "executing" and key.startswith(self.kind):
            with contextlib.suppress(FileExistsError):
                (self.folder / "killed").touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)


def test_every_address_is_on_loopback(client):
    ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = [c for p in ours for c in p.net_connections() if c.status == psutil.CONN_LISTEN]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_a_slow_count_is_split_over_the_workers(client, tmp_path):
    with plugged_in(client, Diary(tmp_path)):
        assert queens(13).count(client=client, task_time=BRIEF) == QUEENS[13]
    assert list(tmp_path.glob("split_job*"))
    assert len({path.name.split("@")[1] for path in tmp_path.glob("run_job*")}) == 2


def test_a_worker_killed_in_mid_run_leaves_the_count_exact(client, tmp_path):
    with plugged_in(client, Killer(tmp_path)):
        assert queens(13).count(client=client, task_time=BRIEF) == QUEENS[13]
    lost_task = (tmp_path / "killed").read_text()
    assert len(list(tmp_path.glob(f"{lost_task}@*"))) >= 2, "another process ran it again"


@pytest.mark.parametrize("kind", ["run_job", "loads"])
def test_a_task_that_dask_gives_up_on_is_submitted_again(client, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    with plugged_in(client, FirstKiller(tmp_path, kind)):
        assert queens(10).count(client=client) == QUEENS[10]
    assert (tmp_path / "killed").exists()


def test_submissions_have_a_limit(client, tmp_path, monkeypatch):
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    monkeypatch.setattr(_cluster, "MAX_SUBMISSIONS", 1)
    with plugged_in(client, FirstKiller(tmp_path, "run_job")), pytest.raises(KilledWorker):
        queens(10).count(client=client)


def test_any_other_error_of_a_task_is_raised_at_once(client, monkeypatch):
    submit = client.submit
    monkeypatch.setattr(client, "submit", lambda *_, **keywords: submit(int, "x", **keywords))
    with pytest.raises(ValueError, match="invalid literal"):
        queens(4).count(client=client)


@pytest.mark.parametrize("seed", range(10))
def test_mixed_features_agree_with_brute_force(client, seed):
    case = random_case(seed)
    problem, costs = Problem(**case), [cost for cost, _ in brute_force(**case)]
    assert problem.count(client=client) == len(costs)
    assert [best.cost for best in problem.top(3, client=client)] == costs[:3]


@pytest.mark.parametrize("maximize", [False, True])
def test_the_best_few_are_those_of_one_process(client, maximize):
    problem, question = priced_queens(13), {"maximize": maximize, "forbid": [0]}
    spread = problem.top(20, **question, client=client, task_time=BRIEF)
    assert [best.cost for best in spread] == [best.cost for best in problem.top(20, **question)]
    assert len({tuple(best.options) for best in spread}) == 20


def test_every_task_starts_from_the_best_cost_known(client, monkeypatch):
    submit, costs = client.submit, []

    def spy(task, *arguments, **keywords):
        jobs = [argument for argument in arguments if isinstance(argument, Job)]
        costs.extend(cost for job in jobs for cost, _ in job.report().best)
        return submit(task, *arguments, **keywords)

    monkeypatch.setattr(client, "submit", spy)
    priced_queens(24).maximize(client=client, task_time=BRIEF)
    assert len(set(costs)) > 1
    assert costs == sorted(costs)


def test_limit_and_require(client):
    assert queens(13).count(limit=9000, client=client, task_time=BRIEF) == 9000
    assert queens(10).count(require=[3], client=client) == queens(10).count(require=[3])


def test_target_sudoku(client):
    puzzle = "..2...4.5.98..3.7...32...1.6.7...12..........3...5.7.......9..1.86..5.4....6...9."
    assert sudoku.target(puzzle, client=client, task_time=BRIEF).score == 2867


def test_a_checkpoint_moves_between_a_cluster_and_one_process(client, tmp_path):
    problem, path, stops = queens(13), tmp_path / "saved", 0
    while True:
        where = {"client": client, "time_limit": 0.1} if stops % 2 else {"time_limit": 0.01}
        try:
            total = problem.count(checkpoint=path, task_time=BRIEF, **where)
            break
        except Stopped:
            stops += 1
    assert stops
    assert total == QUEENS[13]
    with pytest.raises(ValueError, match="another problem"):
        queens(8).count(checkpoint=path, client=client)


def test_a_time_limit_is_no_answer(client):
    with pytest.raises(Stopped, match="time limit"):
        endless().count(client=client, time_limit=0.2)


def test_ctrl_c_keeps_what_is_known(client, tmp_path):
    path = tmp_path / "saved"

    def interrupt_once_under_way():
        while not list(tmp_path.glob("split_job*")):
            threading.Event().wait(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_under_way, daemon=True).start()
    with plugged_in(client, Diary(tmp_path)), pytest.raises(KeyboardInterrupt) as raised:
        queens(20).count(client=client, task_time=0.05, checkpoint=path, time_limit=60)
    with pytest.raises(Stopped) as resumed:
        queens(20).count(checkpoint=path, time_limit=0)
    assert resumed.value.count >= raised.value.__cause__.count


def test_what_is_no_client_is_refused():
    with pytest.raises(TypeError, match="must be a Dask Client"):
        queens(4).count(client="a name")


def test_a_run_on_a_cluster_holds_its_checkpoint_and_hears_on_progress(client, tmp_path):
    problem, saved = endless(), tmp_path / "saved"

    def try_a_second_run(progress):
        with pytest.raises(OSError, match="another run"):
            problem.count(checkpoint=saved, time_limit=0)
        return progress.count == 0

    with pytest.raises(Stopped, match="on_progress"):
        problem.count(
            client=client, task_time=BRIEF, checkpoint=saved, on_progress=try_a_second_run
        )
    with pytest.raises(Stopped, match="time limit"):
        problem.count(checkpoint=saved, time_limit=0)
