# Sample: correct. Lambdas, map and reduce, with parameter names of its own.
import math
import operator
from functools import partial, reduce

mapValues = lambda f, d: dict(zip(d, map(f, d)))
getUnnormalizedPosterior = lambda p, l: mapValues(lambda s: p[s] * l[s], p)
getSumOfProbability = lambda d: reduce(operator.add, d.values())


def normalize(d):
    scale = 1 / getSumOfProbability(d)
    return mapValues(lambda s: d[s] * scale, d)


def getPosterior(p, l):
    return mapValues(lambda s: p[s] * l[s] / getMarginalOfData(p, l), p)


def getMarginalOfData(p, l):
    return math.fsum(getUnnormalizedPosterior(p, l).values())


def getEU(a, belief, table):
    return getMarginalOfData(belief, mapValues(lambda s: table[s][a], table))


def getMaxEUFull(e, p, likelihoods, table, actions):
    belief = getPosterior(p, likelihoods.get(e, dict.fromkeys(p, 1)))
    return sorted(map(partial(getEU, belief=belief, table=table), actions))[-1]


def getValueOfInformationFull(p, results, marginal, best):
    return reduce(lambda total, e: total + marginal(e) * best(e), results, -best(None))
