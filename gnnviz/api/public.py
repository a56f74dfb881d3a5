"""Every public name. `gnnviz` imports this when the first of them is used."""

from gnnviz.api.aggregate import Aggregates, aggregate
from gnnviz.api.audit import Audit, audit
from gnnviz.api.census import Census, census
from gnnviz.api.compare import Comparison, compare
from gnnviz.api.doctor import doctor
from gnnviz.api.export import export, site
from gnnviz.api.inputs import load
from gnnviz.api.layer import LayerResult, layer
from gnnviz.api.predict import Predictions, predict
from gnnviz.api.table import Table, table
from gnnviz.api.train import Training, train
from gnnviz.api.wl import WLResult, kernel, wl
from gnnviz.errors import InputError
from gnnviz.models.architectures import ModelSpec, preset

__all__ = [
    "Aggregates",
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
    "aggregate",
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
