"""PNA's options and presets."""

from dataclasses import dataclass, replace

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.scalers import SCALERS, scaler_alpha
from gnnviz.models.architectures.spec import Control, ModelSpec, check_choice


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    FAMILY = "pna"
    SIZES = ("towers",)

    @property
    def scales(self) -> bool:
        """Whether any scaler depends on the degree."""
        return any(scaler_alpha(name) != 0 for name in self.scalers)

    def check(self) -> None:
        if not self.aggregators or not self.scalers:
            raise InputError("A model needs at least one aggregator and one scaler.")
        for name in self.aggregators:
            check_choice(name, tuple(AGGREGATORS), "aggregator")
        limits.check(len(self.scalers), limits.SCALERS, "scalers", "The model")
        for name in self.scalers:
            scaler_alpha(name)
        self.check_shares("towers")

    def controls(self) -> list[Control]:
        return [
            Control("aggregators", "Aggregators", {n: n for n in AGGREGATORS}, several=True),
            Control("scalers", "Scalers", {n: n for n in (*SCALERS, *self.scalers)}, several=True),
            Control("towers", "Towers", self.shares()),
            Control("edge_features", "Read edge labels"),
        ]

    def name(self) -> str:
        plain = self.scalers == ("identity",)
        if plain and len(self.aggregators) == 1:
            return f"{self.aggregators[0].capitalize()} of neighbours"
        return f"PNA: {'/'.join(self.aggregators)}" + f" × {'/'.join(self.scalers)}" * (not plain)

    def sizes(self) -> list[str]:
        return [f"{self.towers} towers"] * (self.towers > 1)


_PLAIN = Spec(aggregators=("mean", "std", "max", "min"), edge_features=True)
PRESETS = {
    "pna": ("PNA", replace(_PLAIN, scalers=("identity", "amplification", "attenuation"))),
    "pna-no-scalers": ("PNA, no scalers", _PLAIN),
}
