"""The census that a state asks for. It runs in a worker."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gnnviz.comparison.methods import BESIDE_WL, IDEAL
from gnnviz.devices import is_gpu
from gnnviz.errors import InputError
from gnnviz.graphs.features import BUILT_IN, NO_EDGE_LABELS, choices
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.studies.census import jobs
from gnnviz.studies.census.tally import Options, Row, Tally
from gnnviz.studies.training.catalogue import DATA_SET
from gnnviz.views.census.state import CensusState
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.names import MODULE, method_of


@dataclass(frozen=True)
class Question:
    """What a census is of. States that give the same census have equal questions."""

    source: Collection | str
    methods: tuple[str, ...]  # WL first, and each network after its ideal
    options: Options


class Census(NamedTuple):
    question: Question
    collection: Collection
    tally: Tally

    @property
    def rows(self) -> dict[str, Row]:
        """The tally's rows, by their methods' names. A method that failed has none."""
        found = {row.method: row for row in self.tally.rows}
        methods = {name: method_of(name) for name in self.question.methods}
        return {name: found[method] for name, method in methods.items() if method in found}


def first_graph(state: CensusState, host: Host) -> Graph | None:
    """The first graph of the visitor's own collection, if it is chosen and the server has it."""
    loaded = host.visitor.data_sets.get(state.data_set or "")
    return loaded.collection.pick(0) if loaded and state.collection == DATA_SET else None


def feature_choices(state: CensusState, first: Graph | None) -> list[str]:
    """The features on offer. No built-in collection has marks to measure a distance to."""
    if first:
        return choices(first.node_attributes, state.features)
    return [name for name in BUILT_IN if name != "distance"]


def _question(state: CensusState, host: Host) -> Question:
    source: Collection | str = state.collection
    if state.collection == DATA_SET:
        if not state.data_set:
            raise InputError("Open a collection of your own with Load a data set, above.")
        source = host.visitor.data_sets.use(state.data_set).collection
    methods = ["wl", *(name for name in BESIDE_WL if name in state.methods)]
    for name in state.methods:
        if name not in BESIDE_WL:
            methods += [name] if name.startswith(MODULE) else [IDEAL + name, name]
    first = first_graph(state, host)
    edge_choices = (NO_EDGE_LABELS, *first.edge_attributes) if first else ()
    options = Options(
        pairs=state.pairs,
        features=state.features if state.features in feature_choices(state, first) else None,
        edge_labels=state.edge_labels if state.edge_labels in edge_choices else None,
        layers=state.layers,
        seed=state.seed,
        device=host.device,
    )
    return Question(source, tuple(methods), options)


@lru_cache(maxsize=12)
def _shared(_question: Question) -> list[Census]:
    """Room for a built-in collection's census, which is the same for every visitor."""
    return []


def census(state: CensusState, host: Host) -> Census:
    question = _question(state, host)
    kept = _shared(question) if isinstance(question.source, str) else []
    if not kept:
        call = (
            jobs.run,
            question.source,
            list(map(method_of, question.methods)),
            question.options,
        )
        tally, generated = host.jobs.result(question, *call, long=True, gpu=is_gpu(host.device))
        collection = generated or question.source
        assert isinstance(collection, Collection)
        kept[:] = [Census(question, collection, tally)]
    return kept[0]
