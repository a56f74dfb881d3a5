"""The manual's commands and snippets run, give the output that it shows, and its links lead there.

A code block is a file if the paragraph before it names one. Each page's examples run in a folder
with all those files, and with small stand-ins for the files that a reader would bring.
"""

import doctest
import os
import re
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

import networkx as nx
import pytest

import gnnviz
from gnnviz import limits
from gnnviz.cli import main
from gnnviz.cli.parser import make_parser
from gnnviz.lessons import claims, files
from tests.support.app import ROOT, Server

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = [page for page in PAGES if not re.search("architecture|benchmarks|CHANGELOG", page)]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)
FILE_NAME = re.compile(r"([\w/-]+\.(?:csv|py|toml))`")
# Other ways to write `gnnviz`. No test has Docker, but the flags after the image are ours.
GNNVIZ = re.compile(r"^(?:\w+= )?python3 scripts/start\.py|^docker run .*? gnnviz\b(?= |$)")
# Setting up, which tests/browser/test_install.py covers, and other people's programs.
NOT_GNNVIZ = ("python3 scripts/check.py", "docker build", "python -m http.server")
RINGS = ("c1ccccc1", "C1CCCCC1", "c1ccncc1", "C1CCOC1", "C1CC1", "C1CCC1", "c1ccsc1", "C1CCNCC1")


def blocks(page):
    """Each code block's language, its text, and the name of the file that it is, if any."""
    for match in BLOCK.finditer(PAGES[page]):
        language, text = match.groups()
        before = PAGES[page][: match.start()].rstrip().rpartition("\n\n")[2]
        names = FILE_NAME.findall(before) if language in ("csv", "python", "toml") else []
        yield language, text, names[-1] if names else None


def commands(page):
    """The arguments of each gnnviz command: in a shell block, or complete and in a sentence."""
    scripts = [text for language, text, _ in blocks(page) if language == "sh"]
    lines = [line for text in scripts for line in text.splitlines()]
    inline = re.findall(r"`(gnnviz \w+ [^`]+)`", BLOCK.sub("", PAGES[page]))
    lines += [line for line in inline if not re.search(r"\b[A-Z]{3,}\b|\d,\d|--help", line)]
    for line in lines:
        if not line.startswith(NOT_GNNVIZ):
            program, *words = shlex.split(GNNVIZ.sub("gnnviz", line), comments=True)
            assert program == "gnnviz", line
            yield words if words and not words[0].startswith("--") else ["serve", *words]


def all_commands(name):
    found = {shlex.join(words) for page in MANUAL for words in commands(page) if words[0] == name}
    return sorted(found)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for _, text, name in (block for page in MANUAL for block in blocks(page)):
        if name:
            Path(name).parent.mkdir(exist_ok=True)
            with open(name, "a", encoding="utf-8") as file:
                file.write(text)
    smiles = [chain + ring for ring in RINGS for chain in ("", "C", "OC", "NCC")]
    rows = (f"{molecule},{1.5**place:.2f}" for place, molecule in enumerate(smiles))
    Path("molecules.csv").write_text("\n".join(["smiles,IC50", *rows]))
    Path("new.csv").write_text("smiles\nCCO\nCCc1ccccc1\n")
    for part in ("edges", "nodes"):
        shutil.copy(ROOT / f"tests/inputs/club-{part}.csv", f"{part}.csv")
    shutil.copy(ROOT / "tests/released/workspace-3.gnnviz.json", "workspace.gnnviz.json")
    graphs = b"".join(nx.to_graph6_bytes(tree, header=False) for tree in nx.nonisomorphic_trees(6))
    Path("brec").mkdir()
    for name in ("graph8c.g6", "brec/basic.g6", "brec/regular.g6"):
        Path(name).write_bytes(graphs)
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("page", MANUAL)
def test_a_pages_examples_run_as_shown(page, folder, capsys, monkeypatch):
    monkeypatch.setattr(gnnviz, "train", partial(gnnviz.train, epochs=1, kernel=False))
    for language, text, name in blocks(page):
        if language == "console":
            command, _, output = text.removeprefix("$ gnnviz ").partition("\n")
            assert main(shlex.split(command)) == 0
            assert capsys.readouterr().out == output
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
            assert not doctest.DocTestRunner().run(test).failed
        elif language == "python" and not name:
            exec(text, {})
        else:  # test_serving.py runs the nginx block, and the app's Share gives the HTML
            assert name or language in ("sh", "nginx", "html"), text


@pytest.mark.parametrize("page", MANUAL)
def test_a_pages_commands_run_in_order(page, folder):
    """With the least work that shows them to be right."""
    quickly = {"train": ["--epochs", "1", "--no-kernel"], "census": ["--layers", "1"]}
    for words in commands(page):
        if words[0] in ("serve", "site"):  # which the slow tests below run
            make_parser().parse_args(words)
        else:
            assert main([*words, *quickly.get(words[0], [])]) == 0, words


@pytest.mark.slow
@pytest.mark.parametrize("command", all_commands("serve"))
def test_the_app_starts_as_shown(command, folder):
    """On loopback and a free port, whatever the command says."""
    flags = [word.replace("/data", "my-course") for word in shlex.split(command)[1:]]
    local = ["--host", "127.0.0.1", "--port", "{port}"]
    with Server(*flags, *local, cwd=folder, env={"PYTHONPATH": os.fspath(ROOT)}) as server:
        assert "Traceback" not in server.log


@pytest.mark.slow
def test_a_site_is_written_as_shown(folder):
    """Of the example lesson alone, since another test writes the built-in course."""
    command = next(command for command in all_commands("site") if "--data" in command)
    assert main([*shlex.split(command), "--only"]) == 0
    assert (folder / "public/index.html").is_file()


def test_the_example_lesson_is_true(folder):
    lesson = files.read((folder / "my-course/stars.toml").read_text("utf-8"))
    assert [claims.faults(step) for step in lesson.steps] == [[], []]


def anchors(text):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)$", BLOCK.sub("", text), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", PAGES[page])):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.is_file(), link
        assert not anchor or anchor in anchors(target.read_text("utf-8")), link


@pytest.mark.parametrize("page", MANUAL)
def test_the_source_files_that_a_page_names_exist(page):
    for name in re.findall(r"`((?:gnnviz|scripts|tests)/[a-z_/.]+)`", PAGES[page]):
        assert (ROOT / name).exists(), name


def test_every_page_is_listed_and_every_picture_is_shown():
    assert [page for page in PAGES if f"]({page})" not in PAGES["README.md"]] == ["README.md"]
    shown = set(re.findall(r"images/([\w.-]+)\)", "".join(PAGES.values())))
    assert shown == {path.name for path in (ROOT / "docs/images").iterdir()}


# Words from each row of the table of limits, and the limits that it states, in order.
ROWS = {
    "unpacks to": "FILE_BYTES",
    "Brackets": "NESTING",
    "One graph": "NODES EDGES",
    "many graphs": "GRAPHS COLLECTION_NODES",
    "draws whole": "PAGE_NODES PAGE_EDGES",
    "All visitors": "HELD_BYTES",
    "Rounds of refinement": "ROUNDS ROUND_CELLS",
    "FWL": "FWL_NODES",
    "structural feature": "FEATURE_STEPS",
    "model's input": "LABELS FEATURES",
    "A model ": "LAYERS WIDTH AGGREGATORS SCALERS",
    "side by side": "MODELS",
    "Censuses": "CENSUSES",
    "A race": "RACERS EPOCHS BATCH REPEATS",
    "board sends": "REQUEST_BYTES",
    "A link": "LINK_CHARACTERS LINK_BYTES",
    "by hand": "HAND_COLUMNS HAND_STEPS HAND_WORK HAND_NODES LAYERS HAND_NODES",
    "A sequence": "VIEWS",
    "lesson's file": "LESSON_BYTES",
    "typed neighbourhood": "MULTISET MULTISET_WIDTH",
    "typed number": "DIGITS EXPONENT",
    "A formula": "FORMULA_CHARACTERS FORMULA_PARTS FORMULA_NAME SOFTMAX_T POWERMEAN_P",
    "Exact arithmetic": "FORMULA_WORK",
    "isomorphism": "ISOMORPHISM_SECONDS",
    "background work": "JOB_SECONDS",
    "busy worker": "FROZEN_SECONDS",
    "Lines in a file": "LINES",
    "Cells in a table": "CELLS SHEET_CELLS",
    "folder or archive": "MEMBERS",
    "SMILES": "SMILES",
    "One molecule": "ATOMS RINGS",
    "A figure": "FIGURE TIKZ_MARKS TIKZ_HEIGHT",
    "exported table": "TABLE_BYTES",
}


def test_each_stated_limit_is_the_real_one():
    section = (ROOT / "docs/formats.md").read_text("utf-8").split("## Limits")[1].split("##")[0]
    rows = re.findall(r"^\|( .* )\| (.*) \|$", section, re.M)[1:]
    for (what, stated), (words, names) in zip(rows, ROWS.items(), strict=True):
        assert words in what
        numbers = [int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*\d|\d", stated)]
        assert numbers == [getattr(limits, name) for name in names.split()], what
    unstated = set(filter(str.isupper, vars(limits))) - set(" ".join(ROWS.values()).split())
    assert unstated == {"SEED", "MOMENT"}
