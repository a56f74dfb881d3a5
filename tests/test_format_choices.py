"""What is guessed about a table, how the user corrects it, and the lines that notes name."""

import io
import json
import pickle
from itertools import pairwise

import pytest
from openpyxl import Workbook

import gnnviz
from gnnviz import InputError, limits
from gnnviz.cli import main
from gnnviz.formats import AmbiguousError
from gnnviz.formats.data_sets import DataSet
from gnnviz.jobs.cancellation import never
from gnnviz.views.load import previews
from gnnviz.views.load.attempts import attempt
from tests.support.reading import edges, notes, pairs, read, read_all, short

PAYMENTS = (
    "date,amount,payer,payee\n2024-01-05,10,ann,bo\n2024-01-06,25,bo,cy\n"
    "2024-01-09,10,cy,ann\n2024-02-01,40,cy,di\n"
)
PAID = pairs("ann-bo bo-cy cy-ann cy-di")


def weights(cells, separator="\t", **how):
    rows = [separator.join([f"n{i}", f"n{i + 1}", cell]) for i, cell in enumerate(cells)]
    return read("\n".join([separator.join(["source", "target", "w"]), *rows]), **how)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("北京 上海 广州 成都", "gbk"),
        ("東京 大阪 札幌 ポート 能登", "cp932"),
        ("서울 부산 대구", "cp949"),
        ("Москва Киев Минск", "cp1251"),
        ("Łódź Kraków Gdańsk", "cp1250"),
        ("Genève Zürich Köln", "cp1252"),
    ],
)
def test_an_encoding_is_found_named_and_can_be_given(names, encoding):
    names = tuple(names.split())
    text = "source,target\n" + "".join(f"{a},{b}\n" for a, b in pairwise(names))
    graph = read(text.encode(encoding))
    assert graph.names == names
    assert "choose the encoding" in graph.notes[0]
    given = read(text.encode(encoding), encoding=encoding)
    assert (given.names, given.notes) == (names, ())
    with pytest.raises(InputError, match="its encoding is not utf-8: line 2"):
        read(text.encode(encoding), encoding="utf-8")


def test_the_whole_file_decides_its_encoding():
    assert "北京" in read(("1,2\n" * 100_000 + "北京,上海\n上海,广州\n").encode("gbk")).names


@pytest.mark.parametrize("mark", "，；、")
def test_full_width_separators(mark):
    assert edges(read("甲_乙\n乙_丙\n丙_丁\n".replace("_", mark))) == pairs("甲-乙 乙-丙 丙-丁")
    assert edges(read("甲，乙\n乙,丙\n丙，丁")) == pairs("甲-乙 乙-丙 丙-丁")


@pytest.mark.parametrize("ends", [None, "payer,payee", "PAYER, Payee", "3,4", ("payee", "payer")])
def test_the_ends_are_guessed_or_given(ends):
    graph = read(PAYMENTS, ends=ends)
    assert (edges(graph), list(graph.edge_attributes)) == (PAID, ["date", "amount"])
    assert ("Edges join 'payer' to 'payee'." in graph.notes) == (ends is None)


@pytest.mark.parametrize(
    ("content", "how", "expected"),
    [
        ("a b:c\nc:d e", {"separator": ":"}, {("a b", "c"), ("c", "d e")}),
        ("a,b c\nc d,e", {"separator": "space"}, {("a,b", "c"), ("c", "d,e")}),
        ("source,target\na,b", {"header": 0}, {("source", "target"), ("a", "b")}),
        ("a,b\nb,c\nc,a", {"header": 1}, {("b", "c"), ("c", "a")}),
        ("1,2\n\n# x,y\n3,4", {"header": 3, "ends": "x,y"}, {("3", "4")}),
        ("7,a,b\n8,b,c", {"ends": "2,3"}, {("a", "b"), ("b", "c")}),
        (",0,1\n0,a,b\n1,b,c", {"ends": "0,1"}, {("a", "b"), ("b", "c")}),
        ("Paid\n\nn,x,y\n1,a,b", {"ends": "x,y"}, {("a", "b")}),
    ],
)
def test_a_choice_overrides_the_guess(content, how, expected):
    assert edges(read(content, **how)) == set(map(frozenset, expected))


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"ends": "payer,who"}, "no column 'who' .* 'payer', 'payee'"),
        ({"ends": "payer"}, "two columns"),
        ({"ends": "payer,payer"}, "not 'payer' twice"),
        ({"header": 99}, "Line 99 is empty"),
        ({"header": -1}, "whole number"),
        ({"separator": "ab"}, "one character"),
        ({"decimal": ";"}, "point or comma"),
        ({"encoding": "klingon"}, "no encoding 'klingon'"),
        ({"encoding": "hex"}, "no encoding 'hex'"),
        ({"molecules": "payer"}, "Line 2: 'ann' is not valid SMILES"),
        ({"target": "amount"}, "no column 'amount' to learn"),
        ({"sheet": "A"}, "no workbook"),
        ({"names": "payer"}, "neither molecules nor a node table"),
    ],
    ids=short,
)
def test_a_choice_that_does_not_fit(how, message):
    with pytest.raises(InputError, match=message):
        read(PAYMENTS, **how)


def test_flags_and_arguments_set_the_same_choices(tmp_path, capsys):
    text = "Zahlungen\nn:wer:wem:€\n1:Jörg:Zoë:1.250\n2:Zoë:Åsa:2.500\n"
    (file := tmp_path / "paid.txt").write_bytes(text.encode("mac-roman"))
    how = {
        "encoding": "mac-roman",
        "separator": ":",
        "header": 2,
        "decimal": ",",
        "ends": "wer,wem",
    }
    graph = gnnviz.load(file, **how)
    assert (graph.names, graph.edge_attributes["€"]) == (("Jörg", "Zoë", "Åsa"), (1250, 2500))
    flags = [word for name, given in how.items() for word in (f"--{name}", str(given))]
    assert main(["info", str(file), *flags, "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["edge_attributes"], record["notes"]) == (["n", "€"], list(graph.notes))


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,250", "1.25", "12,400"], "\t", (1250, 1.25, 12400)),
        (["1.250", "0,5", "12.400"], "\t", (1250, 0.5, 12400)),
        (["1,250", "0,5"], "\t", (1.25, 0.5)),
        (["1,250", "2,500"], ";", (1.25, 2.5)),
        (["1.250", "2.500"], ",", (1.25, 2.5)),
        (["1,250,000", "1,250"], "\t", (1_250_000, 1250)),
        (["1 250", "7"], ";", (1250, 7)),
        (["$1.5", "$2"], ",", (1.5, 2)),
        (["(1.5)", "2-", "3"], ",", (-1.5, -2, 3)),
        (["1.5", "n/a", "#DIV/0!", "-", "2"], ",", (1.5, None, None, None, 2)),
        (["1", "#VALUE!", "N/A"], ",", (1, None, None)),
        (["3", ">100", "4"], ",", (3, None, 4)),
        (["0.5", "about 1", "2"], ",", (0.5, None, 2)),
        (["3", ">100", "<1", "≥5"], ",", (3, None, None, None)),
        (["1.5 mM", "2 mM"], ",", (1.5, 2)),
        (["1.5 mM", "2 nM"], ",", ("1.5 mM", "2 nM")),
        (["1", "2", "X"], ",", (1, 2, "X")),
    ],
    ids=short,
)
@pytest.mark.parametrize("copies", [1, 150], ids=["short", "long"])
def test_a_column_of_numbers(cells, separator, expected, copies):
    assert weights(cells * copies, separator).edge_attributes["w"] == expected * copies


@pytest.mark.parametrize("cells", [["1,250", "12,400"], ["1,250", "0,5", "0.5"]])
def test_a_decimal_mark_in_doubt_is_asked_for(cells):
    with pytest.raises(AmbiguousError, match="Line 2 has '1,250' under 'w'") as raised:
        weights(cells)
    doubt = pickle.loads(pickle.dumps(raised.value))
    assert (doubt.option, doubt.choices) == ("decimal", {"point": "1250", "comma": "1.25"})
    for mark, meaning in doubt.choices.items():
        assert weights(cells[:2], decimal=mark).edge_attributes["w"][0] == float(meaning)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("padding", [0, 300], ids=["short", "long"])
def test_notes_name_the_lines_of_the_users_file(ending, padding):
    lines = [
        "Ties",
        "",
        "source,target,w",
        "# checked",
        "a,b,1.5",
        "",
        "b,b,2",
        "#c,d,1",
        "a,b,n/a",
    ]
    said = notes(read_all(ending.join([*lines, *(f"x{i},a,0.5" for i in range(padding))])))
    for expected in (
        "above the table, on line 1.",
        "2 comments among the rows, on lines 4 and 8.",
        "1 repeated row as parallel edges, on line 9.",
        "missing, on line 9.",
    ):
        assert expected in said


def test_lines_do_not_drift_after_a_cell_of_several_or_a_row_that_is_left_out():
    rows = [f"m{n},{'C' * n},{n}.5" for n in range(1, 21)]
    rows[1], rows[4], rows[6], rows[8] = '"a\n\nb",CC,1', "bad,C1CC,1", "name,smiles,y", "c,CCO,>9"
    found = read_all("\n".join(["name,smiles,y", "", *rows]))
    assert found.lines[:6] == (3, 4, 7, 8, 10, 12)
    assert found.label(5) == "5 (m8, line 12)"
    for expected in ("graph, on line 9.", "header, on line 11.", "1 graph, on line 13;"):
        assert expected in notes(found)


@pytest.mark.parametrize(
    ("header", "row", "target"),
    [
        ("smiles,logS,Remarks", "{n}.5,ok{odd}", "logS"),
        ("smiles,logS,Lab", "{n}.5,lab{odd}", "logS"),
        ("smiles,logS,Year", "{n}.5,200{odd}", "logS"),
        ("smiles,logS,pH", "{n}.5,7", "logS"),
        ("smiles,mass,toxic", "{n}.5,{answer}", "toxic"),
        ("smiles,family,Notes", "f{odd},seen {n}", "family"),
        ("smiles,name,Comment", "m{n},fine", None),
    ],
)
def test_a_remark_is_no_target(header, row, target):
    cells = (row.format(n=n, odd=n % 2, answer=("no", "yes")[n % 2]) for n in range(1, 9))
    text = "\n".join([header, *(f"{'C' * n},{cell}" for n, cell in enumerate(cells, 1))])
    assert read_all(text).target == target


def test_a_picked_graph_says_its_line_where_rows_were_left_out(tmp_path):
    (file := tmp_path / "few.csv").write_text("smiles\nC\nC1CC\nCC\nCCC\nCCCC\n")
    assert gnnviz.wl(f"{file}@1").notes[0] == "Graph 1 is on line 4 of the file."


def test_a_censored_value_costs_only_its_own_row_and_target():
    table = "smiles,logS,IC50\nCCO,1.1,3.5\nCCCN,1.52,>100\nCCBr,-1.09,83.8\n"
    assert read_all(table, target="logS").targets == (1.1, 1.52, -1.09)
    assert (found := read_all(table, target="IC50")).targets == (3.5, None, 83.8)
    assert "'>100', is no number and so missing, on line 3" in notes(found)


@pytest.mark.parametrize(
    "table",
    [
        "CCO,a,1.5\nCCN,b,2\nCCC,c,3",
        "CCO\ta\t1.5\nCCN\tb\t2\nCCC\tc\t3",
        "a;CCO;1,5\nb;CCN;2\nc;CCC;3",
    ],
    ids=short,
)
def test_molecules_without_a_header(table):
    assert (found := read_all(table)).names == ("a", "b", "c")
    assert found.targets == (1.5, 2, 3)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("smiles;y\nCCO;1.250\nCCN;2.500", "point is taken for the decimal mark under 'y'"),
        ("source,target,w\na,b,1,5\nb,c,2,5", "Line 2 has more values than the header"),
        ("source,target,w\na,b,1\nb,c,", "1 value under 'w' is missing, on line 3"),
        ("source,target,k\na,b,Red\nb,c,red", "'Red' and 'red' under 'k' are spelled alike"),
        ("smiles,y\nC,1\nCC,2\nCCC,3\nCCCC,4\nMean,2.5", "no readable graph, on line 6"),
    ],
    ids=short,
)
def test_no_guess_is_silent(content, said):
    assert said in notes(read_all(content))


def test_molecules_and_names_can_be_chosen():
    table = "start,product,code,y\nCCO,CC=O,a,1\nCCCO,CCC,b,2\n"
    found = read_all(table, molecules="product", names="code")
    assert [(g.title, len(g)) for g in found.graphs()] == [("a", 3), ("b", 3)]
    assert read("a b", nodes=b"k,who\n7,a\n8,b", names="who").node_attributes == {"k": (7, 8)}


def test_a_node_tables_totals_and_repeats_are_noted():
    graph = read("a b", nodes=b"id,k\na,1\nb,2\na,1\nTotal,3")
    assert (graph.names, graph.node_attributes) == (("a", "b"), {"k": (1, 2)})
    assert ["on line 5" in graph.notes[0], "on line 4" in graph.notes[1]] == [True, True]


def workbook(**sheets):
    (book := Workbook()).remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_sheet_is_read_as_its_table_with_its_own_row_numbers():
    rows = [
        ["Ties"],
        [],
        [None, "source", "target", "w"],
        [None, "a\nb", 1, 1.234],
        [None, 1, 1, "#N/A"],
    ]
    graph = read(workbook(Empty=[], Other=[["x", "y"]], Ties=rows))
    assert (graph.names, graph.edge_attributes) == (("a b", "1"), {"w": (1.234, None)})
    assert "Read the sheet 'Ties', and not 'Other'." in graph.notes
    assert "missing, on line 5." in " ".join(graph.notes)


def test_sheets_of_edges_nodes_and_molecules():
    book = workbook(
        Nodes=[["id", "k"], ["a", 0.5], ["b", 2]],
        Edges=[["from", "to"], ["a", "b"]],
        Drugs=[["name", "smiles", "y"], ["ethyl alcohol", "CCO", 0.5], ["benzene", "c1ccccc1", 2]],
    )
    assert read(book).node_attributes == {"k": (0.5, 2)}
    found = read_all(book, sheet="Drugs")
    assert (found.names, found.targets) == (("ethyl alcohol", "benzene"), (0.5, 2))
    assert read("a b", nodes=workbook(Sheet=[["id", "k"], ["a", 1]])).node_attributes["k"][0] == 1
    with pytest.raises(InputError, match="The sheets are: 'Nodes', 'Edges', 'Drugs'"):
        read(book, sheet="X")


def test_a_workbook_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "SHEET_CELLS", 19)
    with pytest.raises(InputError, match="20 cells; the limit is 19"):
        read(workbook(Edges=[[n, n + 1] for n in range(10)]))
    with pytest.raises(InputError, match="cells or more; the limit is 19"):
        read(workbook(Edges=[["a", "b"], *[[]] * 30, ["b", "c"]]))


def test_a_preview_has_the_guesses_even_where_reading_fails():
    done = attempt(DataSet("Paid", PAYMENTS.encode()), None, never)
    found = done.table.found
    assert (found.separator, found.header, found.ends) == (",", 1, ("payer", "payee"))
    again = attempt(DataSet("Paid", PAYMENTS.encode(), found), None, never)
    assert edges(again.outcome.first) == PAID
    failed = attempt(DataSet("Bad", b"k;to;from;<b>source</b>\n<i>;b;c\nd"), None, never)
    assert "Line 3 lacks" in str(failed.outcome)
    markup = previews.table(failed.table)
    assert ("&lt;i&gt;" in markup, "<i>" in markup, "<b>source" in markup) == (True, False, False)


def test_a_preview_stops_early_and_molecules_start_from_their_chemistry():
    table = "\n".join(["smiles,y", *(f"{'C' * n},{n}" for n in range(1, 9))]).encode()
    part, whole = (attempt(DataSet("", table), n, never).outcome for n in (3, 8))
    assert [(o.collection.count, o.whole) for o in (part, whole)] == [(3, False), (8, True)]
    assert (whole.first.features, read(table).features) == ("chemistry", "chemistry")
