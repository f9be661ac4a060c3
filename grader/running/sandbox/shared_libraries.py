"""Where the shared libraries lie that the standard library's extension modules load."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_MACOS_FOLDERS = ("/usr/lib", "/System/Library", "/Library/Apple/usr/lib")
# Homebrew gives LDFLAGS_NODIST, which Python's build records under the longer names.
_LINKER_FLAGS = ("LDFLAGS", "LDFLAGS_NODIST", "CONFIGURE_LDFLAGS_NODIST", "PY_LDFLAGS_NODIST")
_HEADER_BYTES = 2**16


def readable() -> list[str]:
    folders = {os.path.join(sys.base_prefix, "lib")}
    if sys.platform == "linux":
        folders |= _folders_of_libc()
    elif sys.platform == "darwin":
        extensions = (Path(path) for path in sys.path if path.endswith("lib-dynload"))
        folders |= set(_MACOS_FOLDERS) | folders_in_linker_flags()
        folders |= folders_named_in(file for folder in extensions for file in folder.glob("*.so"))
    return [path for folder in folders if os.path.isdir(folder) for path in _without_python(folder)]


def folders_in_linker_flags() -> set[str]:
    flags = " ".join(sysconfig.get_config_var(name) or "" for name in _LINKER_FLAGS)
    return set(re.findall(r"(?:^|\s)(?:-L\s*|-Wl,-rpath[,=])(/[^\s,]+)", flags))


def folders_named_in(binaries: Iterable[Path]) -> set[str]:
    """A macOS binary names the libraries that it loads in its header, by their whole paths.

    No flag leads to some of them, such as Homebrew's SQLite, which has a folder of its own.
    """
    libraries: set[Path] = set()
    waiting = list(binaries)
    while waiting:
        with suppress(OSError), waiting.pop().open("rb") as binary:  # the system's are not files
            names = re.findall(rb"\0(/[ -~]+\.dylib)(?=\0)", binary.read(_HEADER_BYTES))
            new = {Path(name.decode()) for name in names} - libraries
            libraries |= new
            waiting += new
    return {str(library.parent) for library in libraries}


def _folders_of_libc() -> set[str]:
    mapped = Path("/proc/self/maps").read_text(errors="replace")
    return set(re.findall(r"(/.*)/libc[.-][^/]*$", mapped, re.MULTILINE))


def _without_python(folder: str) -> list[str]:
    """Only the libraries, if the folder holds a Python too: solutions may be installed there."""
    names = os.listdir(folder)
    if not any(name.startswith("python3") for name in names):
        return [folder]
    return [os.path.join(folder, name) for name in names if re.search(r"\.(so|dylib)\b", name)]
