"""Every lesson's claims hold, wrong answers are explained, and a broken file names its fault."""

import re

import pytest

from gnnviz.errors import InputError
from gnnviz.figures import prose
from gnnviz.lessons import challenges, claims, files
from gnnviz.lessons.schema import BoardFigure, Challenge, RaceFigure, graph_of
from gnnviz.models.aggregation import typed
from tests.support.lessons import OWN
from tests.support.marks import slow_but_for
from tests.support.tab import Tab, words

COURSE = files.catalogue()
STEPS = {
    f"{name}-{number}": step
    for name, entry in COURSE.items()
    for number, step in enumerate(entry.lesson.steps if entry.lesson else (), 1)
}


def test_every_built_in_lesson_reads():
    assert [entry.fault for entry in COURSE.values()] == [None] * 14


WITHOUT_A_RACE = [name for name, step in STEPS.items() if not isinstance(step.figure, RaceFigure)]


@pytest.mark.parametrize("name", slow_but_for(STEPS, *WITHOUT_A_RACE))
def test_claims_and_solutions_hold(name):
    step = STEPS[name]
    assert step.claims or step.challenge
    assert claims.faults(step) == []
    if step.question:
        assert all(choice.right or choice.why for choice in step.question.choices)


@pytest.mark.parametrize("name", [name for name, step in STEPS.items() if step.challenge])
def test_no_challenge_starts_solved(name):
    step = STEPS[name]
    start = step.figure.graphs if isinstance(step.figure, BoardFigure) else step.figure.multisets
    unsolved = step.challenge.model_copy(update={"solution": start, "formula": ""})
    assert not claims.solution_outcome(step.model_copy(update={"challenge": unsolved})).right


def test_links_to_the_released_steps_still_open_their_topics():
    released = {"message-passing": 3, "wl": 4, "sum-mean-max": 4, "building-gin": 5}
    released |= {"where-wl-fails": 3, "several-aggregators": 4, "degree-scalers": 5}
    released |= {"training": 4, "beyond-wl": 4}
    assert {name: len(COURSE[name].lesson.steps) for name in released} == released
    assert STEPS["building-gin-4"].figure.panel == "layer"


@pytest.mark.parametrize(
    ("short", "meaning"),
    [
        ("GIN", "graph isomorphism network"),
        ("GCN", "graph convolutional network"),
        ("GAT", "graph attention network"),
        ("PNA", "principal neighbourhood aggregation"),
        ("ideal", "perfect weights"),
        ("A:1", "node 1 of graph A"),
    ],
)
def test_the_step_that_first_uses_a_name_spells_it_out(short, meaning):
    texts = (" ".join(f"{s.title} {s.text} {s.reveal}".split()) for s in STEPS.values())
    assert meaning in next(text for text in texts if re.search(rf"\b{short}\b", text))


def test_no_graph_goes_by_a_name_like_p5():
    figures = [step.figure for step in STEPS.values() if isinstance(step.figure, BoardFigure)]
    titles = [graph.title for figure in figures for graph in figure.workspace.graphs]
    assert "Path of 5" in titles
    assert not re.search(r"\b[PC]\d", " ".join([*titles, *(s.text for s in STEPS.values())]))


@pytest.mark.parametrize(
    ("name", "given", "answer"),
    [
        ("first-layer-2", "(1, 3)", "11"),
        ("gcn-and-attention-1", "(4)", "√"),
        ("depth-4", "Node 9", "%"),
        ("building-gin-4", "ReLU", "tie"),
        ("several-aggregators-3", "mean, std", "100%"),
        ("degree-scalers-3", "1,000,000", "nearer"),
        ("degree-scalers-4", "4 times", "×"),
        ("degree-scalers-5", "attenuation", "13"),
        ("training-1", "Mean", "50"),
        ("beyond-wl-4", "GIN", "100"),
    ],
)
def test_an_unanswered_figure_has_the_givens_and_not_the_answer(name, given, answer):
    lesson, _, step = name.rpartition("-")
    text = words(Tab(f"/lessons?lesson={lesson}&step={step}").shown[-1].markup)
    assert given in text
    assert answer not in text


def test_the_course_covers_both_papers():
    sources = [step.source for step in STEPS.values()]
    wanted = {
        "GIN": "Lemma 2|Theorem 3|Lemmas 4 and 5|Corollary 6|Lemma 7|Corollaries 8 and 9|Figure 2|"
        "Figure 3|Figure 4|Table 1",
        "PNA": "Theorem 1|Proposition 1|Theorem 2|Figure 1|moments|scalers|towers|multi-task",
    }
    for paper, results in wanted.items():
        for result in results.split("|"):
            assert any(cited.startswith(paper) and result in cited for cited in sources), result


@pytest.mark.parametrize(
    ("graphs", "why"),
    [
        (("p3", ""), "Graph B is empty"),
        (("c4", "0-2, 2-1, 1-3, 3-0"), "the same graph"),
        (("c5", "c6"), "round 0: A has 5 nodes and B has 6"),
        (("p4", "claw"), "round 1: A has 2 nodes of degree 2, and B has 0"),
        (("p6", "p3+c3"), "whose neighbours have the degrees"),
        (("c3 = aab", "c3 = abb"), "A has 2 nodes labelled a, and B has 1"),
    ],
)
def test_wrong_graphs_are_explained(graphs, why):
    goal = Challenge(ask="?", fool=("wl",), solution=("", ""))
    outcome = challenges.check_graphs(goal, list(map(graph_of, graphs)), None)
    assert not outcome.right
    assert why in outcome.why


@pytest.mark.parametrize(
    ("texts", "right", "why"),
    [
        (("", "1"), False, "at least one neighbour"),
        (("1, 2", "2, 1"), False, "the same multiset"),
        (("1, 3", "2, 2"), False, "The max tells them apart: 3 against 2."),
        (("0, 2, 4", "1, 1, 4"), False, "The sum ties, at 6. It should not."),
        (("0.1, 0.5", "0.2, 0.2, 0.5"), True, "The mean ties, at 0.3."),
    ],
)
def test_multisets_are_judged_exactly(texts, right, why):
    goal = Challenge(ask="?", fool=("mean", "max"), see=("sum",), solution=("", ""))
    multisets = [typed.parse(text, "numbers") for text in texts]
    outcome = challenges.check_multisets(goal, multisets, ["identity"])
    assert outcome.right == right
    assert why in outcome.why


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Stars"', "title = Stars", r"line 2, column 9"),
        ("version = 2", "version = 3", "version: Input should be 1 or 2"),
        ("reveal =", "reveel =", "step 1, reveel: there is no such key"),
        ('"gcn"]', '"gnc"]', "step 1, figure, models: There is no model 'gnc'"),
        ('"claw"', '"claw = ab"', "step 1, figure: 'claw' has 4 nodes, and 2 labels"),
        ('"claw"', '"p9999"', "step 1, figure: A lesson's graph has at most"),
        ('view = "graphs"', 'view = "graph"', "step 1, figure: .*'graphs', 'aggregators'"),
        (", right = true", "", "step 1, question: Exactly one choice"),
        ("[[degree]]", "[[degre]]", "step 1, text: There is no term 'degre'"),
    ],
)
def test_a_broken_lesson_names_the_place(old, new, message):
    assert old in OWN
    with pytest.raises(InputError, match=message):
        files.read(OWN.replace(old, new))


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ('"round wl" = 2', "it says 2, but the engine finds 1"),
        ('"round pna" = 1', "no such thing"),
        ('"colour wl" = 1', "the facts here are verdict"),
    ],
)
def test_a_false_claim_is_caught(claim, fault):
    assert claims.faults(files.read(OWN).steps[0]) == []
    assert fault in claims.faults(files.read(OWN.replace('"round wl" = 1', claim)).steps[0])[0]


def test_a_lecturers_lessons_follow_the_course_and_never_replace_it(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/10-wl.toml").write_text(OWN, "utf-16")
    (tmp_path / "bad.toml").write_text("version = 1")
    found = files.catalogue(tmp_path)
    assert list(found) == [*COURSE, "bad", "wl-own"]
    assert found["bad"].fault == "bad.toml: title: Field required."
    assert found["wl-own"].lesson.title == "Stars"


def test_prose_holds_no_markup_of_its_own():
    html = prose.paragraphs(
        "<script>x</script> ![i](http://x/i) [l](javascript:x) [[a|b]]", {"a": '"'}
    )
    assert not any(live in html for live in ("<script", "<img", 'href="javascript'))
    assert 'data-explanation="&quot;"' in html
