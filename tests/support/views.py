"""Every page that can be a slide, with a state that is quick to work out."""

from dataclasses import replace

from gnnviz.pages import PAGES
from gnnviz.views.train.state import TrainState

_PAIR = TrainState.of("pair")
QUICK = {
    "aggregators": PAGES["aggregators"].state(
        line_up=("sum", "softmax"), collection="strongly-regular"
    ),
    "train": _PAIR.but(settings=replace(_PAIR.settings, epochs=2)),
    "census": PAGES["census"].state(collection="strongly-regular", methods=("gin",)),
    **{page: PAGES[page].state() for page in ("by-hand", "scalers", "depth")},
}
PANELS = [(page, panel) for page in QUICK for panel in (None, *PAGES[page].tabs)]
