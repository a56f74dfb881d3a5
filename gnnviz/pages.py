"""Every view, by name. Explore is the one page that is not among them: it draws itself."""

from typing import Any

from gnnviz.lessons.view import LESSONS
from gnnviz.views.aggregators.view import AGGREGATORS
from gnnviz.views.by_hand.view import BY_HAND
from gnnviz.views.census.view import CENSUS
from gnnviz.views.depth.view import DEPTH
from gnnviz.views.dialogs.export import EXPORT
from gnnviz.views.dialogs.models import MODELS
from gnnviz.views.dialogs.share import SHARE
from gnnviz.views.load.view import LOAD
from gnnviz.views.present.view import PRESENT
from gnnviz.views.scalers.view import SCALERS
from gnnviz.views.shell.view import View
from gnnviz.views.train.view import TRAIN

_PAGES: tuple[View[Any], ...] = (
    LESSONS,
    AGGREGATORS,
    TRAIN,
    CENSUS,
    BY_HAND,
    SCALERS,
    DEPTH,
    PRESENT,
)
_DIALOGS: tuple[View[Any], ...] = (LOAD, MODELS, SHARE, EXPORT)
PAGES = {view.name: view for view in _PAGES}
VIEWS = {view.name: view for view in (*_PAGES, *_DIALOGS)}
