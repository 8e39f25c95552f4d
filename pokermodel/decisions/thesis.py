"""The plan numbers, opponents and answers for Kuhn poker in Vieira da Costa Cunha's thesis (2022).

The answers were recomputed from the payoffs that it gives.
"""

from fractions import Fraction
from itertools import product

_OUTER = ("raise", "check", "fold")
_MIDDLE = ("raise/call", "raise/fold", "check/call", "check/fold", "fold")
PLAN_NUMBERS = {
    f"K:{king} Q:{queen} J:{jack}": number
    for number, (king, jack, queen) in enumerate(product(_OUTER, _OUTER, _MIDDLE), 1)
}

# The chances that the opponent raises, checks and folds.
OPPONENTS = {
    "bold": (Fraction(8, 10), Fraction(1, 10), Fraction(1, 10)),
    "even": (Fraction(1, 3), Fraction(1, 3), Fraction(1, 3)),
    "timid": (Fraction(1, 10), Fraction(1, 10), Fraction(8, 10)),
}

# The best plans in the normal and in the extensive form, against each of those opponents.
ANSWERS = {
    "maximax": ([*range(1, 17), 21, 26, 31, 36, 41], [1, 6]),
    "maximin": ([9, 10, 14, 15, 24, 25, 29, 30, 39, 40, 44, 45], [9, 10, 14, 15, 24, 25, 29, 30]),
    "laplace": ([6, 8], [6, 8]),
    "hurwicz": ([9, 10, 14, 15], [6, 8]),
    "minimax-regret": ([3, 8, 18, 23], [8]),
    "bernoulli": ([6, 8], [6, 8]),
    "hodges-lehmann": ([9], [8, 9]),
}
