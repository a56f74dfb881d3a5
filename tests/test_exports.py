"""Figures and tables hold what the page shows, and names stay text in them."""

import csv
import io
import shutil
import subprocess
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from gnnviz import InputError
from gnnviz.exports import PICTURES, tables, tikz
from gnnviz.exports.bends import traced
from gnnviz.exports.layout import lay_out
from gnnviz.exports.marks import Curves, Lines, Shape, Text
from gnnviz.exports.picture import Column, Picture
from gnnviz.figures import palette
from gnnviz.formats import WRITERS
from gnnviz.graphs.batch import join
from gnnviz.graphs.build import build
from gnnviz.models.architectures import preset
from gnnviz.models.embeddings import forward

SVG = "{http://www.w3.org/2000/svg}"
NAMES = ["</text><a>", r"\end{document}", "$x^2_%&#~", "Москва", "東\n\\relax{京", "Zoë ε²", "^^M`"]
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\t=A1", "a;=A1", 'b;"=A1', "c\n=A1"]


def path(names):
    return build(names, [(i, i + 1) for i in range(len(names) - 1)], title=names[0])


def picture(rounds, **options):
    """A path of 7 nodes, whose classes spread from its ends."""
    depth = np.minimum(np.arange(7), np.arange(7)[::-1])
    numbers = [np.minimum(depth, k) for k in range(4)]
    columns = [
        Column("WL", numbers, None, "separated", "They differ in round 2.", "Separated"),
        Column("GIN-ε", [n // 2 for n in numbers], [n < 2 for n in numbers], None, ""),
    ]
    return Picture([path(NAMES)], columns, rounds, **options)


def texts(shown):
    return [e.text for e in ElementTree.fromstring(PICTURES["svg"].write(shown)).iter(SVG + "text")]


@pytest.mark.parametrize("rounds", [[2], range(4)])
def test_svg_draws_every_node_and_edge_in_every_panel(rounds):
    shown = picture(rounds)
    root = ElementTree.fromstring(PICTURES["svg"].write(shown))
    shapes = [e for e in root if e.tag in (SVG + "circle", SVG + "rect")][1:-1]  # page, legend
    classes = [n for column in shown.columns for k in rounds for n in column.numbers[k]]
    assert [shape.get("fill") for shape in shapes] == [palette.of_class(n)[0] for n in classes]
    assert [text for text in texts(shown) if text.isdigit()] == [str(n + 1) for n in classes]
    lines = [e.get("d") for e in root.iter(SVG + "path") if e.get("stroke") == palette.CONTEXT]
    assert [line.count("L") for line in lines] == [6] * 2 * len(rounds)


def test_names_stay_text_in_svg():
    assert {" ".join(name.split()) for name in NAMES} <= set(texts(picture([1], names=True)))


def test_answers_can_be_left_out():
    answers = {"Separated", "They differ in round 2.", "Round 2: 3 classes"}
    assert answers <= set(texts(picture([2])))
    assert not answers & set(texts(picture([2], answers=False)))


@pytest.mark.parametrize("rounds", [[2], range(4)])
@pytest.mark.parametrize("kind", ["svg", "tikz"])
def test_a_verdict_is_printed_in_words_and_never_as_its_key(kind, rounds):
    shown = picture(rounds)
    columns = [replace(c, verdict="architecture-limit") for c in shown.columns]
    columns[0] = replace(columns[0], badge="never")
    data = PICTURES[kind].write(replace(shown, columns=columns))
    assert b"never" in data
    assert b"architecture" not in data


def drawn(positions, pairs, **options):
    graph = build(range(len(positions)), pairs, positions=positions)
    return Picture(
        [graph], [Column("", [np.zeros(len(graph), int)], None, None, "")], [0], **options
    )


@pytest.mark.parametrize("step", [(50, 0), (0, 50), (40, -30)])
@pytest.mark.parametrize("n", [3, 4, 7, 12])
def test_edges_across_nodes_in_a_line_are_bent_clear_of_them(n, step):
    pairs = list(combinations(range(n), 2))
    drawing = lay_out(drawn(np.outer(range(n), step), pairs))
    straight, bent = (m for m in drawing.marks if isinstance(m, Lines | Curves))
    assert (len(straight.segments), len(bent.segments)) == (n - 1, len(pairs) - (n - 1))
    nodes = [mark for mark in drawing.marks if isinstance(mark, Shape)]
    curves = traced(bent.segments, 200)
    for ends, points in zip([(u, v) for u, v in pairs if v - u > 1], curves, strict=True):
        touched = [
            i for i, s in enumerate(nodes) if np.hypot(*(points - (s.x, s.y)).T).min() < s.radius
        ]
        assert tuple(touched) == ends
    assert ((curves > 0) & (curves < (drawing.width, drawing.height))).all()


def test_every_format_shows_a_bent_edge_and_its_label_follows_it():
    line = [(0, 0), (50, 0), (100, 0)]
    shown = drawn(line, [(0, 1), (1, 2), (0, 2)], edge_tags=["", "far", ""])
    drawing = lay_out(shown)
    (curve,) = (mark for mark in drawing.marks if isinstance(mark, Curves))
    (label,) = (mark for mark in drawing.marks if isinstance(mark, Text) and mark.text == "far")
    points = traced(curve.segments, 4)[0]
    assert np.allclose((label.x, label.y), points[2], atol=4)
    assert PICTURES["svg"].write(shown).count(b"Q") == 1
    assert PICTURES["tikz"].write(shown).count(b"controls") == 1
    image = Image.open(io.BytesIO(PICTURES["png"].write(shown)))
    x, y = points[1] * image.width / drawing.width
    assert image.getpixel((int(x), int(y))) == ImageColor.getrgb(palette.CONTEXT)


@pytest.mark.parametrize(("rounds", "classes"), [([1], 2), (range(4), 4)])
def test_png_has_the_colours_of_the_classes(rounds, classes):
    image = Image.open(io.BytesIO(PICTURES["png"].write(picture(rounds, names=True))))
    common = {colour for count, colour in image.getcolors(2**24) if count > 300}
    found = [ImageColor.getrgb(palette.of_class(n)[0]) in common for n in range(6)]
    assert found == [n < classes for n in range(6)]


def has_tex(file):
    finder = shutil.which("kpsewhich")
    return finder and subprocess.run([finder, file], capture_output=True).returncode == 0


def test_control_characters_become_spaces_in_tex():
    assert tikz.escape("a\x01b\x7fc") == "a b c"


@pytest.mark.skipif(
    not (shutil.which("pdftotext") and has_tex("standalone.cls")), reason="needs TeX and Poppler"
)
@pytest.mark.parametrize("rounds", [[1], range(4)])
def test_tikz_compiles_and_names_stay_text(rounds, tmp_path):
    everything = "".join(
        map(chr, [*range(32, 0x250), *range(0x370, 0x400), *range(0x2010, 0x2090)])
    )
    shown = picture(rounds, names=True, selected=[0], edge_tags=["a_b"] * 6)
    in_line = np.outer([0, 2, 1, 3, 4, 5, 6], (50.0, 0))  # two edges are bent
    shown = replace(shown, graphs=[replace(shown.graphs[0], positions=in_line)])
    halves = everything[:500], everything[500:]
    columns = [replace(c, sentence=s) for c, s in zip(shown.columns, halves, strict=True)]
    (tmp_path / "f.tex").write_bytes(PICTURES["tikz"].write(replace(shown, columns=columns)))
    for command in ("pdflatex -interaction=nonstopmode -no-shell-escape f.tex", "pdftotext f.pdf"):
        subprocess.run(command.split(), cwd=tmp_path, capture_output=True, check=True)
    assert b"Missing character" not in (tmp_path / "f.log").read_bytes()
    text = (tmp_path / "f.txt").read_text("utf-8")
    for name in ("</text><a>", r"\end{document}", "Moskva", "Separated"):
        assert name in text


def test_a_picture_of_nothing_or_of_too_much_is_refused():
    with pytest.raises(InputError, match="nothing to draw"):
        PICTURES["svg"].write(replace(picture([0]), columns=[]))
    with pytest.raises(InputError, match="As TikZ, the picture has"):
        PICTURES["tikz"].write(picture([0] * 1000))


def rows(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), ""), delimiter=separator))


def test_classes_as_csv():
    graphs = [path("ab"), path("東")]
    column = Column("WL", [np.array([0, 0, 0]), np.array([1, 1, 0])], None, None, "")
    assert rows(tables.colours_csv(graphs, [column])) == [
        ["graph", "node", "WL, round 0", "WL, round 1"],
        ["A", "a", "1", "2"],
        ["A", "b", "1", "2"],
        ["B", "東", "1", "1"],
    ]


def test_embeddings_as_csv_lose_no_digit():
    graphs = [path("abc"), path("de")]
    run = forward.run(join(graphs), preset("gin", width=4), 2, device="cpu")
    _, *body = rows(tables.embeddings_csv(graphs, run))
    for layer, level in enumerate(run.levels):
        of_layer = [row for row in body if row[2] == str(layer)]
        assert [row[0] + row[1] for row in of_layer] == ["Aa", "Ab", "Ac", "Bd", "Be"]
        assert [[float(x) for x in row[3:] if x] for row in of_layer] == level.embeddings.tolist()


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula(separator):
    graph = path(FORMULAS)
    column = Column("=A1", [np.zeros(len(graph), int)], None, None, "")
    labelled = replace(graph, edge_attributes={"=A1": tuple(FORMULAS[1:])})
    for data in (tables.colours_csv([graph], [column]), WRITERS["edge-list"].write(labelled)):
        cells = [cell.lstrip() for row in rows(data, separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
