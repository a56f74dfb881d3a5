"""A line-up on graphs, and the scoreboard that sums up its results."""

import csv
import io
from xml.etree import ElementTree

import pytest

import gnnviz
from gnnviz import InputError
from gnnviz.comparison.experiment import Experiment
from gnnviz.exports.scoreboards import KINDS
from gnnviz.graphs.batch import join
from gnnviz.models.aggregation import typed
from gnnviz.studies.aggregators import growth, learnability, line_up, on_graphs
from gnnviz.studies.aggregators.scoreboard import NO_VALUE, scoreboard
from gnnviz.studies.census.catalogue import built_in
from gnnviz.studies.census.tally import Options
from gnnviz.studies.training import summary

BROKEN, RANGE = "mean(log(-abs(x)))", "my_range = max(x) - min(x)"
CHOSEN = line_up.line_up(["sum", BROKEN, "mean", RANGE])


def experiment(*names):
    return Experiment(join([gnnviz.load(name) for name in names]), device="cpu")


@pytest.fixture(scope="module")
def results():
    multisets = [typed.parse(text, "numbers") for text in ("1 3", "1 1 3 3", "2 2")]
    options = Options(features="degree", layers=2, device="cpu")
    racers = ["gin", *line_up.models(CHOSEN[::-1])]
    return {
        "values": line_up.values(CHOSEN, multisets),
        "smallest_ties": line_up.smallest_ties(CHOSEN, most=2),
        "kept": line_up.kept(CHOSEN),
        "pair": on_graphs.pair_verdicts(CHOSEN, experiment("p4", "claw")),
        "census": on_graphs.census_counts(CHOSEN, built_in("atlas"), options),
        "growth": growth.growth(CHOSEN),
        "race": gnnviz.train("karate", racers, epochs=2, device="cpu")._history,
        "grid": learnability.grid(CHOSEN, steps=200),
    }


@pytest.fixture(scope="module")
def board(results):
    return scoreboard(CHOSEN, **results)


def texts(board):
    return {column.title: [cell.text for cell in column.cells] for column in board.columns}


def test_the_verdicts_on_a_pair(results):
    found = [verdict.result and verdict.result.verdict for verdict in results["pair"]]
    assert found == ["separated", None, "architecture-limit", "architecture-limit"]
    with pytest.raises(InputError, match="two graphs"):
        on_graphs.pair_verdicts(CHOSEN, experiment("p4"))


def test_one_census_counts_as_each_would_alone(results):
    for count in results["census"]:
        name = f"agg:{count.aggregator.text}"
        ideal = gnnviz.census("atlas", f"ideal:{name}", features="degree", layers=2)
        assert count.ideal.at(2) == ideal.unseparated
        if count.aggregator is CHOSEN[1]:
            assert (count.network, BROKEN in count.error) == (None, True)
        else:
            alone = gnnviz.census("atlas", name, features="degree", layers=2)
            assert (count.network.counts[-1], count.error) == (alone.unseparated, "")


def test_a_row_for_each_aggregator_at_three_scales(board):
    found = texts(board)
    assert found["These neighbourhoods"] == [
        *("A and C tie", NO_VALUE, "A, B and C tie", "A and B tie")
    ]
    assert found["Fooled by"] == ["{2} and {1, 1}", NO_VALUE, "{1} and {1, 1}", "{1} and {2}"]
    assert found["Keeps"] == ["the multiset", NO_VALUE, "the proportions", "less than the set"]
    assert found["This pair"] == ["told apart in layer 1", NO_VALUE, *["never told apart"] * 2]
    assert found["Pairs confused"][0] == "30 (ideal 30)"
    assert found["Growth"][::2] == ["×16", "×0.99"]
    assert "sum" in found["Learns"][0].split(", ")
    assert "sum" not in found["Learns"][2].split(", ")
    assert all(BROKEN in column.cells[1].error for column in board.columns)
    assert [column.scale[0] for column in board.columns] == list("NNNGGGLLL")
    assert board.columns[4].leaders == (0, 2)  # given the degree, a mean loses nothing


def test_a_race_is_matched_by_aggregator_and_not_by_place(results):
    (column,) = scoreboard(CHOSEN, race=results["race"]).columns
    expected = [summary.of_model(results["race"], place).get("test") for place in (4, 3, 2, 1)]
    assert [cell.number for cell in column.cells] == [e and e.mean for e in expected]


def test_earlier_results_fill_only_the_rows_that_they_apply_to(results, board):
    changed = line_up.line_up(["median", "span = max(x)-min(x)", "sum"])
    before, after = texts(board), texts(scoreboard(changed, **results))
    assert after == {title: ["", cells[3], cells[0]] for title, cells in before.items()}
    assert scoreboard(changed).columns == ()


def test_the_csv_has_every_cell_and_runs_nothing_in_a_spreadsheet(board):
    def rows(board):
        return list(csv.DictReader(io.StringIO(KINDS[".csv"].write(board).decode("utf-8-sig"))))

    assert [row["answer"] for row in rows(board)[:9]] == [c[0] for c in texts(board).values()]
    assert (len(rows(board)), rows(board)[4]["number"]) == (36, "30")
    negative = line_up.line_up(["-max(x)"])
    assert rows(scoreboard(negative, kept=line_up.kept(negative)))[0]["formula"] == "'-max(x)"


def test_markdown_latex_and_svg(board):
    markdown, latex, svg = (
        KINDS[suffix].write(board).decode() for suffix in (".md", ".tex", ".svg")
    )
    table = [line for line in markdown.splitlines() if line.startswith("|")]
    assert [line.count(" | ") for line in table] == [9] * 6
    assert "**30 (ideal 30)**" in table[2]
    assert r"- my\_range = max(x) - min(x)." in markdown
    assert latex.isascii()
    assert [line.count(" & ") for line in latex.splitlines() if line.endswith("\\\\")] == [9] * 5
    assert r"sum & A and C tie & \{2\} and \{1, 1\}" in latex
    root = ElementTree.fromstring(svg)
    assert {"my_range", "the multiset", "Extrapolates"} <= {part.text for part in root}
    assert "takes the log" in root[-1].text
