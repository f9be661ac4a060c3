"""What a confined worker may read."""

import os
import re
import sys
import sysconfig
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path


@dataclass(frozen=True)
class Confinement:
    """Steps that a worker applies to itself, each named as "module:function".

    The function takes the policy and returns what to call, with no arguments, in each worker.
    """

    name: str
    steps: tuple[str, ...]


UNCONFINED = Confinement("unconfined", ())

_NOT_STANDARD = ("site-packages", "dist-packages", "test", "idlelib", "ensurepip", "config-")
_SYSTEM_DATA = ("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom")
_MACOS_LIBRARIES = ("/usr/lib", "/System/Library", "/Library/Apple/usr/lib")


def standard_library() -> list[str]:
    """Its parts one by one, because site-packages, with the solutions, may lie inside it."""
    with os.scandir(os.path.dirname(os.__file__)) as entries:
        parts = [entry.path for entry in entries if not entry.name.startswith(_NOT_STANDARD)]
    extensions = [path for path in sys.path if path.endswith(("lib-dynload", "DLLs"))]
    return [path for path in {*parts, *extensions} if os.path.exists(path)]


def system_libraries() -> list[str]:
    """The shared libraries that standard modules load, and data such as time zones."""
    folders = {os.path.join(sys.base_prefix, "lib")}
    if sys.platform == "linux":
        maps = Path("/proc/self/maps").read_text(errors="replace")
        folders.update(re.findall(r"(/.*)/libc[.-][^/]*$", maps, re.MULTILINE))
    elif sys.platform == "darwin":
        folders.update(_MACOS_LIBRARIES)
        folders.update(re.findall(r"-L(\S+)", sysconfig.get_config_var("LDFLAGS") or ""))
    paths = list(_SYSTEM_DATA)
    for folder in filter(os.path.isdir, folders):
        names = os.listdir(folder)
        if any(name.startswith("python3") for name in names):
            paths += [os.path.join(folder, n) for n in names if re.search(r"\.(so|dylib)\b", n)]
        else:
            paths.append(folder)
    return list(filter(os.path.exists, paths))


def installed(libraries: list[str]) -> dict[str, str]:
    """Where each library lies, with those it depends on. One that is missing is left out."""
    found: dict[str, str] = {}
    waiting = [name.partition(".")[0] for name in libraries]
    while waiting:
        name = waiting.pop()
        spec = None if name in found or name in sys.stdlib_module_names else find_spec(name)
        path = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
        if path:
            found[name] = path
            waiting += _dependencies(name)
    return found


def readable_parts(locations: dict[str, str]) -> list[str]:
    """Wheels keep their shared libraries in a folder beside the package."""
    beside = (f"{path}.libs" for path in locations.values())
    return [*locations.values(), *filter(os.path.isdir, beside)]


def _dependencies(module: str) -> list[str]:
    """The top-level modules of the distributions that this module's distribution requires."""
    if module == "numpy":  # it has none, and looking that up would slow every command
        return []
    from importlib import metadata

    modules_of: dict[str, set[str]] = {}
    requirements: list[str] = []
    for distribution in metadata.distributions():
        tops = {file.parts[0].partition(".")[0] for file in distribution.files or ()}
        modules_of[_normal(distribution.name)] = set(filter(str.isidentifier, tops)) - {
            "__pycache__"
        }
        if module in tops:
            requirements += [each for each in distribution.requires or () if "extra" not in each]
    names = (_normal(re.split(r"[^\w.-]", each)[0]) for each in requirements)
    return [top for name in names for top in modules_of.get(name, ())]


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
