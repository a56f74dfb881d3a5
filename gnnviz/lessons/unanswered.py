"""A step's figure as it stands before its question is answered: the givens, and no result."""

from gnnviz.errors import counted
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.graphs.named import star
from gnnviz.lessons.schema import ByHand, Deepening, Neighbourhoods, Racing, Scaling
from gnnviz.models.aggregation import codes, search, typed
from gnnviz.models.architectures import distinct_titles, preset
from gnnviz.studies.by_hand.solution import solve
from gnnviz.studies.training import catalogue
from gnnviz.studies.training import samples as task_samples
from gnnviz.views.aggregators.neighbourhoods import tokens
from gnnviz.views.by_hand import figure as by_hand
from gnnviz.views.depth import figures as depth
from gnnviz.views.shell import givens
from gnnviz.views.train import samples


def markup(figure: Neighbourhoods | Scaling | Racing | ByHand | Deepening) -> str:
    """The board hides its own verdicts. A race's graphs can take seconds to make."""
    match figure:
        case ByHand():
            return by_hand.figure(solve(figure.state.exercise()), "hidden", figure.node)
        case Deepening():
            node = figure.state.node if figure.panel == "influence" else None
            return depth.start(figure.state.graphs()[1], node) + givens.note()
        case Racing():
            shown = task_samples.of(catalogue.built_in(figure.task), figure.task)
            racers = givens.each(distinct_titles(figure.state.models))
            return givens.cards(
                [("Some of the graphs", samples.gallery(shown)), ("Networks", racers)]
            )
        case Scaling():
            return givens.cards(_of_scaling(figure))
        case Neighbourhoods():
            return givens.cards(_of_neighbourhoods(figure))


def _multisets(texts: tuple[str, ...], kind: typed.Kind) -> list[tuple[str, str]]:
    shown = (tokens(typed.parse(text, kind)) for text in texts)
    return [(name, f"<p>{own}</p>") for name, own in zip("ABCD", shown, strict=False)]


def _of_neighbourhoods(figure: Neighbourhoods) -> list[tuple[str, str]]:
    state = figure.state
    match figure.panel:
        case "epsilon":
            rule = r"$(1 + ε) · \text{own} + \text{the neighbours' sum}$"
            tried = (
                f"Every node with one of {codes.LABELS} labels, and up to {codes.NEIGHBOURS} "
                "neighbours"
            )
            return [("A node computes", givens.words(rule)), ("Tried on", givens.words(tried))]
        case "layer":
            rule = givens.words(r"$\mathrm{ReLU}(w · x)$ for each neighbour $x$, added up")
            return [*_multisets(state.lemma, "numbers"), ("A node computes", rule)]
        case "count":
            order = ", ".join(search.ORDERS[state.order])
            tried = f"Every multiset of the whole numbers from 0 to {state.grid - 1}"
            return [
                ("Aggregators, in turn", givens.words(order)),
                ("Tried on", givens.words(tried)),
            ]
        case "break":
            chosen = {"Aggregators": state.aggregators, "Scalers": state.scalers}
            return [(title, givens.each(names)) for title, names in chosen.items()]
    return _multisets(figure.multisets, figure.kind)


def _of_scaling(figure: Scaling) -> list[tuple[str, str]]:
    state, pna = figure.state, preset("pna")
    match figure.panel:
        case "sum":
            return _multisets(state.numbers, "numbers")
        case "followers":
            counts = (givens.words(counted(count, "follower")) for count in state.followers)
            return [(f"Account {i}", words) for i, words in enumerate(counts, 1)]
        case "depth":
            return [
                ("A node in training", thumbnail(star(3), plain=True)),
                (
                    f"With {state.times} times the degree",
                    thumbnail(star(3 * state.times), plain=True),
                ),
            ]
        case "blocks":
            return [
                ("Aggregators", givens.each(pna.aggregators)),
                ("Scalers", givens.each(pna.scalers)),
            ]
    graph = figure.workspace.graphs[0]
    return [(f"{graph.title}: larger nodes have more neighbours", thumbnail(graph, plain=True))]
