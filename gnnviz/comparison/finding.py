"""What WL, a model's ideal and its real network each answer, and the verdict that follows."""

from dataclasses import dataclass
from typing import Literal

from gnnviz.models.architectures import ModelSpec

Verdict = Literal[
    "separated",
    "isomorphic",
    "wl-limit",
    "weights",
    "readout-limit",
    "too-shallow",
    "architecture-limit",
]
SEEDS = 20
_FLOAT32_NOISE = 1e-6  # relative: about eight units in float32's last place


@dataclass(frozen=True)
class Gap:
    """The largest difference between the two vectors at one layer."""

    layer: int
    size: float
    relative: float


@dataclass(frozen=True)
class Finding:
    """The three levels' answers to one question. Rounds are the first that separates."""

    spec: ModelSpec
    depth: int
    about_nodes: bool
    wl: int | None
    ideal_layers: int | None  # the ideal's layers, at any depth
    ideal: int | None  # the same, seen through this kind of readout
    ideal_here: int | None  # the same, in the layers that this readout pools
    gaps: tuple[Gap, ...]  # where the network separates them
    apart: tuple[bool, ...]  # the same for every layer before any noise, pooled or not
    cancelled_at: int | None  # the network's classes differ there, yet its readout ties
    noise_from: int | None
    reason: str = ""  # why no weights can, where the ideal never does or an aggregate ties
    tie: bool = False  # the first aggregate ties, and the ideal's rounds above allow for that
    numeric: bool = False  # the features are numbers, not labels

    @property
    def model(self) -> int | None:
        return self.gaps[0].layer if self.gaps else None

    @property
    def lost_in_float32(self) -> bool:
        return bool(self.gaps) and all(gap.relative < _FLOAT32_NOISE for gap in self.gaps)

    def verdict(self, isomorphic: bool | None) -> Verdict:
        if self.gaps:
            return "separated"
        if self.wl is None and self.ideal_layers is None:  # on loops, an ideal can pass WL
            return "isomorphic" if isomorphic else "wl-limit"
        if self.ideal_here is not None:
            return "weights"
        if self.ideal_layers is None:
            return "architecture-limit"
        # More depth is no cure if this readout would drop the difference there too.
        if self.ideal_layers <= self.depth or self.ideal is None:
            return "readout-limit"
        return "too-shallow"
