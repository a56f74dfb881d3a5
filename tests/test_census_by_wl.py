"""A census by WL alone skips work, and still equals one that refines every graph."""

import networkx as nx
import pytest

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.methods import WL
from gnnviz.comparison.pipeline import evaluate
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.graph import Collection
from gnnviz.graphs.named import shorthand
from gnnviz.studies.census import wl_alone
from gnnviz.studies.census.pairs import groups_of, together
from gnnviz.studies.census.tally import Options, tally
from tests.support.graphs import partition

SLOW = ["p20+p20", "p19+p21", "p40", "p40", "c6", "c3+c3"]


def collection(name):
    if name == "directed":
        return [from_networkx(nx.gnm_random_graph(5, 5, seed, True)) for seed in range(200)]
    trees = [from_networkx(tree) for tree in nx.nonisomorphic_trees(9)][1:]
    slow = list(map(shorthand, SLOW))
    return {"trees": trees, "slow first": slow + trees, "slow last": trees + slow}[name]


@pytest.mark.parametrize("layers", [None, 0, 1, 5])
@pytest.mark.parametrize("pairs", [False, True])
@pytest.mark.parametrize("name", ["trees", "slow first", "slow last", "directed"])
def test_it_equals_the_full_refinement(name, pairs, layers, monkeypatch):
    monkeypatch.setattr(wl_alone, "_SAMPLE", 10)
    graphs = collection(name)
    found = tally(Collection.of(name, *graphs), [WL], Options(pairs=pairs, layers=layers))
    full = Experiment(join(graphs), None, groups_of(len(graphs), pairs), layers, layers)
    rounds = evaluate([WL], full)[0].graph_classes
    assert (found.rows[0].counts, found.depth) == (tuple(map(together, rounds)), full.depth)
    for ours, theirs in (
        (found.rows[0].classes, rounds[-1]),
        (found.stable, full.stable_graph_classes),
    ):
        assert partition(ours.tolist()) == partition(theirs.tolist())
