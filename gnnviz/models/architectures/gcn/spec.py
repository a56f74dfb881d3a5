"""GCN's option and preset."""

from dataclasses import dataclass

from gnnviz.graphs.batch import EdgeInput
from gnnviz.models.architectures.spec import Control, ModelSpec


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    edge_features: bool = True

    FAMILY = "gcn"
    NEEDS = EdgeInput.WEIGHTS

    def controls(self) -> list[Control]:
        about = "One positive number an edge is its weight. GCN reads no other edge labels."
        return [Control("edge_features", "Read edge weights", help=about)]

    def keeps_one_direction(self, reads_edges: bool) -> bool:
        return not self.bias

    def name(self) -> str:
        return "GCN" if self.bias else "GCN, no bias"


PRESETS = {"gcn-sym": ("GCN", Spec())}
