"""The tabs that try out the GIN paper's lemmas."""

from fractions import Fraction
from functools import cache, lru_cache

import streamlit as st

from gnnviz import limits
from gnnviz.app import widgets
from gnnviz.app.aggregators.builder import Page
from gnnviz.errors import InputError
from gnnviz.models.aggregation import codes, typed
from gnnviz.models.aggregation.typed import Multiset
from gnnviz.studies.aggregators import one_layer
from gnnviz.views.aggregators import lemmas, neighbourhoods


def keeps(page: Page, named: dict[str, Multiset]) -> None:
    page.introduce(
        "Give each different element its own one-hot vector, the best that a layer can do. Then a "
        "mean keeps only proportions (Corollary 8 of the GIN paper), and a max only the set "
        "(Corollary 9). On raw numbers this ranking need not hold."
    )
    widgets.figure(neighbourhoods.kept(named), "kept")


def code(page: Page, named: dict[str, Multiset]) -> None:
    page.introduce(
        r"Lemma 5: number the elements $z = 1, 2, \dots$ and let $f(x) = N^{-z}$. For multisets "
        r"smaller than $N$, the digits of $\sum f(x)$ in base $N$ are the counts, so one sum loses "
        "nothing. Try a smaller $N$."
    )
    elements = typed.alphabet(list(named.values()))
    limits.check(len(elements), limits.MULTISET_WIDTH, "different elements", "The comparison")
    safe = max([1, *map(len, named.values())]) + 1
    base = page.state.base or safe
    with st.container(horizontal=True):
        widgets.optional_number(
            "N",
            2,
            10 * limits.MULTISET,
            placeholder=f"Automatic: {safe}",
            width=220,
            **page.bind("base"),
        )
        st.text_input(
            "Decode a code",
            placeholder=f"A fraction, such as 1/{base}",
            width=300,
            **page.bind("code"),
        )
    widgets.figure(lemmas.coded(named, base), "coded")
    if text := page.state.code.strip():
        widgets.figure(lemmas.decoded(typed.number(text), elements, base), "decoded")


@cache
def _collisions_by_epsilon(one_hot: bool) -> dict[Fraction, int]:
    grid = (Fraction(step, 20) for step in range(-20, 41))
    return {epsilon: len(codes.collisions(epsilon, one_hot)) for epsilon in grid}


def epsilon(page: Page) -> None:
    page.introduce(
        r"Corollary 6: $(1 + \varepsilon) f(\text{centre}) + \sum f(\text{neighbour})$ identifies "
        r"both the centre and its neighbours, for infinitely many $\varepsilon$ and every "
        "irrational one. Here it is tried on all "
        f"neighbourhoods of {codes.LABELS} labels with up to {codes.NEIGHBOURS} neighbours."
    )
    state = page.state
    left, right = st.columns(2, gap="large")
    rational = Fraction(-1) if state.irrational else Fraction(str(state.epsilon))
    with left:
        st.slider("ε", -1.0, 2.0, step=0.05, disabled=state.irrational, **page.bind("epsilon"))
        with st.container(horizontal=True, vertical_alignment="center"):
            names = {True: "$f$ is one-hot", False: f"$f$ is Lemma 5's, with $N = {codes.BASE}$"}
            widgets.radio(
                "f",
                list(names),
                format_func=names.__getitem__,
                horizontal=True,
                label_visibility="collapsed",
                **page.bind("one_hot"),
            )
            st.checkbox(r"Use $\varepsilon = \sqrt{2} - 1$", **page.bind("irrational"))
        now = float(rational) + 2**0.5 * state.irrational
        widgets.plot(
            lemmas.collisions_by_epsilon(_collisions_by_epsilon(state.one_hot), now), "epsilons"
        )
    with right:
        pairs = codes.collisions(rational, state.one_hot, Fraction(state.irrational))
        widgets.figure(lemmas.colliding(pairs, rational, state.one_hot), "colliding")


@lru_cache(maxsize=32)
def _trials(left: tuple[float, ...], right: tuple[float, ...]) -> dict[str, one_layer.Trial]:
    return {name: one_layer.try_map(name, left, right) for name in one_layer.MAPS}


def layer(page: Page) -> None:
    page.introduce(
        r"Lemma 7: without a bias, $\operatorname{ReLU}(wx)$ is linear on positive $x$, so "
        "positive multisets with equal sums tie for every $w$. Slide the bias to part the curves. "
        "An MLP breaks the tie through its biases; with none, it ties as well."
    )
    with st.container(horizontal=True, gap="medium"):
        for i, name in enumerate(("First multiset", "Second multiset")):
            st.text_input(name, **page.bind_item("lemma", i))
        st.slider("Bias b", -3.0, 3.0, step=0.1, **page.bind("bias"))
    encoded = typed.columns([typed.parse(text, "numbers") for text in page.state.lemma])
    first, second = (tuple(map(float, multiset.entries[0])) for multiset in encoded)
    if not first + second:
        raise InputError("Both multisets are empty. Type some numbers.")
    left, right = st.columns(2, gap="large")
    with left:
        widgets.plot(lemmas.relu_sums(first, second, page.state.bias), "relu-sums")
    with right:
        widgets.figure(lemmas.trials(_trials(first, second)), "trials")
