# Sample: pairs two dicts by position, in a helper on which much else depends.
import numpy as np


def vector(table, keys):
    return np.array([table[k] for k in keys], dtype=float)


def getUnnormalizedPosterior(prior, likelihood):
    return dict(zip(prior, np.multiply(list(prior.values()), list(likelihood.values()))))


def normalize(unnormalizedDistribution):
    values = vector(unnormalizedDistribution, unnormalizedDistribution)
    return dict(zip(unnormalizedDistribution, values / np.linalg.norm(values, 1)))


def getPosterior(prior, likelihood):
    return normalize(getUnnormalizedPosterior(prior, likelihood))


def getSumOfProbability(unnormalizedDistribution):
    return np.sum(list(unnormalizedDistribution.values()))


def getMarginalOfData(prior, likelihood):
    return vector(prior, prior) @ vector(likelihood, prior)


def getEU(action, sDistribution, rewardTable):
    rewards = [rewardTable[s][action] for s in sDistribution]
    return np.average(rewards, weights=list(sDistribution.values()))


def getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    if evidence != None:
        prior = getPosterior(prior, likelihoodTable[evidence])
    return np.max([getEU(a, prior, rewardTable) for a in actionSpace])


def getValueOfInformationOfATest(evidenceSpace, getMarginalOfEvidence, getMaxEU):
    chances = np.array(list(map(getMarginalOfEvidence, evidenceSpace)))
    utilities = np.array(list(map(getMaxEU, evidenceSpace)))
    return chances.dot(utilities) - getMaxEU(None)
