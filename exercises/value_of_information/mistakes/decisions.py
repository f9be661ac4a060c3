"""Wrong versions of getEU, getMaxEUFull and getValueOfInformationFull."""

from collections.abc import Callable
from typing import Any

from grader import mistake, solution

Table = dict[str, float]
Nested = dict[str, Table]
Seen = str | None
Names = list[str]
Number = Callable[[Any], float]

BEST = "getMaxEUFull"
VALUE = "getValueOfInformationFull"
ONE_TERM = "Only one state's term is returned. Add up the terms of all the states."
FLOOR = "The search for the best utility starts too high. Every action's utility can be lower."
ONE_ACTION = "This is the utility of one fixed action. Compare all the actions."
ONE_RESULT = "Only one kind of evidence is counted. The test can give any of them."


def terms(action: str, belief: Table, rewards: Nested) -> list[float]:
    return [p * rewards[state][action] for state, p in belief.items()]


def updated(evidence: Seen, prior: Table, test: Nested) -> Any:
    return prior if evidence is None else solution.getPosterior(prior, test[evidence])


def utilities(belief: Table, rewards: Nested, actions: Names) -> list[float]:
    return [sum(terms(action, belief, rewards)) for action in actions]


def weighted(evidence: Names, marginal: Number, utility: Number) -> list[float]:
    return [marginal(e) * utility(e) for e in evidence]


@mistake("getEU", "The reward table is read as {action: {state: reward}}. States come first.")
def reads_the_table_sideways(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return sum(p * rewardTable[action][state] for state, p in sDistribution.items())


@mistake("getEU", "The rewards are added without being weighted by the states' probabilities.")
def unweighted_rewards(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return sum(row[action] for row in rewardTable.values())


@mistake("getEU", "The sum is divided by the number of states. The weights already average it.")
def averages_again(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return sum(terms(action, sDistribution, rewardTable)) / len(sDistribution)


@mistake("getEU", "The rewards of every action are included. Use only the action asked about.")
def every_action(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return sum(p * sum(rewardTable[state].values()) for state, p in sDistribution.items())


@mistake("getEU", ONE_TERM)
def first_state(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return terms(action, sDistribution, rewardTable)[0]


@mistake("getEU", ONE_TERM)
def last_state(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return terms(action, sDistribution, rewardTable)[-1]


@mistake("getEU", "The action is taken to be a state's name, which holds only for the oil wells.")
def action_as_state(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return sDistribution[action] * rewardTable[action][action]


@mistake("getEU", "Negative rewards are left out. Losses count towards the expectation too.")
def ignores_losses(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    return sum(term for term in terms(action, sDistribution, rewardTable) if term > 0)


@mistake("getEU", "States and rewards are paired by position. Their orders may differ.")
def utility_by_position(action: str, sDistribution: Table, rewardTable: Nested) -> object:
    rows = zip(sDistribution.values(), rewardTable.values(), strict=True)
    return sum(p * row[action] for p, row in rows)


@mistake(BEST, FLOOR)
def maximum_from_zero(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    return max(0, *utilities(updated(evidence, prior, likelihoodTable), rewardTable, actionSpace))


@mistake(BEST, FLOOR)
def maximum_from_minus_one(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    return max(-1, *utilities(updated(evidence, prior, likelihoodTable), rewardTable, actionSpace))


@mistake(BEST, FLOOR)
def maximum_from_a_large_loss(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    belief = updated(evidence, prior, likelihoodTable)
    return max(-9999, *utilities(belief, rewardTable, actionSpace))


@mistake(BEST, "The evidence has no effect. After evidence, use the posterior.")
def ignores_evidence(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    return max(utilities(prior, rewardTable, actionSpace))


@mistake(BEST, "Evidence of None is looked up in the table. It means that the prior applies.")
def looks_up_none(
    evidence: Any, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    belief = solution.getPosterior(prior, likelihoodTable[evidence])
    return max(utilities(belief, rewardTable, actionSpace))


@mistake(BEST, "The utilities are weighted by a posterior that has not been normalized.")
def unnormalized_belief(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    if evidence is not None:
        prior = solution.getUnnormalizedPosterior(prior, likelihoodTable[evidence])
    return max(utilities(prior, rewardTable, actionSpace))


@mistake(BEST, "The utilities are weighted by the likelihood P(e|s), not the posterior P(s|e).")
def likelihood_as_belief(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    belief = prior if evidence is None else likelihoodTable[evidence]
    return max(utilities(belief, rewardTable, actionSpace))


@mistake(BEST, "The best action is returned. Return its expected utility.")
def returns_the_action(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    found = utilities(updated(evidence, prior, likelihoodTable), rewardTable, actionSpace)
    return actionSpace[found.index(max(found))]


@mistake(BEST, "This is the utility of the worst action, in place of the best.")
def minimum(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    return min(utilities(updated(evidence, prior, likelihoodTable), rewardTable, actionSpace))


@mistake(BEST, ONE_ACTION)
def first_action(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    return utilities(updated(evidence, prior, likelihoodTable), rewardTable, actionSpace)[0]


@mistake(BEST, ONE_ACTION)
def last_action(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    return utilities(updated(evidence, prior, likelihoodTable), rewardTable, actionSpace)[-1]


@mistake(BEST, "The best action is chosen for each state, but one action must serve for them all.")
def chooses_per_state(
    evidence: Seen, prior: Table, likelihoodTable: Nested, rewardTable: Nested, actionSpace: Names
) -> object:
    belief = updated(evidence, prior, likelihoodTable)
    return sum(p * max(rewardTable[state].values()) for state, p in belief.items())


@mistake(VALUE, "This is the utility with the test. What you get without it is not subtracted.")
def no_baseline(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    return sum(weighted(evidenceSpace, getMarginalOfEvidence, getMaxEU))


@mistake(VALUE, "The utility without the test is subtracted in full for each kind of evidence.")
def baseline_in_the_loop(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    parts = weighted(evidenceSpace, getMarginalOfEvidence, getMaxEU)
    return sum(part - getMaxEU(None) for part in parts)


@mistake(VALUE, "The sign is reversed. The value is what the test adds.")
def reversed_sign(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    return getMaxEU(None) - sum(weighted(evidenceSpace, getMarginalOfEvidence, getMaxEU))


@mistake(VALUE, "The utilities are added without being weighted by how likely the evidence is.")
def unweighted_utilities(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    return sum(map(getMaxEU, evidenceSpace)) - getMaxEU(None)


@mistake(VALUE, "Every kind of evidence is weighted equally, but some are likelier than others.")
def equal_weights(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    return sum(map(getMaxEU, evidenceSpace)) / len(evidenceSpace) - getMaxEU(None)


@mistake(VALUE, "Only the first two kinds of evidence are counted. A test can have more.")
def two_results_only(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    return sum(weighted(evidenceSpace[:2], getMarginalOfEvidence, getMaxEU)) - getMaxEU(None)


@mistake(VALUE, ONE_RESULT)
def first_result(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    return weighted(evidenceSpace, getMarginalOfEvidence, getMaxEU)[0] - getMaxEU(None)


@mistake(VALUE, ONE_RESULT)
def last_result(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    return weighted(evidenceSpace, getMarginalOfEvidence, getMaxEU)[-1] - getMaxEU(None)


@mistake(VALUE, "Evidence that lowers the utility is left out. Bad news counts too.")
def good_news_only(
    prior: Table, evidenceSpace: Names, getMarginalOfEvidence: Number, getMaxEU: Number
) -> object:
    baseline = getMaxEU(None)
    return sum(getMarginalOfEvidence(e) * max(0, getMaxEU(e) - baseline) for e in evidenceSpace)
