"""GAT's options and presets."""

from dataclasses import dataclass

from gnnviz.errors import InputError, counted
from gnnviz.models.architectures.spec import Control, ModelSpec


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    edge_features: bool = True
    heads: int = 4
    dynamic: bool = False  # GATv2

    FAMILY = "gat"
    SIZES = ("heads",)

    def check(self) -> None:
        self.check_shares("heads")
        if not isinstance(self.dynamic, bool):
            raise InputError(f"dynamic must be True or False, not {self.dynamic!r}.")

    def controls(self) -> list[Control]:
        about = "GATv2's ranking of the neighbours can depend on the node that attends."
        return [
            Control("heads", "Heads", self.shares()),
            Control("dynamic", "Dynamic attention (GATv2)", help=about),
            Control("edge_features", "Read edge labels"),
        ]

    def name(self) -> str:
        name = "GATv2" if self.dynamic else "GAT"
        return name if self.bias else f"{name}, no bias"

    def sizes(self) -> list[str]:
        return [] if self.heads == Spec.heads else [counted(self.heads, "head")]


PRESETS = {"gat": ("GAT", Spec()), "gatv2": ("GATv2", Spec(dynamic=True))}
