"""The value of information: what a test is worth to someone who must then act."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence


def getUnnormalizedPosterior(
    prior: Mapping[str, float], likelihood: Mapping[str, float]
) -> dict[str, float]:
    """P(e | s) P(s) for each state s."""
    return {state: likelihood[state] * p for state, p in prior.items()}


def normalize(unnormalizedDistribution: Mapping[str, float]) -> dict[str, float]:
    """The same proportions, scaled to sum to one."""
    total = sum(unnormalizedDistribution.values())
    return {state: p / total for state, p in unnormalizedDistribution.items()}


def getPosterior(prior: Mapping[str, float], likelihood: Mapping[str, float]) -> dict[str, float]:
    """P(s | e) for each state s, by Bayes' rule."""
    return normalize(getUnnormalizedPosterior(prior, likelihood))


def getSumOfProbability(unnormalizedDistribution: Mapping[str, float]) -> float:
    """The total weight of a distribution."""
    return sum(unnormalizedDistribution.values())


def getMarginalOfData(prior: Mapping[str, float], likelihood: Mapping[str, float]) -> float:
    """P(e), the sum over states of P(e | s) P(s)."""
    return getSumOfProbability(getUnnormalizedPosterior(prior, likelihood))


def getEU(
    action: str, sDistribution: Mapping[str, float], rewardTable: Mapping[str, Mapping[str, float]]
) -> float:
    """EU(a), the sum over states of R(a, s) P(s)."""
    return sum(rewardTable[state][action] * p for state, p in sDistribution.items())


def getMaxEUFull(
    evidence: str | None,
    prior: Mapping[str, float],
    likelihoodTable: Mapping[str, Mapping[str, float]],
    rewardTable: Mapping[str, Mapping[str, float]],
    actionSpace: Sequence[str],
) -> float:
    """The expected utility of the best action, after the evidence if there is any."""
    belief = prior if evidence is None else getPosterior(prior, likelihoodTable[evidence])
    return max(getEU(action, belief, rewardTable) for action in actionSpace)


def getValueOfInformationFull(
    prior: Mapping[str, float],
    evidenceSpace: Sequence[str],
    getMarginalOfEvidence: Callable[[str], float],
    getMaxEU: Callable[[str | None], float],
) -> float:
    """The best utility expected with the test, less the best utility without it."""
    with_test = sum(getMarginalOfEvidence(e) * getMaxEU(e) for e in evidenceSpace)
    return with_test - getMaxEU(None)


def main() -> None:
    """Price a microbe test at each of four wells, exactly one of which holds oil."""
    prior = {"Well 1": 0.2, "Well 2": 0.4, "Well 3": 0.2, "Well 4": 0.2}
    wells = list(prior)
    rewards = {oil: {bought: 100 if bought == oil else 0 for bought in wells} for oil in wells}

    def value_of_testing(tested: str) -> float:
        found = {oil: 0.8 if oil == tested else 0.1 for oil in wells}
        table = {"microbes": found, "no microbes": {oil: 1 - p for oil, p in found.items()}}
        return getValueOfInformationFull(
            prior,
            list(table),
            lambda evidence: getMarginalOfData(prior, table[evidence]),
            lambda evidence: getMaxEUFull(evidence, prior, table, rewards, wells),
        )

    print(f"Expected utility with no test: {getMaxEUFull(None, prior, {}, rewards, wells):g}")
    for well in wells:
        print(f"Value of testing {well}: {value_of_testing(well):g}")


if __name__ == "__main__":
    main()
