"""The state of the Aggregators page."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AliasChoices, Field, ValidationInfo, model_validator

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.models.aggregation import typed
from gnnviz.models.aggregation.presets import PRESETS
from gnnviz.models.aggregation.search import LETTERS, Domain
from gnnviz.models.aggregation.typed import Kind, Multiset
from gnnviz.models.architectures import preset
from gnnviz.studies.aggregators.line_up import LineUp, line_up
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.training.catalogue import DATA_SET, PAIR, TASKS
from gnnviz.views.shell import names
from gnnviz.views.shell.view import Delta, Key, State, Text, one_of


def _every_kind(texts: dict[Kind, tuple[str, ...]]) -> dict[Kind, tuple[str, ...]]:
    return {p.kind: p.texts for p in reversed(PRESETS.values())} | texts


NAMES = "ABCD"
COMMON = ("sum", "mean", "max", "min", "std")
Tab = Literal[
    "fool", "break", "table", "keeps", "count", "code", "epsilon", "layer",
    "pair", "census", "growth", "graph", "race", "grid", "scores",
]  # fmt: skip
Neighbourhoods = Annotated[tuple[Text, ...], Field(min_length=2, max_length=4)]


class AggregatorsState(State):
    """Neighbourhoods are kept as typed, for each kind, so that a slip loses nothing."""

    kind: Kind = "numbers"
    texts: Annotated[dict[Kind, Neighbourhoods], AfterValidator(_every_kind)] = {}
    delta: Delta | None = None
    line_up: names.LineUp = COMMON
    formula: Annotated[str, Field(max_length=limits.FORMULA_CHARACTERS)] = ""  # as it is typed
    table: bool = False  # every aggregator and scaler, in place of the line-up's cards
    tab: Tab = "fool"
    # Neighbourhoods
    aggregators: names.Aggregators = preset("pna").aggregators  # to be fooled all at once
    scalers: names.Scalers = preset("pna").scalers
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
    # Graphs
    collection: Annotated[str, one_of((*COLLECTIONS, DATA_SET), "collections")] = "atlas"
    messages: Literal["uniform", "normal"] = "uniform"
    graph: Literal["A", "B"] = "A"
    start: Literal["degree", "one", "random"] = "degree"
    panels: Literal["aggregators", "scalers"] = "aggregators"
    steps: int = Field(1, ge=0, le=20)
    self_loops: bool = Field(True, validation_alias=AliasChoices("self_loops", "own"))
    # Learning
    task: Annotated[str, one_of(tuple(TASKS), "tasks")] = "hubs"
    learn: bool = True  # softmax's t and powermean's p
    data_set: Key | None = None  # for the census and the race

    @property
    def chosen(self) -> LineUp:
        return line_up(self.line_up)

    @property
    def uses_workspace(self) -> bool:
        return self.tab in ("pair", "graph", "scores") or self.task == PAIR

    def neighbourhoods(self) -> tuple[dict[str, Multiset], dict[str, str]]:
        """Those that can be read, and what is wrong with the others."""
        named: dict[str, Multiset] = {}
        faults = {}
        for name, text in zip(NAMES, self.texts[self.kind], strict=False):
            try:
                multiset = typed.parse(text, self.kind)
                typed.columns([*named.values(), multiset])
                named[name] = multiset
            except InputError as error:
                faults[name] = str(error)
        return named, faults

    def with_texts(self, kind: Kind, texts: Sequence[str]) -> Self:
        return self.but(kind=kind, texts={**self.texts, kind: texts})

    @model_validator(mode="before")
    @classmethod
    def _first_release_shows_the_table(cls, given: object, info: ValidationInfo) -> object:
        """Its links lack the field, and their authors saw the table."""
        if info.mode == "json" and isinstance(given, dict):
            return {"table": True, **given}
        return given
