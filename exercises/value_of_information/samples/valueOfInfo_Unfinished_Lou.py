# Sample: stopped part of the way through.

# Module 1: Bayesian inference


def getUnnormalizedPosterior(prior, likelihood):
    """Return {s: P(e|s) P(s)}, from prior = {s: P(s)} and likelihood = {s: P(e|s)}."""
    return {s: prior[s] * likelihood[s] for s in prior}


def normalize(unnormalizedDistribution):
    """Return a dict with the same keys and proportions, whose values sum to 1."""
    result = dict(unnormalizedDistribution)
    for s in result:
        result[s] = result[s] / sum(result.values())
    return result


def getPosterior(prior, likelihood):
    """Return {s: P(s|e)}. Use getUnnormalizedPosterior and normalize."""
    return normalize(getUnnormalizedPosterior(prior, likelihood))


def getSumOfProbability(unnormalizedDistribution):
    """Return the total of the dict's values, which may be more or less than 1."""
    print(sum(unnormalizedDistribution.values()))


def getMarginalOfData(prior, likelihood):
    """Return P(e). Use getUnnormalizedPosterior and getSumOfProbability."""
    raise NotImplementedError


# Module 2: expected utility


def getEU(action, sDistribution, rewardTable):
    """Return the action's expected reward, from {s: P(s)} and {s: {a: R(a, s)}}."""
    raise NotImplementedError


def getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    """Return the highest expected utility of any action, once the evidence is known. Use getEU.

    likelihoodTable is the table of one test: {e: {s: P(e|s)}}.
    If evidence is None, nothing has been observed and the prior applies.
    """
    raise NotImplementedError


# Module 3: value of information


def getValueOfInformationFull(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    """Return how much a test raises the best expected utility, on average.

    The last two parameters are functions of one argument. getMarginalOfEvidence(e) is P(e).
    getMaxEU(e) is the best expected utility after e, and getMaxEU(None) the best with no test.
    """
    raise NotImplementedError


def main():
    """Try your functions on the four oil wells."""
    prior = {"Well 1": 0.2, "Well 2": 0.4, "Well 3": 0.2, "Well 4": 0.2}
    wells = list(prior)
    rewardTable = {oil: {bought: 100 if bought == oil else 0 for bought in wells} for oil in wells}

    def valueOfTesting(tested):
        table = {
            "microbes": {oil: 0.8 if oil == tested else 0.1 for oil in wells},
            "no microbes": {oil: 0.2 if oil == tested else 0.9 for oil in wells},
        }
        return getValueOfInformationFull(
            prior,
            list(table),
            lambda evidence: getMarginalOfData(prior, table[evidence]),
            lambda evidence: getMaxEUFull(evidence, prior, table, rewardTable, wells),
        )

    for well in wells:
        print(well, valueOfTesting(well))


if __name__ == "__main__":
    main()
