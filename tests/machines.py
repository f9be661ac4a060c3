"""Other machines, as far as they can be had on this one."""

import os
import shutil
import subprocess
import sys
from glob import glob

import pytest
from harness import ROOT

KINDS = ["root", "ordinary user", "root without Landlock"]
NOBODY = 65534
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0

_WITHOUT_LANDLOCK = """
import ctypes, errno, os, sys, pyseccomp
PR_CAPBSET_DROP, CAP_SYS_PTRACE = 24, 19
ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_SYS_PTRACE, 0, 0, 0)
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


def without_landlock(python=sys.executable):
    """A Python whose kernel answers as one that has no Landlock.

    As in a container, its root may not look into other users' processes.
    """
    return [python, "-c", _WITHOUT_LANDLOCK]


def machine(kind):
    """The command for Python, and the options for `run`, on one of the KINDS."""
    if kind == "ordinary user":
        python, options = ordinary_user()
        return [python], options
    if not IS_ROOT:
        pytest.skip("this needs root")
    return [sys.executable] if kind == "root" else without_landlock(), {"env": {}}


def ordinary_user():
    """A Python, and the options for `run`, with which labgrader runs without root."""
    if not IS_ROOT:
        return sys.executable, {"env": {}}
    path = os.pathsep.join([str(ROOT), *(p for p in sys.path if p.endswith("site-packages"))])
    options = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "cwd": "/"}
    for python in (sys.executable, "/usr/bin/python3"):
        command = ["/usr/bin/env", f"PYTHONPATH={path}", python, "-c", "import grader, numpy"]
        if subprocess.run(command, capture_output=True, **options).returncode == 0:
            return python, {**options, "env": {"PYTHONPATH": path, "HOME": "/nonexistent"}}
    pytest.skip("only root can read this Python and its packages")


def python_version(version):
    """An installed Python such as "3.10", from the path or from pyenv."""
    pyenv = os.environ.get("PYENV_ROOT", os.path.expanduser("~/.pyenv"))
    candidates = [
        *glob(f"{pyenv}/versions/{version}.*/bin/python"),
        shutil.which(f"python{version}"),
    ]
    for python in filter(None, candidates):
        if subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return str(python)
    pytest.skip(f"Python {version} is not installed")
