"""Random formulas, for property tests."""

import random

from gnnviz.models.aggregation.catalogue import BUILT_IN, Capture

_FUNCTIONS = ("exp", "log", "sqrt", "abs", "relu", "tanh")


def random_formula(seed, bound=Capture.MULTISET):
    """A formula that uses nothing which sees more than `bound`."""
    rng = random.Random(seed)
    reductions = [name for name, entry in BUILT_IN.items() if entry.captures <= bound]
    reductions = [name for name in reductions if name < "moment5" or name > "moment8"]

    def part(depth, reduced):
        kind = rng.random()
        if depth <= 0:
            if not reduced and kind < 0.7:
                return f"{rng.choice(reductions)}(x)"
            leaves = ["2", "0.5", "3"] + (["x"] * 6 if reduced else [])
            return rng.choice([*leaves, "d"] if bound == Capture.MULTISET else leaves)
        if kind < 0.35:
            return f"{rng.choice(reductions)}({part(depth - 1, True)})"
        if kind < 0.55:
            return f"{rng.choice(_FUNCTIONS)}({part(depth - 1, reduced)})"
        if kind < 0.65:
            return f"({part(depth - 1, reduced)})^{rng.choice(['2', '3', '-1', '0.5', '(1/3)'])}"
        if kind < 0.7:
            return f"(-{part(depth - 1, reduced)})"
        return f"({part(depth - 1, reduced)} {rng.choice('+-*/')} {part(depth - 1, reduced)})"

    return part(3, False)
