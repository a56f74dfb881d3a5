"""Specs, and what it takes to add an architecture or a method."""

import copy
import pickle
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, replace

import pytest

from gnnviz import InputError, ModelSpec, load, preset
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Exact
from gnnviz.comparison.pipeline import evaluate
from gnnviz.graphs.batch import join
from gnnviz.jobs import placement
from gnnviz.models.architectures import PRESETS
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.ranks import common_refinement
from tests.support.app import ROOT


@pytest.mark.parametrize("spec", PRESETS.values(), ids=PRESETS)
def test_a_spec_is_a_plain_value(spec):
    for other in (ModelSpec(**asdict(spec)), copy.deepcopy(spec), pickle.loads(pickle.dumps(spec))):
        assert (other, hash(other), isinstance(other, ModelSpec)) == (spec, hash(spec), True)


def test_titles():
    names = ("gcn", "gcn-sym", "sage", "sage-mean")
    assert [PRESETS[n].title for n in names] == [
        "Mean GCN",
        "GCN",
        "GraphSAGE, max",
        "GraphSAGE, mean",
    ]
    assert preset("gatv2", heads=1, width=8).title == "GATv2, 1 head, width 8"
    assert replace(preset("max-1"), family="sage", bias=False) == preset("sage")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "gat", "heads": 5}, "does not split into 5 heads"),
        ({"family": "gat", "towers": 2}, "GAT does not take the option towers"),
        ({"family": "gcn", "towers": 2}, "GCN does not take the option towers"),
        ({"aggregators": "mean", "epsilon": 1}, "does not take the option epsilon"),
        ({"heads": 2}, "no field 'heads'"),
        ({"family": "nn"}, "no family 'nn'"),
    ],
)
def test_an_option_that_a_family_lacks_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        ModelSpec(**options)


def test_a_new_architecture_is_one_folder_and_one_line(tmp_path):
    package = shutil.copytree(ROOT / "gnnviz", tmp_path / "gnnviz") / "models/architectures"
    for file in shutil.copytree(package / "gcn", package / "twin").glob("*.py"):
        text = file.read_text("utf-8").replace(".gcn.", ".twin.").replace('"gcn"', '"twin"')
        file.write_text(text.replace('"gcn-sym": ("GCN"', '"twin": ("Twin"'), "utf-8")
    listing = (package / "spec.py").read_text("utf-8")
    (package / "spec.py").write_text(
        listing.replace("FAMILIES = (", 'FAMILIES = ("twin", '), "utf-8"
    )
    code = """
import gnnviz
from gnnviz.cli import main
from gnnviz.exports.script import script
from gnnviz.views.workspace import from_link
from gnnviz.views.workspace.analysis import analyse
workspace = from_link(gnnviz.compare("p4", "claw", "twin").link().partition("w=")[2])
exec(script(workspace.graphs, analyse(workspace, "cpu", {}).results[1].forward, None, ""), {})
main("census csl --method twin --method ideal:twin".split())
main("train karate --model twin --epochs 1".split())
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, input="", capture_output=True, text=True
    )
    for words in ("Verdict: separated", "Twin: ideal", "Twin  "):
        assert words in done.stdout, done.stderr


def test_a_new_exact_method_only_has_to_refine():
    @dataclass(frozen=True)
    class Degrees(Exact):
        title = "Degrees"

        def refine(self, experiment):
            return Refinement((common_refinement([experiment.batch.degree]),), 0)

    def run(*names, **options):
        return evaluate([Degrees()], Experiment(join(list(map(load, names))), **options))[0]

    assert run("p4", "claw").sentence == "Degrees tells them apart in round 0."
    assert run("p6", "p3+c3").verdict == "degrees-limit"
    groups = common_refinement([join([load("p3")]).features.codes])
    assert len({*run("p6", "p3+c3", "c6", groups=groups).graph_classes[-1]}) == 2


def test_one_rule_places_all_work():
    estimates = (placement.cubic(30), placement.reading(10), placement.cubic(500))
    assert list(map(placement.place, estimates)) == ["here", "short", "long"]
