"""Run several methods on one collection, and say which pairs each leaves together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from gnnviz import limits
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method, Progress, Result, read_out
from gnnviz.comparison.methods import WL
from gnnviz.comparison.pipeline import evaluate
from gnnviz.comparison.sentences import ORDER_DEPENDENT, about_unread, ignored_labels
from gnnviz.errors import InputError, ModuleError, OverflowedError, counted, quoted
from gnnviz.graphs.batch import EdgeInput, join
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import CHEMISTRY
from gnnviz.graphs.graph import Collection, Graph, Ints
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.jobs.progress import report
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.refinement.ranks import capped, common_refinement, refines
from gnnviz.studies.census import duplicates, wl_alone
from gnnviz.studies.census.content import content_hash
from gnnviz.studies.census.duplicates import Duplicates
from gnnviz.studies.census.pairs import Pair, between, groups_of, together

Cause = Literal["weaker", "shallow", "wl-limit", "undecided", "look-alike", "isomorphic"]
CAUSES: dict[Cause, str] = {
    "weaker": "WL can tell them apart.",
    "shallow": "WL can tell them apart, with more rounds.",
    "wl-limit": "They differ, but WL cannot tell.",
    "undecided": "WL cannot tell; whether they differ is undecided.",
    "look-alike": "They look alike under these features, but the file tells them apart.",
    "isomorphic": "Isomorphic duplicates.",
}
_MOST_NOTES, _MOST_CONFLICTS = 4, 3
_READ_AT_ONCE = 100  # graphs between reports


@dataclass(frozen=True)
class Options:
    pairs: bool = False  # graphs 2i and 2i + 1, instead of all pairs
    features: str | None = None
    edge_labels: str | None = None
    layers: int | None = None
    seed: int = 0
    device: str = "auto"


@dataclass(frozen=True, eq=False)
class Row:
    """`counts[k]` pairs are left together at depth k, and the last holds for any greater depth."""

    method: Method
    counts: tuple[int, ...]
    classes: Ints  # one a graph, at the last depth
    wl_classes: Ints  # WL's, with as many rounds as this method had
    ahead: bool  # it separates pairs that WL needs more rounds for, and none beyond WL
    order_dependent: bool = False
    fault: str = ""  # if so, why, in words
    notes: tuple[str, ...] = ()
    device: str | None = None  # where it ran, if it is a network

    def at(self, depth: int) -> int:
        return self.counts[min(depth, len(self.counts) - 1)]


@dataclass(frozen=True, eq=False)
class Tally:
    title: str
    content: bytes  # the hash of the graphs
    options: Options
    pairs: int
    depth: int  # of the networks
    rows: tuple[Row, ...]
    stable: Ints  # WL's last classes
    alike: Duplicates  # under the chosen features
    identical: Ints  # one class a graph, by everything that the file says of it
    conflicts: int  # pairs of those whose targets differ
    molecules: bool
    sizes: Ints  # orders the graphs by nodes, then edges
    shared_notes: tuple[str, ...]  # about the collection
    unread: str  # what a model leaves out if it does not read edge labels
    edge_input: EdgeInput
    failures: tuple[str, ...] = ()  # for each method that has no row, why

    @property
    def notes(self) -> tuple[str, ...]:
        specs = (row.method.spec for row in self.rows if row.method.spec)
        of_rows = (note for row in self.rows for note in row.notes)
        return tuple(
            dict.fromkeys(
                [
                    *self.failures,
                    *self.shared_notes,
                    *about_unread(specs, self.unread, self.edge_input),
                    *of_rows,
                ]
            )
        )

    @property
    def device(self) -> str | None:
        """Where the networks ran, if there were any."""
        return next((row.device for row in self.rows if row.device), None)

    @property
    def device_title(self) -> str:
        return "CPU" if (self.device or "cpu").startswith("cpu") else "GPU"

    @property
    def isomorphic(self) -> int:
        return together(self.alike.proven)

    @property
    def duplicates(self) -> int:
        return together(self.identical)

    @property
    def undecided(self) -> int:
        return together(self.alike.possible) - self.isomorphic

    def confused(self, row: Row) -> Iterator[tuple[Pair, Cause]]:
        """The pairs that a row's method leaves together: by cause, then the smallest first."""
        finer: dict[Cause, Ints] = {
            "weaker": self.stable,
            "wl-limit": self.alike.possible,
            "undecided": self.alike.proven,
            "look-alike": self.identical,
            "isomorphic": np.arange(len(self.sizes)),
        }
        classes = row.classes
        for cause, other in finer.items():
            for a, b in between(classes, other, self.sizes):
                later = cause == "weaker" and row.wl_classes[a] == row.wl_classes[b]
                yield (a, b), "shallow" if later else cause
            classes = common_refinement([classes, other])

    def answer(self) -> str:
        """A sentence on how many pairs each method leaves together, the ideals aside."""
        wl, *others = (row for row in self.rows if row.method.kind != "ideal")
        counts = "; ".join(f"{row.method.title}: {row.counts[-1]:,}" for row in others)
        said = f"WL confuses {wl.counts[-1]:,} of {counted(self.pairs, 'pair')}."
        return f"{said} {counts}." if others else said

    def about_leads(self) -> list[str]:
        """A sentence for each method that is ahead of WL at some depth, but not in the end."""
        titles = dict.fromkeys(
            r.method.spec.title if r.method.spec else r.method.title for r in self.rows if r.ahead
        )
        return [
            f"{title} separates some pairs that WL needs more rounds for, as a layer that reads "
            "its neighbours' degrees can. Given those rounds, WL separates them too."
            for title in titles
        ]

    def about_duplicates(self) -> str:
        """Sentences on how many of all the pairs are duplicates, look alike or are undecided."""
        if self.duplicates:
            verb = (
                "are isomorphic duplicates" if self.duplicates > 1 else "is an isomorphic duplicate"
            )
            text = f"{counted(self.duplicates, 'pair')} {verb}, which nothing should separate."
        else:
            verb = "is known to be" if self.undecided else "is"
            text = f"No pair {verb} an isomorphic duplicate."
        if self.conflicts:
            text += f" The targets differ in {self.conflicts:,} of them."
        if others := self.isomorphic - self.duplicates:
            look = "looks" if others == 1 else "look"
            text += f" {counted(others, 'other pair')} only {look} alike"
            remedy = "; the features 'chemistry' tell them apart" if self.molecules else ""
            text += f" under these features{remedy}."
        if self.undecided:
            text += f" The exact check ran out of time on {counted(self.undecided, 'pair')}."
        return text


def check(methods: Sequence[Method], options: Options) -> None:
    """Refuse settings that are past their limits."""
    if options.layers is not None:
        networks = any(method.kind == "network" for method in methods)
        most = limits.LAYERS if networks else limits.ROUNDS
        limits.check_whole(options.layers, 0, most, "The number of layers")
    if any(method.kind in ("network", "module") for method in methods):
        limits.check_whole(options.seed, 0, limits.SEED, "The seed")


def tally(
    collection: Collection,
    methods: Sequence[Method],
    options: Options,
    cancelled: Cancelled = never,
) -> Tally:
    """Run a census, reporting its progress. Raises `CancelledError` if it is cancelled."""
    groups = groups_of(collection.count, options.pairs)
    odd = [name for name, count in collection.files if count % 2]
    if options.pairs and odd and len(collection.files) < collection.count:
        raise InputError(f"Listed pairs need an even number of graphs in {quoted(odd[0])}.")
    check(methods, options)
    efforts = [3, *(method.effort for method in methods), 2]

    def stage(number: int, doing: str, done: float = 0) -> Progress:
        def progress(share: float) -> None:
            stop_if(cancelled)
            report((sum(efforts[:number]) + share * efforts[number]) / sum(efforts), doing)

        progress(done)
        return progress

    report_read, graphs = stage(0, "Reading the graphs"), []
    for index in range(collection.count):
        graphs.append(collection.make(index))
        if not index % _READ_AT_ONCE:
            report_read(index / collection.count)
    batch = join(graphs, options.features, options.edge_labels)
    layers = options.layers
    experiment = Experiment(
        batch, None, groups, layers, layers, options.seed, options.device, cancelled=cancelled
    )
    results, failures = [], []
    if list(methods) == [WL]:
        stage(1, f"Running {WL.title}")
        rounds = wl_alone.graph_rounds(batch, groups)
        shown = wl_alone.until_last_split(rounds if layers is None else rounds[: layers + 1])
        results, stable = [(methods[0], Result(graph_classes=shown))], rounds[-1]
        depth = wl_alone.depth_for(batch) if layers is None else layers
    else:
        for number, method in enumerate(methods, 1):
            running = stage(number, f"Running {method.title}")
            try:
                (result,) = evaluate([method], experiment, lambda _, share, to=running: to(share))  # type: ignore[misc]
                results.append((method, result))
            except (OverflowedError, ModuleError) as error:  # which drops that method alone
                reason, *advice = str(error).split("\n")
                failures.append("\n".join([f"{reason} So {method.title} is left out.", *advice]))
        stable, depth = experiment.stable_graph_classes, experiment.depth
    report_checked = stage(len(methods) + 1, "Looking for duplicates")
    copies = duplicates.find(graphs, batch, stable, cancelled, report_checked)
    identical, targets = duplicates.identical(graphs, copies, cancelled), collection.targets or ()
    notes = [
        *collection.notes,
        *_loading_notes(list(map(in_use, graphs)), collection),
        *_about_conflicts(duplicates.conflicts(identical, targets), collection),
        *batch.features.notes,
        *(batch.edge_labels.notes if batch.edge_labels else ()),
    ]
    edges = np.array([len(graph.edges) for graph in graphs])
    return Tally(
        title=collection.title,
        content=content_hash(graphs),
        options=options,
        pairs=together(groups),
        depth=depth,
        rows=tuple(_row(*both, copies, experiment) for both in results),
        stable=stable,
        alike=copies,
        identical=identical,
        conflicts=duplicates.count_conflicts(identical, targets),
        molecules=CHEMISTRY in graphs[0].node_attributes,
        sizes=np.diff(batch.offsets) * (limits.EDGES + 1) + edges,
        shared_notes=tuple(notes),
        unread=ignored_labels(batch),
        edge_input=batch.edge_input,
        failures=tuple(failures),
    )


def _row(method: Method, result: Result, copies: Duplicates, experiment: Experiment) -> Row:
    """One method's row. A method that separates copies of a graph is marked order-dependent."""
    *earlier, last = result.graph_classes
    classes = capped(last, copies.proven)
    counts = tuple(map(together, (*earlier, classes)))
    depth = experiment.depth if method.kind == "network" else None
    wl = (
        (*earlier, last)
        if method == WL
        else read_out(experiment, experiment.wl, ModelSpec(), depth)
    )
    bounded = method.kind != "exact" and refines(experiment.stable_graph_classes, classes)
    by_depth = zip(earlier, wl, strict=False)
    ahead = not all(refines(theirs, ours) for ours, theirs in (*by_depth, (classes, wl[-1])))
    unordered = result.order_dependent or classes is not last
    fault = (result.sentence or ORDER_DEPENDENT) if unordered else ""
    found = (
        bounded and ahead and not unordered,
        unordered,
        fault,
        result.notes,
        result.device,
    )
    return Row(method, counts, classes, wl[-1], *found)


def _about_conflicts(pairs: Iterator[Pair], collection: Collection) -> list[str]:
    shown = [" and ".join(map(collection.label, p)) for p in islice(pairs, _MOST_CONFLICTS + 1)]
    if len(shown) > _MOST_CONFLICTS:
        shown[-1] = "and others"
    return [f"The targets differ in graphs {'; '.join(shown)}."] if shown else []


def _loading_notes(graphs: Sequence[Graph], collection: Collection) -> list[str]:
    """What loading changed, with the first graph that each note is about."""
    first: dict[str, int] = {}
    for index, graph in enumerate(graphs):
        for note in graph.notes:
            first.setdefault(note, index)
    if len(first) > _MOST_NOTES:
        note, index = next(iter(first.items()))
        changed = counted(sum(bool(graph.notes) for graph in graphs), "graph")
        return [f"Loading changed {changed}. In graph {collection.label(index)}: {note}"]
    return [f"First in graph {collection.label(index)}: {note}" for note, index in first.items()]
