"""The first release's presets still give its embeddings, verdicts, training scores and JSON."""

import json
from pathlib import Path

import pytest

from tests.support.marks import slow_but_for
from tests.support.results import PRESETS, of_preset

RECORDED = json.loads((Path(__file__).parent / "released/results-1.json").read_text())


def check(found, recorded, tolerance, place):
    """Fields may have been added since."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            check(found[key], value, tolerance, f"{place}: {key}")
    elif isinstance(recorded, list):
        for computed, value in zip(found, recorded, strict=True):
            check(computed, value, tolerance, place)
    elif isinstance(recorded, float):
        assert found == pytest.approx(recorded, rel=tolerance, abs=1e-12), place
    else:
        assert found == recorded, place


@pytest.mark.parametrize("name", slow_but_for(PRESETS, "gin", "pna"))
def test_results_are_the_releases(name):
    found = of_preset(name)
    for case, recorded in RECORDED[name].items():
        # Training is in float32, whose rounding depends on the processor.
        check(found[case], recorded, 1e-3 if case.startswith("train") else 1e-7, case)
