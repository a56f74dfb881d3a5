"""TU data sets: a folder or zip of NAME_A.txt, NAME_graph_indicator.txt and optional columns.

PyG's reader is not used: it drops a last line that has no newline, and needs files on disk.
"""

import re
from itertools import islice
from pathlib import PurePosixPath

import numpy as np

from gnnviz.errors import InputError, counted
from gnnviz.formats.archives import Folder
from gnnviz.formats.collections import packed
from gnnviz.formats.text import decode, numbered_lines
from gnnviz.graphs.graph import Collection, Floats

EDGES = "_A.txt"
_COLUMNS = [f"{o}_{kind}" for o in ("graph", "node", "edge") for kind in ("labels", "attributes")]


def recognise(folder: Folder) -> bool:
    return any(name.endswith((EDGES, "_graph_indicator.txt")) for name in folder.sizes)


def read(folder: Folder) -> Collection:
    found = [name for name in folder.sizes if name.endswith(EDGES)]
    found = [name for name in found if name.count("/") == min(n.count("/") for n in found)]
    if len(found) != 1:
        raise InputError(f"A TU data set has one file NAME{EDGES}; this has {len(found)}.")
    stem = found[0].removesuffix(EDGES)
    title = PurePosixPath(stem).name
    paths = {part: f"{stem}_{part}.txt" for part in ("A", "graph_indicator", *_COLUMNS)}
    paths = {part: path for part, path in paths.items() if path in folder.sizes}
    if "graph_indicator" not in paths:
        raise InputError(f"The data set has no {title}_graph_indicator.txt.")
    folder.check(paths.values())
    texts = {part: decode(folder.read(path)) for part, path in paths.items()}
    tables = {
        part: packed.numbers_in(text, f"{title}_{part}.txt", not part.endswith("attributes"))
        for part, text in texts.items()
    }

    ids, graph_of = np.unique(tables["graph_indicator"][:, 0], return_inverse=True)
    if not len(ids):
        raise InputError(f"{title}_graph_indicator.txt is empty.")
    if tables["A"].size and tables["A"].shape[1] != 2:
        raise InputError(f"{title}{EDGES} must have two numbers a line.")
    arcs = tables["A"].reshape(-1, 2).clip(0, len(graph_of) + 1).astype(np.int64) - 1
    expected = {"graph": len(ids), "node": len(graph_of), "edge": len(arcs)}
    for part in tables.keys() & _COLUMNS:
        if len(tables[part]) != expected[owner := part.split("_")[0]]:
            raise InputError(
                f"{title}_{part}.txt has {counted(len(tables[part]), 'line')} "
                f"for {counted(expected[owner], owner)}."
            )

    def refuse(bad: np.typing.NDArray[np.bool_], fault: str) -> None:
        if bad.any():
            line, _ = next(islice(numbered_lines(texts["A"], ("#",)), int(bad.argmax()), None))
            raise InputError(f"{title}{EDGES}, line {line}: {fault}.")

    beyond = (arcs < 0) | (arcs >= len(graph_of))
    refuse(beyond[:, 0] | beyond[:, 1], f"nodes run from 1 to {len(graph_of):,}")
    refuse(graph_of[arcs[:, 0]] != graph_of[arcs[:, 1]], "this edge joins two graphs")

    about = stem.removesuffix(title) + "README.txt"
    readme = folder.read(about).decode(errors="replace") if about in folder.sizes else ""
    nodes, edges = (_columns(tables, owner, readme) for owner in ("node", "edge"))
    classes, numbers = tables.get("graph_labels"), tables.get("graph_attributes")
    aims = (
        classes if numbers is None or (classes is not None and classes.shape[1] == 1) else numbers
    )
    notes: tuple[str, ...] = ()
    if classes is not None and numbers is not None:
        notes = (f"Left out {title}_graph_{'attributes' if aims is classes else 'labels'}.txt.",)
    # As PyG reads it: without loops, and with each arc once.
    kept = np.unique(arcs[:, 0] * len(graph_of) + arcs[:, 1], return_index=True)[1]
    kept = kept[arcs[kept, 0] != arcs[kept, 1]]
    if len(kept) < len(arcs):
        rows = counted(len(arcs) - len(kept), "row")
        notes += (f"Left out {rows} of {title}{EDGES} that repeat or are loops, as PyG does.",)
        arcs, edges = arcs[kept], {name: column[kept] for name, column in edges.items()}
    targets = None if aims is None else packed.targets(aims)
    return packed.collection(
        title,
        len(ids),
        graph_of,
        arcs,
        nodes,
        edges,
        targets=targets,
        format="TU data set",
        notes=notes,
    )


def _columns(tables: dict[str, Floats], owner: str, readme: str) -> packed.Arrays:
    codes, numbers = tables.get(f"{owner}_labels"), tables.get(f"{owner}_attributes")
    columns = {} if codes is None else packed.labels(codes, _legend(readme, owner, codes))
    return columns if numbers is None else columns | {"attributes": numbers}


def _legend(readme: str, owner: str, table: Floats) -> dict[int, str]:
    """Names for the label codes, such as 0 for C, if the README lists one for each."""
    section = re.search(
        rf"(?im)^{owner} labels:(?:[ \t\r]*+\n)++((?:[ \t]*\d{{1,9}}[ \t]+\S+[ \t\r]*\n)+)",
        readme + "\n",
    )
    if not section or table.shape[1] > 1:
        return {}
    legend = {int(code): name for code, name in map(str.split, section[1].strip().split("\n"))}
    complete = set(np.unique(table).tolist()) <= legend.keys()
    return legend if complete and len(set(legend.values())) == len(legend) else {}
