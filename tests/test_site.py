"""The static course: its files, its figures and its refusals."""

import json
import re

import pytest

from gnnviz.cli import main
from gnnviz.figures.plots import plot_json
from gnnviz.lessons.files import catalogue, read
from gnnviz.lessons.schema import Graphs, Racing
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History
from gnnviz.views.train.curves import curves
from gnnviz.website import pages, shown
from tests.support.recorded import unpacked
from tests.support.site import LESSON, course, only_this_course, view, write_small_site
from tests.test_outputs import contents, fill_the_disk


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    return folder / "out", write_small_site(folder, folder / "out")


def test_every_link_is_to_a_file_of_the_site_and_every_page_is_reached(site):
    folder, notes = site
    reached = {"plotly.js"}
    for file in folder.glob("*.html"):
        text = file.read_text("utf-8")
        assert "<img" not in text
        addresses = re.findall(r' (?:href|src)="(?!data:|http://127.0.0.1:8501/)([^"?]*)', text)
        reached.update(addresses)
    assert reached == {file.name for file in folder.iterdir()}
    assert {
        "lesson-week-one-3.html",
        "lecture-talk-3.html",
        "example-lost-in-readout.html",
    } < reached
    assert notes == (
        "talk.sequence.json, view 3 has no figure. It counts a collection that was uploaded, "
        "which no view holds.",
    )


def test_a_replay_is_the_real_run(site):
    page = (site[0] / "lesson-week-one-3.html").read_text("utf-8")
    settings, frames = unpacked(page.split("<div data-after hidden>")[-1])
    assert settings["names"] == [f"{epoch} of 3" for epoch in range(4)]
    state = read(LESSON).steps[2].figure.state
    plan = Plan(state.task, state.models, state.settings, device="cpu")
    race = Race(plan)
    again = curves(History(plan, [race.step() for _ in range(4)]), "test")
    assert json.loads(json.loads(frames["3"])[0][1])["data"] == json.loads(plot_json(again))["data"]


def test_every_built_in_step_has_its_figure():
    """Boards and races, which take long, are all made as the small site's are."""
    steps = [step for entry in catalogue().values() for step in entry.lesson.steps]
    quick = [step for step in steps if not isinstance(step.figure, Graphs | Racing)]
    for step in {
        (s.figure.view, getattr(s.figure, "panel", ""), bool(s.challenge)): s for s in quick
    }.values():
        figure = shown.of_step(step)
        assert unpacked(figure.after)[1] != unpacked(figure.before)[1], step.title
        assert ("worked answer" in pages.step_body(step, "x", 1, figure)) == bool(step.challenge)


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (view("by-hand"), "Aggregate"),
        (view("depth", models=[{}], graph="p4"), "Energy"),
        (view("aggregators", table=False), "mean"),
        (view("aggregators", tab=True, size=2), "Nothing fools them all"),
        (view("scalers"), "your scaler"),
        (view("scalers", tab=True), "mean"),
        (view("census", collection="csl", methods=["gin"], layers=1), "Pairs left together"),
    ],
)
def test_a_view_of_each_page(saved, words):
    assert words in "".join(unpacked(shown.of_view(saved).after)[1].values())


def test_the_command_replaces_only_its_own_files(tmp_path, monkeypatch, capsys):
    only_this_course(monkeypatch, tmp_path)
    (out := tmp_path / "out").mkdir()
    (out / "index.html").write_text("Mine")
    assert main(["site", str(out)]) == 2
    assert "would be replaced" in capsys.readouterr().err
    (out / "index.html").rename(out / "mine.html")
    (out / "lesson-gone-1.html").write_text(pages.MARK)
    for _ in range(2):
        assert main(["site", str(out), "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == {"file": str(out / "index.html"), "notes": []}
    left = {"index.html", "example-lost-in-readout.html", "mine.html"}
    assert {file.name for file in out.glob("*.html")} == left


@pytest.mark.parametrize("name", ["Week one.toml", "talk.sequence.json"])
def test_a_broken_file_is_named_before_any_work(name, tmp_path, capsys):
    ((data := course(tmp_path / "data")) / name).write_text("[")
    assert main(["site", str(tmp_path / "out"), "--data", str(data)]) == 2
    assert name in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_full_disk_leaves_the_folder_as_it_was_and_fit_to_use(tmp_path, monkeypatch, capsys):
    only_this_course(monkeypatch, tmp_path)
    (out := tmp_path / "out").mkdir()
    for _ in ("into an empty folder", "over a site"):
        before = contents(out)
        with monkeypatch.context() as full:
            fill_the_disk(full, after_files=1)
            assert main(["site", str(out)]) == 2
        assert f"{pages.SCRIPT}' cannot be written: No space left" in capsys.readouterr().err
        assert contents(out) == before
        assert main(["site", str(out)]) == 0
