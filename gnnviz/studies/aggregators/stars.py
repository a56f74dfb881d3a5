"""Two neighbourhoods as two stars, with networks that tie on them just where the aggregators do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.graph import Graph, Value
from gnnviz.graphs.named import star
from gnnviz.models.aggregation import formula
from gnnviz.models.aggregation.aggregators import Aggregator
from gnnviz.models.aggregation.formula import Node, X
from gnnviz.models.aggregation.scalers import scaler
from gnnviz.models.aggregation.typed import Element, Multiset, alphabet
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.embeddings import forward
from gnnviz.studies.aggregators.line_up import LineUp, values


@dataclass(frozen=True, eq=False)
class Stars:
    """What to open in Explore: at depth 1, with node 0 of each graph selected.

    Attributes:
        graphs: Two stars with equal centres. Their own features are the neighbourhoods.
        models: One-layer networks that aggregate the features as they are. Each has been run, and
            gives the centres one vector exactly if its aggregator ties.
        tied: For each model, whether it does.
        notes: Why any aggregator has no model.
    """

    graphs: tuple[Graph, Graph]
    models: tuple[ModelSpec, ...]
    tied: tuple[bool, ...]
    notes: tuple[str, ...]


def stars(
    left: Multiset,
    right: Multiset,
    aggregators: LineUp,
    scalers: Sequence[str] = ("identity",),
    delta: float = 1.0,
    seed: int = 0,
) -> Stars:
    """A model for each aggregator under each scaler, as many as the board holds."""
    graphs = star_graphs(left, right)
    batch, models, tied, notes = join(graphs), [], [], []
    for name in scalers:
        for found in values(aggregators, [left, right], name, delta):
            if found.error:
                notes.append(found.error)
                continue
            candidates = _candidates(found.aggregator, name, delta, batch)
            model = next((m for m in candidates if _ties(m, batch, seed) == bool(found.ties)), None)
            if model:
                models.append(model)
                tied.append(bool(found.ties))
            else:
                notes.append(f"No network shows {found.aggregator.title} on these stars.")
    if len(models) > limits.MODELS:
        notes.append(f"These are the first {limits.MODELS} of {len(models)} models.")
    shown = slice(limits.MODELS)
    return Stars(graphs, tuple(models[shown]), tuple(tied[shown]), tuple(dict.fromkeys(notes)))


def star_graphs(left: Multiset, right: Multiset) -> tuple[Graph, Graph]:
    elements = alphabet([left, right]) or ["a"]
    centre: Element = elements[0]
    if not isinstance(centre, str) and len(centre) > 1:
        # A network divides each column by a power of two. This centre makes that the same for all.
        vectors = [vector for vector in elements if not isinstance(vector, str)]
        largest = max(abs(Fraction(x)) for vector in vectors for x in vector)
        centre = (largest,) * len(centre)

    def value(element: Element) -> Value:
        return element if isinstance(element, str) else tuple(map(float, element))

    def drawn(multiset: Multiset) -> Graph:
        labels = {"label": tuple(map(value, (centre, *multiset)))}
        return replace(star(len(multiset)), node_attributes=labels, features="label")

    return drawn(left), drawn(right)


def _candidates(chosen: Aggregator, name: str, delta: float, batch: Batch) -> Iterator[ModelSpec]:
    """The aggregator as it is. Then one that undoes the scaling of the features, and has no ε."""
    unit = Fraction(2) ** int(batch.features.powers()[0]) if batch.features.numeric else 1

    def faithful(node: Node) -> Node | None:
        if node.kind == "std":
            return Node("sqrt", (Node("var", (node.arguments[0].rewritten(faithful),)),))
        return Node("multiply", (formula.number(unit), X)) if node == X and unit != 1 else None

    factor = scaler(name).tree.rewritten(
        lambda node: formula.number(Fraction(str(delta))) if node.kind == "delta" else None
    )
    for tree in (chosen.tree, chosen.tree.rewritten(faithful)):
        if name == "identity":
            text = Aggregator(tree, chosen.name).text
        else:
            text = Aggregator(Node("multiply", (tree, factor))).text
        with suppress(InputError):  # it has grown past a formula's limits
            yield ModelSpec(family="agg", aggregators=(text,), messages="raw")  # type: ignore[call-arg]


def _ties(model: ModelSpec, batch: Batch, seed: int) -> bool | None:
    """Whether the centres get one vector. None if the network has no value."""
    try:
        first, second = (
            forward.run(batch, model, 1, seed, "cpu").levels[1].classes[batch.offsets[:2]]
        )
    except InputError:
        return None
    return bool(first == second)
