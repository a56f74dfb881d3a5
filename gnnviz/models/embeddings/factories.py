"""A module from what the user gave: the module itself, its class, or a function that makes one."""

import inspect
import json
import re
from typing import Any, NamedTuple

from safetensors import SafetensorError, safe_open
from torch import nn

from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.models.embeddings.module_records import Recipe
from gnnviz.models.embeddings.user_module import describe, private_randomness

_SIZE = "(_?(channels|dims?|size|feat(ure)?s?|units|width))?"
_WIDTH = 32
# Arguments that hold other settings, as in `dataset.num_features` or `config["hidden"]`.
_SETTINGS = r"args|cfg|conf(ig)?|opts?|options|(h|net_|model_)?params|data_?set"
SIZES_KEY = "sizes"  # in the metadata of a trained module's file


class Sizes(NamedTuple):
    """The values for the arguments that the user leaves out."""

    inputs: int
    edge_inputs: int
    outputs: int = _WIDTH
    depth: int = 3
    dropout: float = 0.0

    @classmethod
    def of(cls, batch: Batch) -> "Sizes":
        edges = batch.edge_labels.rows().shape[1] if batch.edge_labels else 1
        return cls(batch.features.rows().shape[1], edges)

    def value_for(self, argument: str) -> float | None:
        """The value that an argument's name asks for, if it is a usual name."""
        usual = {
            rf"(num_|n_?)?edge{_SIZE}|edge_(in|attr|feat){_SIZE}": self.edge_inputs,
            rf"(in|input|node){_SIZE}|(d|dim)_in|(num_|n_?|dim_)?(node_)?feat(ure)?s?{_SIZE}": (
                self.inputs
            ),
            rf"(num_|n_?|dim_|d_)?(out|outputs?|class|classes|tasks|targets?){_SIZE}": self.outputs,
            rf"(num_|n_?|dim_|d_)?(hid|hidden|h|emb|embed|embedding){_SIZE}|dim|channels|width": (
                _WIDTH
            ),
            r"(num_|n_?)?(layers?|convs?)|depth": self.depth,
            r"dropout(_(p|rate|ratio))?|drop_ratio": self.dropout,
        }
        return next((v for names, v in usual.items() if re.fullmatch(names, argument)), None)


def saved_sizes(weights: str | None) -> Sizes | None:
    """The sizes that a module was built with, if `train` wrote this file of weights."""
    if not weights:
        return None
    try:
        with safe_open(weights, "np") as file:  # type: ignore[no-untyped-call,unused-ignore]
            return Sizes(*json.loads((file.metadata() or {})[SIZES_KEY]))
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):
        return None  # loading the weights reports a bad file


class _Settings(dict[str, Any]):
    """Stands for an argument such as `args`. Entries are attributes too, and usual names are
    filled in when they are asked for."""

    def __init__(self, entries: dict[str, Any], sizes: Sizes) -> None:
        super().__init__(entries)
        self._sizes = sizes

    def __missing__(self, name: str) -> Any:
        if (value := self._sizes.value_for(str(name))) is None:
            raise KeyError(f"it needs the setting {name}, so give that as an argument")
        return self.setdefault(name, value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None


def built(recipe: Recipe, sizes: Sizes, seed: int) -> tuple[nn.Module, list[str]]:
    """The module with the seed's weights, and a note on the arguments that it was built with."""
    maker = recipe.maker
    name = getattr(maker, "__name__", type(maker).__name__)
    if isinstance(maker, nn.Module):
        if recipe.positional or recipe.named:
            raise InputError(f"This {name} is already built, so it takes no arguments.")
        return maker, []
    named = _named_arguments(recipe, name, sizes)
    try:
        with private_randomness(seed):
            module = maker(*recipe.positional, **named)
    except (Exception, SystemExit) as error:
        raise InputError(f"{name} could not be built: {describe(error)}") from error
    if isinstance(module, type) and issubclass(module, nn.Module):
        return built(Recipe(module), sizes, seed)
    if not isinstance(module, nn.Module):
        raise InputError(f"{name} gives a {type(module).__name__}, not a torch module.")
    words = [*map(repr, recipe.positional), *(f"{key}={value!r}" for key, value in named.items())]
    return module, [f"Built as {name}({', '.join(words)})."] if words else []


def _named_arguments(recipe: Recipe, name: str, sizes: Sizes) -> dict[str, Any]:
    """The user's named arguments, and a value for each other one that has no default."""
    try:
        parameters = list(inspect.signature(recipe.maker).parameters.values())
    except (TypeError, ValueError):
        parameters = []
    named = dict(recipe.named)
    known = {parameter.name for parameter in parameters}
    loose = {key: value for key, value in named.items() if key not in known}
    for parameter in parameters[len(recipe.positional) :]:
        argument, variadic = parameter.name, (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if parameter.kind in variadic:
            continue
        holds_settings = re.fullmatch(_SETTINGS, argument)
        if argument in named:
            if holds_settings and isinstance(named[argument], dict):
                named[argument] = _Settings(named[argument], sizes)
        elif parameter.default is not parameter.empty:
            continue
        elif holds_settings:
            named = {key: value for key, value in named.items() if key not in loose}
            named[argument] = _Settings(loose, sizes)
        elif (value := sizes.value_for(argument)) is not None:
            named[argument] = value
        else:
            raise InputError(
                f"{name} needs an argument {quoted(argument)}. Give a torch module, or a class or "
                f"function that makes one. On the command line: 'FILE.py:{name}({argument}=…)'"
            )
    return named
