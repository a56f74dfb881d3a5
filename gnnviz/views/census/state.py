"""The state of the Census page."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from gnnviz import limits
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.models.architectures import PRESETS as MODEL_PRESETS
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.training.catalogue import DATA_SET
from gnnviz.views.shell.names import MODULE, method_name, model_name, spelled
from gnnviz.views.shell.view import Key, State, Text, one_of

CENSUS_METHODS = (*BESIDE_WL, *MODEL_PRESETS)  # WL always takes part, and each network's ideal
MethodName = Annotated[str, AfterValidator(method_name)]


def _census_method(text: str) -> str:
    return method_name(text) if text in BESIDE_WL or text.startswith(MODULE) else model_name(text)


def _few_networks(names: tuple[str, ...]) -> tuple[str, ...]:
    limits.check(len(set(names) - set(BESIDE_WL)), limits.MODELS, "networks", "A census")
    return names


class CensusState(State):
    collection: Annotated[str, one_of((*COLLECTIONS, DATA_SET), "collections")] = "atlas"
    pairs: bool = False
    methods: Annotated[
        tuple[str, ...],
        spelled(_census_method, 2 * len(CENSUS_METHODS), "methods"),
        AfterValidator(_few_networks),
    ] = (
        *BESIDE_WL,
        "gin",
        "pna",
        "sage",
    )
    features: Text | None = None
    edge_labels: Text | None = None
    layers: int | None = Field(default=None, ge=1, le=limits.LAYERS)
    seed: int = Field(default=0, ge=0, le=limits.SEED)
    tab: Literal["pairs", "table", "search"] = "pairs"
    browsed: MethodName = "wl"
    strong: MethodName = "gin"
    weak: MethodName = "sage"
    data_set: Key | None = None
    cell: tuple[Text, Text] | None = None  # of One table, whose pairs are shown: column and method
    first_pair: int = Field(default=0, ge=0)  # of those on show

    @property
    def uses_workspace(self) -> bool:
        return False
