"""Makes an exercise folder from a solution."""

import ast
import json
import re
import secrets
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from grader.errors import Fault
from grader.exercise import config
from grader.exercise.folder import SOLUTION, STARTER
from grader.suite import isolated
from grader.suite.building import Builder, Unexpected
from grader.suite.secrecy import imported
from grader.suite.sources import Sources
from grader.suite.starters import starter_for
from grader.worker.usage import names_bound

_GENERATOR = '''

@check("{name}", "typical cases")
def {name}_cases(rng):
    """Fill this in: yield tuples of arguments for {name}({parameters}).

    Draw from `rng`, a random.Random, and include cases whose answers differ.
    """
    yield from []  # for example: for _ in range(30): yield ({example})
'''


def create(folder: Path, solution: Path) -> list[str]:
    """Writes the folder, and gives what its author should know."""
    if folder.exists() and any(folder.iterdir()):
        raise Fault(f"{folder} is not empty. Give a new folder for the exercise.")
    try:
        tree = ast.parse(decode_source(solution.read_bytes()), str(solution))
    except (SyntaxError, ValueError) as error:
        raise Fault(f"{solution} is not valid Python: {error}. Mend it, and try again.") from None
    name = re.sub(r"\W+", "-", folder.resolve().name).replace("_", "-").strip("-").lower() or "lab"
    files = {SOLUTION: solution.read_bytes(), **dict(_modules_beside(solution, tree))}
    modules = {top for data in files.values() for top in _imports(ast.parse(data))}
    own = {Path(file).stem for file in files}
    head = _table(
        name=name,
        title=name.replace("-", " ").capitalize(),
        file=name.replace("-", "_") + "_lab" * (name in sys.stdlib_module_names) + ".py",
        seed=secrets.randbits(60),
        libraries=sorted(modules - own - sys.stdlib_module_names),
    )
    with tempfile.TemporaryDirectory() as draft:  # so that a refused solution leaves nothing behind
        _write(Path(draft), {**files, config.FILE: head.encode()})
        try:
            study = json.loads(isolated.run("grader.staff.new:study", folder=draft))
        except Fault as fault:
            raise Fault(
                str(fault).replace(str(Path(draft, SOLUTION).resolve()), str(solution))
            ) from None
    tables = (
        f"\n[functions.{name}]\n{_table(**keys)}" for name, keys in study["functions"].items()
    )
    files |= {config.FILE: "".join([head, *tables]).encode(), STARTER: study["starter"].encode()}
    if study["generators"]:
        files["cases.py"] = "".join(["from grader import check\n", *study["generators"]]).encode()
    _write(folder, files)
    return [f"Wrote {', '.join(files)} in {folder}.", *study["remarks"]]


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _table(**keys: object) -> str:
    return "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in keys.items() if v)


def _imports(tree: ast.AST) -> set[str]:
    return {module.partition(".")[0] for module in imported(tree)} - {""}


def _modules_beside(solution: Path, tree: ast.Module) -> Iterator[tuple[str, bytes]]:
    """One that the signatures name is for students too. Any other stays secret."""
    signatures = [node.args for node in tree.body if isinstance(node, ast.FunctionDef)]
    named = {
        node.id for each in signatures for node in ast.walk(each) if isinstance(node, ast.Name)
    }
    for statement in tree.body:
        for module in _imports(statement):
            if (path := solution.with_name(f"{module}.py")).is_file():
                is_support = named.intersection(names_bound(statement))
                yield "support/" * bool(is_support) + path.name, path.read_bytes()


def study(folder: str) -> bytes:
    """Tries the solution on cases from its type hints. This runs only in the isolated process."""
    sources = Sources(Path(folder))
    count = len(sources.references)
    found: dict[str, Any] = {"functions": {}, "generators": [], "remarks": []}
    for number, (name, piece) in enumerate(sources.slices.items()):
        keys: dict[str, Any] = {
            "points": 100 // count + (number < 100 % count),
            "raises": sorted(set(_raised_in(piece.statements))),
            "mutation": "required" if _returns_nothing(piece.definition) else None,
            "skip_raises": [],
        }
        found["functions"][name] = keys
        if problem := _try_typed_cases(sources, name, keys):
            parameters = [parameter.arg for parameter in piece.definition.args.args]
            example = ", ".join(["rng.randint(0, 9)"] * len(parameters)) + ","
            blanks = {"name": name, "parameters": ", ".join(parameters), "example": example}
            found["generators"].append(_GENERATOR.format(**blanks))
            found["remarks"].append(f"Fill in the generator for {name} in cases.py: {problem}")
        elif keys["skip_raises"]:
            found["remarks"].append(
                f"{name} raises {' or '.join(keys['skip_raises'])} on some inputs, which are left "
                "out. If students must raise it too, move it from skip_raises to raises."
            )
    return json.dumps({**found, "starter": starter_for(sources)}).encode()


def _try_typed_cases(sources: Sources, name: str, keys: dict[str, Any]) -> str | None:
    """Adds to `skip_raises` what the solution raises by accident. Gives the reason if it fails."""
    functions = sources.settings.functions
    while True:
        functions[name] = replace(functions[name], **{k: v for k, v in keys.items() if v})
        try:
            Builder(sources, name, sources.settings.seed).build()
            return None
        except Unexpected as error:
            keys["skip_raises"].append(error.kind)
        except Fault as fault:
            keys["skip_raises"] = []
            return re.sub(r"^.*?, line \d+: ", "", str(fault)).partition(". ")[0] + "."


def _raised_in(statements: list[ast.stmt]) -> Iterator[str]:
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case ast.Raise(ast.Name(kind) | ast.Call(ast.Name(kind))) if kind[0].isupper():
                yield kind


def _returns_nothing(function: ast.FunctionDef) -> bool:
    gives = (ast.Return, ast.Yield, ast.YieldFrom)
    return not any(isinstance(node, gives) and node.value for node in ast.walk(function))
