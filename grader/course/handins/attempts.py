"""Which of one student's attempts in an LMS is graded, and what is said about the others."""

from dataclasses import replace

from grader.course.handins.submission import Earlier, Submission

_UNORDERED = (
    "The downloads hold different work from this student and do not say which is newer. {} was "
    "graded. If that is wrong, name both downloads in one command, with the newer last."
)


def latest(stored: Submission | None, attempts: list[Submission]) -> Submission | None:
    """The attempt to grade, or None if the stored one stands."""
    timed = all(attempt.order is not None for attempt in attempts)
    chosen = max(reversed(attempts), key=lambda a: a.order or 0) if timed else attempts[-1]
    records = [_record(attempt) for attempt in attempts]
    if stored:
        if _key(_record(stored)) not in map(_key, records) and _is_newer(stored, chosen):
            return None
        records = [*stored.earlier, _record(stored), *records]
        if _key(_record(stored)) == _key(_record(chosen)):
            chosen = replace(chosen, origin=stored.origin)
    others = {_key(record): record for record in records}
    del others[_key(_record(chosen))]
    return _with_history(chosen, list(others.values()))


def _record(attempt: Submission) -> Earlier:
    return {
        "digest": attempt.digest,
        "order": attempt.order,
        "submitted": attempt.submitted,
        "late": attempt.late,
        "name": attempt.name,
        "readable": attempt.problem is None,
    }


def _key(record: Earlier) -> tuple[str, float | None]:
    return record["digest"], record["order"]


def _is_newer(stored: Submission, read: Submission) -> bool:
    if stored.order is not None and read.order is not None and stored.order != read.order:
        return stored.order > read.order
    # With no times to go by, work that was replaced once is an old download being read again.
    return read.origin != stored.origin and _key(_record(read)) in map(_key, stored.earlier)


def _with_history(chosen: Submission, earlier: list[Earlier]) -> Submission:
    if not earlier:
        return chosen
    when = f", handed in {chosen.submitted.replace('T', ' ')}," if chosen.submitted else ""
    note = f"The latest of {len(earlier) + 1} attempts{when} was graded."
    attention = list(chosen.attention)
    if any(chosen.order is None or other["order"] in (None, chosen.order) for other in earlier):
        attention.append(_UNORDERED.format(chosen.origin))
    if chosen.problem and any(other["readable"] for other in earlier):
        attention.append("The latest attempt could not be graded, but an earlier one could.")
    if chosen.name and (names := {other["name"] for other in earlier} - {"", chosen.name}):
        attention.append(f"An earlier attempt with this id came from {', '.join(sorted(names))}.")
    return replace(chosen, earlier=earlier, notes=[*chosen.notes, note], attention=attention)
