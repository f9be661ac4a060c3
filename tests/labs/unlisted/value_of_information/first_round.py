"""Wrong versions that were written after the cases, and that have no hint in the lab."""

from grader import mistake, solution


def utilities(evidence, prior, test, rewards, actions):
    belief = prior if evidence is None else solution.getPosterior(prior, test[evidence])
    return [solution.getEU(action, belief, rewards) for action in actions]


@mistake("getUnnormalizedPosterior", "replaces a likelihood of 0 with 1")
def zero_means_missing(prior, likelihood):
    return {s: p * (likelihood.get(s) or 1) for s, p in prior.items()}


@mistake("getUnnormalizedPosterior", "finds a state's position from its probability")
def index_by_value(prior, likelihood):
    states, chances = list(prior), list(prior.values())
    return {s: p * likelihood[states[chances.index(p)]] for s, p in prior.items()}


@mistake("normalize", "guards the division with a small constant")
def smoothed(unnormalizedDistribution):
    total = sum(unnormalizedDistribution.values()) + 1e-10
    return {s: p / total for s, p in unnormalizedDistribution.items()}


@mistake("getSumOfProbability", "caps the total at 1")
def capped(unnormalizedDistribution):
    return min(1, sum(unnormalizedDistribution.values()))


@mistake("getEU", "stops at a state of probability 0")
def breaks_at_zero(action, sDistribution, rewardTable):
    total = 0
    for state, p in sDistribution.items():
        if p == 0:
            break
        total += p * rewardTable[state][action]
    return total


@mistake("getEU", "matches the action's name as a substring")
def action_substring(action, sDistribution, rewardTable):
    return sum(
        p * reward
        for state, p in sDistribution.items()
        for name, reward in rewardTable[state].items()
        if action in name
    )


@mistake("getMaxEUFull", "compares each action with the one before it")
def beats_the_previous(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    found = utilities(evidence, prior, likelihoodTable, rewardTable, actionSpace)
    best = found[0]
    for i in range(1, len(found)):
        if found[i] > found[i - 1]:
            best = found[i]
    return best


@mistake("getMaxEUFull", "stops at the first action that is worse")
def stops_climbing(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    best, *rest = utilities(evidence, prior, likelihoodTable, rewardTable, actionSpace)
    for utility in rest:
        if utility < best:
            break
        best = utility
    return best


@mistake("getMaxEUFull", "takes a best utility of 0 for none yet")
def zero_is_unset(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    best = None
    for utility in utilities(evidence, prior, likelihoodTable, rewardTable, actionSpace):
        if not best or utility > best:
            best = utility
    return best


@mistake("getMaxEUFull", "updates the prior again for each action")
def updates_in_the_loop(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    found = []
    for action in actionSpace:
        if evidence is not None:
            prior = solution.getPosterior(prior, likelihoodTable[evidence])
        found.append(solution.getEU(action, prior, rewardTable))
    return max(found)


@mistake("getValueOfInformationFull", "keeps the terms in a dict keyed by probability")
def keyed_by_chance(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    terms = {getMarginalOfEvidence(e): getMaxEU(e) for e in evidenceSpace}
    return sum(p * utility for p, utility in terms.items()) - getMaxEU(None)


@mistake("getValueOfInformationFull", "subtracts the size of the baseline")
def absolute_baseline(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    return sum(getMarginalOfEvidence(e) * getMaxEU(e) for e in evidenceSpace) - abs(getMaxEU(None))
