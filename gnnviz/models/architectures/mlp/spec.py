"""The MLP's preset. It has no options of its own."""

from dataclasses import dataclass

from gnnviz.models.architectures.spec import ModelSpec


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    FAMILY = "mlp"

    def name(self) -> str:
        return "Edgeless MLP" if self.bias else "Edgeless MLP, no bias"


PRESETS = {"mlp": ("Edgeless MLP", Spec())}
