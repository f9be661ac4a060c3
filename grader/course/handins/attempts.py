"""Which of one student's attempts in an LMS is graded, and what is said about the others."""

from collections.abc import Iterator
from dataclasses import replace

from grader.course.handins.submission import EarlierAttempt, Submission
from grader.records.notices import Notice, for_staff, for_student


def latest(stored: Submission | None, attempts: list[Submission]) -> Submission | None:
    """The attempt to grade, or None if the stored one stands."""
    chosen = _last(attempts)
    seen = [_as_earlier(attempt) for attempt in attempts]
    if stored:
        was_read_again = _key(stored) in map(_key, attempts)
        if not was_read_again and _is_newer(stored, chosen):
            return None
        seen = [*stored.earlier, _as_earlier(stored), *seen]
        if _key(stored) == _key(chosen):
            chosen = replace(chosen, origin=stored.origin)
    others = {_key(attempt): attempt for attempt in seen if _key(attempt) != _key(chosen)}
    if not others:
        return chosen
    earlier = list(others.values())
    return replace(chosen, earlier=earlier, notices=[*chosen.notices, *_notices(chosen, earlier)])


def _last(attempts: list[Submission]) -> Submission:
    """The newest, where the LMS orders them all. Otherwise, and in a tie, the one read last."""
    if any(attempt.order is None for attempt in attempts):
        return attempts[-1]
    return max(reversed(attempts), key=lambda attempt: attempt.order or 0)


def _as_earlier(attempt: Submission) -> EarlierAttempt:
    return EarlierAttempt(
        digest=attempt.attempt_digest,
        order=attempt.order,
        submitted=attempt.submitted,
        late=attempt.late,
        name=attempt.name,
        readable=attempt.problem is None,
    )


def _key(attempt: Submission | EarlierAttempt) -> tuple[str, float | None]:
    """Equal for two readings of one attempt."""
    digest = attempt.attempt_digest if isinstance(attempt, Submission) else attempt.digest
    return digest, attempt.order


def _is_newer(stored: Submission, read: Submission) -> bool:
    if stored.order is not None and read.order is not None and stored.order != read.order:
        return stored.order > read.order
    # With no times to go by, work that was replaced once is an old download being read again.
    return read.origin != stored.origin and _key(read) in map(_key, stored.earlier)


def _notices(chosen: Submission, earlier: list[EarlierAttempt]) -> Iterator[Notice]:
    when = f", handed in {chosen.submitted.replace('T', ' ')}," if chosen.submitted else ""
    text = f"The latest of {len(earlier) + 1} attempts{when} was graded."
    yield for_student("latest-attempt", text)
    if chosen.order is None or any(other.order in (None, chosen.order) for other in earlier):
        yield for_staff(
            "attempt-order-unknown",
            "The downloads hold different work from this student and do not say which is newer. "
            f"{chosen.origin} was graded. If that is wrong, name both downloads in one command, "
            "with the newer last.",
        )
    if chosen.problem and any(other.readable for other in earlier):
        text = "The latest attempt could not be graded, but an earlier one could."
        yield for_staff("earlier-attempt-readable", text)
    other_names = {other.name for other in earlier} - {"", chosen.name}
    if chosen.name and other_names:
        text = f"An earlier attempt with this id came from {', '.join(sorted(other_names))}."
        yield for_staff("shared-id", text)
