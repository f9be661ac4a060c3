"""Runs the command on a folder that it may not write to, even as root."""

import os
import shutil
import sys
from contextlib import contextmanager

import pytest
from harness import GRADER

_IS_ROOT = sys.platform != "win32" and os.geteuid() == 0

needs_root_without_its_rights = pytest.mark.skipif(
    sys.platform == "win32" or (_IS_ROOT and not shutil.which("setpriv")),
    reason="needs file modes, and setpriv to make root heed them",
)


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield ["setpriv", "--bounding-set=-dac_override", *GRADER] if _IS_ROOT else GRADER
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
