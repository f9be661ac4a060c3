# Sample: getSumOfProbability never returns.
import copy

def getUnnormalizedPosterior(prior, likelihood):
	result = copy.deepcopy(prior)
	for key in list(result.keys()):
		result[key] *= likelihood.get(key, 0)
	return(result)

def normalize(unnormalizedDistribution):
	result = unnormalizedDistribution.copy()
	total = sum(result.values())
	print("total is", total)
	result.update((key, value / total) for key, value in result.items())
	return(result)

def getPosterior(prior, likelihood):
	unnormalized = getUnnormalizedPosterior(prior, likelihood)
	posterior = normalize(unnormalized)
	return(posterior)

def getSumOfProbability(unnormalizedDistribution):
	values = list(unnormalizedDistribution.values())
	total = 0.0
	while values:
		total = total + values[-1]
	return(total)

def getMarginalOfData(prior, likelihood):
	return(getSumOfProbability(getUnnormalizedPosterior(prior, likelihood)))

def getEU(action, sDistribution, rewardTable):
	EU = 0
	for state, row in rewardTable.items():
		for a, reward in row.items():
			if a == action:
				EU += reward * sDistribution[state]
	return(EU)

def getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace):
	EUs = {}
	for a in actionSpace:
		if evidence == None:
			EUs[a] = getEU(a, prior, rewardTable)
		else:
			EUs[a] = getEU(a, getPosterior(prior, likelihoodTable[evidence]), rewardTable)
	print(EUs)
	return(max(EUs.values()))

def getValueOfInformationFull(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
	after = 0
	for i in range(len(evidenceSpace)):
		after += getMaxEU(evidence=evidenceSpace[i]) * getMarginalOfEvidence(evidenceSpace[i])
	return(max(0, after - getMaxEU(None)))

print(getPosterior({"a": 0.5, "b": 0.5}, {"a": 0.8, "b": 0.1}))
