"""Runs an author's comparison."""

import pickle
import sys
from importlib import import_module
from types import ModuleType

from grader.errors import Fault
from grader.records.cases import Case
from grader.records.rebuilding import Rebuilder
from grader.records.values import Value
from grader.running.worker.libraries import Libraries


def accepts(
    source: str, support: dict[str, str], case: Case, expected: Value, actual: Value
) -> bool:
    libraries = Libraries(support, {})
    libraries.install()
    rebuild = Rebuilder(map(import_module, libraries.support)).rebuild
    sys.modules["_comparison"] = module = ModuleType("_comparison")
    exec(compile(source, "<comparison>", "exec"), vars(module))
    try:
        return bool(
            module.accept(rebuild(actual), rebuild(expected), *pickle.loads(case.arguments))
        )
    except (NameError, ImportError) as error:
        raise Fault(f"A comparison failed: {error}.") from None
    except Exception:
        return False
