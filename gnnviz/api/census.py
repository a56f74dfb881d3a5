"""`census`: how many pairs of a collection a method confuses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import islice
from typing import Any

from gnnviz.api.inputs import Path, collection_of, named_model, users_module
from gnnviz.api.scene import ADDRESS, Scene
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL, WL, IdealOf, Network, method_named
from gnnviz.errors import InputError, counted
from gnnviz.graphs.batch import join
from gnnviz.graphs.graph import Collection, Direction, Ints
from gnnviz.models.architectures import ModelSpec
from gnnviz.studies.census.tally import CAUSES, Options, Tally, check, tally

_DRAWN_PAIRS = 3


@dataclass(frozen=True, eq=False)
class Census:
    """What `census` found. All the counts but the first are of pairs.

    Attributes:
        method: What was measured.
        graphs: The size of the collection.
        pairs: How many were compared.
        unseparated: How many the method leaves together.
        by_layer: The same at each depth from 0. For an exact method it ends at the last change,
            and for a module of your own it is just the one count.
        wl: How many WL leaves together: at a preset's depth, and otherwise at `layers` or when
            stable.
        ideal: The same for a preset's ideal, or None.
        isomorphic: How many are known to be the same under the chosen features and edge labels.
        undecided: How many more might be: the exact check ran out of time.
        order_dependent: Whether the output of a module of your own changes when nodes are
            renumbered. If so, it is credited with no pair that WL leaves together.
        message: The outcome as a sentence.
        notes: What loading changed, and any rounding noise that was discounted.
        device: Where a network ran, or None for an exact method.
        duplicates: How many are the same in everything that the file says of them, whether it is
            used as a feature or not. Names and targets aside.
        conflicts: How many of those have different targets.
        classes: One number a graph. Two share it if they were compared and left together.
    """

    method: str
    graphs: int
    pairs: int
    unseparated: int
    by_layer: tuple[int, ...]
    wl: int
    ideal: int | None
    isomorphic: int
    undecided: int
    order_dependent: bool
    message: str
    notes: tuple[str, ...]
    device: str | None
    duplicates: int
    conflicts: int
    classes: Ints = field(repr=False)
    _tally: Tally = field(repr=False)
    _collection: Collection = field(repr=False)

    def confused(self) -> Iterator[tuple[int, int]]:
        """The numbers of the graphs of each unseparated pair, made as they are asked for.

        Those that WL separates come first and duplicates last, each with the smallest first.
        """
        return (pair for pair, _ in self._tally.confused(self._tally.rows[-1]))

    def link(self, address: str = ADDRESS, *, pair: tuple[int, int] | None = None) -> str:
        """The address at which the app opens a pair: by default, the first that is confused."""
        if not (pair := pair or next(self.confused(), None)):
            raise InputError("No pair is confused. Say which pair to open.")
        return self._scene(pair).link(address)

    def _scene(self, pair: tuple[int, int]) -> Scene:
        return scene_of(self._collection, self._tally, self._tally.rows[-1].method, pair)

    def _labels(self, pair: tuple[int, int]) -> list[Ints] | None:
        """Each node's starting class, unless all are alike."""
        options = self._tally.options
        batch = join([self._collection.pick(index) for index in pair], options.features)
        codes = batch.features.codes
        return [codes[batch.nodes_of(g)] for g in (0, 1)] if codes.any() else None

    def _repr_html_(self) -> str:
        from gnnviz.figures import notebook

        counts = {"WL": self.wl, "Its ideal": self.ideal, self.method: self.unseparated}
        bars = notebook.bars({name: n for name, n in counts.items() if n is not None}, self.pairs)
        shown = list(islice(self._tally.confused(self._tally.rows[-1]), _DRAWN_PAIRS))
        cards = [
            notebook.card(
                f"Graphs {self._collection.label(a)} and {self._collection.label(b)}",
                notebook.laid_out(map(self._collection.pick, (a, b))),
                self._labels((a, b)),
                CAUSES[cause],
            )
            for (a, b), cause in shown
        ]
        link = self._scene(shown[0][0]).link_if_it_fits() if shown else None
        return notebook.whole(f"<p>{escape(self.message)}</p>{bars}", cards, self.notes, link)


def scene_of(collection: Collection, done: Tally, method: Method, pair: tuple[int, int]) -> Scene:
    return Scene(
        [collection.pick(index) for index in pair],
        done.options.features,
        done.options.edge_labels,
        (method.spec,) if method.spec else (),
        done.depth if method.spec else None,
        done.options.seed,
        tests=tuple(name for name, test in BESIDE_WL.items() if test == method),
        modules=(method,) if method.kind == "module" else (),
    )


def census(
    graphs: Any,
    method: str | ModelSpec | Callable[..., Any] = "wl",
    *,
    pairs: bool = False,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
    layers: int | None = None,
    seed: int = 0,
    device: str = "auto",
    weights: Path | None = None,
    **reading: Any,
) -> Census:
    """Count the pairs of graphs that a method cannot tell apart, beside WL.

    `graphs` is a list of graphs, a PyG data set, a path, or a built-in collection's name. All
    pairs are compared, or with `pairs` graphs 2i and 2i + 1. `method` is "wl", "2-fwl", a model as
    for `compare`, or "ideal:" and a preset's name. Exact methods run until stable unless `layers`
    is given. A path is read as by `load`, with its keywords.

    >>> census("atlas").unseparated, census("atlas", "2-fwl").unseparated
    (26, 0)
    """
    chosen = method_of(method, weights)
    options = Options(bool(pairs), features, edge_labels, layers, seed, str(device))
    check([chosen], options)
    done, found = censuses(collection_of(graphs, direction, simple, **reading), [chosen], options)
    if not found:
        raise InputError(done.failures[0].replace(f" So {chosen.title} is left out.", ""))
    return found[0]


def censuses(
    collection: Collection, methods: Sequence[Method], options: Options
) -> tuple[Tally, list[Census]]:
    """A census for each method, sharing the reading, WL and the search for duplicates.

    A module or a formula that fails has none, and is named in the tally's `failures`.
    """
    needed = list(map(_with_references, methods))
    everything = list(dict.fromkeys(method for group in needed for method in group))
    done = tally(collection, everything, options)
    rows = {row.method: row for row in done.rows}
    groups = [group for group in needed if group[-1] in rows]
    each = (replace(done, rows=tuple(rows[method] for method in group)) for group in groups)
    return done, [_census(collection, part) for part in each]


def _with_references(method: Method) -> list[Method]:
    """WL, a preset's ideal, and the method itself."""
    if isinstance(method, Network):
        return [WL, IdealOf(method.spec), method]
    return [WL] if method == WL else [WL, method]


def _census(collection: Collection, done: Tally) -> Census:
    """The census of the tally's last row. The rows before it are WL's, and a preset's ideal."""
    row, layers = done.rows[-1], done.options.layers
    chosen = row.method
    wl, *ideal = (
        other.at(done.depth) if chosen.kind == "network" else other.counts[-1]
        for other in done.rows[:-1] or done.rows
    )
    message = chosen.title
    if chosen.kind == "network" or (layers is not None and chosen.kind != "module"):
        message += f" at {counted(done.depth, 'layer')}"
    message += f" leaves {row.counts[-1]:,} of {counted(done.pairs, 'pair')} together"
    message += "".join(f"; its ideal leaves {count:,}" for count in ideal)
    if chosen != WL:
        until = ", run until stable," if chosen.kind == "module" and layers is None else ""
        message += f"; WL{until} leaves {wl:,}"
    message += f". {row.fault}" if row.order_dependent else "."
    return Census(
        method=chosen.title,
        graphs=collection.count,
        pairs=done.pairs,
        unseparated=row.counts[-1],
        by_layer=row.counts,
        wl=wl,
        ideal=ideal[0] if ideal else None,
        isomorphic=done.isomorphic,
        undecided=done.undecided,
        order_dependent=row.order_dependent,
        message=f"{message} {done.about_duplicates()}",
        notes=(*done.notes, *done.about_leads()),
        device=done.device,
        duplicates=done.duplicates,
        conflicts=done.conflicts,
        classes=row.classes,
        _tally=done,
        _collection=collection,
    )


def method_of(given: object, weights: Path | None = None) -> Method:
    given = named_model(given)
    if module := users_module(given, weights):
        return module
    if isinstance(given, str):
        return method_named(given)
    if not isinstance(given, ModelSpec):
        raise InputError(
            f"A method is a name, a ModelSpec or a torch module, not a {type(given).__name__}."
        )
    return Network(given)
