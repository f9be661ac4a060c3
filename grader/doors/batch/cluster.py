"""The executor for `--dask ADDRESS`."""

import pickle
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from grader.doors.batch.job import Done, Job, Task, release
from grader.errors import Fault
from grader.hookspecs import hookimpl

_QUEUED_FOR_EACH = 4
_CONNECT_SECONDS = 10


@dataclass(eq=False)
class Cluster:
    address: str

    @hookimpl
    def grader_execute(self, job: Job, tasks: Iterable[Task]) -> Iterator[Done]:
        try:
            distributed: Any = __import__("distributed")
        except ImportError:
            raise Fault("--dask needs Dask. Install labgrader with its [dask] extra.") from None
        try:
            client = distributed.Client(self.address, timeout=_CONNECT_SECONDS)
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise Fault(
                f"No Dask cluster with workers answers at {self.address}: {error}"
            ) from None
        with client:
            try:
                yield from _spread(distributed, client, job, iter(tasks))
            finally:
                with suppress(OSError):
                    client.run(release, job.id, on_error="ignore")


def _spread(distributed: Any, client: Any, job: Job, tasks: Iterator[Task]) -> Iterator[Done]:
    # As a task and not as scattered data, so that Dask can make it again when a worker is lost.
    shared = client.submit(pickle.loads, pickle.dumps(job), key=f"job-{job.id}")
    running = distributed.as_completed()

    def submit(count: int) -> None:
        for task in islice(tasks, count):  # pickled, so that Dask does not look inside
            running.add(client.submit(_run, shared, pickle.dumps(task), pure=False))

    submit(1 if job.alone else _QUEUED_FOR_EACH * sum(client.nthreads().values()))
    for future in running:
        submit(1)
        with suppress(distributed.KilledWorker):  # what is not done is tried again
            yield future.result()


def _run(job: Job, task: bytes) -> Done:
    try:
        return job.run(pickle.loads(task))
    except Fault as fault:  # its message speaks of "this machine"
        raise Fault(f"On the Dask worker at {socket.gethostname()}: {fault}") from None
