"""The versioned state of the pages other than Explore, which their links hold."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, model_validator

from gnnviz import limits
from gnnviz.comparison.methods import BESIDE_WL, IDEAL, method_named
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.aggregation.presets import PRESETS
from gnnviz.models.aggregation.scalers import scaler
from gnnviz.models.aggregation.search import LETTERS, Domain
from gnnviz.models.aggregation.ties import DELTA_RANGE
from gnnviz.models.aggregation.typed import Kind
from gnnviz.models.architectures import AGGREGATOR, preset
from gnnviz.models.architectures import PRESETS as MODEL_PRESETS
from gnnviz.models.architectures.stored import StoredSpec
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.training.catalogue import DATA_SET, LINE_UPS, TASKS
from gnnviz.studies.training.plan import Settings
from gnnviz.studies.training.task import Kind as TargetKind

VERSION = 3
TEXT = 20_000  # characters in one field
Text = Annotated[str, Field(max_length=TEXT)]
Delta = Annotated[float, Field(ge=DELTA_RANGE[0], le=DELTA_RANGE[1])]


def among(choices: tuple[str, ...]) -> AfterValidator:
    def check(names: tuple[str, ...]) -> tuple[str, ...]:
        if not set(names) <= set(choices):
            raise ValueError(f"the choices are {', '.join(choices)}")
        return tuple(dict.fromkeys(names))

    return AfterValidator(check)


def spelled(spelling: Callable[[str], str], most: int, what: str) -> AfterValidator:
    """A list of names or formulas, each checked and put into its standard spelling."""

    def check(texts: tuple[str, ...]) -> tuple[str, ...]:
        limits.check(len(texts), most, what, "The list")
        return tuple(dict.fromkeys(map(spelling, texts)))

    return AfterValidator(check)


def model_name(text: str) -> str:
    """A preset's name, or agg:A with A in its standard spelling."""
    spec = preset(text)
    return AGGREGATOR + spec.aggregators[0] if text.startswith(AGGREGATOR) else text


def _method_name(text: str) -> str:
    method_named(text)
    model = text.removeprefix(IDEAL)
    return text.removesuffix(model) + model_name(model) if AGGREGATOR in text else text


def _census_method(text: str) -> str:
    return text if text in BESIDE_WL else model_name(text)


def _one_of(choices: tuple[str, ...], what: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in choices:
            raise ValueError(f"the {what} are {', '.join(choices)}")
        return name

    return AfterValidator(check)


def _every_kind(texts: dict[Kind, tuple[str, ...]]) -> dict[Kind, tuple[str, ...]]:
    return {p.kind: p.texts for p in reversed(PRESETS.values())} | texts


Aggregators = Annotated[
    tuple[str, ...], spelled(lambda text: aggregator(text).text, limits.AGGREGATORS, "aggregators")
]
Scalers = Annotated[
    tuple[str, ...], spelled(lambda text: scaler(text).text, limits.SCALERS, "scalers")
]
Neighbourhoods = Annotated[tuple[Text, ...], Field(min_length=2, max_length=4)]


class PageState(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, validate_default=True, allow_inf_nan=False
    )


class AggregatorsState(PageState):
    """Neighbourhoods are kept as typed, for each kind, so that a slip loses nothing."""

    kind: Kind = "numbers"
    texts: Annotated[dict[Kind, Neighbourhoods], AfterValidator(_every_kind)] = {}
    delta: Delta | None = None
    table: bool = False  # every aggregator and scaler, in place of the common ones
    tab: Literal["break", "keeps", "count", "code", "epsilon", "layer", "graph"] = "break"
    aggregators: Aggregators = preset("pna").aggregators
    scalers: Scalers = preset("pna").scalers
    domain: Domain = "positive"
    values: int = Field(8, ge=2, le=len(LETTERS))
    size: int = Field(6, ge=1, le=8)
    order: Literal["moments", "pna"] = "moments"
    grid: int = Field(10, ge=3, le=12)
    base: int | None = Field(None, ge=2, le=10 * limits.MULTISET)
    code: Text = ""
    epsilon: float = Field(0, ge=-1, le=2)
    irrational: bool = False
    one_hot: bool = True
    lemma: tuple[Text, Text] = ("1, 1, 1, 1, 1", "2, 3")
    bias: float = Field(0, ge=-3, le=3)
    graph: Literal["A", "B"] = "A"
    start: Literal["degree", "one", "random"] = "degree"
    panels: Literal["aggregators", "scalers"] = "aggregators"
    steps: int = Field(1, ge=0, le=20)
    own: bool = True

    @model_validator(mode="before")
    @classmethod
    def _first_release_shows_the_table(cls, given: object, info: ValidationInfo) -> object:
        """Its links lack the field, and their authors saw the table."""
        if info.mode == "json" and isinstance(given, dict):
            return {"table": True, **given}
        return given


class Degrees(PageState):
    """A data set's degree histogram, which is small enough for a link."""

    title: Text
    histogram: Annotated[
        tuple[
            tuple[
                Annotated[int, Field(ge=0, lt=limits.NODES)], Annotated[int, Field(ge=1, le=10**9)]
            ],
            ...,
        ],
        Field(min_length=1, max_length=5000),
    ]


class ScalersState(PageState):
    alpha: float = Field(1, ge=-1, le=1)
    delta: Delta | None = None
    degrees: Degrees | None = None  # None follows the graphs in Explore
    tab: Literal["sum", "delta", "followers", "depth", "blocks"] = "sum"
    numbers: tuple[Text, Text] = ("1, 2, 3", "1, 1, 2, 2, 3, 3")
    followers: Annotated[
        tuple[Annotated[int, Field(ge=0, le=10**12)], ...], Field(min_length=3, max_length=3)
    ] = (5_000_000, 1_000_000, 100)
    depth: int = Field(8, ge=1, le=16)
    times: int = Field(4, ge=1, le=8)
    node: int | None = Field(None, ge=0)
    width: Literal[8, 16, 32, 64] = 16
    towers: Literal[1, 2, 4, 8] = 1


class TrainState(PageState):
    """What to train. The race itself belongs to the visitor, and is in no link."""

    task: Annotated[str, _one_of(tuple(TASKS), "tasks")] = "hubs"
    models: tuple[StoredSpec, ...] = Field(
        default=LINE_UPS[TASKS["hubs"].line_up], min_length=1, max_length=limits.RACERS
    )
    settings: Settings = TASKS["hubs"].settings
    features: Text | None = None  # None for the task's own
    edge_labels: bool = False
    kind: TargetKind | None = None  # of a data set's target; None for what it looks like
    target: Text | None = None  # of one graph's nodes
    kernel: bool = True  # whether the WL kernel's baseline is fitted after the race
    held_out: Literal["test", "validation"] = "test"
    tab: Literal["audit", "errors", "files", "predict", "method"] = "errors"
    inspected: int = Field(default=0, ge=0)

    @classmethod
    def of(cls, task: str) -> "TrainState":
        """With the task's own line-up and settings."""
        entry = TASKS[task]
        return cls(task=task, models=entry.sized(LINE_UPS[entry.line_up]), settings=entry.settings)


CENSUS_METHODS = (*BESIDE_WL, *MODEL_PRESETS)  # WL always takes part, and each network's ideal
MethodName = Annotated[str, AfterValidator(_method_name)]


def _few_networks(names: tuple[str, ...]) -> tuple[str, ...]:
    limits.check(len(set(names) - set(BESIDE_WL)), limits.MODELS, "networks", "A census")
    return names


class CensusState(PageState):
    collection: Annotated[str, _one_of((*COLLECTIONS, DATA_SET), "collections")] = "atlas"
    pairs: bool = False
    methods: Annotated[
        tuple[str, ...],
        spelled(_census_method, len(CENSUS_METHODS), "methods"),
        AfterValidator(_few_networks),
    ] = (
        *BESIDE_WL,
        "gin",
        "pna",
        "sage",
    )
    features: Text | None = None
    edge_labels: Text | None = None
    layers: int | None = Field(None, ge=1, le=limits.LAYERS)
    seed: int = Field(0, ge=0, le=limits.SEED)
    tab: Literal["pairs", "table", "search"] = "pairs"
    browsed: MethodName = "wl"
    strong: MethodName = "gin"
    weak: MethodName = "sage"
