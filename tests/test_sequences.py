"""A lecturer's sequence, as a link and as a file."""

import json

import pytest

from gnnviz.errors import InputError
from gnnviz.lessons.state import LessonsState
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.depth.state import DepthState
from gnnviz.views.present.sequence import Sequence, Slide, sequence_from_file, sequence_from_link
from gnnviz.views.shell.host import Host
from tests.support.app import ROOT
from tests.support.tab import Tab

FILE = (ROOT / "tests/released/lecture-1.sequence.json").read_bytes()


def test_a_stored_sequence_opens_whole_and_survives_both_forms():
    sequence = sequence_from_file(FILE)
    explore, by_hand, depth, lesson = sequence.views
    assert (sequence.title, explore.answer) == ("Week 1", "Only $GIN$")
    assert [len(graph) for graph in explore.workspace().graphs] == [4, 4]
    worked = ByHandState.from_query(by_hand.query, Host())
    assert (worked.model, worked.x) == ("gcn", "0; 0; 0; 12")
    assert DepthState.from_query(depth.query, Host()).edits == ((1, 7),)
    assert LessonsState.from_query(lesson.query, Host()).step == 2
    assert sequence_from_link(sequence.to_link()) == sequence_from_file(sequence.to_file())
    assert sequence_from_link(sequence.to_link()) == sequence


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "needs a newer gnnviz"),
        ({"format": "other"}, "not a saved sequence"),
        ({"views": [{"title": "", "page": "../app"}]}, "views.0.page"),
        (
            {"views": [{"title": "", "page": "explore"}] * 101},
            "views: it has 101 entries; the limit is 100",
        ),
        ({"title": "a" * 201}, "title: it has 201 characters; the limit is 200"),
    ],
)
def test_a_broken_file_names_its_fault(change, message):
    with pytest.raises(InputError, match=message):
        sequence_from_file(json.dumps(json.loads(FILE) | change).encode())


def test_a_cut_link_and_a_damaged_view():
    link = Sequence(views=[Slide(title="", page="depth", query={"s": "2.x"})]).to_link()
    assert "View 1 cannot be shown. The link is damaged" in Tab(f"/present?q={link}").problems
    with pytest.raises(InputError, match="damaged"):
        sequence_from_link(link[:-9])
