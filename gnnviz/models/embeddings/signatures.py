"""How to call a user's module: which arguments it takes, and in what form.

Its signature says what it wants. The forms that fit are then tried on one graph, the plainest
first.
"""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.batch import Arcs, Batch
from gnnviz.graphs.features import EDGE_WEIGHT, UNIFORM, Encoding, show
from gnnviz.graphs.graph import Floats, Ints, Value
from gnnviz.models.embeddings.equality import TOLERANCE
from gnnviz.models.embeddings.user_module import UserModule

WRAPPER = """class Wrapped(torch.nn.Module):
    def __init__(self): super().__init__(); self.model = {name}(...)
    def forward(self, x, edge_index, batch): return self.model(...)  # a row a node, or a graph"""
_ROLES = {
    "x": r"x|h|z|(node_?)?(feat(ure)?s?|attrs?)",
    "edge_index": r"edge_?(index|idx|list)|edges|ei",
    "batch": r"batch(_?(index|idx|vec(tor)?|ids?))?|graph_?(index|idx|ids?)",
    "edge_weight": r"edge_?weights?",
    "edge_attr": r"e|(edge|bond)_?(attr(ibute)?s?|feat(ure)?s?|types?|labels?)",
}
_ROW = re.compile(r"\d{1,9}(, \d{1,9})+")  # the label of several columns, as OGB and TU sets have
_MOST_WIDTHS, _MOST_PROBED = 6, 12


@dataclass(frozen=True, eq=False)
class Form:
    """One form of a module's input: a row for each distinct feature, and its description."""

    table: Floats | Ints
    words: str
    given: bool = True  # if not, it is one row for all, since the graphs have no such feature
    ranked: bool = False  # a label's column or number depends on which other labels there are

    def at(self, codes: Ints | None, count: int) -> Floats | Ints:
        return self.table[codes if self.given and codes is not None else np.zeros(count, np.int64)]


@dataclass(frozen=True, eq=False)
class Call:
    """One way to call a module.

    Attributes:
        positional: The roles of its first arguments. "data" is all of them, as a PyG `Data`.
        named: The role of each further argument that it is given.
        of_nodes: Where in its output a row a node is, if anywhere. `of_graphs` likewise.
        batches: Whether several graphs can share a pass.
    """

    model: UserModule
    positional: tuple[str, ...]
    named: Mapping[str, str]
    x: Form
    edge_attr: Form | None = None
    edge_weight: Form | None = None
    of_nodes: str | None = None
    of_graphs: str | None = None
    batches: bool = True

    @property
    def spelled(self) -> str:
        return f"model({', '.join([*self.positional, *(f'{name}=…' for name in self.named)])})"

    @property
    def forms(self) -> dict[str, Form]:
        """The inputs that it is given, by their roles."""
        given = {"x": self.x, "edge_attr": self.edge_attr, "edge_weight": self.edge_weight}
        return {role: form for role, form in given.items() if form}

    @property
    def spelled_inputs(self) -> str:
        return "; ".join(f"{role} is {form.words}" for role, form in self.forms.items())

    def describe(self) -> str:
        if self.of_graphs is None:
            read = f"output{self.of_nodes}, one row a node, is summed over each graph"
        else:
            read = f"output{self.of_graphs} has one row a graph"
            if self.of_nodes is not None:
                read += f", and output{self.of_nodes} one a node"
        return f"Called as {self.spelled}, in eval mode: {self.spelled_inputs}. Its {read}."

    def outputs(
        self, batch: Batch, graphs: Ints, order: Ints | None = None, noise: Any = None
    ) -> dict[str, Tensor]:
        """Its tensors, for these graphs with their nodes in this order."""
        tensors = self.model.tensors(self.arrays(batch, graphs, order), noise)
        positional, named = self.arguments(tensors)
        return self.model(*positional, **named)

    def arrays(
        self, batch: Batch, graphs: Ints, order: Ints | None = None
    ) -> dict[str, Floats | Ints]:
        """Its inputs by their roles, for these graphs with their nodes in this order."""
        part, nodes = batch.take(graphs), batch.nodes_in(graphs)
        order = np.arange(len(part)) if order is None else order
        along = part.arcs.ways[0]  # a module that looks both ways flips them itself
        arcs = np.argsort(order)[np.stack([along.source, along.target])]
        by_target = np.lexsort((arcs[0], arcs[1]))  # some of PyG's aggregations need that
        labels = None
        if batch.edge_labels and part.edge_labels and along.labels is not None:
            # A part numbers its labels afresh.
            known = {value: code for code, value in enumerate(batch.edge_labels.values)}
            codes = np.array([known[value] for value in part.edge_labels.values], np.int64)
            labels = codes[along.labels[by_target]]
        given = {
            "x": self.x.at(batch.features.codes[nodes[order]], len(part)),
            "edge_index": arcs[:, by_target],
            "batch": part.graph_of,
            "ptr": part.offsets,
        }
        for role, form in (("edge_attr", self.edge_attr), ("edge_weight", self.edge_weight)):
            if form:
                given[role] = form.at(labels, len(by_target))
        return given

    def arguments(self, tensors: Mapping[str, Tensor]) -> tuple[list[Any], dict[str, Any]]:
        """The positional and the named arguments, from `arrays` as tensors."""
        given: dict[str, Any] = dict(tensors)
        if "data" in self.positional:
            from torch_geometric.data import Data

            given["data"] = Data(**tensors, num_graphs=len(tensors["ptr"]) - 1)
        named = {name: given[role] for name, role in self.named.items()}
        return [given[role] for role in self.positional], named

    def rows(
        self, batch: Batch, graphs: Ints, keys: Floats | None = None, noise: Any = None
    ) -> tuple[Floats, Floats]:
        """A row a node and a row a graph, in the batch's order. The model sees that of `keys`."""
        nodes = batch.nodes_in(graphs)
        within = np.repeat(np.arange(len(graphs)), np.diff(batch.offsets)[graphs])
        order = np.lexsort((nodes if keys is None else keys[nodes], within))
        found, tables = self.outputs(batch, graphs, order, noise), []
        for place, count in ((self.of_nodes, len(nodes)), (self.of_graphs, len(graphs))):
            out = torch.zeros(count, 0) if place is None else found.get(place)
            if out is None or (count > 1 and out.shape[:1] != (count,)):
                raise InputError("its output changes its shape between graphs.")
            tables.append(out.detach().reshape(count, out.numel() // count).double().cpu().numpy())
        if not all(np.isfinite(table).all() for table in tables):
            raise InputError("it returned NaN or infinity.")
        return tables[0][np.argsort(order)], tables[1]


def sample_graphs(batch: Batch, count: int = 8) -> Ints:
    """A few graphs of the batch, to try a module on."""
    sizes = np.diff(batch.offsets)
    # Code with `x.squeeze()` fails on a lone node, unless other graphs share its pass.
    usual = np.flatnonzero(sizes > 2 if sizes.max() > 2 else sizes)
    sample: Ints = usual[np.unique(np.linspace(0, len(usual) - 1, count).astype(int))]
    return sample


def can_share_a_pass(call: Call, batch: Batch, sample: Ints) -> bool:
    """Whether graphs get the same outputs together as alone.

    A model that pools over all that it is given would let one graph affect another.
    """
    if not call.batches:
        return False
    alone = joined_rows([call.rows(batch, graph) for graph in sample[:, None]])
    return all(
        np.allclose(a, b, rtol=0, atol=TOLERANCE * np.abs(a).max(initial=0))
        for a, b in zip(call.rows(batch, sample), alone, strict=True)
    )


def joined_rows(parts: Sequence[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """The results of several calls of `Call.rows`, one below another."""
    if len({(nodes.shape[1], graphs.shape[1]) for nodes, graphs in parts}) > 1:
        raise InputError("it returns embeddings whose length depends on the graph.")
    nodes, graphs = map(np.concatenate, zip(*parts, strict=True))
    return nodes, graphs


def work_out(model: UserModule, batch: Batch, graph: int) -> Call:
    """The first way to call the module that works on this graph of the batch."""
    faults, working = list[tuple[Call, InputError]](), list[Call]()
    for call in _candidates(model, batch):
        if working and (call.x is working[-1].x or call.positional != working[0].positional):
            continue
        try:
            working.append(_with_outputs(call, batch, graph))
        except InputError as error:
            faults.append((call, error))
        if working and not model.tables:
            break
    if working:
        # An embedding table accepts nearly any shape, but only one lets it see every label.
        return (
            max(working, key=lambda call: _labels_seen(call, batch)) if working[1:] else working[0]
        )
    # A fault that remains in the form that it declares says more than one about shapes.
    call, fault = min(faults, key=lambda failure: not _as_declared(failure[0]))
    declared, width = model.widths[:1], batch.features.rows().shape[1]
    narrow = ""
    if declared and declared[0] < width and not model.tables:
        narrow = f" The features have {counted(width, 'column')}, and it declares {declared[0]}."
    raise _unknown(model, f"failed as {call.spelled}, where x is {call.x.words}: {fault}{narrow}")


def _unknown(model: UserModule, reason: str) -> InputError:
    wrapper = WRAPPER.format(name=model.name)
    return InputError(f"{model.name} {reason}\nIf it is called in another way, wrap it:\n{wrapper}")


def _as_declared(call: Call) -> bool:
    if call.model.tables:
        return call.x.table.dtype == np.int64
    return [*call.x.table.shape[1:]] == call.model.widths[:1]


def _signatures(model: UserModule) -> list[tuple[tuple[str, ...], dict[str, str], set[str]]]:
    """Its positional roles, the roles of its named arguments, and which roles it must have."""
    try:
        parameters = list(inspect.signature(model.module.forward).parameters.values())
    except (TypeError, ValueError):  # TorchScript's has none
        parameters = []
    listed = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if not listed:
        ways = (("x", "edge_index"), ("x", "edge_index", "batch"), ("data",))
        return [(way, {}, set()) for way in ways]
    roles = {
        p.name: next((r for r, names in _ROLES.items() if re.fullmatch(names, p.name)), "")
        for p in listed
    }
    needed = [p for p in listed if p.default is p.empty]
    if len(needed) <= 1 and "edge_index" not in roles.values():
        single: list[tuple[str, ...]] = [("data",), ("x",)]
        if len(parameters) > 1:
            single.insert(0, ("x", "edge_index"))
        return [(way, {}, set()) for way in single]
    for p, role in zip(listed, ("x", "edge_index"), strict=False):
        if role not in roles.values():  # whatever they are called, these two come first
            roles[p.name] = role
    if unknown := [p.name for p in needed if not roles[p.name]]:
        raise _unknown(model, f"needs an argument {quoted(unknown[0])}, which gnnviz cannot fill.")
    first = [p.name for p in needed if p.kind != p.KEYWORD_ONLY]
    named = {name: role for name, role in roles.items() if role and name not in first}
    return [(tuple(map(roles.__getitem__, first)), named, {roles[p.name] for p in needed})]


def _candidates(model: UserModule, batch: Batch) -> Iterator[Call]:
    labels = batch.edge_labels
    amounts = _table(labels) if labels and labels.numeric else None
    without_weight, beside = labels, bool(labels and labels.name.endswith(f",{EDGE_WEIGHT}"))
    if labels and amounts is not None and beside:  # PyG's two inputs, which are handed back apart
        values, name = tuple(map(tuple, amounts[:, :-1].tolist())), labels.name.rpartition(",")[0]
        without_weight = replace(labels, name=name, values=values, base=None)
    for positional, named, needed in _signatures(model):
        taken = set(_ROLES) if "data" in positional else {*positional, *named.values()}
        attributes: list[Form | None] = [None]
        if "edge_attr" in taken:
            forms = list(_forms(without_weight, model, model.edge_widths))
            without = [] if "edge_attr" in needed else attributes
            attributes = [*forms, *without] if labels else [*without, *forms]
        weight = None
        if (
            "edge_weight" in taken
            and labels
            and amounts is not None
            and (beside or amounts.shape[1] == 1)
        ):
            weight = Form(amounts[:, -1], f"the numbers {quoted(labels.name.split(',')[-1])}")
        elif "edge_weight" in needed:
            weight = Form(np.ones(1), "all ones", given=False)
        for x, attribute in product(_forms(batch.features, model, model.widths), attributes):
            absent = {"edge_attr": not attribute, "edge_weight": not weight}
            given = {name: role for name, role in named.items() if not absent.get(role)}
            yield Call(model, positional, given, x, attribute, weight)


def _forms(encoding: Encoding | None, model: UserModule, widths: list[int]) -> Iterator[Form]:
    """The forms to try: as it is, padded to each width that the model declares, whole numbers."""
    constant = not encoding or encoding.name == UNIFORM
    table = _table(encoding) if encoding else np.ones((1, 1))
    columns = table.shape[1]
    what = "ones"
    if encoding and not constant:
        what = f"the numbers {quoted(encoding.name)}"
        if not encoding.numeric:
            what = f"the one-hot labels {quoted(encoding.name)} ({_key(encoding.values)})"
    labels = bool(encoding and not constant and not encoding.numeric)
    yield Form(table, f"{what}, in {counted(columns, 'column')}", not constant, labels)
    codes = [v for v in encoding.values if type(v) is int and v >= 0] if encoding else []
    for width in [width for width in widths if width > columns][:_MOST_WIDTHS]:
        if encoding and labels and len(codes) == len(table) and max(codes) < width:
            placed = f"the one-hot labels {quoted(encoding.name)}, with label k in column k"
            yield Form(np.eye(width)[codes], f"{placed} of {width}")
            continue
        wider = np.pad(table, ((0, 0), (0, width - columns)), constant_values=float(constant))
        padded = f"in {width} columns" if constant else f"with zeros that fill {width} columns"
        yield Form(wider, f"{what}, {padded}", not constant, labels)
    if whole := _whole(None if constant else encoding):
        numbers, what = whole.table, whole.words
        if numbers.shape[1] == 1:
            yield replace(whole, table=numbers[:, 0], given=not constant)
        for width in range(numbers.shape[1], max(numbers.shape[1], model.tables) + 1):
            wider = np.pad(numbers, ((0, 0), (0, width - numbers.shape[1])))
            yield Form(wider, f"{what}, in {counted(width, 'column')}", not constant, whole.ranked)


def _table(features: Encoding) -> Floats:
    """A row for each distinct feature: labels one-hot, and numbers unscaled."""
    if not features.numeric:
        return features.rows()
    label_columns = [_table(features.base)[features.base.codes]] if features.base else []
    return np.hstack([*label_columns, np.array(features.values, float)])


def _whole(encoding: Encoding | None) -> Form | None:
    """The user's own whole numbers, which trained weights expect, or else the labels' ranks."""
    if not encoding:
        return Form(np.zeros((1, 1), np.int64), "whole numbers, all 0")
    name, values = quoted(encoding.name), encoding.values
    if all(isinstance(value, str) and _ROW.fullmatch(value) for value in values):
        rows = [str(value).split(", ") for value in values]
        if len(set(map(len, rows))) == 1:
            return Form(np.array(rows, np.int64), f"the whole numbers {name}")
    if encoding.numeric or all(isinstance(value, int) for value in values):
        table = np.array(values, float).reshape(len(values), -1)
        if not encoding.base and ((table >= 0) & (table % 1 == 0)).all():
            return Form(table.astype(np.int64), f"the whole numbers {name}")
    if encoding.numeric:
        return None
    words = f"the labels {name} as whole numbers ({_key(values)})"
    return Form(np.arange(len(values))[:, None], words, ranked=True)


def _key(labels: Sequence[Value]) -> str:
    named = (f"{show(label) or 'none'} = {i}" for i, label in enumerate(labels[:_MOST_PROBED]))
    return ", ".join(named) + (", …" if len(labels) > _MOST_PROBED else "")


def _with_outputs(call: Call, batch: Batch, graph: int) -> Call:
    """The call, with its outputs for nodes and for graphs found by giving it the graph twice."""
    nodes, once = int(np.diff(batch.offsets)[graph]), call.outputs(batch, np.array([graph]))
    try:
        twice = call.outputs(batch, np.array([graph, graph]))
    except InputError:
        twice = {}
    of_nodes, of_graphs = [], []
    for place, out in once.items():
        other = twice.get(place)
        doubled = other is not None and other.numel() == 2 * out.numel()
        if out.shape[:1] == (nodes,) and (other is None or other.shape[:1] == (2 * nodes,)):
            of_nodes.append(place)
        elif other is not None and doubled and other.shape[:1] == (2,):
            of_graphs.append((0, place))
        elif other is None or other.shape == out.shape:  # it pools all that it is given
            is_loss = not out.dim() and len(once) > 1  # one number, beside other outputs
            if not is_loss:
                of_graphs.append((1, place))
    if not of_nodes and not of_graphs:
        shapes = ", ".join(str(tuple(out.shape)) for out in once.values())
        got = f"shape {shapes}" if shapes else "no tensor"
        raise InputError(
            f"for {counted(nodes, 'node')} it gave {got}, not a row a node or a graph."
        )
    alone, pooled = min(of_graphs, key=lambda output: output[0], default=(not twice, None))
    return replace(call, of_nodes=next(iter(of_nodes), None), of_graphs=pooled, batches=not alone)


def _labels_seen(call: Call, batch: Batch) -> int:
    """How many different outputs it gives for single edges that differ only in their feature."""
    codes = np.repeat(np.arange(min(len(batch.features.values), _MOST_PROBED)), 2)
    ends = np.arange(len(codes))
    edges = Batch(
        np.arange(0, len(codes) + 1, 2),
        Arcs(ends, ends ^ 1),
        replace(batch.features, codes=codes),
        None,
    )
    try:
        rows = (call.rows(edges, graph) for graph in np.arange(edges.graph_count)[:, None])
        return len({b"".join(table.tobytes() for table in tables) for tables in rows})
    except InputError:
        return 0
