"""Hands out workers for one suite, one at a time."""

import os
import pickle
import shutil
import struct
import sys
import tempfile
from pathlib import Path

from grader.records.suite import Suite
from grader.running.sandbox import policy, processes, scratch
from grader.running.sandbox.connection import Worker
from grader.running.sandbox.policy import Confinement
from grader.running.sandbox.watchdog import Watchdog
from grader.running.worker.protocol import BETWEEN_CALLS, STATUS_BYTES, Setup, Target


class Launcher:
    def __init__(self, suite: Suite, confinement: Confinement) -> None:
        self.suite = suite
        self.folder = Path(tempfile.mkdtemp(prefix="labgrader-")).resolve()
        workspace = self.folder / "workspace"
        workspace.mkdir()
        self.scratch = scratch.Scratch(workspace / "scratch")
        self.status = open(self.folder / "status", "w+b", buffering=0)  # noqa: SIM115
        self.libraries = policy.installed(suite.settings.libraries)
        (self.folder / "setup").write_bytes(pickle.dumps(self._setup(confinement, workspace)))
        self.watchdog = Watchdog(
            suite.settings.limits, self.scratch, lambda: self._read_status(STATUS_BYTES)
        )
        self.starters: dict[tuple[str, ...], processes.Spawner] = {}
        self.worker: Worker | None = None

    def preload_for(self, files: dict[str, bytes], python2: bool) -> tuple[str, ...]:
        """Libraries slow every fork, so only those who mention them get them loaded ahead."""
        wanted = [
            name
            for name in self.suite.settings.libraries
            if (top := name.partition(".")[0]) in self.libraries
            and (
                top in self.suite.always_imported or any(top.encode() in x for x in files.values())
            )
        ]
        seeded = ["numpy.random"] if "numpy" in wanted else []
        return (*wanted, *seeded, *(["grader.running.source.python2"] if python2 else []))

    def start(self, preload: tuple[str, ...] = ()) -> Worker:
        """Ends the previous worker, and starts one whose folder holds only the exercise's data."""
        self.end_worker()
        self.scratch.empty()
        self.scratch.fill(self.suite.data)
        self.status.truncate(STATUS_BYTES)
        self.status.seek(0)
        self.status.write(struct.pack("2q", BETWEEN_CALLS, 0))
        if preload not in self.starters:
            self.starters[preload] = processes.starter(self.folder / "setup", preload)
        self.worker = Worker(self.starters[preload].start(), self.watchdog, self._read_status)
        return self.worker

    def end_worker(self) -> None:
        if self.worker:
            self.worker.close()

    def close(self) -> None:
        self.end_worker()
        self.watchdog.close()
        for starter in self.starters.values():
            starter.close()
        self.status.close()
        self.scratch.empty()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _read_status(self, size: int) -> bytes:
        self.status.seek(0)
        return self.status.read(size)

    def _setup(self, confinement: Confinement, workspace: Path) -> Setup:
        suite, limits = self.suite, self.suite.settings.limits
        targets: dict[str, Target] = {
            function.name: {
                "names": function.names,
                "parameters": function.parameters,
                "may_omit": function.settings.may_omit,
                "watch_arguments": function.settings.mutation != "note",
                "cases": function.cases,
            }
            for function in suite.functions.values()
        }
        rules = (f.settings.must_call or f.settings.must_not_use for f in suite.functions.values())
        return {
            "import_path": [os.path.abspath(path) for path in sys.path if path],
            "steps": list(confinement.steps),
            "policy": {
                "read": [*policy.standard_library(), *policy.readable_parts(self.libraries)],
                "system": policy.system_libraries(),
                "workspace": str(workspace),
                "scratch": self.scratch.path,
            },
            "status_file": str(self.folder / "status"),
            "memory_bytes": limits.memory_mb * 2**20,
            "file_bytes": scratch.MAX_BYTES,
            "cpu_seconds": int(limits.function_seconds * 4 * (len(targets) + 2)) + 1,
            "libraries": {name: os.path.dirname(path) for name, path in self.libraries.items()},
            "support": suite.support,
            "starter": suite.starter,
            "survey": list(suite.settings.survey),
            "has_rules": any(rules),
            "targets": targets,
        }
