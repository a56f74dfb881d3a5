"""Fields of a state that name aggregators, scalers, models or methods. Formulas are checked."""

from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, Field

from gnnviz import limits
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import IDEAL, method_named
from gnnviz.comparison.methods.served import NAME_LENGTH, ServedModule
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.aggregation.scalers import scaler
from gnnviz.models.architectures import AGGREGATOR, preset
from gnnviz.studies.aggregators.line_up import line_up

MODULE = "module:"  # before the name of one of the server's modules


def spelled(spelling: Callable[[str], str], most: int, what: str) -> AfterValidator:
    """A validator that puts a list of names or formulas into their standard spellings."""

    def check(texts: tuple[str, ...]) -> tuple[str, ...]:
        limits.check(len(texts), most, what, "The list")
        return tuple(dict.fromkeys(map(spelling, texts)))

    return AfterValidator(check)


def model_name(text: str) -> str:
    """A preset's name, or agg:A with A in its standard spelling."""
    spec = preset(text)
    return AGGREGATOR + spec.aggregators[0] if text.startswith(AGGREGATOR) else text


def method_name(text: str) -> str:
    if text.startswith(MODULE):
        return text[: len(MODULE) + NAME_LENGTH]
    method_named(text)
    model = text.removeprefix(IDEAL)
    return text.removesuffix(model) + model_name(model) if AGGREGATOR in text else text


def method_of(name: str) -> Method:
    return (
        ServedModule(name.removeprefix(MODULE)) if name.startswith(MODULE) else method_named(name)
    )


def _line_up(texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(chosen.text for chosen in line_up(texts))


Aggregators = Annotated[
    tuple[str, ...], spelled(lambda text: aggregator(text).text, limits.AGGREGATORS, "aggregators")
]
Scalers = Annotated[
    tuple[str, ...], spelled(lambda text: scaler(text).text, limits.SCALERS, "scalers")
]
LineUp = Annotated[
    tuple[str, ...],
    spelled(lambda text: aggregator(text).text, limits.MODELS, "aggregators"),
    AfterValidator(_line_up),
    Field(min_length=1),
]
