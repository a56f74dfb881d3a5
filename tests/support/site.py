"""A small course, which is quick to write as a site: a lecturer's lesson and sequence."""

import pytest

import gnnviz
from gnnviz import links
from gnnviz.gallery import DEFAULT, EXAMPLES
from gnnviz.lessons import files
from gnnviz.views.present.sequence import Sequence, Slide
from gnnviz.views.shell.view import VERSION
from gnnviz.website import course as courses
from tests.support.recorded import NASTY

QUESTION = """
[step.question]
ask = "Can it?"
choices = [{ text = "No", why = "Count the leaves." }, { text = "Yes", right = true }]
"""
LESSON = f"""
version = 1
title = '{NASTY[0]}'

[[step]]
title = "A path and a star"
text = "Look."
reveal = "A sum counts."
figure = {{ view = "graphs", graphs = ["p3", "c3"], models = ["gin"], panel = "why" }}
{QUESTION}
[[step]]
title = "Draw"
text = "Now you draw."
reveal = "Every node has degree 2."
figure = {{ view = "graphs", graphs = ["p6", "c3+c3"], models = [] }}
challenge = {{ ask = "Fool WL.", fool = ["wl"], solution = ["c6", "c3+c3"] }}

[[step]]
title = "Train"
text = "Race."
reveal = "Press Start."
figure = {{ view = "train", task = "karate", models = ["gin"], settings = {{ epochs = 3 }} }}
{QUESTION}
"""


def slide(page, **state):
    """It shows the state's tab, if that names one."""
    query = {"s": links.pack(VERSION, state)}
    return Slide(title="A view", page=page, tab="tab" in state, query=query)


def course(folder):
    views = (
        Slide(
            title=NASTY[0], answer="By $1/2$.", page="explore", query={"example": "lost-in-readout"}
        ),
        Slide(title="Again", page="lessons", query={"lesson": "Week one", "step": "1"}),
        slide("census", collection="data-set"),
        slide("aggregators", tab="layer"),
    )
    folder.mkdir()
    (folder / "Week one.toml").write_text(LESSON, "utf-8")
    (folder / "talk.sequence.json").write_bytes(Sequence(title="Monday", views=views).to_file())
    return folder


def one_step_course(folder):
    folder.mkdir()
    (folder / "one.toml").write_text("[[step]]".join(LESSON.split("[[step]]")[:2]), "utf-8")
    return folder


def go_offline(patch, folder):
    """With an empty cache in that folder, and package managers that are told to stay offline."""
    patch.setenv("npm_config_offline", "true")
    patch.setenv("npm_config_cache", str(folder / "npm"))
    patch.setenv("PIP_NO_INDEX", "1")
    patch.setenv("GNNVIZ_CACHE", str(folder / "cache"))


def write_live_site(folder, site):
    """The small course and two examples, with the live pages. It uses the machine's own cache."""
    examples = {name: EXAMPLES[name] for name in (DEFAULT, "lost-in-readout")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "COURSE", folder / "none")
        patch.setattr(courses, "EXAMPLES", examples)
        notes = gnnviz.site(site, data=course(folder / "data"))
    assert not [note for note in notes if "recording" in note], notes


def write_small_site(folder, site):
    with pytest.MonkeyPatch.context() as patch:
        go_offline(patch, folder)
        return gnnviz.site(site, data=course(folder / "data"), only=True)
