"""Times a command, with all the processes that it starts."""

import resource
import subprocess
import time
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil
from harness import GRADER


class Cost(NamedTuple):
    seconds: float
    cpu: float


def cost_of(action):
    def cpu():
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    start, used = time.perf_counter(), cpu()
    action()
    return Cost(time.perf_counter() - start, cpu() - used)


def command(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr


def grader(*arguments, **options):
    return cost_of(lambda: command(*GRADER, *arguments, **options))


def typical(measure, times=5):
    """The median of some runs. `measure` is given the run's number."""
    costs = [measure(number) for number in range(times)]
    return Cost(*map(median, zip(*costs, strict=True)))


def with_peak_memory(*arguments):
    """Seconds, and the most megabytes that all its processes held at once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([*GRADER, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.2)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def table(*rows):
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
