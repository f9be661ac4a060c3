"""What an installed module brings with it and depends on, by the installer's own records.

The kit does this too, so it uses only the standard library.
"""

import re
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Distribution:
    modules: frozenset[str]  # the top-level ones
    library_folders: frozenset[str]  # a wheel keeps its shared libraries beside its packages
    requires: frozenset[str]


# Known without reading every distribution's records, which would slow each command.
_KNOWN = {
    "numpy": Distribution(frozenset({"numpy"}), frozenset({"numpy.libs"}), frozenset()),
    "tzdata": Distribution(frozenset({"tzdata"}), frozenset(), frozenset()),
}


def providing(module: str) -> list[Distribution]:
    if module in _KNOWN:
        return [_KNOWN[module]]
    return [each for each in _installed().values() if module in each.modules]


def modules_needed_by(module: str) -> set[str]:
    """Those that were installed with it, and those of what it directly requires."""
    needed: set[str] = set()
    for distribution in providing(module):
        needed |= distribution.modules
        for name in distribution.requires:
            if required := _installed().get(name):
                needed |= required.modules
    return needed


@cache
def _installed() -> dict[str, Distribution]:
    from importlib import metadata

    found: dict[str, Distribution] = {}
    for each in metadata.distributions():
        # Debian ships no RECORD, and not every wheel has a top_level.txt.
        listing = each.read_text("RECORD") or each.read_text("top_level.txt") or ""
        top_level = set(re.findall(r"^[\w.-]+", listing, re.MULTILINE))
        folders = {entry for entry in top_level if entry.endswith(".libs")}
        code = (re.fullmatch(r"(\w+)(\.py|(\..+)?\.(so|pyd))?", entry) for entry in top_level)
        modules = {match[1] for match in code if match} - {"__pycache__"}
        requires = {_name_in(line) for line in each.requires or () if not _is_optional(line)}
        distribution = Distribution(frozenset(modules), frozenset(folders), frozenset(requires))
        found.setdefault(_name_in(each.name or ""), distribution)  # `import` takes the first too
    return found


def _name_in(requirement: str) -> str:
    """Versions and platforms do not matter here: only what is installed can be allowed."""
    name = re.split(r"[^\w.-]", requirement)[0]
    return re.sub(r"[-_.]+", "-", name).lower()


def _is_optional(requirement: str) -> bool:
    conditions = requirement.partition(";")[2]
    return bool(re.search(r"\bextra\b", conditions))
