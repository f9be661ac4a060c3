"""Wrong versions that were written after the first round's misses had been mended."""

from grader import mistake, solution


def belief_after(evidence, prior, test):
    return prior if evidence is None else solution.getPosterior(prior, test[evidence])


@mistake("getUnnormalizedPosterior", "sorts the keys but not the values")
def sorted_keys(prior, likelihood):
    return dict(zip(sorted(prior), (p * likelihood[s] for s, p in prior.items()), strict=True))


@mistake("normalize", "leaves a distribution alone unless its total is below 1")
def only_scales_up(unnormalizedDistribution):
    total = min(1, sum(unnormalizedDistribution.values()))
    return {s: p / total for s, p in unnormalizedDistribution.items()}


@mistake("getPosterior", "returns the prior when it is not updated much")
def skips_weak_evidence(prior, likelihood):
    if max(likelihood.values()) - min(likelihood.values()) < 1e-3:
        return dict(prior)
    return solution.getPosterior(prior, likelihood)


@mistake("getMarginalOfData", "rounds to eight places")
def rounded_marginal(prior, likelihood):
    return round(solution.getMarginalOfData(prior, likelihood), 8)


@mistake("getEU", "finds the action's column in the first state's row")
def column_by_position(action, sDistribution, rewardTable):
    column = list(next(iter(rewardTable.values()))).index(action)
    return sum(p * list(rewardTable[s].values())[column] for s, p in sDistribution.items())


@mistake("getEU", "truncates rewards to integers")
def whole_rewards(action, sDistribution, rewardTable):
    return sum(p * int(rewardTable[s][action]) for s, p in sDistribution.items())


@mistake("getMaxEUFull", "takes the action that is best in the likeliest state")
def likeliest_state(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    belief = belief_after(evidence, prior, likelihoodTable)
    row = rewardTable[max(belief, key=belief.get)]
    return solution.getEU(max(actionSpace, key=row.get), belief, rewardTable)


@mistake("getMaxEUFull", "takes the largest key of a dict of utilities")
def largest_name(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    belief = belief_after(evidence, prior, likelihoodTable)
    return solution.getEU(max(actionSpace), belief, rewardTable)


@mistake("getMaxEUFull", "takes any evidence but the first to be its complement")
def complement_of_the_first(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    first, row = next(iter(likelihoodTable.items()))
    if evidence not in (None, first):
        likelihoodTable = {evidence: {s: 1 - p for s, p in row.items()}}
    return solution.getMaxEUFull(evidence, prior, likelihoodTable, rewardTable, actionSpace)


@mistake("getMaxEUFull", "compares utilities as whole numbers")
def compares_rounded(evidence, prior, likelihoodTable, rewardTable, actionSpace):
    belief = belief_after(evidence, prior, likelihoodTable)
    return max((solution.getEU(a, belief, rewardTable) for a in actionSpace), key=round)


@mistake("getValueOfInformationFull", "skips evidence that is unlikely")
def skips_rare_evidence(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    likely = [e for e in evidenceSpace if getMarginalOfEvidence(e) > 0.001]
    return sum(getMarginalOfEvidence(e) * getMaxEU(e) for e in likely) - getMaxEU(None)


@mistake("getValueOfInformationFull", "has as many kinds of evidence as there are states")
def zips_with_the_prior(prior, evidenceSpace, getMarginalOfEvidence, getMaxEU):
    kinds = [e for e, _ in zip(evidenceSpace, prior, strict=False)]
    return sum(getMarginalOfEvidence(e) * getMaxEU(e) for e in kinds) - getMaxEU(None)
