"""Linux as root without Landlock: an unprivileged user, in a copy of only what it may read.

File permissions alone would leave every world-readable file open, installed solutions included.
"""

import ctypes
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from grader.running.worker.protocol import Policy

_UNUSED = shutil.ignore_patterns("tests", "*.opt-?.pyc", "*.a")
_DEVICES = (os.devnull, "/dev/urandom")


def prepare(policy: Policy) -> Callable[[], None]:
    root = policy["workspace"]
    os.umask(0o022)
    for path in policy["read"]:
        if not os.path.exists(root + path):
            _copy(path, root + path)
    _load_shared_libraries()
    os.makedirs(f"{root}/dev", exist_ok=True)
    for device in _DEVICES:
        with suppress(OSError):  # it is there already, or the container makes no devices
            original = os.stat(device)
            os.mknod(root + device, original.st_mode, original.st_rdev)
            os.chmod(root + device, 0o666)
    os.chmod(root, 0o755)
    os.chmod(policy["scratch"], 0o777)
    user = 40_000 + os.getpid() % 20_000  # one that owns nothing

    def apply() -> None:
        with suppress(PermissionError):  # then file permissions must do, and the probe will tell
            os.chroot(root)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)

    return apply


def _copy(source: str, copy: str) -> None:
    os.makedirs(os.path.dirname(copy), exist_ok=True)
    if os.path.isdir(source):
        shutil.copytree(source, copy, ignore=_UNUSED, ignore_dangling_symlinks=True)
    else:
        shutil.copy2(source, copy)


def _load_shared_libraries() -> None:
    """The system's libraries are not copied, so load those that standard modules need now."""
    for folder in (path for path in sys.path if path.endswith("lib-dynload")):
        for extension in Path(folder).glob("*.so"):
            with suppress(OSError):
                ctypes.CDLL(str(extension))
