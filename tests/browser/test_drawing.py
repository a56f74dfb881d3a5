import math

import pytest
from playwright.sync_api import expect


def ring(app, graph, count, x, radius):
    angles = [2 * math.pi * i / count for i in range(count)]
    return [app.spot(graph, x + radius * math.cos(a), 0.5 + radius * math.sin(a)) for a in angles]


def draw_cycle(app, points):
    for point in points:
        app.click(point)
    for start, end in zip(points, [*points[1:], points[0]], strict=True):
        app.drag(start, end)


def named_edges(graph):
    return {frozenset(graph.names[v] for v in edge) for edge in graph.edges}


@pytest.fixture
def blank(app):
    for name in ("Draw", "Clear A", "Clear B"):
        app.press(name)
    return app


def test_a_hexagon_and_two_triangles_then_one_changed_edge_then_ten_quick_clicks(blank):
    draw_cycle(blank, ring(blank, 0, 6, 0.5, 0.3))
    draw_cycle(blank, left := ring(blank, 1, 3, 0.22, 0.16))
    draw_cycle(blank, right := ring(blank, 1, 3, 0.72, 0.16))
    blank.settle()
    blank.has_verdicts(*["wl-limit"] * 4)
    expect(blank.answer).to_contain_text("Yet the graphs differ")

    blank.press("Delete")
    blank.click(blank.between(1, 0, 1))
    blank.press("Add")
    blank.click(left[0])
    blank.click(right[1])
    blank.settle()
    blank.has_verdicts(*["separated"] * 3, "architecture-limit")
    for badge in blank.badges.all():
        expect(badge).to_be_in_viewport(ratio=1)
    assert [len(graph.edges) for graph in blank.linked().graphs] == [6, 6]

    for name in ("Clear A", "Clear B"):
        blank.press(name)
    for point in ring(blank, 0, 10, 0.5, 0.35):  # without a pause, and all are kept
        blank.click(point)
    assert len(blank.linked().graphs[0]) == 10
    blank.press("Done")
    assert blank.numbers(0, column=2) == ["1"] * 10


def test_copy_shuffle_undo_redo_move_tidy_and_delete(app):
    app.press("Draw")
    app.press("Copy A to B")
    app.has_verdicts(*["isomorphic"] * 4)
    before = app.linked().graphs[1]
    app.press("Shuffle B")
    after = app.linked().graphs[1]
    assert after.names != before.names
    assert named_edges(after) == named_edges(before)
    app.has_verdicts(*["isomorphic"] * 4)
    assert sorted(app.numbers(0)) == sorted(app.numbers(1))
    app.press("Undo")
    app.page.keyboard.press("Control+z")
    expect(app.badges.first).to_have_attribute("data-verdict", "separated")
    app.press("Redo")
    expect(app.badges.first).to_have_attribute("data-verdict", "isomorphic")

    app.press("Undo")
    app.press("Move")
    start = app.linked().graphs[0].positions
    app.drag(app.centre(0, 0), corner := app.spot(0, 0.1, 0.1))
    assert app.centre(0, 0) == pytest.approx(corner, abs=2)
    moved = app.linked().graphs[0].positions
    assert (moved != start).any(axis=1).tolist() == [True] + [False] * 6
    app.press("Tidy A")
    assert (app.linked().graphs[0].positions != moved).any(axis=1).sum() > 1
    app.press("Delete")
    app.click(app.centre(0, 2))
    graph = app.linked().graphs[0]
    assert (graph.names, len(graph.edges)) == (tuple("013456"), 3)


def test_painting_nodes_or_edges_turns_their_labels_on(visit):
    app = visit("?example=hexagon-vs-triangles")
    app.set("Features", "degree")
    app.linked(lambda workspace: workspace.features == "degree")
    app.press("Draw")
    app.press("Label")
    for on_edge in (False, True):
        # The first click takes away the row of remedies, which must not move the graphs.
        for point in [app.between(g, 0, 1) if on_edge else app.centre(g, 0) for g in (0, 1)]:
            app.click(point)
            app.settle()
        expect(app.badges.first).to_contain_text("told apart in round 2")
        batch = app.linked().batch
        assert (batch.edge_labels if on_edge else batch.features).values == (None, "a")
        for _ in range(2):
            app.press("Undo")
        assert app.linked().features == "degree"


def test_on_a_phone_a_finger_hits_an_edge_and_draws_one(visit):
    app = visit(width=390, height=844, has_touch=True)
    expect(app.badges.first).to_be_in_viewport(ratio=0.999)
    for name in ("Draw", "Delete"):
        app.page.get_by_role("button", name=name, exact=True).tap()
    app.page.touchscreen.tap(*app.between(0, 3, 4))
    graph = app.linked().graphs[0]
    assert (len(graph), len(graph.edges), [3, 4] in graph.edges.tolist()) == (7, 5, False)

    for name in ("Add", "Clear A"):
        app.page.get_by_role("button", name=name, exact=True).tap()
    first, second = app.spot(0, 0.2, 0.3), app.spot(0, 0.6, 0.8)
    app.page.touchscreen.tap(*first)
    touch = app.page.context.new_cdp_session(app.page)
    for kind, points in (
        ("Start", [first]),
        ("Move", [app.spot(0, 0.4, 0.5)]),
        ("Move", [second]),
        ("End", []),
    ):
        at = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": at})
    assert app.linked(lambda w: len(w.graphs[0]) == 2).graphs[0].edges.tolist() == [[0, 1]]


def test_arrows_weights_and_loops_are_drawn_and_answered(blank):
    points = [blank.spot(0, x, 0.5) for x in (0.2, 0.5, 0.8)]
    for point in points:
        blank.click(point)
    blank.drag(points[0], points[1])
    blank.drag(points[1], points[2])
    blank.press("Arrows on A")
    blank.press("Copy A to B")
    expect(blank.answer).to_contain_text("the same graph")
    blank.press("Reverse")
    blank.click(blank.between(1, 1, 2))
    expect(blank.answer).to_contain_text("can, from layer 1")
    blank.press("Undo")
    blank.press("Weight")
    blank.page.get_by_label("Weight to give").fill("2.5")
    blank.click(blank.between(1, 0, 1))
    blank.press("Loop")
    blank.click(blank.centre(0, 2))
    blank.linked(lambda workspace: workspace.graphs[0].loops)
    blank.page.reload()
    a, b = blank.linked().graphs
    assert (a.directed, a.edges.tolist()) == (True, [[0, 1], [1, 2], [2, 2]])
    assert (b.directed, b.edge_attributes["weight"]) == (True, (2.5, 1))
