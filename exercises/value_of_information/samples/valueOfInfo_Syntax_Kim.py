# Sample: a missing bracket in getEU.

def getUnnormalizedPosterior(prior, likelihood):
    return {s: l * prior[s] for s, l in likelihood.items()}

def normalize(unnormalizedDistribution):
    return {s: p / sum(unnormalizedDistribution.values()) for s, p in unnormalizedDistribution.items()}

def getPosterior(prior, likelihood):
    return normalize(unnormalizedDistribution=getUnnormalizedPosterior(likelihood=likelihood, prior=prior))

def getSumOfProbability(unnormalizedDistribution):
    return sum(unnormalizedDistribution.values())

def getMarginalOfData(prior, likelihood):
    return getSumOfProbability(getUnnormalizedPosterior(prior=prior, likelihood=likelihood))

def getEU(action, sDistribution, rewardTable):
    return sum([rewards[action] * sDistribution[s] for s, rewards in rewardTable.items())

def getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    belief = getPosterior(prior, likelihoodTable[evidence]) if evidence else prior
    return max([getEU(a, sDistribution=belief, rewardTable=rewardTable) for a in actionSpace])

def getValueOfInformationOfATest(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    return sum([getMarginalOfEvidence(e) * (getMaxEU(e) - getMaxEU(None)) for e in evidenceSpace])
