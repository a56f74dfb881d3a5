"""The static site: its files, its recordings and its refusals."""

import html
import json
import re

import pytest

import gnnviz
from gnnviz import limits
from gnnviz.cli import main
from gnnviz.figures.plots import plot_json
from gnnviz.jobs.progress import listening
from gnnviz.lessons.files import catalogue, read
from gnnviz.lessons.state import LessonsState
from gnnviz.pages import VIEWS
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History
from gnnviz.views.depth.state import DepthState
from gnnviz.views.present.sequence import Sequence
from gnnviz.views.present.state import PresentState
from gnnviz.views.shell.host import Host, Server
from gnnviz.views.shell.render import render
from gnnviz.views.train.curves import curves
from gnnviz.website import pages, races
from gnnviz.website.recordings import Recorder
from tests.support.recorded import unpacked
from tests.support.site import LESSON, course, go_offline, one_step_course, slide, write_small_site
from tests.test_outputs import contents, fill_the_disk

SERVER = Server(VIEWS, static=True)


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path_factory):
    go_offline(monkeypatch, tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    return folder / "out", write_small_site(folder, folder / "out")


def recorded_slide(saved):
    """The markup of its figure for each setting of its dials, while hidden and once revealed."""
    recorder = Recorder(SERVER)
    state = PresentState(linked=Sequence(views=(saved,)), playing=True)
    recorder.talk({"key": "talk", "place": "page", "panel": "main"}, state)
    assert not recorder.notes
    starts = [frame["text"] for frame in recorder.views["slide 0"]["frames"]]
    texts = recorder.texts.items()
    return [{k.removeprefix(s): text for k, text in texts if k.startswith(s)} for s in starts]


def test_every_link_is_to_a_file_of_the_site_and_every_page_is_reached(site):
    folder, notes = site
    reached = {pages.PLOTLY}
    for file in folder.glob("*.html"):
        text = file.read_text("utf-8")
        assert "<img" not in text
        assert "127.0.0.1" not in text + "".join(
            unpacked(text)[1].values() if "packed" in text else ()
        )
        reached.update(re.findall(r' (?:href|src)="(?!data:)([^"?]*)', text))
    assert reached == {file.name for file in folder.iterdir()}
    assert {"lesson-week-one-3.html", "lecture-talk-4.html"} < reached
    assert (
        "talk.sequence.json, view 3 has no figure. It needs a data set that was uploaded, "
        "which no saved view holds."
    ) in notes


def test_only_writes_just_the_lecturers_course_numbered_from_one(site):
    names = [file.name for file in site[0].glob("*.html")]
    assert not [name for name in names if name.startswith(("example-", "lesson-wl"))]
    assert (
        re.findall(r"Lesson \d+", (site[0] / "index.html").read_text("utf-8")) == ["Lesson 1"] * 2
    )


def test_without_a_network_it_writes_the_recording_and_says_so(site):
    assert "only a recording" in site[1][0]
    assert "Fetching Pyodide failed" in site[1][0] or "Node.js" in site[1][0]
    step = "".join(unpacked((site[0] / "lesson-week-one-2.html").read_text("utf-8"))[1].values())
    assert "Show a solution" in step
    assert "Check my answer" not in step


def test_a_step_needs_no_reveal(tmp_path):
    lesson = one_step_course(tmp_path / "data") / "one.toml"
    lesson.write_text(re.sub("reveal = .*", "", lesson.read_text("utf-8")), "utf-8")
    gnnviz.site(tmp_path / "out", data=lesson.parent, only=True)
    texts = unpacked((tmp_path / "out/lesson-one-1.html").read_text("utf-8"))[1]
    assert any("<p><b>Right.</b> </p>" in text for text in texts.values())


def test_only_needs_a_course(tmp_path, capsys):
    for data, words in (([], "--data"), (["--data", str(tmp_path)], "holds no lesson")):
        assert main(["site", str(tmp_path / "out"), "--only", *data]) == 2
        assert words in capsys.readouterr().err


def test_a_replay_is_the_real_run(site):
    data, texts = unpacked((site[0] / "lesson-week-one-3.html").read_text("utf-8"))
    hidden, revealed = data["views"]["Week one/3/0"]["frames"]
    assert "data-plot" not in texts[hidden["text"]]
    assert revealed["dials"] == {"frame": [0, 1, 2, 3]}
    state = read(LESSON).steps[2].figure.state
    plan = Plan(state.task, state.models, state.settings, device="cpu")
    race = Race(plan)
    again = curves(History(plan, [race.step() for _ in range(4)]), "test")
    shown = html.unescape(re.search(r'data-plot="([^"]*)"', texts[revealed["text"] + "3"])[1])
    assert json.loads(shown)["data"] == json.loads(plot_json(again))["data"]


def test_writing_says_how_far_it_is_and_reruns_only_the_races_that_changed(tmp_path, monkeypatch):
    raced, said = [], []
    monkeypatch.setattr(races, "Race", lambda plan: raced.append(plan.steps) or Race(plan))
    (data := tmp_path / "data").mkdir()
    heading, *_, race = LESSON.split("[[step]]")
    for epochs, words in ((2, "Race."), (2, "Other words."), (1, "Race.")):
        step = race.replace("epochs = 3", f"epochs = {epochs}").replace("Race.", words)
        (data / "one.toml").write_text(f"{heading}[[step]]{step}", "utf-8")
        with listening(lambda share, doing: said.append(doing)):
            gnnviz.site(tmp_path / "out", data=data, only=True)
    assert raced == [2, 1]
    assert {"lesson-one-1.html", "lesson-one-1.html: racing, epoch 1 of 2"} < set(said)


def test_a_recorded_figure_is_the_apps_own_at_every_setting():
    """Influence on a large graph is worked out one layer at a time."""
    fields = {"panel": "influence", "graph": "c90", "models": [{}]}
    revealed = recorded_slide(slide("depth", **fields))[1]
    assert len(set(revealed.values())) == 2 * (limits.LAYERS + 1)
    host = Host(place="slide", server=SERVER, recorded=True)
    state = DepthState.model_validate(fields).but(residual=True, layer=7)
    assert revealed["1,7"] == render(VIEWS["depth"], state, host)


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (slide("by-hand"), "Aggregate"),
        (slide("aggregators", table=False), "data-card"),
        (slide("aggregators", tab="break", size=2), "Nothing fools them all"),
        (slide("scalers"), "your scaler"),
        (slide("census", collection="csl", methods=["gin"], layers=1), "Pairs left together"),
    ],
)
def test_a_slide_of_each_page_gives_its_results_only_once_revealed(saved, words):
    hidden, revealed = ("".join(texts.values()) for texts in recorded_slide(saved))
    assert words in revealed
    assert hidden != revealed
    assert "Reveal the answer" in hidden


def test_every_way_to_answer_a_question_is_recorded():
    lesson, number = next(
        (name, number)
        for name, entry in catalogue().items()
        for number, step in enumerate(entry.lesson.steps, 1)
        if step.figure.view == "by-hand" and len(step.question.choices) == 3
    )
    state = LessonsState(lesson=lesson, step=number).model_dump(mode="json")
    recorder = Recorder(SERVER)
    recorder.view({"view": "lessons", "key": "step", "panel": "main", "state": state})
    frames = recorder.views["step"]["frames"]
    states = [frame["state"] for frame in frames]
    assert len(frames) == 1 + 2 + 2 + 1  # untried, one wrong, both wrong in either order, right
    assert all(reply["state"] in states for f in frames for reply in f["actions"].values())
    assert sum("data-finished" in recorder.texts[frame["text"]] for frame in frames) == 1


@pytest.mark.slow
def test_the_whole_course_has_every_figure_at_its_address(tmp_path):
    notes = gnnviz.site(tmp_path)
    assert not [note for note in notes if "figure" in note]
    for name, entry in catalogue().items():
        assert (tmp_path / f"lesson-{name}-{len(entry.lesson.steps)}.html").exists()
    assert (tmp_path / "example-lost-in-readout.html").exists()


def test_the_command_replaces_only_its_own_files(tmp_path, capsys):
    (out := tmp_path / "out").mkdir()
    command = ["site", str(out), "--only", "--data", str(one_step_course(tmp_path / "data"))]
    (out / "index.html").write_text("Mine")
    assert main(command) == 2
    assert "would be replaced" in capsys.readouterr().err
    (out / "index.html").rename(out / "mine.html")
    (out / "lesson-gone-1.html").write_text(pages.MARK)
    for _ in range(2):
        assert main([*command, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["file"] == str(out / "index.html")
    assert {file.name for file in out.glob("*.html")} == {
        "index.html",
        "lesson-one-1.html",
        "mine.html",
    }


@pytest.mark.parametrize("name", ["Week one.toml", "talk.sequence.json"])
def test_a_broken_file_is_named_before_any_work(name, tmp_path, capsys):
    ((data := course(tmp_path / "data")) / name).write_text("[")
    assert main(["site", str(tmp_path / "out"), "--data", str(data)]) == 2
    assert name in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_full_disk_leaves_the_folder_as_it_was_and_fit_to_use(tmp_path, monkeypatch, capsys):
    (out := tmp_path / "out").mkdir()
    data = str(one_step_course(tmp_path / "data"))
    assert main(["site", str(tmp_path / "first"), "--only", "--data", data]) == 0  # fills the cache
    command = ["site", str(out), "--only", "--data", data]
    for _ in ("into an empty folder", "over a site"):
        before = contents(out)
        with monkeypatch.context() as full:
            fill_the_disk(full, after_files=1)
            assert main(command) == 2
        assert f"{pages.SCRIPT}' cannot be written: No space left" in capsys.readouterr().err
        assert contents(out) == before
        assert main(command) == 0
