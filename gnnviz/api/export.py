"""`export` and `site`: the board as a file, and the course as static pages."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, Any, Literal

from gnnviz import limits, outputs
from gnnviz.api.compare import method_of, nodes_of
from gnnviz.api.inputs import Path, graphs_of
from gnnviz.api.scene import Scene
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.methods.examined import examined
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import join
from gnnviz.graphs.graph import Direction

if TYPE_CHECKING:
    from gnnviz.views.explore.recorded.source import Source

SUFFIXES = {".html": "html", ".htm": "html", ".svg": "svg", ".png": "png", ".tex": "tikz"}
SUFFIXES[".tikz"] = "tikz"


def export(
    file: Path,
    a: Any,
    b: Any = None,
    model: Any = None,
    *,
    nodes: tuple[object, object] | None = None,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
    layers: int | None = None,
    seed: int = 0,
    device: str = "auto",
    weights: Path | None = None,
    round: int | Literal["all"] | None = None,
    hidden: bool = False,
) -> tuple[str, ...]:
    """Write the board for one graph or two, and return notes on what it leaves out.

    The file's suffix picks the format: `.html` is the interactive board, and `.svg`, `.png` and
    `.tex` (TikZ) are figures. `model` is what `compare` takes or a list of those, by default GIN.
    `a` may also be a workspace file, which brings its own graphs, models and settings.

    `round` is the one to show: by default the first in which WL tells them apart, or else the
    last. A figure can hold "all". With `hidden`, the board starts at round 0 and waits to be
    asked for its verdicts, and a figure has none.
    """
    kind = check_file(file)
    limits.check_network(layers, seed)
    if round == "all" and kind == "html":
        raise InputError("The interactive board holds all rounds. Give the one to open on.")
    if round not in (None, "all"):
        limits.check_whole(round, 0, limits.LAYERS, "The round")
    if is_workspace(a):
        given = (
            b,
            model,
            nodes,
            features,
            edge_labels,
            direction,
            simple or None,
            layers,
            seed or None,
            weights,
        )
        if any(choice is not None for choice in given):
            raise InputError("A workspace file has its own graphs, models and settings.")
        source = _stored(a, str(device))
    else:
        graphs = graphs_of(a, b, direction, simple)
        chosen = nodes_of(graphs, nodes) if nodes is not None else ()
        scene = Scene(graphs, features, edge_labels, depth=layers, seed=seed, nodes=chosen)
        source = _fresh(
            replace(scene, device=str(device)), "gin" if model is None else model, weights
        )
    if hidden:  # the usual round would give the answer away
        source = source.looking(hidden=True, round=0)
    if round is not None and round != "all":
        source = source.looking(round=int(round))
    if isinstance(round, int) and round > source.contents.depth:
        raise InputError(f"The last round is {source.contents.depth}. Give more layers to go on.")
    data, notes = _written(source, kind, every_round=round == "all")
    outputs.write(file, data)
    return notes


def site(folder: Path, *, data: Path | None = None, only: bool = False) -> tuple[str, ...]:
    """Write the gallery and the lessons as static pages, and return notes on what they lack.

    `data` is a folder of your own lessons and saved sequences, and `only` writes nothing but those.
    Every figure is worked out and every race is run, which takes some minutes the first time.
    """
    from gnnviz.website.site import write

    return write(FilePath(folder), None if data is None else FilePath(data), only)


def check_file(file: Path) -> str:
    """The format that the file's suffix asks for. Call it before any long work."""
    path = FilePath(file)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{quoted(path.name)} must end in .html, .svg, .png or .tex (for TikZ).")
    if not path.absolute().parent.is_dir():
        raise InputError(f"There is no folder {quoted(path.parent, 200)}.")
    return SUFFIXES[path.suffix.lower()]


def is_workspace(given: object) -> bool:
    if not isinstance(given, str | os.PathLike) or not os.path.isfile(given):
        return False
    from gnnviz.views.workspace.stored import is_file

    try:
        with open(given, "rb") as opened:
            return is_file(opened.read(300))
    except OSError:  # which the reader of graphs will report
        return False


def _stored(path: Path, device: str) -> "Source":
    from gnnviz.views.explore.recorded.source import Source
    from gnnviz.views.workspace.stored import from_file

    limits.check(os.path.getsize(path), limits.FILE_BYTES, "bytes", "The file")
    workspace, files = from_file(FilePath(path).read_bytes())
    return Source(workspace, device, files)


def _fresh(scene: Scene, model: Any, weights: Path | None) -> "Source":
    given: Sequence[Any] = model if isinstance(model, list | tuple) else [model]
    limits.check(len(given), limits.MODELS, "models", "The board")
    if weights is not None and len(given) > 1:
        raise InputError("weights are for one model. With several, load each one's yourself.")
    batch = join(scene.graphs, scene.features, scene.edge_labels)
    experiment = Experiment(batch, layers=scene.depth, seed=scene.seed, device=scene.device)
    methods = [examined(method_of(one, None, weights), experiment) for one in given]
    specs = tuple(method.spec for method in methods if method.spec)
    source = replace(scene, models=specs, modules=tuple(m for m in methods if not m.spec)).source()
    apart = [now["apart"] for now in source.contents.columns[0]["rounds"]]
    return source.looking(round=apart.index(True) if any(apart) else source.contents.depth)


def _written(source: "Source", kind: str, every_round: bool) -> tuple[bytes, tuple[str, ...]]:
    from gnnviz.exports import PICTURES
    from gnnviz.views.explore import pictures
    from gnnviz.views.explore.recorded import page

    shown = source.contents
    notes = [f"{c['title']}: {c['sentence']}" for c in shown.columns if not c["rounds"]]
    if kind == "html":
        text, left_out = page.page(source)
        return text.encode(errors="replace"), (*shown.notes, *notes, *left_out)
    if source.workspace.large:
        notes.append("Only one neighbourhood of each graph is drawn.")
    answers = not source.workspace.hidden
    picture = pictures.picture(source.workspace, shown, every_round, False, answers)
    return PICTURES[kind].write(picture), (*shown.notes, *notes)
