# Sample: one misplaced subtraction, and one name in the wrong case.


def getUnnormalizedPosterior(prior, likelihood):
    unnormalized = {}
    for s in prior:
        unnormalized[s] = prior[s] * likelihood[s]
    return unnormalized


def normalize(unnormalizedDistribution):
    total = getSumOfProbability(unnormalizedDistribution)
    normalized = {}
    for s in unnormalizedDistribution:
        normalized[s] = unnormalizedDistribution[s] / total
    return normalized


def getPosterior(prior, likelihood):
    return normalize(getUnnormalizedPosterior(prior, likelihood))


def getSumOfProbability(unnormalizedDistribution):
    total = 0
    for p in unnormalizedDistribution.values():
        total += p
    return total


def getMarginalofData(prior, likelihood):
    return getSumOfProbability(getUnnormalizedPosterior(prior, likelihood))


def getEU(action, sDistribution, rewardTable):
    eu = 0
    for s in sDistribution:
        eu += sDistribution[s] * rewardTable[s][action]
    return eu


def getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    if evidence is None:
        belief = prior
    else:
        belief = getPosterior(prior, likelihoodTable[evidence])
    best = float("-inf")
    for action in actionSpace:
        eu = getEU(action, belief, rewardTable)
        if eu > best:
            best = eu
    return best


def getValueOfInformationFull(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    value = 0
    for e in evidenceSpace:
        value += getMarginalOfEvidence(e) * getMaxEU(e) - getMaxEU(None)
    return value


def main():
    prior = {"Well 1": 0.2, "Well 2": 0.4, "Well 3": 0.2, "Well 4": 0.2}
    rewards = {s: {a: 100 * (a == s) for a in prior} for s in prior}
    print(getMaxEUFull(None, prior, {}, rewards, list(prior)))


if __name__ == "__main__":
    main()
