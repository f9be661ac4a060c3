"""Runs secret code in a process of its own, with a fixed hash seed, and brings back only bytes."""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from grader.errors import Fault, Unsound, place_of

_START = (
    "import json, sys; sys.path[:], task, request = json.loads(sys.argv[1]); "
    "from grader.authoring.build.isolated import serve; serve(task, request)"
)
_FAULT, _UNSOUND = 2, 3
_patience = 3.0
_activity: tuple[object, Callable[[], str]] | None = None


def run(task: str, hash_seed: int = 0, **request: object) -> bytes:
    """Calls "module:function" with the request, in an empty working directory."""
    root = str(Path(__file__).parents[3])
    path = [os.path.abspath(each) for each in sys.path if each]
    with tempfile.TemporaryDirectory(prefix="labgrader-") as folder:
        done = subprocess.run(
            [sys.executable, "-c", _START, json.dumps([[*path, root], task, request])],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=folder,
            env={
                **os.environ,
                "PYTHONHASHSEED": str(hash_seed),
                "PYTHONUTF8": "1",
                "OMP_NUM_THREADS": "1",
            },
        )
    if done.returncode in (_FAULT, _UNSOUND) and done.stdout:
        raise (Fault if done.returncode == _FAULT else Unsound)(
            done.stdout.decode(errors="replace")
        )
    if done.returncode or not done.stdout:
        said = done.stderr.decode(errors="replace")[-2000:]
        raise Fault(f"The exercise's code ended its process (status {done.returncode}).\n{said}")
    return done.stdout


def serve(task: str, request: dict[str, Any]) -> NoReturn:
    out = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # authors' code may print

    def finish(status: int, output: bytes) -> NoReturn:
        with open(out, "wb") as stream:
            stream.write(output)
        os._exit(status)

    threading.Thread(target=_watch, args=[finish], daemon=True).start()
    module, function = task.split(":")
    try:
        finish(0, getattr(import_module(module), function)(**request))
    except Fault as fault:
        finish(
            _UNSOUND if isinstance(fault, Unsound) else _FAULT, str(fault).encode(errors="replace")
        )
    except (Exception, SystemExit) as error:
        guard = 'Move it under `if __name__ == "__main__":`.'
        fix = guard if isinstance(error, EOFError | SystemExit) else "Mend that line."
        finish(_FAULT, f"{blame(error)}\n{fix}".encode(errors="replace"))


def working_on(function: object, doing: Callable[[], str]) -> None:
    """Says which of the author's functions runs next, so that a hang can be named."""
    global _activity
    _activity = (function, doing) if function else None


def allow_calls_of(seconds: float) -> None:
    global _patience
    _patience = max(_patience, 3 * seconds)


def blame(error: BaseException) -> str:
    """The exception, at the last line of an author's that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not _is_library(frame.filename)]
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
    if not theirs and _activity:
        return f"{place_of(_activity[0])}: {type(error).__name__}: {error}"
    frame = (theirs or frames)[-1]
    return f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}"


def _is_library(file: str) -> bool:
    parts = set(Path(file).parts)
    is_standard = file.startswith(sysconfig.get_path("stdlib")) and "site-packages" not in parts
    is_ours = file.startswith((str(Path(__file__).parents[2]) + os.sep, "<"))
    return is_standard or is_ours or bool(parts & {"numpy", "hypothesis", "pluggy"})


def _watch(finish: Callable[[int, bytes], NoReturn]) -> None:
    parent, seen, since = os.getppid(), _activity, time.process_time()
    while os.getppid() == parent:
        time.sleep(0.1)
        if _activity is not seen:
            seen, since = _activity, time.process_time()
        elif seen and time.process_time() - since > _patience:
            fix = "Mend it, or rule such cases out with @precondition."
            finish(_FAULT, f"{place_of(seen[0])}: this did not finish {seen[1]()}. {fix}".encode())
    os._exit(1)
