"""labgrader beside its peers and the floor, on the same cases and cores."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import Manager

from classes import invent
from harness import BAYES, VOI, results_in
from measuring import cost_of, grader, table, typical
from peers import PEERS, Floor

from grader.authoring.building.cache import suite_for
from grader.authoring.plugins import Plugins
from grader.doors.commands import cores

SIZE = 500


def _grade_share(peer, suite, folder, files, barrier):
    try:
        instance = peer(suite, folder)
        instance.grade(files[0])  # warms its caches, as our own first run does
    finally:
        barrier.wait()
    start, scores = time.perf_counter(), {}
    cpu = cost_of(lambda: scores.update({file.stem: instance.grade(file) for file in files})).cpu
    return start, time.perf_counter(), cpu, scores


def time_peer(peer, suite, folder, files):
    """Seconds and CPU seconds for each submission, and the scores that it gave."""
    files, count = files[: peer.sample], cores()
    with Manager() as manager, ProcessPoolExecutor(count) as pool:
        barrier = manager.Barrier(count)
        shares = [
            pool.submit(_grade_share, peer, suite, folder / str(n), files[n::count], barrier)
            for n in range(count)
        ]
        starts, ends, cpus, scores = zip(*(share.result() for share in shares), strict=True)
    given = {name: score for each in scores for name, score in each.items()}
    return (max(ends) - min(starts)) / len(files), sum(cpus) / len(files), given


def time_ours(lab, source, out):
    cost = typical(lambda run: grader("grade", lab, source, "--out", f"{out}{run}"), 3)
    return cost.seconds / SIZE, cost.cpu / SIZE


def run(folder, peers=PEERS):
    plugins = Plugins()
    for lab in (VOI, BAYES):
        suite, home = suite_for(plugins, plugins.exercise(lab)).suite, folder / lab
        source = invent(lab, home / "mixed", SIZE)
        seconds, cpu = time_ours(lab, source, home / "out")
        ours = results_in(home / "out0")
        rows = [("labgrader", f"{seconds * 1000:.1f}", f"{cpu * 1000:.1f}", "")]
        for peer in peers:
            theirs, cpu, scores = time_peer(
                peer, suite, home / peer.__name__, sorted(source.iterdir())
            )
            if peer is not Floor:  # a peer that did not really grade would look quick
                assert all(s == 100 for name, s in scores.items() if ours[name]["score"] == 100)
                assert any(score < 100 for score in scores.values())
            rows.append(
                (peer.name, f"{theirs * 1000:.1f}", f"{cpu * 1000:.1f}", f"{theirs / seconds:.1f}")
            )
        table((lab, "ms a submission", "CPU ms", "Our throughput, as a multiple"), *rows)
        correct = invent(lab, home / "correct", SIZE, {0: 1})
        cpu = time_ours(lab, correct, home / "correct-out")[1] * 1000
        floor = time_peer(Floor, suite, home / "floor", sorted(correct.iterdir()))[1] * 1000
        print(f"A correct submission: {cpu:.1f} ms of CPU, {cpu - floor:.1f} above the floor.\n")
