"""The Load dialog shows what it guessed, takes corrections, and loses no file or choice."""

import json
from contextlib import ExitStack

import networkx as nx
import pytest

import gnnviz
from gnnviz import replies
from gnnviz.models.architectures import presets
from gnnviz.models.architectures.stored import briefly
from gnnviz.pages import VIEWS
from gnnviz.views.shell.host import Server
from gnnviz.views.workspace import to_link
from gnnviz.views.workspace.stored import from_file
from tests.support.graphs import tu_zip
from tests.support.tab import Tab
from tests.test_format_choices import PAYMENTS

PATHS = "\n".join(
    nx.to_graph6_bytes(nx.path_graph(n), header=False).decode().strip() for n in (2, 3, 4)
)
TEAMS = "id,team\nann,red\nbo,blue\ncy,red\n"


@pytest.fixture
def tab():
    tab = Tab()
    tab.open_dialog("load")
    return tab


def outcome(tab):
    return tab.texts(".as-read [role=status]")[0]


def sizes(tab):
    return list(map(len, tab.workspace.graphs))


def test_bad_input_keeps_the_graphs_and_the_text(tab):
    for text, fault in (("0 1\n1 2\nwhat", "Line 3"), ("p edge 999999999 1\ne 1 2", "is 100,000")):
        tab.paste(text)
        tab.press("Load as A")
        assert fault in tab.problems
        assert (tab.all("textarea")[0].text, sizes(tab)) == (f"\n{text}", [7, 7])
    tab.paste("0 1\n1 0\n1 2")
    tab.press("Load on its own")
    assert (sizes(tab), tab.dialog) == ([3, 0], None)
    assert "some pairs are listed both ways" in " ".join(tab.board["notes"])


def test_upload_and_generate(tab):
    tab.give_file("wheel.json", json.dumps(nx.node_link_data(nx.wheel_graph(7))))
    tab.press("Load as A")
    tab.open_dialog("load")
    tab.press("Generate")
    tab.choose("Family", "Wheel")
    assert tab.value("Nodes") == "7"
    tab.press("Load as B")
    assert tab.verdicts == ["isomorphic"] * 4


def test_an_ambiguous_paste_asks(tab):
    tab.paste("[[1, 2], [3, 4]]")
    assert "Which did you mean?" in tab.text
    tab.press(
        next(text for text in tab.texts("button") if "Read as" in text and "edge_index" in text)
    )
    tab.press("Load as A")
    graph = tab.workspace.graphs[0]
    assert sorted(sorted(graph.names[v] for v in edge) for edge in graph.edges) == [
        ["1", "3"],
        ["2", "4"],
    ]


def test_a_node_table_gives_features(tab):
    tab.upload("Add a node table", "n.csv", "id;team\nann;red\nbo;blue\n")
    assert "Node table: n.csv" in tab.text
    tab.paste("source;target\nann;bo")
    tab.press("Load on its own")
    assert "2 nodes, 1 edge. Features, under More" in tab.pages["explore"].account
    tab.change_board(features="team")
    assert len(set(tab.board["columns"][0]["rounds"][0]["numbers"])) == 2


def test_a_node_table_outlasts_another_edge_file(tab):
    tab.give_file("first.csv", "source,target\nann,bo\n")
    tab.upload("Add a node table", "n.csv", TEAMS)
    tab.give_file("second.csv", "source,target\nann,bo\nbo,cy\n")
    assert "Node table: n.csv" in tab.text
    tab.press("Load on its own")
    assert tab.workspace.graphs[0].node_attributes["team"] == ("red", "blue", "red")


def test_a_node_table_and_its_features_outlast_reading_in_another_way():
    tab = Tab("/census")
    tab.choose("Collection", "Your own collection")
    tab.press("Load a data set")
    tab.give_file("e.csv", "source,target\nann,bo\nbo,cy\n")
    tab.upload("Add a node table", "n.csv", TEAMS)
    tab.press("team")
    tab.press("Use this data set")
    tab.reload()  # after which the dialog starts empty
    tab.press("Load a data set")
    tab.press("Data set")
    tab.press("Read it in another way")
    assert "Node table: n.csv" in tab.text
    assert tab.texts(".pills [aria-pressed=true]") == ["team"]


def test_the_ends_can_be_changed_and_guessed_again(tab):
    tab.give_file("paid.csv", PAYMENTS)
    assert "4 nodes, 4 edges" in outcome(tab)
    assert tab.texts(".file-rows th") == ["line", "date", "amount", "frompayer", "topayee"]
    tab.choose("From", "amount")
    assert "7 nodes, 4 edges" in outcome(tab)
    tab.press("Guess again")
    assert "4 nodes, 4 edges" in outcome(tab)
    tab.press("Load on its own")
    assert sizes(tab) == [4, 0]


def test_a_question_an_encoding_and_several_feature_columns(tab):
    tab.give_file("ties.tsv", "source\ttarget\tw\nJörg\tb\t1,250\nb\tc\t2,500\n".encode("cp850"))
    assert "1,250" in tab.texts(".file-rows")[0]
    tab.choose("Encoding", "DOS")
    assert "Jörg" in tab.texts(".file-rows")[0]
    tab.press("Read as 1250")
    assert "'1,250' on line 2 is 1250" in outcome(tab)
    nodes = "id,h1,h2,a,b,c\nJörg,0.5,1,x,x,x\nb,0.5,n/a,x,y,x\nc,0.5,1,x,x,y\n"
    tab.upload("Add a node table", "nodes.csv", nodes)
    assert "missing, on line 3" in outcome(tab)
    tab.fill("Or a pattern", "h*")
    assert "featureh1 featureh2 a" in tab.texts(".file-rows")[-1]
    tab.press("Load on its own")
    graph = tab.workspace.graphs[0]
    assert (graph.names[0], graph.edge_attributes["w"]) == ("Jörg", (1250, 2500))
    assert tab.workspace.features == "h*"
    assert len(set(tab.board["columns"][0]["rounds"][0]["numbers"])) == 2


def test_molecules_start_from_their_chemistry_and_go_by_their_names_or_smiles(tab):
    tab.paste("C/C=C/CO trans")
    tab.press("Load as A")
    tab.open_dialog("load")
    tab.paste("C/C=C\\CO")
    tab.press("Load as B")
    assert [graph.title for graph in tab.workspace.graphs] == ["trans", "C/C=C\\CO"]
    tab.change_board(models=list(map(briefly, presets("gin", "pna", "gcn"))))
    assert tab.verdicts == ["separated", "separated", "separated", "architecture-limit"]
    assert "ignores the bond labels" in tab.board["columns"][-1]["sentence"]


def test_two_mutag_molecules(with_mutag, mutag):
    tab = Tab("/", with_mutag)
    tab.open_dialog("load")
    tab.press("Data set")
    tab.choose("Data set", "MUTAG, on this server")
    tab.fill("Graph A (0 to 187)", 5)
    tab.fill("Graph B (0 to 187)", 187)
    assert mutag[5].size in tab.text
    tab.press("Show these graphs")
    assert (sizes(tab), tab.verdicts) == ([len(mutag[5]), len(mutag[187])], ["separated"] * 4)
    classes = [len(set(now["numbers"])) for now in tab.board["columns"][0]["rounds"]]
    expected = list(gnnviz.wl(mutag[5], mutag[187]).classes)
    assert classes[: len(expected)] == expected


@pytest.mark.parametrize("wrong", [3, 500, -1])
@pytest.mark.parametrize("side", [0, 1])
def test_a_number_out_of_range_loads_nothing_and_can_be_corrected(tab, side, wrong):
    fields = ["Graph A (0 to 2)", "Graph B (0 to 2)"]
    tab.give_file("paths.g6", PATHS)
    tab.press("Data set")
    assert list(map(tab.value, fields)) == ["0", "1"]
    tab.fill(fields[side], wrong)
    tab.press("Show these graphs")
    message = f"Graph {'AB'[side]}: there is no graph {wrong}. Choose a number from 0 to 2."
    assert (tab.problems, sizes(tab)) == (message, [7, 7])
    tab.fill(fields[side], 2)
    tab.fill(fields[1 - side], None)
    tab.press("Show these graphs")
    assert sizes(tab) == ([4, 0], [0, 4])[side]


def test_an_upload_is_on_the_data_set_tab_before_any_graph_of_it_is_loaded(tab):
    tab.give_file("x.zip", tu_zip())
    tab.press("Data set")
    assert (tab.value("Data set"), "TINY: 2 graphs." in tab.text) == ("x.zip, just uploaded", True)


@pytest.fixture
def downloading(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("GNNVIZ_TU_URL", mirror)
    monkeypatch.setenv("PYG_HOME", str(tmp_path / "pyg"))


def download_tiny(tab):
    tab.press("Data set")
    tab.fill("Or a name in the TU collection", "TINY")
    tab.press("Download")
    assert "TINY: 2 graphs." in tab.text


@pytest.mark.parametrize("source", ["upload", "download"])
def test_a_data_set_survives_a_refresh_and_belongs_to_its_visitor(tab, source, downloading):
    if source == "upload":
        tab.give_file("x.zip", tu_zip())
        tab.press("Load as A")
    else:
        download_tiny(tab)
        tab.press("Show these graphs")
    tab.reload()
    other = Tab()
    for each in (tab, other):
        each.open_dialog("load")
        each.press("Data set")
    assert ("Download" in other.text, "TINY" in other.text) == (True, False)
    tab.press("Show these graphs")
    assert sizes(tab)[1] == 2


def test_a_data_set_can_be_chosen_again_after_another(tmp_path, downloading):
    (tmp_path / "OFFERED.zip").write_bytes(tu_zip("OFFERED"))
    tab = Tab("/", Server(VIEWS, data_folder=tmp_path))
    tab.open_dialog("load")
    tab.press("Data set")
    for _ in range(2):
        tab.choose("Data set", "OFFERED.zip, on this server")
        assert "OFFERED: 2 graphs." in tab.text
        download_tiny(tab)


def test_a_reading_that_was_cancelled_loads_nothing_and_can_be_run_again(workers, busy):
    tab = Tab(pool=workers)
    tab.open_dialog("load")
    with busy():
        tab.give_file("paths.g6", PATHS)
        tab.press("Load as A")
        tab.press("Cancel", place=0)
        assert ("It was cancelled." in tab.text, tab.all("progress")) == (True, [])
    tab.press("Run again")
    tab.until("3 graphs")
    assert sizes(tab) == [7, 7]
    tab.press("Load as A")
    assert sizes(tab) == [2, 7]


def test_a_press_that_has_to_wait_for_the_reading_is_not_swallowed(workers, busy):
    tab = Tab(pool=workers)
    tab.open_dialog("load")
    with busy():
        tab.give_file("paths.g6", PATHS)
        tab.press("Load as B")
        assert tab.dialog
    tab.until("Kernel|Why|Node")
    assert (tab.dialog, sizes(tab)) == (None, [7, 2])


def test_a_workspace_file_opens_in_another_browser():
    tab, other = Tab("/?example=edge-labels"), Tab("/?example=frucht")
    tab.open_dialog("export")
    other.open_dialog("load")
    other.give_file("w.json", tab.download("Workspace file"))
    other.press("Open this workspace")
    assert (other.dialog, to_link(other.workspace)) == (None, to_link(tab.workspace))


def test_a_large_graph_leaves_every_page_working_and_is_shared_as_a_file(racing):
    tab = Tab("/", racing)
    tab.open_dialog("load")
    tab.give_file(
        "large.txt", "\n".join(f"{u} {v}" for u, v in nx.barabasi_albert_graph(600, 2, 0).edges)
    )
    tab.press("Load on its own")
    assert "Counts and verdicts are of the whole" in tab.board["caption"]
    assert [len(set(column["rounds"][0]["numbers"])) for column in tab.board["columns"]] == [1] * 4
    for page in ("aggregators", "scalers", "train", "by-hand"):
        tab.go(page)
        assert (tab.can_press("Share"), tab.problems) == (True, "")
    tab.go("explore")
    tab.open_dialog("share")
    assert "too large for a link" in tab.text
    assert len(from_file(tab.download("Workspace file"))[0].graphs[0]) == 600
    assert "kept only for the browser that loaded them" in Tab(tab.address).problems
    tab.reload()
    assert sizes(tab) == [600, 0]


def test_a_matrix_with_no_corner_has_each_heading_over_its_own_column(tab):
    tab.give_file("flows.csv", '"a" "b" "c"\n"a" 0 2.5 0\n"b" 0 0 1\n"c" 4 0 0\n')
    assert tab.texts(".file-rows th") == ["line", "column 1", "a", "b", "c"]


@pytest.mark.parametrize("option", ["encoding", "separator", "ends", "sheet"])
def test_a_reading_option_that_takes_text_refuses_a_number(tab, option):
    tab.paste("0 1\n1 2")
    before = tab.dialog.state
    tab.dialog.act(["choose", "reading", option, 7])
    assert (f"{option} takes text" in tab.problems, tab.dialog.state) == (True, before)


@pytest.mark.parametrize("pasted", ["", "0 1"])
def test_a_molecule_in_a_file_called_pasted_is_not_named_after_the_paste_tab(tab, pasted):
    tab.paste(pasted)
    tab.give_file("Pasted.smi", "CCO\n")
    tab.press("Load as A")
    assert (tab.workspace.graphs[0].title, sizes(tab)[0]) == ("Pasted", 3)


def test_a_waiting_action_is_finished_if_its_job_ends_during_a_redraw(workers, busy, monkeypatch):
    tab, render = Tab(pool=workers), replies.render
    tab.open_dialog("load")
    with ExitStack() as worker_taken:
        worker_taken.enter_context(busy())
        tab.paste("0 1\n1 2")
        tab.press("Load as A")
        [job] = tab.dialog.client.jobs.awaited

        def render_once_it_has_ended(*arguments):
            worker_taken.close()
            job.wait(None)
            return render(*arguments)

        monkeypatch.setattr(replies, "render", render_once_it_has_ended)
        tab.redraw()
    assert tab.dialog.results["pending"]
    tab.redraw()
    assert (tab.dialog, sizes(tab)[0]) == (None, 3)
