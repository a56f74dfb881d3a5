"""The architectures, one folder each, and their presets. Only the layers load torch."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from gnnviz.errors import listed
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.architectures.spec import (
    FAMILIES,
    ModelSpec,
    Readout,
    TrainedSpec,
    check_choice,
    part,
)

__all__ = [
    "AGGREGATOR",
    "PRESETS",
    "ModelSpec",
    "Readout",
    "TrainedSpec",
    "distinct_titles",
    "file_stems",
    "listed_titles",
    "preset",
    "presets",
]

AGGREGATOR = "agg:"
PRESETS: dict[str, ModelSpec] = {
    key: spec for family in FAMILIES for key, (_, spec) in part(family, "spec").PRESETS.items()
}


def preset(name: str, **changes: Any) -> ModelSpec:
    """The preset with this name, with any fields changed: `preset("gin", width=4)`.

    "agg:A" is the one fixed network with the aggregator A: a name, or a formula such as
    "agg:max(x) - min(x)".
    """
    if isinstance(name, str) and name.startswith(AGGREGATOR):
        given: dict[str, Any] = {"family": "agg", "aggregators": name.removeprefix(AGGREGATOR)}
        return ModelSpec(**given | changes)
    check_choice(name, tuple(PRESETS), "model")
    return replace(PRESETS[name], **changes)


def presets(*names: str) -> tuple[ModelSpec, ...]:
    return tuple(map(preset, names))


class Titled(Protocol):
    """A spec, or a user's module."""

    @property
    def title(self) -> str: ...


def distinct_titles(specs: Sequence[Titled]) -> list[str]:
    """The models' titles. A title that two share gets each model's place, from 1, after it."""
    titles = [spec.title for spec in specs]
    return [t if titles.count(t) == 1 else f"{t} ({i})" for i, t in enumerate(titles, 1)]


def listed_titles(titles: Sequence[str]) -> str:
    """The titles as a list in words. One with a comma is quoted, so that it reads as one."""
    return listed([f"“{title}”" if "," in title else title for title in titles])


def file_stems(specs: Sequence[Titled]) -> list[str]:
    """A file name for each, without a suffix, and no two alike."""
    names = [_stem(spec) for spec in specs]
    return [n if names.count(n) == 1 else f"{n}_{i}" for i, n in enumerate(names, 1)]


def _stem(spec: Titled) -> str:
    if not isinstance(spec, ModelSpec):
        return "-".join(re.findall(r"[a-z0-9]+", spec.title.lower()))[:40] or "module"
    if spec.family != "agg":
        return spec.preset or "model"
    title = aggregator(spec.aggregators[0]).title
    return "-".join(["agg", *re.findall(r"[a-z0-9]+", title.lower())])[:40]
