"""The architectures, one folder each, and their presets. Only the layers load torch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gnnviz.errors import listed
from gnnviz.models.architectures.spec import (
    FAMILIES,
    ModelSpec,
    Readout,
    TrainedSpec,
    check_choice,
    part,
)

__all__ = [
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

PRESETS: dict[str, ModelSpec] = {
    key: spec for family in FAMILIES for key, (_, spec) in part(family, "spec").PRESETS.items()
}


def preset(name: str, **changes: Any) -> ModelSpec:
    """The preset with this name, with any fields changed: `preset("gin", width=4)`."""
    check_choice(name, tuple(PRESETS), "model")
    return replace(PRESETS[name], **changes)


def presets(*names: str) -> tuple[ModelSpec, ...]:
    return tuple(map(preset, names))


def distinct_titles(specs: Sequence[ModelSpec | TrainedSpec]) -> list[str]:
    """Their titles, with its place from 1 after each that another model shares."""
    titles = [spec.title for spec in specs]
    return [t if titles.count(t) == 1 else f"{t} ({i})" for i, t in enumerate(titles, 1)]


def listed_titles(titles: Sequence[str]) -> str:
    """A title with a comma would read as two, so it is quoted."""
    return listed([f"“{title}”" if "," in title else title for title in titles])


def file_stems(specs: Sequence[ModelSpec]) -> list[str]:
    """A file name for each, without a suffix, and no two alike."""
    names = [spec.preset or "model" for spec in specs]
    return [n if names.count(n) == 1 else f"{n}_{i}" for i, n in enumerate(names, 1)]
