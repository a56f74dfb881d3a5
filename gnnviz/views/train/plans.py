"""From the Train page's state to the plan of a race."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from gnnviz.errors import InputError
from gnnviz.graphs.batch import node_attributes
from gnnviz.graphs.features import CHEMISTRY, NO_EDGE_LABELS, choices
from gnnviz.graphs.graph import Collection
from gnnviz.studies.training.catalogue import DATA_SET, NODES, PAIR, pair_task
from gnnviz.studies.training.given_splits import check_understood, columns_of, names_in
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.splits import RANDOM, SCAFFOLD
from gnnviz.studies.training.task import Kind, Task, check_targets, could_be_either, kind_of
from gnnviz.views.shell.host import Host
from gnnviz.views.train.state import TrainState

ON_DATA_SETS = (DATA_SET, NODES)  # the tasks whose graphs the user brings


class Planned(NamedTuple):
    plan: Plan
    key: Hashable  # equal for plans that would give the same race


def planned(state: TrainState, host: Host) -> Planned:
    """The plan that the state asks for, and its key. Raises if the task lacks its graphs."""
    workspace, collection = host.workspace, collection_of(state, host)
    task: Task | Collection | str = state.task
    data: Hashable = None
    features, edge_labels, kind = features_of(state, collection), None, None
    if state.task == PAIR:
        if not all(map(len, workspace.graphs)):
            raise InputError("This task needs two graphs. Draw or load them in Explore.")
        task, data = pair_task(*workspace.graphs), host.drawn().batch.fingerprint
        if features:  # which may read labels or marks that Explore's own features leave out
            data = data, repr([(g.features, g.node_attributes) for g in workspace.graphs])
        features, edge_labels = features or workspace.features, workspace.edge_labels
    elif state.task in ON_DATA_SETS:
        if state.data_set:
            host.visitor.data_sets.use(state.data_set)  # which says if the server has lost it
        if not collection:
            what = "a data set" if state.task == DATA_SET else "a graph and its node table"
            raise InputError(f"Open {what} first, with Load a data set.")
        check_targets(collection)
        task, data, kind = (
            collection,
            (state.data_set, collection.target),
            asked_kind(state, collection),
        )
        kind_of(collection, kind)  # which refuses a target that cannot be learnt
        if not has_bonds(state, collection):
            edge_labels = edge_attribute(collection) if state.edge_labels else NO_EDGE_LABELS
    logarithm = state.settings.log_target and bool(
        collection and kind_of(collection, kind) == "numbers"
    )
    settings = replace(state.settings, split=split_of(state, collection), log_target=logarithm)
    how = (state.models, settings, features, edge_labels, host.device, kind)
    return Planned(Plan(task, *how), (state.task, data, *how))


def task_for(collection: Collection) -> str:
    return NODES if collection.count == 1 else DATA_SET


def collection_of(state: TrainState, host: Host) -> Collection | None:
    """The page's data set if it suits the task, and for one graph with the chosen target."""
    loaded = host.visitor.data_sets.get(state.data_set or "")
    if not loaded or state.task != task_for(collection := loaded.collection):
        return None
    if state.task == DATA_SET:
        return collection
    known = state.target in collection.pick(0).node_attributes
    return replace(collection, targets=None, target=state.target if known else None)


def splits_of(collection: Collection | None) -> list[str]:
    if not collection:
        return [RANDOM]
    by_scaffold = [SCAFFOLD] if collection.count > 1 and collection.pick(0).molecule else []
    return list(dict.fromkeys([RANDOM, *by_scaffold, *names_in(columns_of(collection))]))


def split_of(state: TrainState, collection: Collection | None) -> str:
    """The user's choice, or else the data's own split, or where they have none a random one."""
    split = state.settings.split
    if (state.split_chosen or split != RANDOM) and split in splits_of(collection):
        return split
    columns = columns_of(collection) if collection else {}
    given = next(iter(names_in(columns)), RANDOM)
    check_understood(given, columns)
    return given


def asked_kind(state: TrainState, collection: Collection) -> Kind | None:
    """Whether the user takes the target as classes or numbers, if it could be either."""
    return state.kind if could_be_either(collection) else None


def edge_attribute(collection: Collection) -> str | None:
    """The attribute that labels edges. Several graphs are tried, as a lone atom has no bonds."""
    some = map(collection.make, range(min(collection.count, 10)))
    return next(
        (graph.edge_labels or name for graph in some for name in graph.edge_attributes), None
    )


def has_bonds(state: TrainState, collection: Collection) -> bool:
    """Whether the features are a molecule's chemistry, which takes in its bonds."""
    return node_attributes([collection.pick(0)], features_of(state, collection)) == [CHEMISTRY]


def feature_choices(state: TrainState, collection: Collection | None) -> list[str]:
    return choices(collection.pick(0).node_attributes if collection else (), state.features)


def features_of(state: TrainState, collection: Collection | None) -> str | None:
    """The chosen features if the data have them, or else None for the task's own."""
    return state.features if state.features in feature_choices(state, collection) else None
