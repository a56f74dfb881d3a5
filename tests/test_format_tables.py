"""Node tables, data sets as tables, and the encodings and archives that any file can come in."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile

import pytest

from gnnviz import InputError
from tests.support.reading import edges, encoded, pairs, read, read_all, short

EDGES = "source,target\na,b\nb,c\n"


@pytest.mark.parametrize(
    "table",
    [
        "id,kind,size\na,x,1.5\nb,y,2\nc,x,3\n",
        "Id;Label;kind;size\r\nc;C;x;3\r\nb;B;y;2\r\na;A;x;1,5".encode("utf-16"),
        "Our people\n\nkind\tsize\tname\nx\t1.5\ta\ny\t2\tb\nx\t3\tc\n",
        '"kind" "size"\n"a" "x" 1.5\n"b" "y" 2\n"c" "x" 3\n',
        ",name,kind,size\n0,a,x,1.5\n1,b,y,2\n2,c,x,3\n",
        "# index, name, kind, size\n0,a,x,1.5\n1,b,y,2\n2,c,x,3\n",
        gzip.compress(b"id,kind,size\na,x,1.5\nb,y,2\nc,x,3\n", mtime=0),
    ],
    ids=short,
)
def test_a_node_table(table):
    graph = read(EDGES, nodes=encoded(table))
    assert (graph.names, edges(graph)) == (("a", "b", "c"), pairs("a-b b-c"))
    assert graph.node_attributes["kind"] == ("x", "y", "x")
    assert graph.node_attributes["size"] == (1.5, 2, 3)


def test_a_node_table_adds_nodes_vectors_and_positions():
    graph = read(EDGES, nodes=b'id,h,x,y\na,"[1, 0.5]",0,0\nb,,1,0\nc,,2,0\nd,"[0, 2]",3,1\n')
    assert graph.node_attributes["h"] == ((1, 0.5), None, None, (0, 2))
    assert graph.positions[:, 0].argsort().tolist() == [0, 1, 2, 3]
    assert graph.notes == (
        "In the node table: 2 values under 'h' are missing, on lines 3 and 4.",
        "The node table added 1 node without edges, on line 5.",
    )
    assert "lacks 2 nodes, such as 'b'" in read(EDGES, nodes=b"id,k\na,1").notes[0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,k\n7,1", "No id matches"),
        ("id,k\na,1\na,2", "Line 3 repeats the id 'a'"),
        ("id,k\na,1\nb,1,2", "Line 3 has 3 values"),
        (EDGES, "table of edges"),
        ("", "no rows"),
    ],
)
def test_a_bad_node_table(table, message):
    with pytest.raises(InputError, match=f"In the node table: .*{message}"):
        read(EDGES, nodes=table.encode())


def test_smiles_has_atoms_and_bonds_as_labels():
    acid, benzene = read_all("CC(=O)O acetic acid\nc1ccccc1 benzene\n").graphs()
    assert (acid.title, acid.features) == ("acetic acid", "chemistry")
    assert acid.node_attributes["label"] == ("C", "C", "O", "O")
    assert acid.edge_attributes["label"] == ("single", "double", "single")
    assert benzene.edge_attributes["label"] == ("aromatic",) * 6


@pytest.mark.parametrize(
    ("content", "target", "targets"),
    [
        ("num,name,p_np,smiles\n1,a,1,CCO\n2,b,0,c1ccccc1\n", "p_np", (1, 0)),
        ("smiles,activity,HIV_active\nCCO,CI,0\nc1ccccc1,CA,1\n", "activity", ("CI", "CA")),
        ("mol,CID,Class,pIC50\nCCO,B_1,1,9.1\nc1ccccc1,B_2,0,8.8\n", "Class", (1, 0)),
        ('iupac,smiles,expt,calc\n"1,2-x",CCO,-5,-3\nb,c1ccccc1,-0.9,-0.8\n', "expt", (-5, -0.9)),
        (
            "Compound ID,ESOL predicted log solubility,measured log solubility,smiles\n"
            "a,1,-0.77,CCO \nb,2,-3.3,c1ccccc1\n",
            "measured log solubility",
            (-0.77, -3.3),
        ),
        ("NR-AR,mol_id,smiles\n0,TOX1,CCO\n,TOX2,c1ccccc1\n", "NR-AR", (0, None)),
        ('smiles,logP\n"CCO\n",0.5\n"c1ccccc1\n",2\n', "logP", (0.5, 2)),
        ("SMILES;y\r\nCCO;0,5\r\nc1ccccc1;2\r\n", "y", (0.5, 2)),
        ("smiles\nCCO\nc1ccccc1\n", None, None),
        ("graph6,label\nBg,a\nEhEG,b\n", "label", ("a", "b")),
    ],
    ids=short,
)
def test_a_data_set_as_a_table(content, target, targets):
    collection = pickle.loads(pickle.dumps(read_all(content)))
    assert (collection.target, collection.targets) == (target, targets)
    assert [(len(g), len(g.edges)) for g in collection.graphs()] == [(3, 2), (6, 6)]


def test_a_column_of_smiles_is_not_graph6():
    assert read_all("smiles\nCCO\nCCN").count == 2


def test_the_target_can_be_chosen():
    table = "smiles,a,b\nCCO,1,2\nCCN,3,4\n"
    assert read_all(table, target="A").targets == (1, 3)
    with pytest.raises(InputError, match="The columns are: 'a', 'b'"):
        read_all(table, target="c")
    stray = read_all("smiles,y\nCCO,0.5\nCCN,1.5\nCCC,high\n")
    assert stray.targets == (0.5, 1.5, None)
    assert any("'high'" in note and "line 4" in note for note in stray.notes)


def test_a_data_set_leaves_out_its_few_bad_molecules_and_says_so():
    rows = [f"{'C' * n}O,{n}" for n in range(1, 21)]
    collection = read_all("\n".join(["smiles,y", rows[0], "CN(C)(C)(C)C,7", *rows[1:], ",8"]))
    assert collection.targets == tuple(range(1, 21))
    assert [len(graph) for graph in collection.graphs()] == list(range(2, 22))
    assert "Left out 2 rows" in collection.notes[0]
    assert "Line 3" in collection.notes[0]
    with pytest.raises(InputError, match=r"Line 3: .* is not valid SMILES"):
        read_all("smiles,y\nCCO,1\nC1CC,2\nC1C,3\n")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding):
    text = "Source;Target\r\nZoë;Œuvre\r\nŒuvre;José"
    assert edges(read(text.encode(encoding))) == pairs("Zoë-Œuvre Œuvre-José")


def test_xml_in_the_encoding_that_it_declares():
    text = (
        '<?xml version="1.0" encoding="KOI8-R"?><graphml><graph><node id="Юля"/></graph></graphml>'
    )
    assert read(text.encode("koi8-r")).names == ("Юля",)


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:bz2") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: zipped({"x.edges": data, "readme.html": b"", "__MACOSX/._x.edges": b""}),
        lambda data: zipped({"../../x.csv.gz": gzip.compress(data)}),
        lambda data: tarred({"x/out.x": data, "x/README.x": b"", "x/meta.x": b""}),
        lambda data: tarred({"x/x.mtx": data, "x/x_coord.mtx": b"", "x/x_nodename.txt": b""}),
    ],
)
def test_archives(pack):
    assert edges(read(pack(EDGES.encode()))) == pairs("a-b b-c")


def test_an_archive_of_edges_and_nodes():
    graph = read(zipped({"edges.csv": EDGES, "nodes.csv": "id,k\na,1\nb,2\nc,3", "gprops.csv": ""}))
    assert graph.node_attributes == {"k": (1, 2, 3)}
    with pytest.raises(InputError, match=r"holds 2: 'a\.csv', 'b\.csv'"):
        read(zipped({"a.csv": EDGES, "b.csv": EDGES}))
