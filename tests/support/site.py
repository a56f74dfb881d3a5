"""A small course, which is quick to write as a site: a lecturer's lesson and sequence."""

import pytest

import gnnviz
from gnnviz import links
from gnnviz.gallery import EXAMPLES
from gnnviz.lessons import files
from gnnviz.views.present.sequence import Sequence, View
from gnnviz.views.workspace import pages
from gnnviz.website import site as writing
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
figure = {{ view = "graphs", graphs = ["p3", "p3"], models = [] }}
challenge = {{ ask = "Fool WL.", fool = ["wl"], solution = ["c6", "c3+c3"] }}

[[step]]
title = "Train"
text = "Race."
reveal = "Press Start."
figure = {{ view = "train", task = "karate", models = ["gin"], settings = {{ epochs = 3 }} }}
{QUESTION}
"""


def view(page, title="A view", tab=False, **state):
    return View(title=title, page=page, tab=tab, query={"s": links.pack(pages.VERSION, state)})


def course(folder):
    views = (
        View(
            title=NASTY[0], answer="By $1/2$.", page="explore", query={"example": "lost-in-readout"}
        ),
        View(title="Again", page="lessons", query={"lesson": "Week one", "step": "1"}),
        view("census", collection="data-set"),
    )
    folder.mkdir()
    (folder / "Week one.toml").write_text(LESSON, "utf-8")
    (folder / "talk.sequence.json").write_bytes(Sequence(title="Monday", views=views).to_file())
    return folder


def only_this_course(patch: pytest.MonkeyPatch, folder):
    patch.setattr(files, "COURSE", folder / "none")
    patch.setattr(writing, "EXAMPLES", {"lost-in-readout": EXAMPLES["lost-in-readout"]})


def write_small_site(folder, site):
    with pytest.MonkeyPatch.context() as patch:
        only_this_course(patch, folder)
        return gnnviz.site(site, data=course(folder / "data"))
