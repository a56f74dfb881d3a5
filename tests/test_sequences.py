"""A lecturer's sequence, as a link and as a file."""

import json

import pytest

from gnnviz.errors import InputError
from gnnviz.views.present.sequence import Sequence, View, sequence_from_file, sequence_from_link
from tests.support.app import ROOT

FILE = (ROOT / "tests/released/lecture-1.sequence.json").read_bytes()


def test_a_stored_sequence_opens_whole_and_survives_both_forms():
    sequence = sequence_from_file(FILE)
    explore, by_hand, depth, lesson = sequence.views
    assert (sequence.title, explore.answer) == ("Week 1", "Only $GIN$")
    assert [len(graph) for graph in explore.workspace().graphs] == [4, 4]
    assert (by_hand.state().model, by_hand.state().x) == ("gcn", "0; 0; 0; 12")
    assert (depth.state().edits, lesson.state(), lesson.query["step"]) == (((1, 7),), None, "2")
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
    view = View(title="", page="depth", query={"s": "2.x"})
    for damaged in (view.state, lambda: sequence_from_link(Sequence(views=[view]).to_link()[:-9])):
        with pytest.raises(InputError, match="damaged"):
            damaged()
