"""Each student's deadline, for a second reading of the sources once extensions are known."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from grader.course.handins.clones import DeadlineOf
from grader.course.handins.submission import Submission


def with_extensions(
    general: datetime | None, extended: Mapping[str, datetime | None], merged: Iterable[Submission]
) -> DeadlineOf:
    """`extended` is by the ids in `merged`, with None for a deadline that is waived.

    Those ids are given only after reading, so a submission is known by where it was read from.
    """
    dues = [(each, extended.get(each.student, general)) for each in merged]
    by_origin = {each.origin: due for each, due in dues}
    by_name = {each.read_as: due for each, due in dues}  # a copied folder keeps its old origin
    return lambda read: by_origin.get(read.origin, by_name.get(read.read_as, general))
