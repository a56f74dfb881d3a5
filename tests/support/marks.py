"""Which cases of a test wait for --all."""

import pytest


def slow_but_for(cases, *quick):
    """Each case, which is one value or a tuple of them. All but the `quick` ones are slow."""
    assert set(quick) <= set(cases)
    return [
        case if case in quick else pytest.param(*_values(case), marks=pytest.mark.slow)
        for case in cases
    ]


def _values(case):
    return case if isinstance(case, tuple) else (case,)
