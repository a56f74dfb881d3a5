"""The Aggregators page's figures, for a state that is fixed."""

from collections.abc import Sequence
from fractions import Fraction

from gnnviz.errors import InputError
from gnnviz.jobs.cancellation import never
from gnnviz.models.aggregation import codes, hints, search, ties, typed
from gnnviz.models.aggregation.typed import Multiset
from gnnviz.studies.aggregators import one_layer
from gnnviz.views.aggregators import common_aggregators, lemmas, neighbourhoods
from gnnviz.views.workspace.pages import AggregatorsState
from gnnviz.website.panes import Pane, dial, markup, plot, still, words


def _named(state: AggregatorsState) -> dict[str, Multiset]:
    texts = zip("ABCD", state.texts[state.kind], strict=False)
    return {name: typed.parse(text, state.kind) for name, text in texts}


def stars(state: AggregatorsState) -> list[Pane]:
    named = _named(state)
    drawn = (neighbourhoods.star(name, multiset, ()) for name, multiset in named.items())
    return [markup(star, 12 // len(named)) for star in drawn]


def figure(state: AggregatorsState, panel: str, *chosen: Sequence[str]) -> str:
    """`panel` is a tab, "table" or "common". `chosen` narrows the table's rows and scalers."""
    if panel in ("epsilon", "layer", "count", "break"):
        return {"epsilon": _epsilon, "layer": _layer, "count": _count, "break": _break}[panel](
            state
        )
    named = _named(state)
    if panel == "table":
        delta = state.delta or ties.delta_of([(len(own), 1) for own in named.values()])
        shown = [markup(neighbourhoods.comparison(named, delta, *chosen))]
    elif panel == "common":
        shown = [markup(common_aggregators.cards(named)), words(hints.answer(named))]
    elif panel == "keeps":
        shown = [markup(neighbourhoods.kept(named))]
    elif panel == "code":
        base = state.base or max([1, *map(len, named.values())]) + 1
        shown = [markup(lemmas.coded(named, base))]
    else:
        raise InputError("This tab of the Aggregators page is shown only in the app.")
    return still(*stars(state), *shown)


def _epsilon(state: AggregatorsState) -> str:
    grid = [Fraction(step, 20) for step in range(-20, 41)]
    counts = {epsilon: len(codes.collisions(epsilon, state.one_hot)) for epsilon in grid}

    def at(value: float) -> list[Pane]:
        rational = Fraction(str(value))
        pairs = codes.collisions(rational, state.one_hot, Fraction(state.irrational))
        return [
            plot(lemmas.collisions_by_epsilon(counts, value + 2**0.5 * state.irrational), 6),
            markup(lemmas.colliding(pairs, rational, state.one_hot), 6),
        ]

    if state.irrational:
        return still(words("ε = √2 − 1"), *at(-1))
    return dial("ε", [step / 4 for step in range(-4, 9)], state.epsilon, at)


def _layer(state: AggregatorsState) -> str:
    encoded = typed.columns([typed.parse(text, "numbers") for text in state.lemma])
    first, second = (tuple(map(float, multiset.entries[0])) for multiset in encoded)
    if not first + second:
        raise InputError("Both multisets are empty.")
    trials = lemmas.trials({n: one_layer.try_map(n, first, second) for n in one_layer.MAPS})

    def at(bias: float) -> list[Pane]:
        given = words(f"The multisets are {{{state.lemma[0]}}} and {{{state.lemma[1]}}}.")
        return [given, plot(lemmas.relu_sums(first, second, bias), 6), markup(trials, 6)]

    return dial("Bias b", [step / 2 for step in range(-6, 7)], state.bias, at)


def _count(state: AggregatorsState) -> str:
    order = search.ORDERS[state.order]
    shares = search.distinct_shares(order, range(2, 7), state.grid, cancelled=never)
    assert shares  # only a cancelled search has none
    about = f"n is the number of neighbours, which hold whole numbers from 0 to {state.grid - 1}."
    return still(plot(lemmas.shares(order, shares)), words(about))


def _break(state: AggregatorsState) -> str:
    if not state.aggregators or not state.scalers:
        raise InputError("It needs at least one aggregator and one scaler.")
    elements = tuple(search.elements_of(state.domain, state.values))
    asked = (state.aggregators, state.scalers, elements, state.size)
    tried = words(
        f"Aggregators: {', '.join(state.aggregators)}. Scalers: {', '.join(state.scalers)}. Tried "
        f"on all multisets of 1 to {state.size} elements, with values from "
        f"{typed.spell(min(elements))} to {typed.spell(max(elements))}."
    )
    if not (pair := search.smallest_tie(*asked, cancelled=never)):
        return still(markup("<h3>Nothing fools them all</h3>"), tried)
    both = " and ".join(map(neighbourhoods.tokens, pair))
    return still(
        markup(f'<h3>The smallest pair that fools them all</h3><p class="pair">{both}</p>'), tried
    )
