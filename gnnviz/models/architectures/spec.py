"""What every model's spec has. Nothing here needs torch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from importlib import import_module
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_args

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import EdgeInput
from gnnviz.models.aggregation import pyg
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.aggregation.scalers import scaler
from gnnviz.models.refinement.ideals import Ideal

# Each is a folder beside this file, with the modules spec, ideal, layer and script.
FAMILIES = ("gin", "pna", "gcn", "gat", "sage", "mlp", "agg")

Readout = Literal["sum", "mean", "max"]
ReadoutLayers = Literal["all", "last"]
_COMMON = ("family", "bias", "width", "readout", "readout_layers")


def part(family: str, name: Literal["spec", "ideal", "layer", "script"]) -> Any:
    """One module of an architecture's folder."""
    check_choice(family, FAMILIES, "family")
    return import_module(f"gnnviz.models.architectures.{family}.{name}")


def check_choice(value: object, choices: tuple[str, ...], what: str) -> None:
    if value not in choices:
        raise InputError(f"There is no {what} {quoted(value)}. Use one of: {', '.join(choices)}.")


class Control(NamedTuple):
    """How the model editor offers an option. `choices` maps each value to its label."""

    field: str
    label: str
    choices: Mapping[Any, str] | None = None
    several: bool = False  # of the choices at once
    help: str | None = None
    typed: str = ""  # an example, where a formula can be typed in too


class Weakness(NamedTuple):
    """A way in which an ideal falls short of WL: in words, and as the ideal that lacks it."""

    words: str
    cured: Ideal
    needs_loops: bool = False  # it is a weakness only on graphs that have loops


class _ByFamily(type):
    """Makes `ModelSpec(family="gat")` an instance of that architecture's own class."""

    def __call__(cls, **given: Any) -> Any:
        family: Any = given.setdefault("family", cls.FAMILY)  # type: ignore[attr-defined]
        kind = part(family, "spec").Spec
        for name in given:
            check_choice(name, tuple(field.name for field in fields(kind)), "field")
        return type.__call__(kind, **given)


@dataclass(frozen=True, kw_only=True)
class ModelSpec(metaclass=_ByFamily):
    """An architecture and its options. Depth and seed are chosen where it is run.

    An option that a family does not take must be left at its default.

    Attributes:
        family: "gin", "pna", "gcn", "gat", "sage", "mlp" or "agg".
        bias: Whether linear maps have a bias.
        width: The length of every hidden vector.
        readout: How nodes are pooled: "sum", "mean" or "max".
        readout_layers: Whether "all" layers are pooled, or the "last".
        aggregators: For "pna", any names, formulas or PyG `Aggregation`s, and for "agg" one. For
            "gin", one of sum, mean and max. For "sage", mean or max.
        edge_features: For "pna", "gat" and a "gin" sum: whether it reads the graphs' edge labels.
            For "gcn": whether it reads their weights.
        epsilon: For a "gin" sum: the centre is weighted by 1 + ε.
        learn_epsilon: Whether ε is a parameter, starting from `epsilon`.
        update: For "gin": a two-layer ReLU "mlp", one "linear" layer with ReLU,
            or a two-layer MLP with "sine" activations.
        scalers: For "pna": identity, amplification, attenuation, linear, "alpha=0.5" or a formula
            in d.
        towers: For "pna": the number of groups that the features are split into.
        heads: For "gat": the number of attention heads, which share the width.
        dynamic: For "gat": whether it is GATv2.
        messages: For "agg": whether they are "learned", or the neighbours' "raw" vectors.
    """

    # These fields are public on every spec, and stored files hold them all. An architecture's
    # further options are fields of its own class.
    family: str = "gin"
    aggregators: tuple[str, ...] = ("sum",)
    scalers: tuple[str, ...] = ("identity",)
    epsilon: float = 0.0
    learn_epsilon: bool = False
    update: str = "linear"
    bias: bool = True
    edge_features: bool = False
    towers: int = 1
    width: int = 32
    readout: Readout = "sum"
    readout_layers: ReadoutLayers = "all"

    FAMILY: ClassVar[str] = "gin"
    NEEDS: ClassVar[EdgeInput] = EdgeInput.VALUES  # the least that `edge_features` can read
    SIZES: ClassVar[tuple[str, ...]] = ()  # options that can change, as the width can, in a preset

    def __post_init__(self) -> None:
        self._spell("aggregators", limits.AGGREGATORS, lambda x: aggregator(pyg.as_text(x)).text)
        self._spell("scalers", limits.SCALERS, lambda x: scaler(str(x)).text)
        check_choice(self.readout, get_args(Readout), "readout")
        check_choice(self.readout_layers, get_args(ReadoutLayers), "readout layers")
        self._check_whole("width", limits.WIDTH, "The width")
        self.check()
        taken = {*_COMMON, *(control.field for control in self.controls())}
        for field in fields(self):
            if field.name not in taken and getattr(self, field.name) != field.default:
                raise InputError(f"{self.name()} does not take the option {field.name}.")

    # What an architecture's class defines.

    def check(self) -> None:
        """Refuse values that its options cannot have."""

    def controls(self) -> list[Control]:
        """The options that it takes, beside those of every model."""
        return []

    def name(self) -> str:
        """Its title, where it is no preset."""
        raise NotImplementedError

    def sizes(self) -> list[str]:
        """Words such as "4 heads" for each of its SIZES that is not at its default."""
        return []

    def keeps_one_direction(self, reads_edges: bool) -> bool:
        """Whether, from one number of one sign a node, every embedding is a multiple of one vector,
        by a factor that no weight enters. Without a bias, ReLU is then linear."""
        return False

    def with_option(self, field: str, value: Any) -> Self:
        """A copy with one option changed, and any that depend on it."""
        return replace(self, **{field: value})

    # What follows from that.

    def reads(self, edges: EdgeInput) -> bool:
        """Whether it reads what the edges offer."""
        return self.edge_features and edges >= self.NEEDS

    def ideal(self, edges: EdgeInput) -> Ideal:
        """What it could see with perfect weights."""
        found: Ideal = part(self.family, "ideal").ideal(self, self.reads(edges))
        return replace(found, edge_labels=self.reads(edges) or not edges)

    def weaknesses(self, edges: EdgeInput) -> list[Weakness]:
        """The ways in which that ideal falls short of WL."""
        ideal = self.ideal(edges)
        blind = Weakness("it does not read edge labels", replace(ideal, edge_labels=True))
        found = [*part(self.family, "ideal").weaknesses(self, ideal), blind]
        return [weakness for weakness in found if weakness.cured != ideal]

    @property
    def preset(self) -> str | None:
        """The name of the preset that this equals apart from its sizes and readout, if any."""
        usual = {field.name: field.default for field in fields(self)}
        free = ("width", "readout", "readout_layers", *self.SIZES)
        plain = vars(self) | {name: usual[name] for name in free}
        presets = part(self.family, "spec").PRESETS
        return next((key for key, (_, spec) in presets.items() if vars(spec) == plain), None)

    @property
    def title(self) -> str:
        """A short name for people, with whatever differs from the preset."""
        key = self.preset
        words = [part(self.family, "spec").PRESETS[key][0] if key else self.name(), *self.sizes()]
        if self.width != ModelSpec.width:
            words.append(f"width {self.width}")
        if self.readout != "sum":
            words.append(f"{self.readout} readout")
        if self.readout_layers == "last":
            words.append("last layer")
        return ", ".join(words)

    @property
    def untrained(self) -> "ModelSpec":
        return self

    @property
    def reaches_ideal(self) -> bool:
        """Whether its aggregators are known to keep all that its ideal credits them with."""
        chosen = [aggregator(text) for text in self.aggregators]
        most = max(a.captures for a in chosen)
        named = all(scaler(text).alpha is not None or text == "linear" for text in self.scalers)
        return named and any(a.reaches_bound and a.captures == most for a in chosen)

    def _spell(self, field: str, most: int, spelling: Callable[[object], str]) -> None:
        """Hold formulas in their standard spelling, so that equal models compare equal."""
        given = getattr(self, field)
        given = [given] if isinstance(given, str) or pyg.is_aggregation(given) else list(given)
        limits.check(len(given), most, field, "The model")
        object.__setattr__(self, field, tuple(dict.fromkeys(map(spelling, given))))

    def _check_whole(self, field: str, most: int, what: str) -> None:
        limits.check_whole(getattr(self, field), 1, most, what)
        object.__setattr__(self, field, int(getattr(self, field)))  # NumPy's integers pass, too

    def check_shares(self, field: str) -> None:
        """Refuse a number of towers or heads that cannot share the width equally."""
        self._check_whole(field, self.width, f"The number of {field}")
        if self.width % (count := getattr(self, field)):
            raise InputError(f"A width of {self.width} does not split into {count} {field}.")

    def shares(self) -> dict[int, str]:
        """The numbers of towers or heads that share the width equally."""
        return {n: str(n) for n in range(1, self.width + 1) if self.width % n == 0}


@dataclass(frozen=True)
class TrainedSpec:
    """An architecture, and the key under which a visitor's trained weights are kept."""

    untrained: ModelSpec
    weights: str

    @property
    def title(self) -> str:
        return f"{self.untrained.title}, trained"
