"""The Aggregators page: one line-up, on neighbourhoods, on graphs and in learning."""

import csv
import io
from xml.etree import ElementTree

import pytest

from gnnviz import limits
from gnnviz.figures import palette
from gnnviz.views.aggregators.state import COMMON, AggregatorsState
from gnnviz.views.aggregators.view import AGGREGATORS
from tests.support.tab import Tab, address_of, words

RANGE = "range = max(x) - min(x)"
SMALL = {"collection": "strongly-regular", "size": 3, "values": 4}  # quick to work out


def opened(server=None, **fields):
    return Tab(address_of("aggregators", AggregatorsState(**fields)), server)


@pytest.fixture
def tab():
    return Tab("/aggregators")


def card(tab, title):
    return tab.texts(f'[data-card="{title}"]')[0]


def line_up(tab):
    return [element["data-card"] for element in tab.all("[data-card]:not(.typed)")]


def cells(tab, aggregator, kind=""):
    return tab.texts(f"tr[data-aggregator={aggregator}] td{kind}")


def type_formula(tab, text):
    tab.fill("Your own aggregator", text)
    tab.press("Add it")


def leaves(workspace):
    return [[x for (x,) in graph.node_attributes["label"][1:]] for graph in workspace.graphs]


def test_it_opens_on_one_answer_and_one_thing_to_try(tab):
    assert tab.answer.startswith("Sum tells A and B apart. Mean, max")
    assert (line_up(tab), "tie: A = B" in card(tab, "mean")) == (list(COMMON), True)
    tab.click(tab.all(".toolbar .primary")[0])
    assert "tells them apart" in card(tab, "mean")


def test_typed_neighbours_tie_exactly_and_a_slip_loses_nothing(tab):
    tab.tick("Full table")
    tab.fill("Neighbours of A", "0.1, 0.2")
    assert cells(tab, "sum")[0] == "0.3"
    tab.fill("Neighbours of B", "0.3")
    assert len(cells(tab, "sum", ".tie-all")) == 2
    working = tab.all("tr[data-aggregator=mean] button")[0]["popovertarget"]
    assert "(0.1 + 0.2) / 2 = 0.15" in tab.texts(f"#{working}")[0]

    other = Tab(tab.address)
    assert other.value("Neighbours of B") == "0.3"
    for _ in range(5):
        other.press("Add 2 to B")
    assert other.value("Neighbours of B") == "0.3, 2, 2, 2, 2, 2"
    other.click(other.all(".leaf")[0])
    assert other.value("Neighbours of A") == "0.2"
    other.fill("Neighbours of A", "1, nan")
    assert "'nan' is not a finite number" in other.problems
    assert (other.value("Neighbours of A"), cells(other, "sum")[0]) == ("1, nan", "10.3")


def test_neighbourhoods_are_added_up_to_four_and_dropped(tab):
    tab.press("Labels")
    tab.press("Add a neighbourhood")
    assert not tab.can_press("Add a neighbourhood")
    for name, text in zip("ABCD", ("a a b", "a b", "c", ""), strict=True):
        tab.fill(f"Neighbours of {name}", text)
    tab.tick("Full table")
    assert "=B" in cells(tab, "max")[0]
    tab.press("Drop B")
    assert tab.state.texts["labels"] == ("a a b", "c", "")


def test_the_line_up_is_added_to_and_dropped_from_and_each_change_is_undone(tab):
    for name in ("median", "softmax", "product"):
        tab.choose("Add an aggregator", name)
    assert len(line_up(tab)) == limits.MODELS
    assert tab.all("select[aria-label='Add an aggregator']")[0].has_attr("disabled")
    type_formula(tab, RANGE)
    assert f"the limit is {limits.MODELS}" in tab.problems
    assert tab.value("Your own aggregator") == RANGE
    tab.press("Drop mean")
    assert "mean" not in line_up(tab)
    for _ in range(5):
        tab.press("Undo")
    assert (line_up(tab), tab.can_press("Undo")) == (list(COMMON), False)


def test_the_last_aggregator_cannot_be_dropped():
    tab = opened(line_up=("mean",))
    assert (tab.answer.startswith("Mean fails"), tab.all(".drop")) == (True, [])


def test_a_formula_has_a_card_while_it_is_typed_and_keeps_its_name(tab):
    assert not tab.can_press("Add it")
    tab.fill("Neighbours of B", "2, 9")
    tab.fill("Your own aggregator", RANGE)
    assert tab.texts(".typed td:last-child") == ["2", "7"]
    assert tab.all(".typed math")
    assert line_up(tab) == list(COMMON)
    tab.press("Add it")
    assert (line_up(tab)[-1], tab.all(".typed"), tab.value("Your own aggregator")) == (
        "range",
        [],
        "",
    )
    assert "tells them apart" in card(tab, "range")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("max(x) - mn(x)", "Did you mean min?"),
        ("sum(x", r")"),
        ("x + 1", "sum"),
        ("__import__('os')", "character"),
    ],
)
def test_a_mistake_in_a_formula_is_explained_and_changes_nothing(tab, text, said):
    before = tab.answer
    tab.fill("Your own aggregator", text)
    assert said in tab.problems
    assert (tab.value("Your own aggregator"), tab.answer) == (text, before)
    tab.press("Add it")
    assert (said in tab.problems, line_up(tab)) == (True, list(COMMON))


@pytest.mark.parametrize("panel", sorted(AGGREGATORS.tabs.keys() - {"race", "grid", "scores"}))
def test_a_formula_without_a_value_is_dropped_alone(panel):
    tab = opened(line_up=("sum", "bad = log(0 - sum(x * x) - 1)"), tab=panel, **SMALL)
    assert tab.answer == "Sum tells A and B apart. Bad gives no value here."
    assert ("bad" in tab.texts(".failed [role=alert]")[0], len(tab.all(".failed"))) == (True, 1)
    assert not tab.all(".status [role=alert]")


def test_a_slider_takes_softmax_from_the_mean_to_the_max_and_the_min():
    tab = opened(line_up=("sum", "soft = softmax(x, t=1)", "powermean"))
    tab.fill("Neighbours of B", "1, 3, 5")
    for t, value in ((0, 3), (10, 5), (-10, 1)):
        tab.fill("t", t)
        assert float(tab.texts("[data-card=soft] td:last-child")[1]) == pytest.approx(value, 1e-3)
        assert float(tab.value("t")) == t
    tab.fill("p", 2)
    assert float(tab.texts(".gauge td:last-child")[-2]) == pytest.approx(5**0.5, 1e-4)
    assert float(tab.value("t")) == -10


@pytest.mark.parametrize(
    ("group", "part", "text"),
    [
        ("Neighbourhoods", "Fool each", "The smallest pair that fools it"),
        ("Neighbourhoods", "Break it", "The smallest pair that fools them all"),
        ("Neighbourhoods", "With scalers", "× amplification"),
        ("Neighbourhoods", "What each keeps", "A = B"),
        ("Neighbourhoods", "How many are enough?", "2 for n = 2; 3 for n = 3; 4 for n = 4"),
        ("Neighbourhoods", "A sum as a code", "12/25"),
        ("Neighbourhoods", "Why an MLP?", "0: a tie"),
        ("Neighbourhoods", "Why ε?", "6 pairs among the 20"),
        ("Graphs", "Explore's pair", "sum told apart in layer 2"),
        ("Graphs", "Growth with degree", "A flat line cannot count"),
        ("Graphs", "Step by step on a graph", "6 classes, 3 to 8"),
    ],
)
def test_each_tab_gives_its_result(tab, group, part, text):
    tab.press(group)
    tab.press(part)
    assert text in tab.texts("[role=tabpanel]")[0]
    assert (tab.problems, tab.can_press("Undo")) == ("", False)


def test_a_small_epsilon_ends_the_collisions():
    tab = opened(tab="epsilon")
    tab.fill("ε", 0.05)
    assert "No collision" in tab.text


@pytest.mark.parametrize("panel", ["fool", "keeps", "pair", "census"])
def test_an_aggregator_keeps_its_colour_at_every_scale(panel):
    tab = opened(line_up=("max", RANGE), tab=panel, **SMALL)
    for where in (".gauge", "table.line-up"):
        chips = [(words(c.parent), c["style"]) for c in tab.all(f"{where} .chip.model")]
        assert [title for title, _ in chips] == ["1 max", "2 range"]
        assert all(palette.MODELS[place] in style for place, (_, style) in enumerate(chips))


def test_a_pair_that_breaks_them_all_is_loaded_undone_and_opened_with_its_tie(tab):
    tab.press("Break it")
    tab.press("Load this pair")
    assert tab.value("Neighbours of B") == "1, 2, 2, 5, 5"
    assert "tie: A = B" in card(tab, "std")
    tab.press("Undo")
    assert tab.value("Neighbours of A") == "1, 3"
    tab.fill("δ, set by hand", 2)
    tab.press("Open as stars in Explore", place=1)
    assert leaves(tab.workspace) == [[1, 1, 4, 4, 5], [1, 2, 2, 5, 5]]
    assert tab.workspace.selection == ((0, 0), (1, 0))
    formulas = [name for model in tab.workspace.models for name in model.aggregators]
    assert formulas[:5] == ["mean", "std", "max", "min", "mean(x) * (log(d + 1) / 2)"]
    assert "separated" not in tab.verdicts[1:]


def test_one_more_aggregator_mends_the_pair_and_opens_as_a_model(tab):
    tab.press("Break it")
    tab.press("Load this pair")
    tab.press("moment3")
    tab.fill("Most neighbours", 5)
    assert "Every two multisets of 1 to 5 elements, with values from 1 to 8" in tab.text
    tab.choose("Add an aggregator", "moment3")
    tab.press("Open as stars in Explore")
    assert ("moment3" in tab.board["columns"][-1]["title"], tab.verdicts[-1]) == (True, "separated")


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("numbers", ("1, 3", "1, 1, 3, 3")),
        ("numbers", ("0, 4", "2, 2")),
        ("numbers", ("0.1, 0.2", "0.3")),
        ("numbers", ("-1, 5", "0, 1, 5")),
        ("labels", ("a b", "a a b b")),
        ("vectors", ("(1, 0) (0, 1)", "(1, 1) (0, 0)")),
    ],
)
def test_the_stars_in_explore_tie_just_where_the_cards_do(kind, texts):
    tab = opened(kind=kind, texts={kind: texts}, line_up=(*COMMON, RANGE), tab="table")
    apart = ["apart" in element["class"] for element in tab.all(".gauge")]
    tab.press("Open as stars in Explore")
    assert not all(apart)
    assert [verdict == "separated" for verdict in tab.verdicts[1:]] == apart
    assert not apart[tab.workspace.inspected]


@pytest.mark.parametrize("place", range(3))
def test_the_pair_that_fools_an_aggregator_fools_its_network_in_explore(place):
    tab = opened(line_up=("sum", "median", RANGE))
    title = line_up(tab)[place]
    tab.press("Open as stars in Explore", place=1 + place)
    assert tab.board["columns"][1]["title"] == title.capitalize()
    assert (tab.verdicts[0], tab.verdicts[1] != "separated") == ("separated", True)


def test_neighbourhoods_come_from_explore():
    tab = Tab("/?example=figure-3c")
    tab.go("aggregators")
    tab.press("From Explore")
    tab.reload()
    assert tab.value("Neighbours of B") == "b, b, c, c"
    tab.go("explore")
    assert "Doubling every neighbour" in tab.board["caption"]


def test_the_line_up_goes_on_to_explore_census_and_train(racing):
    tab = opened(racing, line_up=("sum", RANGE), tab="pair", **SMALL)
    tab.press("Open these networks in Explore")
    assert [model.title for model in tab.workspace.models] == [
        "Aggregator: sum",
        "Aggregator: range",
    ]
    assert [column["title"] for column in tab.board["columns"]] == ["WL", "Sum", "Range"]

    tab.go("aggregators")
    tab.press("A whole collection")
    confused = tab.texts(".counts tr:last-child td")[1]
    tab.press("Open in Census, with the pairs")
    assert tab.page == "census"
    assert tab.texts(".census tr:last-child th") == ["Aggregator: range"]
    assert tab.texts(".census tr:last-child td")[-2] == confused

    tab.go("aggregators")
    tab.press("Learning")
    tab.press("Open in Train")
    assert [model.title for model in tab.state.models] == ["Aggregator: sum", "Aggregator: range"]


def test_a_race_shows_the_learned_parameter_and_joins_the_scoreboard(racing):
    tab = opened(racing, line_up=("sum", "softmax"), tab="race", task="pair", **SMALL)
    tab.until("Ready to start")
    for epoch in (1, 2):
        tab.press("One epoch")
        tab.until(f"Paused at epoch {epoch}")
    assert '"2: t' in tab.all(".plot")[-1]["data-plot"]
    assert tab.visitor.race.training is None
    tab.press("Scoreboard")
    tab.press("Add a race")
    tab.until(r"^[\d.]+% [\d.]+%$", within=""".scores [data-value='"race"']""")
    assert "Add a race" not in tab.text


def test_the_grid_says_that_each_aggregator_learns_its_own_statistic():
    tab = opened(line_up=("sum", "softmax"), tab="grid")
    statistics = tab.texts(".learnability th")[1:]
    rows = [
        [cell["class"][0] for cell in row.select("td[class]")]
        for row in tab.all(".learnability tr")
    ]
    sums, softmaxes = (dict(zip(statistics, row, strict=True)) for row in rows[1:])
    assert (sums["sum"], softmaxes["mean"], softmaxes["sum"]) == (
        "extrapolates",
        "extrapolates",
        "missed",
    )
    assert "to the max" in tab.all(".plot")[0]["data-plot"]


def test_the_scoreboard_exports_what_is_on_show_and_each_cell_opens_its_evidence():
    tab = opened(line_up=("sum", "softmax"), tab="scores", **SMALL)
    shown = [[words(cell) for cell in row.select("td")[1:]] for row in tab.all(".scores tr")[2:]]
    rows = list(csv.DictReader(io.StringIO(tab.download("CSV").decode("utf-8-sig"))))
    assert [row["answer"].lstrip("'") for row in rows] == [cell for row in shown for cell in row]
    assert [rows[place]["aggregator"][:7] for place in (0, -1)] == ["sum", "softmax"]
    assert "| sum |" in tab.download("Markdown").decode()
    assert rb"\begin{tabular}" in tab.download("LaTeX")
    assert "softmax" in "".join(ElementTree.fromstring(tab.download("SVG")).itertext())
    evidence = set()
    for place in range(len(shown[0])):
        tab.click(tab.all(".scores button")[place])
        evidence.add(tab.state.tab)
        tab.press("Scoreboard")
    assert evidence == {"table", "fool", "keeps", "pair", "census", "growth", "grid"}


def test_one_link_holds_the_whole_comparison(tab):
    tab.go("explore")
    tab.change_board(seed=7)
    tab.go("aggregators")
    for name in ("min", "std"):
        tab.press(f"Drop {name}")
    for name in ("softmax", "powermean", "median"):
        tab.choose("Add an aggregator", name)
    for text in ("sum(x) / sqrt(d)", RANGE):
        type_formula(tab, text)
    tab.fill("t", 2.5)
    tab.fill("Neighbours of A", "1, 2, 6")
    tab.press("Graphs")
    page = tab.text
    tab.press("Share")
    other = Tab(tab.value("Link"))
    assert (other.state, other.workspace.seed, len(line_up(other))) == (tab.state, 7, 8)
    assert other.text == page


def test_a_card_says_which_middle_the_median_takes():
    cards = opened(line_up=("median", "sum")).texts(".gauge")
    assert ["the lower" in card for card in cards] == [True, False]
