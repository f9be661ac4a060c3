"""The default executor: a process for each core."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing.util import Finalize
from typing import Any

from grader.doors.batch.job import Done, Job, Task, working_folders
from grader.hookspecs import hookimpl

_QUEUED_FOR_EACH = 3
_job: Job


@hookimpl(trylast=True)
def grader_execute(job: Job, tasks: Iterable[Task]) -> Iterator[Done]:
    return _in_this_process(job, tasks) if job.jobs == 1 else _in_a_pool(job, iter(tasks))


def _in_this_process(job: Job, tasks: Iterable[Task]) -> Iterator[Done]:
    try:
        yield from map(job.run, tasks)
    finally:
        job.release()


def _in_a_pool(job: Job, tasks: Iterator[Task]) -> Iterator[Done]:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    running: set[Future[Done]] = set()
    with ProcessPoolExecutor(job.jobs, context, _begin, (job, context.Value("i", 0))) as pool:
        try:
            while True:
                room = job.jobs * _QUEUED_FOR_EACH - len(running)
                running.update(pool.submit(_run, task) for task in islice(tasks, room))
                if not running:
                    return
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        except BrokenProcessPool:  # one was killed from outside; what is not done is tried again
            return
        except BaseException:
            for child in multiprocessing.active_children():
                child.terminate()
            raise


def _begin(job: Job, started: Any) -> None:
    global _job
    _job = job
    with started.get_lock():
        started.value += 1
        _keep_to_one_core(started.value, job.jobs)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _abandon)
    Finalize(None, job.release, exitpriority=0)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _keep_to_one_core(number: int, jobs: int) -> None:
    """This process and its worker take turns, and do so far faster when they share a core."""
    if sys.platform == "linux" and jobs >= len(cores := sorted(os.sched_getaffinity(0))):
        os.sched_setaffinity(0, [cores[number % len(cores)]])


def _run(task: Task) -> Done:
    return _job.run(task)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _abandon()


def _abandon(*signal_details: object) -> None:
    """Workers end by themselves when this process does."""
    for folder in working_folders():
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
