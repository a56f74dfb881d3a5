"""Input past the limits is refused, and small input loads no large library."""

import bz2
import gzip
import json
import lzma
import subprocess
import sys

import networkx as nx
import pytest

from gnnviz import InputError, limits
from tests.support.app import ROOT
from tests.support.graphs import tu_zip
from tests.support.reading import read, short
from tests.test_format_dialects import LIBRARIES
from tests.test_format_tables import tarred, zipped

DEEP = limits.NESTING + 1


@pytest.mark.parametrize(
    "content",
    [
        "*Vertices 999999999999",
        "p edge 99999999999 1\ne 1 2",
        "p edge 5 99999999999\ne 1 2",
        "%%MatrixMarket matrix coordinate pattern general\n9999999999 9999999999 1\n1 2",
        "%%MatrixMarket matrix coordinate pattern general\n5 5 9999999999\n1 2",
        ":~~~~~~~~",
        ":~WY_\n" * 100,
        "*Vertices 100000\n" * 10,
        "[[0, 1, 2], [1, 2, 99999999999]]",
        "999999999 1\n1 2 0.5",
        "graph { {ALL} -- {ALL} }".replace("ALL", " ".join(map(str, range(2000)))),
    ],
    ids=short,
)
def test_a_small_file_that_declares_something_huge(content):
    with pytest.raises(InputError, match="the limit is"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "[" * 100_000,
        '{"nodes": ' + "[" * DEEP + "]" * DEEP + "}",
        "[(" * DEEP,
        "graph [" + " a [" * DEEP,
        "graph " + "{" * DEEP,
        "<graphml>" + "<b/>" * 1000 + "<a>" * DEEP + "</a>" * DEEP + "</graphml>",
        "<gexf>" + "<a>" * DEEP + "</a>" * DEEP + "</gexf>",
    ],
    ids=short,
)
def test_deep_nesting(content):
    with pytest.raises(InputError, match="nested too deeply"):
        read(content)


@pytest.mark.parametrize("root", ["graphml", "gexf"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("entity", ['"text"', 'SYSTEM "{file}"'])
def test_entities_are_not_expanded(root, encoding, entity, tmp_path):
    (tmp_path / "entity").write_text("text")
    declared = entity.format(file=(tmp_path / "entity").as_uri())
    text = f'<!DOCTYPE {root} [<!ENTITY a {declared}>]><{root}><graph><node id="a">&a;</node>'
    with pytest.raises(InputError, match="declares entities"):
        read(f"{text}</graph></{root}>".encode(encoding))


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: zipped({"a.txt": data}),
        lambda data: zipped({"a.gz": gzip.compress(data)}),
        lambda data: tarred({"a.txt": data}),
        lambda data: tu_zip(A=data.decode()),
    ],
)
def test_too_many_bytes(pack, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    with pytest.raises(InputError, match=r"limit (is|of) 20,000"):
        read(pack(b"1, 2\n" * 10_000))


WRITTEN = {
    **LIBRARIES,
    "edge list": lambda g: "\n".join(nx.generate_edgelist(g, data=False)),
    "graph6": nx.to_graph6_bytes,
    "node-link": lambda g: json.dumps(nx.node_link_data(g)),
    "pairs": lambda g: repr(list(g.edges)),
}


@pytest.mark.parametrize("name", WRITTEN)
@pytest.mark.parametrize(("limit", "size"), [("NODES", 30), ("EDGES", 435)])
def test_every_format_reads_up_to_the_limit_and_no_further(name, limit, size, monkeypatch):
    content = WRITTEN[name](nx.complete_graph(30))
    monkeypatch.setattr(limits, limit, size)
    assert len(read(content).edges) == 435
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(InputError, match=f"limit (is|of) {size - 1}"):
        read(content)


def test_an_edge_list_needs_no_large_library():
    code = (
        "import sys; from gnnviz.formats import read_bytes; read_bytes(b'a,b\\nb,c', '');"
        "print(*{'rdkit', 'pandas', 'scipy', 'networkx', 'torch', 'pydot'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True)
    assert done.stdout.strip() == b""


@pytest.mark.parametrize("command", ["wl", "info"])
@pytest.mark.parametrize(("text", "needed"), [("a,b\nb,c", []), ("smiles\nCCO\nCCN", ["rdkit"])])
def test_a_command_imports_only_the_large_libraries_that_it_needs(command, text, needed, tmp_path):
    (file := tmp_path / "graph.csv").write_text(text)
    large = {"torch", "torch_geometric", "scipy", "sklearn", "rdkit", "networkx", "chardet"}
    code = (
        "import sys, gnnviz; from gnnviz.cli import main; assert main(sys.argv[1:]) == 0;"
        f"print(*{large} & set(sys.modules), file=sys.stderr)"
    )
    words = [sys.executable, "-c", code, command, file]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, check=True, text=True)
    assert done.stderr.split() == needed


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_a_leading_zero_makes_another_node_in_a_long_file(separator):
    rows = [*(f"{i}{separator}{i + 1}" for i in range(300)), f"100{separator}01"]
    assert len(read("\n".join(rows))) == 302
