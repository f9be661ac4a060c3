# Sample: correct. Imports a module of its own.
from averages import expectation

def getUnnormalizedPosterior(prior, likelihood):
    return {s: l * prior[s] for s, l in likelihood.items()}

def normalize(unnormalizedDistribution):
    return {s: p / sum(unnormalizedDistribution.values()) for s, p in unnormalizedDistribution.items()}

def getPosterior(prior, likelihood):
    return normalize(unnormalizedDistribution=getUnnormalizedPosterior(likelihood=likelihood, prior=prior))

def getSumOfProbability(unnormalizedDistribution):
    return sum(unnormalizedDistribution.values())

def getMarginalOfData(prior, likelihood):
    return expectation(prior, likelihood.get)

def getEU(action, sDistribution, rewardTable):
    return expectation(sDistribution, lambda s: rewardTable[s][action])

def getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    belief = getPosterior(prior, likelihoodTable[evidence]) if evidence else prior
    return max([getEU(a, sDistribution=belief, rewardTable=rewardTable) for a in actionSpace])

def getValueOfInformationFull(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    chances = {e: getMarginalOfEvidence(e) for e in evidenceSpace}
    return expectation(chances, getMaxEU) - getMaxEU(None)
