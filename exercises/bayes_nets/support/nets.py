"""Example nets to try your functions on. Importing * from here also gives all of bayes_api."""

from bayes_api import *  # noqa: F403
from bayes_api import BayesNet

# Two causes of one effect.
net_lawn = BayesNet(
    ["Rain", "Hose", "Wet"],
    edges=[("Rain", "Wet"), ("Hose", "Wet")],
    tables={
        "Rain": {(): {True: 0.3}},
        "Hose": {(): {True: 0.2}},
        "Wet": {
            (False, False): {True: 0.05},
            (False, True): {True: 0.8},
            (True, False): {True: 0.7},
            (True, True): {True: 0.95},
        },
    },
)

# Variables that are not boolean.
net_commute = BayesNet(
    ["Sky", "Travel", "Late"],
    edges=[("Sky", "Travel"), ("Travel", "Late")],
    domains={"Sky": ("sun", "rain", "snow"), "Travel": ("bike", "bus")},
    tables={
        "Sky": {(): {"sun": 0.6, "rain": 0.3}},
        "Travel": {("sun",): {"bike": 0.9}, ("rain",): {"bike": 0.4}, ("snow",): {"bike": 0.1}},
        "Late": {("bike",): {True: 0.1}, ("bus",): {True: 0.35}},
    },
)

# Edges only, for ancestry and d-separation.
net_kite = BayesNet(
    ["A", "B", "C", "D", "E", "F"],
    edges=[("A", "B"), ("A", "C"), ("B", "D"), ("C", "D"), ("D", "E"), ("F", "C")],
)
