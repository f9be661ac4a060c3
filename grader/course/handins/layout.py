"""What a layout is: a function that says whose each entry of a folder is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from grader.course.handins.entries import Entry, refusal
from grader.course.handins.limits import RefusedFile
from grader.course.handins.submission import Wanted
from grader.records.notices import Notice


@dataclass(frozen=True)
class Owner:
    """One attempt by one student. Claims with equal owners make one submission."""

    id: str
    name: str = ""
    email: str = ""
    submitted: str | None = None  # ISO 8601, with a zone only if the LMS gives one
    late: bool = False
    order: float | None = None  # larger for a later attempt; by default, from `submitted`
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Claim:
    """A layout's word that one entry of a download is this owner's."""

    owner: Owner
    entry: Entry  # no later layout is offered it
    content: list[Entry]  # what it holds of the student's, under the student's own names


FindClaims = Callable[[list[Entry], Wanted], Iterable[Claim]]


@dataclass(frozen=True)
class Layout:
    """`claims` gets the entries of one folder or zip that no earlier layout claimed."""

    name: str
    claims: FindClaims
    lms: bool = True  # an id means one person, so meeting it again is a resubmission


def claim(owner: Owner, entry: Entry, file_name: str | None = None) -> Claim:
    """Claim a folder's contents, or a file under the name that the student gave it."""
    if not entry.children:
        return Claim(owner, entry, [entry.renamed(file_name or entry.name)])
    try:
        return Claim(owner, entry, entry.children())
    except RefusedFile as error:
        return Claim(owner, entry, [Entry("", entry.place, refusal(str(error)))])
