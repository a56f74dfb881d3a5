"""GCN's preset. It has no options of its own."""

from dataclasses import dataclass

from gnnviz.architectures.spec import ModelSpec


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    FAMILY = "gcn"

    def keeps_one_direction(self, reads_edges: bool) -> bool:
        return not self.bias

    def name(self) -> str:
        return "GCN" if self.bias else "GCN, no bias"


PRESETS = {"gcn-sym": ("GCN", Spec())}
