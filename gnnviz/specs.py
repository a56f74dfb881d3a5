"""Model specs and presets. Nothing here needs torch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from gnnviz import limits
from gnnviz.aggregators import AGGREGATORS, View
from gnnviz.errors import InputError, quoted

Family = Literal["gin", "pna", "sage"]
Update = Literal["mlp", "linear", "sine"]
Readout = Literal["sum", "mean", "max"]
ReadoutLayers = Literal["all", "last"]


_NAMED_ALPHAS = {"identity": 0.0, "amplification": 1.0, "attenuation": -1.0}
SCALERS = (*_NAMED_ALPHAS, "linear")


def scaler_alpha(name: str) -> float | None:
    """The α of the scaler S(d, α) with this name, or None for the linear scaler."""
    if name == "linear":
        return None
    if name in _NAMED_ALPHAS:
        return _NAMED_ALPHAS[name]
    try:
        alpha = float(name.removeprefix("alpha=")) if name.startswith("alpha=") else math.nan
    except ValueError:
        alpha = math.nan
    if not -1 <= alpha <= 1:
        raise InputError(
            f"There is no scaler {quoted(name)}. Use {', '.join(SCALERS)}, "
            "or alpha=A with A from -1 to 1."
        )
    return alpha


def scaler_name(alpha: float) -> str:
    """The name of S(d, α)."""
    named = {value: name for name, value in _NAMED_ALPHAS.items()}
    return named.get(alpha, f"alpha={alpha:g}")


@dataclass(frozen=True)
class Sight:
    """What one round of refinement may look at. The defaults are WL's."""

    view: View = View.MULTISET
    centre_apart: bool = True  # if not, a node's own colour is one more neighbour
    degree: bool = False  # seen beside the set; the other views fold it in
    edge_labels: bool = True

    def describe(self) -> str:
        seen = {View.SET: "set", View.PROPORTIONS: "proportions", View.MULTISET: "multiset"}
        if not self.centre_apart:
            return f"the {seen[self.view]} of classes around a node, its own mixed in"
        own = "a node's own class, its degree" if self.degree else "a node's own class"
        return f"{own} and the {seen[self.view]} of its neighbours' classes"


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """An architecture. Depth and seed are chosen where it is run.

    Attributes:
        family: "gin" folds the centre into one aggregate (GCN is its one-layer mean),
            "pna" and "sage" keep the centre apart.
        aggregators: Names among sum, mean, max, min, std and moment3 to moment8.
            "gin" takes one of sum, mean and max, and "sage" takes max.
        scalers: For "pna": identity, amplification, attenuation, linear or "alpha=0.5".
        epsilon: For a "gin" sum: the centre is weighted by 1 + ε.
        learn_epsilon: Whether ε is a parameter, starting from `epsilon`.
        update: For "gin": a two-layer ReLU "mlp", one "linear" layer with ReLU,
            or a two-layer MLP with "sine" activations.
        bias: Whether linear maps have a bias.
        edge_features: Whether messages use edge labels, where the graphs have them.
            For "pna" and for a "gin" sum.
        towers: For "pna": the number of groups that the features are split into.
        width: The length of every hidden vector.
        readout: How nodes are pooled: "sum", "mean" or "max".
        readout_layers: Whether "all" layers are pooled, or the "last".
    """

    family: Family = "gin"
    aggregators: tuple[str, ...] = ("sum",)
    scalers: tuple[str, ...] = ("identity",)
    epsilon: float = 0.0
    learn_epsilon: bool = False
    update: Update = "linear"
    bias: bool = True
    edge_features: bool = False
    towers: int = 1
    width: int = 32
    readout: Readout = "sum"
    readout_layers: ReadoutLayers = "all"

    def __post_init__(self) -> None:
        for field in ("aggregators", "scalers"):
            names = getattr(self, field)
            names = (names,) if isinstance(names, str) else names
            object.__setattr__(self, field, tuple(dict.fromkeys(map(str, names))))
        self._check_fields()
        self._check_family()
        for field in ("width", "towers"):  # NumPy's integers pass the checks, too
            object.__setattr__(self, field, int(getattr(self, field)))

    def _check_fields(self) -> None:
        for field, choices in (
            ("family", Family),
            ("update", Update),
            ("readout", Readout),
            ("readout_layers", ReadoutLayers),
        ):
            _check_choice(getattr(self, field), get_args(choices), field.replace("_", " "))
        if not self.aggregators or not self.scalers:
            raise InputError("A model needs at least one aggregator and one scaler.")
        for name in self.aggregators:
            _check_choice(name, tuple(AGGREGATORS), "aggregator")
        limits.check(len(self.scalers), limits.SCALERS, "scalers", "The model")
        for name in self.scalers:
            scaler_alpha(name)
        limits.check_whole(self.width, 1, limits.WIDTH, "The width")
        limits.check_whole(self.towers, 1, self.width, "The number of towers")
        if self.width % self.towers:
            raise InputError(f"A width of {self.width} does not split into {self.towers} towers.")
        if not isinstance(self.epsilon, int | float) or not abs(self.epsilon) <= 100:
            raise InputError(f"ε must be a number from -100 to 100, not {self.epsilon!r}.")

    def _check_family(self) -> None:
        gin_sum = self.family == "gin" and self.aggregators == ("sum",)
        if self.family == "gin" and self.aggregators not in (("sum",), ("mean",), ("max",)):
            raise InputError("The gin family takes one aggregator: sum, mean or max.")
        if self.family == "sage" and self.aggregators != ("max",):
            raise InputError("The sage family takes one aggregator: max.")
        if self.family != "pna" and (self.scalers != ("identity",) or self.towers != 1):
            raise InputError("Only the pna family has scalers and towers.")
        if self.family != "gin" and self.update != "linear":
            raise InputError("Only the gin family has a choice of update.")
        if (self.epsilon or self.learn_epsilon) and not gin_sum:
            raise InputError("Only a gin with the sum aggregator has an ε.")
        if self.edge_features and not (gin_sum or self.family == "pna"):
            raise InputError("Only pna, and a gin with the sum aggregator, take edge features.")

    def sight(self, has_edge_labels: bool) -> Sight:
        """What this architecture could see with perfect weights: its ideal."""
        view = max(AGGREGATORS[name].view for name in self.aggregators)
        degree = any(scaler_alpha(name) != 0 for name in self.scalers)
        if degree and view == View.PROPORTIONS:
            view = View.MULTISET
        # An edge's label enters its message and not the centre, which sets the centre apart.
        edges = self.edge_features and has_edge_labels
        apart = self.family != "gin" or self.epsilon != 0 or self.learn_epsilon or edges
        return Sight(view, apart, degree and view == View.SET, edges or not has_edge_labels)

    @property
    def untrained(self) -> "ModelSpec":
        return self

    @property
    def preset(self) -> str | None:
        """The preset that this is, its width, towers and readout aside."""
        plain = replace(self, towers=1, width=ModelSpec.width, readout="sum", readout_layers="all")
        return next((name for name, spec in PRESETS.items() if spec == plain), None)

    @property
    def title(self) -> str:
        """A short name for people, with whatever differs from the preset."""
        if self.preset:
            parts = [_PRESETS[self.preset][0]]
        elif self.family == "pna" and len(self.aggregators) == 1 and self.scalers == ("identity",):
            parts = [f"{self.aggregators[0].capitalize()} of neighbours"]
        elif self.family == "pna":
            scaled = f" × {'/'.join(self.scalers)}" * (self.scalers != ("identity",))
            parts = [f"PNA: {'/'.join(self.aggregators)}{scaled}"]
        elif self.family == "gin":
            parts = [f"GIN: {self.aggregators[0]}", self.update]
            parts += [f"ε = {self.epsilon:g}"] * (self.aggregators == ("sum",))
        else:
            parts = ["GraphSAGE with bias"]
        parts += [f"{self.towers} towers"] * (self.towers > 1)
        parts += [f"width {self.width}"] * (self.width != ModelSpec.width)
        parts += [f"{self.readout} readout"] * (self.readout != "sum")
        parts += ["last layer"] * (self.readout_layers == "last")
        return ", ".join(parts)


@dataclass(frozen=True, kw_only=True)
class TrainedSpec(ModelSpec):
    """An architecture, and the key under which a visitor's trained weights are kept."""

    weights: str

    @property
    def untrained(self) -> ModelSpec:
        return ModelSpec(**{name: value for name, value in vars(self).items() if name != "weights"})

    @property
    def title(self) -> str:
        return f"{self.untrained.title}, trained"


def _check_choice(value: object, choices: tuple[str, ...], what: str) -> None:
    if value not in choices:
        raise InputError(f"There is no {what} {quoted(value)}. Use one of: {', '.join(choices)}.")


_GIN_0 = ModelSpec(update="mlp", edge_features=True)
_PNA = ModelSpec(family="pna", aggregators=("mean", "std", "max", "min"), edge_features=True)
_PRESETS: dict[str, tuple[str, ModelSpec]] = {
    "gin": ("GIN", replace(_GIN_0, epsilon=0.5, learn_epsilon=True)),
    "gin-injective": ("GIN, injective", replace(_GIN_0, epsilon=0.5, update="sine")),
    "pna": ("PNA", replace(_PNA, scalers=("identity", "amplification", "attenuation"))),
    "pna-no-scalers": ("PNA, no scalers", _PNA),
    "sage": ("GraphSAGE", ModelSpec(family="sage", aggregators=("max",), bias=False)),
    "gin-0": ("GIN-0", _GIN_0),
    "sum-1": ("Sum, one layer", replace(_GIN_0, update="linear")),
    "mean-mlp": ("Mean, MLP", ModelSpec(aggregators=("mean",), update="mlp")),
    "gcn": ("GCN", ModelSpec(aggregators=("mean",), bias=False)),
    "max-mlp": ("Max, MLP", ModelSpec(aggregators=("max",), update="mlp")),
    "max-1": ("Max, one layer", ModelSpec(aggregators=("max",))),
}
PRESETS: dict[str, ModelSpec] = {name: spec for name, (_, spec) in _PRESETS.items()}


def preset(name: str, **changes: object) -> ModelSpec:
    """The preset with this name, with any fields changed: `preset("gin", width=4)`."""
    _check_choice(name, tuple(PRESETS), "model")
    for field in changes:
        _check_choice(field, tuple(vars(PRESETS[name])), "field")
    return replace(PRESETS[name], **changes)  # type: ignore[arg-type]


def presets(*names: str) -> tuple[ModelSpec, ...]:
    return tuple(map(preset, names))


def distinct_titles(specs: Sequence[ModelSpec]) -> list[str]:
    """Their titles, with its place from 1 after each that another model shares."""
    titles = [spec.title for spec in specs]
    return [t if titles.count(t) == 1 else f"{t} ({i})" for i, t in enumerate(titles, 1)]


def file_stems(specs: Sequence[ModelSpec]) -> list[str]:
    """A file name for each, without a suffix, and no two alike."""
    names = [spec.preset or "model" for spec in specs]
    return [n if names.count(n) == 1 else f"{n}_{i}" for i, n in enumerate(names, 1)]
