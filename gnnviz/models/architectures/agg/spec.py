"""The options of `agg:A`."""

from dataclasses import dataclass

from gnnviz.errors import InputError
from gnnviz.models.aggregation.aggregators import AGGREGATORS, Aggregator, aggregator
from gnnviz.models.architectures.spec import Control, ModelSpec, check_choice

_MESSAGES = {"learned": "Learned, from 0 to 2", "raw": "The neighbours' vectors"}


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    messages: str = "learned"

    FAMILY = "agg"

    @property
    def aggregator(self) -> Aggregator:
        return aggregator(self.aggregators[0])

    def check(self) -> None:
        if len(self.aggregators) != 1:
            raise InputError("The agg family takes one aggregator. A PNA takes several.")
        check_choice(self.messages, tuple(_MESSAGES), "kind of messages")

    def controls(self) -> list[Control]:
        choices = {(text,): aggregator(text).title for text in (*AGGREGATORS, *self.aggregators)}
        return [
            Control("aggregators", "Aggregator", choices, typed="max(x) - min(x)"),
            Control("messages", "Messages", _MESSAGES),
        ]

    def name(self) -> str:
        raw = ", raw messages" if self.messages == "raw" else ""
        return f"Aggregator: {self.aggregator.title}{raw}"


PRESETS = {"agg:sum": ("Aggregator: sum", Spec())}
