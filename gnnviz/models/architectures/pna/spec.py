"""PNA's options and presets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gnnviz.errors import InputError
from gnnviz.models.aggregation.aggregators import AGGREGATORS, aggregator
from gnnviz.models.aggregation.scalers import SCALERS, scaler
from gnnviz.models.architectures.spec import Control, ModelSpec


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    FAMILY = "pna"
    SIZES = ("towers",)

    @property
    def scales(self) -> bool:
        """Whether any scaler depends on the degree."""
        return any(scaler(text).reads_degree for text in self.scalers)

    def check(self) -> None:
        if not self.aggregators or not self.scalers:
            raise InputError("A model needs at least one aggregator and one scaler.")
        self.check_shares("towers")

    def controls(self) -> list[Control]:
        aggregators = {text: text for text in (*AGGREGATORS, *self.aggregators)}
        scalers = {text: text for text in (*SCALERS, *self.scalers)}
        return [
            Control("aggregators", "Aggregators", aggregators, True, typed="max(x) - min(x)"),
            Control("scalers", "Scalers", scalers, True, typed="1 / sqrt(d)"),
            Control("towers", "Towers", self.shares()),
            Control("edge_features", "Read edge labels"),
        ]

    def name(self) -> str:
        plain = self.scalers == ("identity",)
        if plain and len(self.aggregators) == 1 and self.aggregators[0] in AGGREGATORS:
            return f"{self.aggregators[0].capitalize()} of neighbours"
        title = f"PNA: {_listed([aggregator(text).title for text in self.aggregators])}"
        return title if plain else f"{title} × {_listed(self.scalers)}"

    def sizes(self) -> list[str]:
        return [f"{self.towers} towers"] if self.towers > 1 else []


def _listed(titles: Sequence[str]) -> str:
    """The titles joined by slashes. A formula is bracketed, so that no slash reads as division."""
    return "/".join(f"[{title}]" if " " in title else title for title in titles)


_PLAIN = Spec(aggregators=("mean", "std", "max", "min"), edge_features=True)
PRESETS = {
    "pna": ("PNA", replace(_PLAIN, scalers=("identity", "amplification", "attenuation"))),
    "pna-no-scalers": ("PNA, no scalers", _PLAIN),
}
