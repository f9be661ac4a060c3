"""What building a suite insists on, so that no grade rests on a check that proves nothing."""

import json
import pickle
from collections.abc import Iterator
from typing import Any

from grader.errors import Fault, Unsound
from grader.records.settings import FunctionSettings
from grader.grading.judge import Key
from grader.records.suite import CheckCases
from grader.records.encoding import encode
from grader.records.showing import shorten, show
from grader.running.worker.interpreter import as_dict
from grader.running.worker.protocol import Outcome

_MAX_CONSTANTS = 20
_USUAL_CONSTANTS: tuple[object, ...] = (None, 0, [], "")


def unusable(expected: dict[str, Any], settings: FunctionSettings) -> str | None:
    """Why this outcome of the reference cannot be an expected answer."""
    if "too_large" in expected:
        return f"returns a value that {expected['too_large']}. Use smaller cases."
    if settings.mutation == "forbidden" and "changed" in expected:
        return "changes an argument, which the exercise forbids. Mend the solution."
    if '["other", "function"' in json.dumps(expected):
        return "returns a function, which cannot be compared. Grade a function that calls it."
    return None


def require_own_answers_accepted(key: Key, place: str) -> None:
    for index, outcome in enumerate(map(as_dict, key.function.expected)):
        if "value" in outcome and not key.author_accepts(index, outcome["value"]):
            raise Fault(
                f"{place}: this must return True for the solution's own answer. On "
                f"({shorten(', '.join(key.function.arguments[index]), 200)}) it does not."
            )


def require_sound(key: Key, check: CheckCases, place: str) -> None:
    for description, outcomes in _lazy_answers(key, check):
        if all(map(key.accepts, check.indexes, outcomes)):
            in_place = ' If it works in place, set mutation = "required".' * ("None" in description)
            raise Unsound(
                f'{place}: a function that only {description} would pass the check "{check.name}" '
                f"of {key.function.name}. Add similar cases whose answer differs.{in_place}"
            )


def _lazy_answers(key: Key, check: CheckCases) -> Iterator[tuple[str, Iterator[Outcome]]]:
    expected = [as_dict(key.function.expected[index]) for index in check.indexes]
    tried = [*expected[:_MAX_CONSTANTS], *({"value": encode(x)} for x in _USUAL_CONSTANTS)]
    for outcome in tried:
        constant = {part: outcome[part] for part in ("value", "raised") if part in outcome}
        if "raised" in constant:
            description = f"raises {constant['raised'][0].lstrip('.')}"
        else:
            description = f"returns {shorten(show(constant['value']), 60)}"
        yield description, (constant for _ in expected)
    for position, name in enumerate(key.function.parameters):
        cases = (pickle.loads(key.function.cases[index]) for index in check.indexes)
        yield f"returns {name}", (encode((*case[position:], None)[0]) for case in cases)
