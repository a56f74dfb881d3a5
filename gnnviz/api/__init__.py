"""The public functions. Only those that run a network load torch.

Wherever a graph is expected, these are accepted: a NetworkX graph, a PyG `Data`, what `load`
returns, or anything that `load` takes. Results draw themselves in a notebook, and their `link()`
opens the same graphs in the app.
"""

from gnnviz.api.checkup import doctor
from gnnviz.api.comparing import Comparison, compare
from gnnviz.api.counting import Census, census
from gnnviz.api.inputs import load
from gnnviz.api.refining import WLResult, kernel, wl
from gnnviz.api.working import LayerResult, layer
from gnnviz.architectures import ModelSpec, preset
from gnnviz.errors import InputError

__all__ = [
    "Census",
    "Comparison",
    "InputError",
    "LayerResult",
    "ModelSpec",
    "WLResult",
    "census",
    "compare",
    "doctor",
    "kernel",
    "layer",
    "load",
    "preset",
    "wl",
]
