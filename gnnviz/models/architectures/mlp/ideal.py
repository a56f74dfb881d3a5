"""What an MLP could see with perfect weights: a node's own features."""

from dataclasses import dataclass

from gnnviz.graphs.batch import Arcs
from gnnviz.graphs.graph import Ints
from gnnviz.models.architectures.mlp.spec import Spec
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.refinement.ideals import WL, Ideal


@dataclass(frozen=True, kw_only=True)
class Alone(Ideal):
    def describe(self) -> str:
        return "a node's own features, and nothing of its neighbours"

    def gather(self, colours: Ints, arcs: Arcs) -> Ints:
        return colours


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    return Alone()


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    return [Weakness("it sees no edges", WL)]
