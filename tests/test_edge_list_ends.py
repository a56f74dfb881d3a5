"""Edge lists whose cells or rows are not simply one node and one edge."""

import pytest

import gnnviz
from gnnviz.formats import WRITERS, AmbiguousError
from gnnviz.graphs.build import build
from tests.support.app import ROOT
from tests.support.reading import edges, pairs, read, short

LONG = "".join(f"n{i},n{i + 1},{i}\n" for i in range(300))


@pytest.mark.parametrize(
    ("file", "nodes", "count", "note"),
    [
        ("no-manager", 5, 3, "'NULL' for a missing end"),
        ("lists", 5, 6, "list in 2 rows"),
        ("ratings", 6, 5, "two kinds of node"),
        ("hashtags", 5, 5, ""),
        ("total-row", 4, 3, "Skipped 1 row of totals, on line 5"),
    ],
)
def test_the_sample_files(file, nodes, count, note):
    graph = gnnviz.load(ROOT / f"tests/inputs/{file}.csv")
    assert (len(graph), len(graph.edges), graph.directed) == (nodes, count, False)
    assert note in " ".join(graph.notes)
    assert "comment" not in " ".join(graph.notes)


@pytest.mark.parametrize(
    ("text", "expected", "alone"),
    [
        ("source,target,w\na,,1\n,b,2\nc,d,3\ne,N/A,4", "c-d", "a b e"),
        ("from,to\nNA,ZA\nZA,BW\nBW,ZW", "NA-ZA ZA-BW BW-ZW", ""),
        ("source,target\na,b|c\nb,c", "a-b a-c b-c", ""),
        ("source,target\na,\"['b', 'c']\"\nd,[]\nb,['c']", "a-b a-c b-c", "d"),
        ("source,target\na,b;c;d\nb,c\nc,d;e", "a-b a-c a-d b-c c-d c-e", ""),
        ("w,target,source\n1,a,b\n2,b,c\n3,,Total", "a-b b-c", ""),
        ("source;target\n#a;b\nb;#c\n#c;d", "#a-b b-#c #c-d", ""),
        ("#a #b\n#b c\nc #a", "#a-#b #b-c c-#a", ""),
        ("source,target\n#a,#b\n#b,#c", "#a-#b #b-#c", ""),
        ("source,target\na,b\n#a,c\nb,#d", "a-b b-#d", ""),
        ("source,target,w\na,b,1\nSubtotal,,1\nb,c,2\n,Total,3", "a-b b-c", ""),
        ("source,target,w\nShell,Total,1\nTotal,BP,2", "Shell-Total Total-BP", ""),
        ("source,target,mass\n,,kg\na,b,1\nb,c,2", "a-b b-c", ""),
        ("source,target,mass\n(id),(id),(kg)\na,b,1\nb,c,2", "a-b b-c", ""),
        ("source,target\nname,name\na,b\nb,c", "a-b b-c", ""),
        ("source,target\nPayer,Payee\n1,2\n2,3", "1-2 2-3", ""),
        ("Edge,,Value\nfrom,to,amount\na,b,1\nb,c,2", "a-b b-c", ""),
        ("employee_id,manager_id\n1,2\n2,3", "1-2 2-3", ""),
        ("user_id,friend_id\n1,2\n2,3", "1-2 2-3", ""),
    ],
    ids=short,
)
def test_each_kind(text, expected, alone):
    graph = read(text)
    assert edges(graph) == pairs(expected)
    assert set(graph.names) == set(expected.replace("-", " ").split() + alone.split())


@pytest.mark.parametrize(
    ("last", "nodes", "count"),
    [
        ("x,NULL,1", 302, 300),
        ("x,n1;n2,1", 302, 302),
        ("Total,,9", 301, 300),
        ("#x,#y,1\nn0,#x,1", 303, 302),
    ],
)
def test_a_long_file_is_read_as_a_short_one_is(last, nodes, count):
    graph = read(f"source,target,w\n-,-,kg\n{LONG}{last}")
    assert (len(graph), len(graph.edges)) == (nodes, count)
    assert {type(value) for value in graph.edge_attributes["w"]} == {int}


@pytest.mark.parametrize(
    ("text", "option", "sizes"),
    [
        ('source,target\na,"b, c"\nb,c', "lists", {"split": 3, "whole": 4}),
        ("shop_id,depot_id\n1,1\n1,2\n2,3", "ids", {"shared": 3, "separate": 5}),
        ("source,target\nthe,null\nnull,set", "missing", {"null": 2, "none": 3}),
        ("source,target,w\nWer,Wem,Euro\na,b,1\nb,c,2", "header", {"2": 3, "1": 5}),
    ],
)
def test_two_readings_are_a_question_and_each_answer_works(text, option, sizes):
    with pytest.raises(AmbiguousError) as doubt:
        read(text)
    assert doubt.value.option == option
    assert {key: len(read(text, **{option: key})) for key in doubt.value.choices} == sizes


@pytest.mark.parametrize(
    "text",
    [
        "user_id,movie_id,rating\n1,1,\n1,2,3\n2,1,4",
        "rating,user_id,movie_id\n5,1,1\n3,1,2\n4,2,1",
        "user_id,movie_id,rating\n,,-\n1,1,5\n1,2,3\n2,1,4",
    ],
)
def test_two_kinds_of_id_however_the_table_is_laid_out(text):
    assert set(read(text).names) == {"user 1", "user 2", "movie 1", "movie 2"}


def test_names_of_several_parts_stay_whole():
    assert len(read('source,target\n"Lee, Ann","Lee, Bo"\n"Lee, Bo",Lee')) == 3
    assert len(read("source\ttarget\nsp|P1|X\tsp|P2|X\nsp|P2|X\tsp|P3|X")) == 3


def test_an_export_comes_back_whatever_its_names():
    graph = build(["id", "name", "NULL", "a", "b", "a;b"], [(0, 1), (2, 3), (4, 5)])
    assert edges(read(WRITERS["edge-list"].write(graph))) == edges(graph)


def test_the_sample_files_keep_their_direction_and_loops():
    folder = ROOT / "tests/inputs"
    for a, b in (("chain.dot", "funnel.dot"), ("loop-end.csv", "loop-middle.csv")):
        assert gnnviz.wl(folder / a, folder / b).separated_at == 1
    assert gnnviz.load(folder / "follows.csv").size == "4 nodes, 4 arcs"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#cats,ann\n#dogs,bob", "#cats-ann #dogs-bob"),
        ("#cats ann\n#dogs bob\n#cats bob", "#cats-ann #dogs-bob #cats-bob"),
        ("#cats #dogs\n#dogs #mice\nrats mice", "#cats-#dogs #dogs-#mice rats-mice"),
        ("tag,user\n#cats,ann\nnews,ann\n#2024,bob", "#cats-ann news-ann #2024-bob"),
        ("Details,,Values\ntag,user,count\n#cats,ann,3\nnews,ann,1", "#cats-ann news-ann"),
        ('"#cats",ann\nnews,ann', "#cats-ann news-ann"),
        ('"#cats": ann bob\nnews: ann', "#cats-ann #cats-bob news-ann"),
    ],
    ids=short,
)
def test_hashtags_in_the_first_column_are_names(text, expected):
    graph = read(text)
    assert edges(graph) == pairs(expected)
    assert "comment" not in " ".join(graph.notes)


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("#cats,ann\n#dogs,bob\nnews,ann\nsport,bob", "above the rows, on lines 1 and 2"),
        ("#cats ann 3\nnews bob 2\nnews ann 1", "above the rows, on line 1"),
        ("#cats and dogs,ann\nnews,ann\nann,bob", "above the rows, on line 1"),
        ("source,target\nnews,ann\n#cats,ann\nann,bob", "among the rows, on line 3"),
    ],
    ids=short,
)
def test_a_comment_that_may_be_a_row_is_never_skipped_in_silence(text, where):
    assert f"{where}. If '#cats' is a name, put double quotes round it." in read(text).notes[0]


@pytest.mark.parametrize("top", ["#source,target", "# cats,ann", "#Exported today"])
def test_a_header_or_prose_in_a_comment_needs_no_note(top):
    assert read(f"{top}\na,b\nb,c").notes == ()
