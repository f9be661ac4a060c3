"""Sample: correct. A class of its own, and exact arithmetic."""

from collections import defaultdict
from fractions import Fraction


class Distribution(dict):
    def total(self):
        return sum(map(Fraction, self.values()))

    def expectation(self, f):
        return sum(Fraction(p) * Fraction(f(x)) for x, p in self.items())


def getUnnormalizedPosterior(prior: dict, likelihood: dict) -> dict:
    result = defaultdict(lambda: Fraction(1))
    for factor in (likelihood, prior):
        for state, p in factor.items():
            result[state] *= Fraction(p)
    return result


def normalize(unnormalizedDistribution: dict) -> Distribution:
    total = Distribution(unnormalizedDistribution).total()
    if total == 0:
        raise ValueError("nothing to normalize")
    return Distribution({s: Fraction(p) / total for s, p in unnormalizedDistribution.items()})


def getPosterior(prior: dict, likelihood: dict) -> Distribution:
    return normalize(getUnnormalizedPosterior(prior, likelihood))


def getSumOfProbability(unnormalizedDistribution: dict) -> Fraction:
    return Distribution(unnormalizedDistribution).total()


def getMarginalOfData(prior: dict, likelihood: dict) -> Fraction:
    return getSumOfProbability(getUnnormalizedPosterior(prior, likelihood))


def getEU(action: str, sDistribution: dict, rewardTable: dict) -> Fraction:
    return Distribution(sDistribution).expectation(lambda s: rewardTable[s][action])


def getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    try:
        belief = getPosterior(prior, likelihoodTable[evidence])
    except KeyError:
        belief = prior
    choice = max(actionSpace, key=lambda a: getEU(a, belief, rewardTable))
    return getEU(choice, belief, rewardTable)


def getValueOfInformationFull(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    results = Distribution({e: getMarginalOfEvidence(e) for e in evidenceSpace})
    return float(results.expectation(getMaxEU)) - getMaxEU(None)
