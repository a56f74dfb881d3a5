"""The public functions. Only those that run a network load torch.

Wherever a graph is expected, these are accepted: a NetworkX graph, a PyG `Data`, what `load`
returns, or anything that `load` takes. Results draw themselves in a notebook, and their `link()`
opens the same graphs in the app.
"""

from gnnviz.api.checkup import doctor
from gnnviz.api.comparing import Comparison, compare
from gnnviz.api.counting import Census, census
from gnnviz.api.exporting import export, site
from gnnviz.api.inputs import load
from gnnviz.api.learning import Training, train
from gnnviz.api.predicting import Predictions, predict
from gnnviz.api.refining import WLResult, kernel, wl
from gnnviz.api.tabulating import Table, table
from gnnviz.api.vetting import Audit, audit
from gnnviz.api.working import LayerResult, layer
from gnnviz.architectures import ModelSpec, preset
from gnnviz.errors import InputError

__all__ = [
    "Audit",
    "Census",
    "Comparison",
    "InputError",
    "LayerResult",
    "ModelSpec",
    "Predictions",
    "Table",
    "Training",
    "WLResult",
    "audit",
    "census",
    "compare",
    "doctor",
    "export",
    "kernel",
    "layer",
    "load",
    "predict",
    "preset",
    "site",
    "table",
    "train",
    "wl",
]
