"""The tabs that try out the results of the GIN and PNA papers on aggregators."""

from fractions import Fraction
from functools import cache, lru_cache

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.figures import prose
from gnnviz.figures.markup import paragraph, tag
from gnnviz.models.aggregation import codes, search, typed
from gnnviz.studies.aggregators import one_layer
from gnnviz.views.aggregators import builder, lemma_figures, results
from gnnviz.views.aggregators.neighbourhoods import tokens
from gnnviz.views.aggregators.on_neighbourhoods import GROUP
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import givens
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Pane, Panel, Panes, plot

_SIZES = range(2, 7)
_ORDERS = {"moments": "The mean, then moments", "pna": "PNA's four, then moments"}
_ENCODINGS = {True: "f is one-hot", False: f"f is Lemma 5's, with N = {codes.BASE}"}
_EPSILONS = [Fraction(step, 20) for step in range(-20, 41)]
_ABOUT_N = (
    "$n$ is the number of neighbours. Real numbers always need $n$ aggregators. A few whole "
    "numbers are easier, and can need fewer."
)


def _how_many(state: AggregatorsState, host: Host) -> Panes:
    controls = (
        c.select("Add in this order", _ORDERS, c.bind(state, "order")),
        c.slider("How many whole numbers, from 0", c.bind(state, "grid"), 3, 12),
        tag("div", prose.paragraphs(_ABOUT_N, {}), class_="faint"),
    )
    yield Pane("".join(controls), 3.5)
    order = search.ORDERS[state.order]
    by_size = results.shared(host, search.distinct_shares, order, _SIZES, state.grid) or {}
    needed = "; ".join(
        f"{shares.index(1) + 1 if 1 in shares else f'over {len(shares)}'} for n = {size}"
        for size, shares in by_size.items()
    )
    said = paragraph(f"Aggregators needed for 100%: {needed}.")
    yield Pane(plot(lemma_figures.shares(order, by_size)) + said, 8.5)


def _to_count(state: AggregatorsState, host: Host) -> Panes:
    order = ", ".join(search.ORDERS[state.order])
    tried = f"Every multiset of the whole numbers from 0 to {state.grid - 1}"
    yield givens.cards(
        ("Aggregators, in turn", givens.words(order)), ("Tried on", givens.words(tried))
    )


def _code(state: AggregatorsState, host: Host) -> Panes:
    if not host.on_page:
        yield from builder.stars(state, host)
    named = state.neighbourhoods()[0]
    elements = typed.alphabet(list(named.values()))
    limits.check(len(elements), limits.MULTISET_WIDTH, "different elements", "The comparison")
    safe = max([1, *map(len, named.values())]) + 1
    base = state.base or safe
    yield c.row(
        c.number("N", c.bind(state, "base"), 2, 10 * limits.MULTISET, empty=f"Automatic: {safe}"),
        c.text("Decode a code", c.bind(state, "code"), placeholder=f"A fraction, such as 1/{base}"),
    )
    yield lemma_figures.coded(named, base)
    if text := state.code.strip():
        yield lemma_figures.decoded(typed.number(text), elements, base)


@cache
def _collisions_by_epsilon(one_hot: bool) -> dict[Fraction, int]:
    return {epsilon: len(codes.collisions(epsilon, one_hot)) for epsilon in _EPSILONS}


def _epsilon(state: AggregatorsState, host: Host) -> Panes:
    rational = Fraction(-1) if state.irrational else Fraction(str(state.epsilon))
    now = float(rational) + (2**0.5 if state.irrational else 0)
    slider = c.slider("ε", c.bind(state, "epsilon"), -1, 2, 0.05, disabled=state.irrational)
    choices = c.row(
        c.segments("f", _ENCODINGS, c.bind(state, "one_hot")),
        c.checkbox("Use ε = √2 − 1", c.bind(state, "irrational")),
    )
    bars = lemma_figures.collisions_by_epsilon(_collisions_by_epsilon(state.one_hot), now)
    yield Pane(slider + choices + plot(bars), 6)
    pairs = codes.collisions(rational, state.one_hot, Fraction(state.irrational))
    yield Pane(lemma_figures.colliding(pairs, rational, state.one_hot), 6)


def _before_epsilon(state: AggregatorsState, host: Host) -> Panes:
    rule = r"$(1 + ε) · \text{own} + \text{the neighbours' sum}$"
    tried = f"Every node with one of {codes.LABELS} labels, and up to {codes.NEIGHBOURS} neighbours"
    yield givens.cards(("A node computes", givens.words(rule)), ("Tried on", givens.words(tried)))


@lru_cache(maxsize=32)
def _trials(left: tuple[float, ...], right: tuple[float, ...]) -> dict[str, one_layer.Trial]:
    return {name: one_layer.try_map(name, left, right) for name in one_layer.MAPS}


def _layer(state: AggregatorsState, host: Host) -> Panes:
    yield c.row(
        c.text("First multiset", c.bind(state, "lemma.0")),
        c.text("Second multiset", c.bind(state, "lemma.1")),
        c.slider("Bias b", c.bind(state, "bias"), -3, 3, 0.1),
    )
    encoded = typed.columns([typed.parse(text, "numbers") for text in state.lemma])
    first, second = (tuple(map(float, multiset.entries[0])) for multiset in encoded)
    if not first + second:
        raise InputError("Both multisets are empty. Type some numbers.")
    yield Pane(plot(lemma_figures.relu_sums(first, second, state.bias)), 6)
    yield Pane(lemma_figures.trials(_trials(first, second)), 6)


def _before_layer(state: AggregatorsState, host: Host) -> Panes:
    multisets = (tag("p", tokens(typed.parse(text, "numbers"))) for text in state.lemma)
    rule = givens.words(r"$\mathrm{ReLU}(w · x)$ for each neighbour $x$, added up")
    yield givens.cards(*zip("AB", multisets, strict=True), ("A node computes", rule))


TABS = {
    "count": Panel(
        "How many are enough?",
        _how_many,
        _to_count,
        "Telling apart all multisets of $n$ real numbers takes at least $n$ continuous aggregators "
        "(PNA's Theorem 1), and the mean with the moments up to $n$ is enough (Proposition 1). "
        "Large markers show where $n$ aggregators are in use.",
        dials=lambda state: {"order": tuple(_ORDERS)},
        group=GROUP,
    ),
    "code": Panel(
        "A sum as a code",
        _code,
        builder.stars,
        r"Lemma 5: number the elements $z = 1, 2, \dots$ and let $f(x) = N^{-z}$. For multisets "
        r"smaller than $N$, the digits of $\sum f(x)$ in base $N$ are the counts, so one sum loses "
        "nothing. Try a smaller $N$.",
        group=GROUP,
    ),
    "epsilon": Panel(
        "Why ε?",
        _epsilon,
        _before_epsilon,
        r"Corollary 6: $(1 + \varepsilon) f(\text{centre}) + \sum f(\text{neighbour})$ identifies "
        r"both the centre and its neighbours, for infinitely many $\varepsilon$ and every "
        f"irrational one. Here it is tried on all neighbourhoods of {codes.LABELS} labels with up "
        f"to {codes.NEIGHBOURS} neighbours.",
        dials=lambda state: {"irrational": (False, True), "epsilon": list(map(float, _EPSILONS))},
        group=GROUP,
    ),
    "layer": Panel(
        "Why an MLP?",
        _layer,
        _before_layer,
        r"Lemma 7: without a bias, $\operatorname{ReLU}(wx)$ is linear on positive $x$, so "
        "positive multisets with equal sums tie for every $w$. Slide the bias to part the curves. "
        "An MLP breaks the tie through its biases; with none, it ties as well.",
        dials=lambda state: {"bias": [step / 10 for step in range(-30, 31, 2)]},
        group=GROUP,
    ),
}
