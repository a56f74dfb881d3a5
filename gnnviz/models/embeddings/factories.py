"""A module from what the user gave: the module itself, its class, or a function that makes one."""

import inspect
import re
from typing import Any

from torch import nn

from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.models.embeddings.user_module import describe, private_randomness

_SIZE = "(_?(channels|dims?|size|feat(ure)?s?|units|width))?"
_WIDTH, _DEPTH = 32, 3


def built(given: Any, batch: Batch, seed: int) -> tuple[nn.Module, list[str]]:
    """The module with the seed's weights, and a note on any arguments filled in by their names."""
    if isinstance(given, nn.Module):
        return given, []
    name = getattr(given, "__name__", type(given).__name__)
    edges = batch.edge_labels.rows().shape[1] if batch.edge_labels else 1
    usual = {
        rf"(num_|n_?)?edge{_SIZE}|edge_(in|attr|feat){_SIZE}": edges,
        rf"(in|input|node){_SIZE}|(d|dim)_in|(num_|n_?)(node_)?feat(ure)?s?": (
            batch.features.rows().shape[1]
        ),
        rf"(num_|n_?|dim_|d_)?(hid|hidden|h|emb|embed|embedding|out|output){_SIZE}"
        r"|dim|channels|width|(num_|n_?)(class|classes|tasks)": _WIDTH,
        r"(num_|n_?)?(layers?|convs?)|depth": _DEPTH,
        r"dropout(_(p|rate))?|drop_ratio": 0.0,
    }
    chosen = {}
    for parameter in inspect.signature(given).parameters.values():
        if parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        ):
            fits = [value for names, value in usual.items() if re.fullmatch(names, parameter.name)]
            if not fits:
                raise InputError(
                    f"{name} needs an argument {quoted(parameter.name)}. Give a torch module, or "
                    f"a class or function that makes one, such as: def make(): return {name}(...)"
                )
            chosen[parameter.name] = fits[0]
    try:
        with private_randomness(seed):
            module = given(**chosen)
    except Exception as error:
        raise InputError(f"{name} could not be built: {describe(error)}") from error
    if not isinstance(module, nn.Module):
        raise InputError(f"{name} gives a {type(module).__name__}, not a torch module.")
    arguments = ", ".join(f"{key}={value}" for key, value in chosen.items())
    return module, [f"Built as {name}({arguments})."] if chosen else []
