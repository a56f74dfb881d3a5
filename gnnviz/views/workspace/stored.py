"""A workspace as a link and as a file. Both carry a version, and hold the same JSON."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, RootModel, with_config

from gnnviz import limits, links
from gnnviz.errors import InputError
from gnnviz.graphs.direction import underlying
from gnnviz.graphs.document import GraphDocument, document
from gnnviz.graphs.features import DISTANCE, marked, marks_of
from gnnviz.graphs.gaps import zero_filled
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.stored import StoredModel, briefly
from gnnviz.views.workspace.workspace import Choices, Runner, Workspace, here

FORMAT, VERSION = "gnnviz-workspace", 3
_BLANK = dict(GraphDocument())


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, eq=False)
class _Stored(Choices):
    graphs: tuple[GraphDocument, GraphDocument]
    models: tuple[StoredModel, ...]
    fwl: bool = False  # version 1's way to give the one test that there was a column

    def workspace(self, version: int) -> Workspace:
        a, b = self.graphs
        given = {name: value for name, value in vars(self).items() if name != "fwl"}
        tests = (*self.tests, *(["2-fwl"] if self.fwl else []))
        given.update(graphs=(a.graph(), b.graph()), tests=tests)
        return Workspace(**given) if version >= 3 else _from_version_2(Workspace(**given))


def _from_version_2(stored: Workspace) -> Workspace:
    """Version 2 had only simple graphs, no GCN or GAT that read edges, and 0 for a gap."""
    graphs = list(stored.graphs)
    if stored.features == DISTANCE:  # a missing number may be what says that a node is not marked
        graphs = [marked(graph, marks_of([graph]).tolist()) for graph in graphs]
    filled = zero_filled(graphs, stored.in_use("node"), "node")
    graphs = list(stored.graphs) if filled == graphs else filled
    a, b = zero_filled(graphs, stored.in_use("edge"), "edge")
    blind = ("gcn", "gat") if any(stored.in_use("edge")) else ()
    models = (
        replace(model, edge_features=False)
        if isinstance(model, ModelSpec) and model.family in blind
        else model
        for model in stored.models
    )
    return replace(stored, graphs=(underlying(a), underlying(b)), models=tuple(models))


class _Link(RootModel[_Stored]):
    pass


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", val_json_bytes="base64")

    format: Literal["gnnviz-workspace"]
    version: int
    workspace: _Stored
    trained: dict[str, bytes] = {}  # saved models, by the key in their specs


def _changed(record: Any, kind: Any) -> dict[str, Any]:
    given = ((field, getattr(record, field.name)) for field in fields(kind))
    return {field.name: value for field, value in given if value != field.default}


def _state(workspace: Workspace) -> dict[str, Any]:
    return {
        "graphs": [
            {name: part for name, part in document(graph).items() if part not in (_BLANK[name], ())}
            for graph in workspace.graphs
        ],
        "models": list(map(briefly, workspace.models)),
        **_changed(workspace, Choices),
    }


def to_link(workspace: Workspace) -> str:
    return links.pack(VERSION, _state(workspace))


def from_link(link: str, slowly: Runner = here) -> Workspace:
    stored = links.unpack(link, VERSION, _Link).root
    return stored.workspace(int(link.partition(".")[0])).checked(slowly)


def to_file(workspace: Workspace, trained: Mapping[str, bytes]) -> bytes:
    models = {key: base64.b64encode(saved).decode() for key, saved in trained.items()}
    whole = {"format": FORMAT, "version": VERSION, "workspace": _state(workspace)}
    data = json.dumps({**whole, "trained": models}, separators=(",", ":")).encode()
    limits.check(len(data), limits.FILE_BYTES, "bytes", "The workspace file")
    return data


def is_file(data: bytes) -> bool:
    return bool(re.search(rb'"format"\s*:\s*"%s"' % FORMAT.encode(), data[:300] + data[-300:]))


def from_file(data: bytes) -> tuple[Workspace, dict[str, bytes]]:
    """The workspace, and the saved models that it uses."""
    limits.check(len(data), limits.FILE_BYTES, "bytes", "The file")
    version = re.search(rb'"version"\s*:\s*(\d{1,9})', data[:300])
    if version and int(version[1]) > VERSION:
        raise InputError(f"The file is of version {int(version[1])}, which needs a newer gnnviz.")
    file = links.validated(data.removeprefix(b"\xef\xbb\xbf"), _File, "The workspace file")
    limits.check(len(file.trained), limits.MODELS, "trained models", "The workspace file")
    return file.workspace.workspace(file.version).checked(), file.trained
