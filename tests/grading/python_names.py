"""Writes the table of what each Python added to its standard library, by asking each one.

Give it the interpreters, from 3.10 upwards. It prints grader/grading/feedback/versions/added.py.
"""

import importlib
import inspect
import json
import subprocess
import sys
import textwrap
import warnings

# What a lab may use. Modules such as socket differ more between machines than between versions.
WITH_METHODS = (
    "array builtins collections datetime decimal fractions functools pathlib queue random re string"
)
WITHOUT_METHODS = """
abc argparse asyncio base64 bisect calendar cmath collections.abc configparser contextlib copy csv
dataclasses difflib enum fnmatch glob graphlib heapq io itertools json logging math numbers operator
os.path pprint shutil statistics struct sys tempfile textwrap time types typing uuid warnings
"""
MODULES = [*WITH_METHODS.split(), *WITHOUT_METHODS.split()]
SUBMODULES = ("concurrent.interpreters", "string.templatelib")
HEADER = '''"""What each Python added to its library. tests/grading/python_names.py writes this.

An entry is a module, `module.name`, `module.Class.method`, or one of those with `(keyword=)`.
"""

ADDED = {'''


def public(owner):
    names = [name for name in dir(owner) if name[0] != "_" and hasattr(owner, name)]
    if inspect.ismodule(owner) and hasattr(owner, "__all__"):
        names = [*owner.__all__, *(name for name in names if is_from(owner, name))]
    return {name: getattr(owner, name) for name in names}


def is_from(package, name):
    return str(getattr(getattr(package, name), "__module__", "")).startswith(f"{package.__name__}.")


def keywords(value):
    """None where this Python does not say."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError, AttributeError):
        return None
    if any(each.kind == each.VAR_KEYWORD for each in parameters):
        return None
    named = (each for each in parameters if each.kind != each.VAR_POSITIONAL)
    return [each.name for each in named if each.kind != each.POSITIONAL_ONLY]


def survey():
    """Each name in this Python with its keywords, and the names that it has but does not export."""
    warnings.simplefilter("ignore")
    found = {name: None for name in sys.stdlib_module_names if name[0] != "_"}
    found |= {name: None for name in SUBMODULES if can_import(name)}
    present = []
    for module in MODULES:
        owner = importlib.import_module(module)
        present += [f"{module}.{name}" for name in dir(owner)]
        for name, value in public(owner).items():
            if inspect.ismodule(value):
                continue
            found[f"{module}.{name}"] = None if module == "enum" else keywords(value)
            if module in WITH_METHODS.split() and has_methods_of_interest(name, value):
                for method, member in public(value).items():
                    if callable(member):
                        found[f"{module}.{name}.{method}"] = keywords(member)
    return found, present


def can_import(name):
    try:
        return bool(importlib.import_module(name))
    except ImportError:
        return False


def has_methods_of_interest(name, value):
    if not inspect.isclass(value) or value.__name__ != name or name.startswith("Pure"):
        return False
    return name == "Exception" or not issubclass(value, BaseException)


def added(before, had, now):
    for name, words in now.items():
        owner = name.rpartition(".")[0]
        if name not in had and (owner in before or owner in ("", *MODULES)):
            yield name
        elif words and before.get(name) is not None:
            yield from (f"{name}({w}=)" for w in words if w not in [*before[name], "self"])


def main(pythons):
    print(HEADER)
    before, had = {}, set()
    for python in pythons:
        version, (now, present) = json.loads(subprocess.check_output([python, "-I", __file__]))
        if before:
            text = " ".join(sorted(set(added(before, had, now))))
            indent = " " * 8
            lines = textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent)
            print(f'    {tuple(version)}: """\n{lines}\n    """,')
        before = now
        had.update(now, present)
    print("}")


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1:])
    else:
        print(json.dumps([sys.version_info[:2], survey()]))
