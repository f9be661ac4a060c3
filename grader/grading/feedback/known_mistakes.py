"""Which known mistake a function behaves like. No hint is better than a wrong one."""

from itertools import combinations

from grader.grading.findings import Tally
from grader.records.suite import KnownMistake

_FEWEST_IN_COMMON = 3


def known_mistake(tally: Tally) -> KnownMistake | None:
    if tally.unknown:
        return None
    mistakes = [m for m in tally.key.function.mistakes if m.wrong.keys() & tally.wrong.keys()]
    for mistake in mistakes:
        if mistake.wrong.keys() == tally.wrong.keys() and _explain(tally, [mistake]):
            return mistake
    return _between_versions(tally, mistakes) or _one_of_two(tally, mistakes)


def beside_faulty_helpers(run: Tally, rerun: Tally) -> KnownMistake | None:
    """The rerun tells which cases are its own fault, and the first run what it gave on them."""
    if rerun.unknown:
        return None
    seen = {index: run.wrong[index] for index in rerun.wrong if index in run.wrong}
    if len(seen) == len(rerun.wrong) and (mistake := known_mistake(Tally(run.key, seen))):
        return mistake
    return _only(
        [
            mistake
            for mistake in run.key.function.mistakes
            if mistake.wrong.keys() == rerun.wrong.keys()
            and 2 * sum(run.key.alike(mistake.wrong[i], seen[i]) for i in seen) > len(rerun.wrong)
        ]
    )


def _explain(tally: Tally, mistakes: list[KnownMistake]) -> bool:
    """Whether every wrong outcome is what one of these mistakes gives."""
    return all(
        any(index in m.wrong and tally.key.alike(m.wrong[index], outcome) for m in mistakes)
        for index, outcome in tally.wrong.items()
    )


def _between_versions(tally: Tally, mistakes: list[KnownMistake]) -> KnownMistake | None:
    """A mistake that depends on order fails on other cases in each student's hands."""
    found = []
    for hint in dict.fromkeys(mistake.hint for mistake in mistakes):
        versions = [m for m in tally.key.function.mistakes if m.hint == hint and m.wrong]
        always = set.intersection(*(set(version.wrong) for version in versions))
        enough = max(_FEWEST_IN_COMMON, min(len(version.wrong) for version in versions) / 2)
        if len(versions) > 1 and always <= tally.wrong.keys() and len(tally.wrong) >= enough:
            closest = max(versions, key=lambda m: len(m.wrong.keys() & tally.wrong.keys()))
            found += [closest] if _explain(tally, versions) else []
    return _only(found)


def _one_of_two(tally: Tally, mistakes: list[KnownMistake]) -> KnownMistake | None:
    """Two mistakes at once. Where both bite, anything can result; each must bite alone too."""
    inside = [mistake for mistake in mistakes if mistake.wrong.keys() < tally.wrong.keys()]
    pairs = [
        (one, other)
        for one, other in combinations(inside, 2)
        if one.wrong.keys() | other.wrong.keys() == tally.wrong.keys()
        and _bites_alone(tally, one, other)
        and _bites_alone(tally, other, one)
    ]
    certain = [m for m in inside if pairs and all(m.hint in (a.hint, b.hint) for a, b in pairs)]
    return max(certain, key=lambda mistake: len(mistake.wrong), default=None)


def _bites_alone(tally: Tally, mistake: KnownMistake, other: KnownMistake) -> bool:
    alone = mistake.wrong.keys() - other.wrong.keys()
    return len(alone) > 1 and all(tally.key.alike(mistake.wrong[i], tally.wrong[i]) for i in alone)


def _only(mistakes: list[KnownMistake]) -> KnownMistake | None:
    return mistakes[0] if len({mistake.hint for mistake in mistakes}) == 1 else None
