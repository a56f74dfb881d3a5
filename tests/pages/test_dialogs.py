"""Export, Share and the model editor, over Explore."""

import io
import re
import subprocess
import sys

import networkx as nx
import pytest
from PIL import Image

from gnnviz.gallery import EXAMPLES
from gnnviz.models.architectures import preset
from gnnviz.models.architectures.stored import briefly
from gnnviz.views.workspace import to_link
from tests.support.tab import Tab


@pytest.fixture
def tab():
    return Tab()


def figure(tab):
    return tab.download("SVG").decode().lower()


def test_every_download_holds_what_is_on_screen(tab):
    tab.change_board(round=3)
    tab.open_dialog("export")
    svg = figure(tab)
    assert ("round 3" in svg, "round 1" in svg, "never told apart" in svg) == (True, False, True)
    tab.press("All rounds")
    tab.tick("Verdicts")
    svg = figure(tab)
    assert ("round 1" in svg, "never told apart" in svg) == (True, False)
    tab.press("Graphs only")
    assert not re.search(r"gat|round \d", figure(tab))
    assert Image.open(io.BytesIO(tab.download("PNG"))).width > 300
    assert b"tikzpicture" in tab.download("TikZ")
    assert len(tab.download("Classes as CSV").splitlines()) == 1 + 14
    assert len(tab.download("Embeddings as CSV").splitlines()) == 1 + 14 * 6
    assert nx.is_isomorphic(
        nx.parse_graphml(tab.download("GraphML", 1)),
        nx.from_graph6_bytes(tab.download("graph6", 1).strip()),
    )
    assert b"torch_geometric" in tab.download("PyG script")


@pytest.mark.slow
def test_the_downloaded_script_gives_the_boards_verdict(tab, tmp_path):
    tab.open_dialog("export")
    (script := tmp_path / "check.py").write_bytes(tab.download("PyG script"))
    assert "separated" in subprocess.check_output([sys.executable, script], text=True)


def test_a_homework_link_hides_its_answer_and_says_where_it_works(tab):
    tab.open_dialog("share")
    assert "It only works on this machine" in tab.text
    assert to_link(tab.workspace) in tab.value("Link")
    tab.tick("Hide the answer")
    room = Tab(tab.value("Link"))
    assert (room.workspace.hidden, tab.workspace.hidden) == (True, False)
    assert "GIN" not in room.text


def test_the_model_editor_changes_the_board_a_step_at_a_time(tab):
    start = to_link(tab.workspace)
    tab.open_dialog("models")
    tab.press("PNA")
    for scaler in ("amplification", "attenuation"):
        tab.press(scaler)
        assert scaler not in tab.workspace.models[1].scalers
    tab.press("GIN")
    tab.close_dialog()
    assert (tab.workspace.models[1].preset, tab.verdicts[2]) == (
        "pna-no-scalers",
        "architecture-limit",
    )
    for _ in range(2):
        tab.undo()
    assert to_link(tab.workspace) == start


def test_the_model_editor_takes_a_formula(tab):
    tab.change_board(models=[*tab.pages["explore"].state["models"], briefly(preset("agg:sum"))])
    tab.open_dialog("models")
    tab.press("Aggregator: sum")
    [field] = [text for text in tab.texts("label span") if text.startswith("Or type a formula")]
    tab.fill(field, "range = max(x) - mn(x)")
    assert "Did you mean min?" in tab.problems
    tab.fill(field, "range = max(x) - min(x)")
    tab.press("PNA")
    [field] = [
        text for text in tab.texts("label span") if text.startswith("Add a formula, such as max")
    ]
    tab.fill(field, "sum(x)/sqrt(d)")
    tab.close_dialog()
    titles = [column["title"] for column in tab.board["columns"]]
    assert ("[sum(x) / sqrt(d)]" in titles[2], titles[-1]) == (True, "Aggregator: range")


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_opens_with_its_words_and_no_note_of_a_parser(name):
    tab, example = Tab(f"/?example={name}"), EXAMPLES[name]
    assert (tab.board["caption"], tab.problems) == (example.look_for, "")
    assert len(tab.board["columns"]) == len(example.models) + 1
    assert not [note for note in tab.board["notes"] if note.startswith("Read ")]
