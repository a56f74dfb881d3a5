import re

import pytest
from playwright.sync_api import expect

from gnnviz.gallery import EXAMPLES
from gnnviz.views.workspace import to_link
from tests.support.explore import Explore


def test_it_opens_on_a_failing_model_and_steps(app):
    app.has_verdicts(*["separated"] * 3, "architecture-limit")
    expect(app.answer).to_contain_text("GIN and PNA can, from layer 2. GAT never can")
    expect(app.page.get_by_text(re.compile("on the (CPU|GPU)"))).to_be_visible()
    expect(app.page.locator(".why")).to_be_in_viewport(ratio=0.999)
    expect(app.page.locator(".side math").first).to_be_visible()
    app.step(0)
    for classes in (1, 3, 8, 12, 13):
        assert len({*app.numbers(0), *app.numbers(1)}) == classes
        assert app.numbers(1, column=1) == app.numbers(1)
        assert set(app.numbers(0, column=3)) == {"1"}
        app.page.keyboard.press("ArrowRight")

    app.step(2)
    app.set("Features", "degree")  # the keys still step after other controls were used
    app.page.keyboard.press("ArrowLeft")
    expect(app.board).to_have_attribute("data-round", "1")
    app.press("PNA")
    app.linked(lambda workspace: workspace.inspected == 1)
    app.page.keyboard.press("ArrowLeft")
    expect(app.board).to_have_attribute("data-round", "0")
    app.press("1")
    app.page.keyboard.press("Space")
    expect(app.board).to_have_attribute("data-round", "4")  # the last, where Play stops


@pytest.mark.slow
def test_play_sends_messages_unless_motion_is_reduced_and_pauses(server, new_page):
    page = new_page(reduced_motion="no-preference")
    page.clock.install(time=0)
    app = Explore(page, server.url)
    app.board.evaluate("""(board) => {
      new MutationObserver((changes) => {
        const added = changes.flatMap((change) => [...change.addedNodes]);
        messages += added.filter((node) => node.matches?.(".message")).length;
      }).observe(board, { childList: true, subtree: true });
    }""")
    page.clock.pause_at(3600)
    for motion, messages in (("no-preference", 24), ("reduce", 0)):
        page.emulate_media(reduced_motion=motion)
        page.evaluate("window.messages = 0")
        app.step(0)
        app.press("Play")
        page.clock.run_for(1200)
        expect(app.board).to_have_attribute("data-round", "1")
        assert page.evaluate("messages") == messages  # three neighbours, in eight pictures
        app.press("Pause")
        page.clock.run_for(5000)
        assert app.board.get_attribute("data-round") == "1"


def test_pointing_lights_up_a_class_and_two_selected_nodes_are_explained(app):
    app.page.mouse.move(*app.centre(0, 0, column=1))
    assert [column.locator(".lit").count() for column in app.columns.all()] == [3, 3, 3, 14]
    expect(app.page.locator(".tooltip")).to_contain_text("24 more]")

    side = app.page.locator(".side")
    app.click(app.centre(0, 0))
    app.click(app.centre(0, 5))
    expect(app.badges.first).to_contain_text("told apart in round 3")
    expect(app.page.locator(".caption")).not_to_contain_text("The degrees match")
    expect(side).to_contain_text("GIN gives these two nodes the same vector at layer 2")
    app.step(3)
    app.press("PNA")
    expect(side).to_contain_text("PNA tells these two nodes apart at layer 3")
    side.get_by_text("The numbers").click()
    expect(side.locator(".working .scaled")).to_have_count(8)
    expect(side.locator(".working .output")).to_contain_text("differ")
    app.page.get_by_role("tab", name="Subtrees").click()
    expect(side).to_contain_text("The trees first differ 3 levels down")
    expect(side.locator(".trees .ring")).to_have_count(1)


def test_embeddings_kernel_and_remedies(visit):
    app = visit("?example=hexagon-vs-triangles")
    side = app.page.locator(".side")
    app.page.get_by_role("tab", name="Embeddings").click()
    expect(side).to_contain_text("The two are equal.")
    app.page.get_by_role("tab", name="Kernel").click()
    expect(side.locator(".kernel .total")).to_contain_text("72")
    app.page.keyboard.press("ArrowRight")
    expect(side.locator(".kernel .total")).to_contain_text("108")
    app.press("2-FWL")
    expect(side).to_contain_text("What 2-FWL sees")
    app.press("Undo")
    app.page.locator(".offer").get_by_role("button", name="mark").click()
    expect(side).to_contain_text("Marked with ★")
    app.has_verdicts(*["separated"] * 4)


def test_models_are_added_swapped_tuned_and_dropped_and_all_of_it_undone(app):
    start = to_link(app.linked())
    app.set("Add a model", "sage")
    expect(app.columns).to_have_count(5)
    app.columns.nth(3).get_by_label("Swap this model").select_option("gin-injective")
    expect(app.badges.nth(3)).to_have_attribute("data-verdict", "separated")
    app.columns.nth(1).get_by_label("Drop this column").dblclick(delay=150)
    assert len(app.linked().models) == 3
    app.more("Edit a model")
    for scaler in ("amplification", "attenuation"):
        app.press(scaler)
        app.linked(lambda workspace, gone=scaler: gone not in workspace.models[0].scalers)
    app.close_dialog()
    expect(app.badges.nth(1)).to_have_attribute("data-verdict", "architecture-limit")
    presets = [spec.preset for spec in app.linked().models]
    assert presets == ["pna-no-scalers", "gin-injective", "sage"]
    app.example("karate")
    app.linked(lambda workspace: workspace.example == "karate")
    for _ in range(6):
        app.press("Undo")
    assert to_link(app.linked()) == start
    expect(app.page.get_by_role("button", name="Undo")).to_be_disabled()


@pytest.mark.slow
def test_every_example_opens_and_the_tightest_fit_a_small_screen(app):
    assert len(EXAMPLES) >= 15
    for name, example in EXAMPLES.items():
        app.example(name)
        expect(app.page.locator(".caption")).to_have_text(example.look_for)
        expect(app.columns).to_have_count(len(example.models) + 1)
        expect(app.nodes(0)).to_have_count(len(example.graphs()[0]))
        expect(app.problem).to_have_count(0)
        if name == "long-paths":  # whose seeds a worker counts
            expect(app.columns.nth(1)).to_contain_text("All 20 seeds that were tried fail too")
        if name in ("moved-leaf", "long-paths", "frucht", "slow-path"):
            parts = app.page.locator(".answer, .stepper, .panel:visible .view, .verdict, .side")
            for part in parts.all():
                expect(part).to_be_in_viewport(ratio=0.999)
            views = app.page.locator(".view:visible").all()
            assert min(view.bounding_box()["height"] for view in views) > 130


@pytest.mark.slow
def test_crowded_nodes_are_dots_until_zoomed_in(app):
    app.paste("\n".join(f"{v} {(v - 1) // 3}" for v in range(1, 364)), "Load on its own")
    dots = app.view(0).locator(".dots path")
    expect(dots).to_have_count(1)
    app.press("1")
    expect(dots).to_have_count(3)  # the root, inner nodes and leaves of a ternary tree
    assert sorted(dot.get_attribute("d").count("M") for dot in dots.all()) == [1, 120, 243]
    app.press("Draw")
    app.page.mouse.move(*app.spot(0, 0.5, 0.5))
    app.page.mouse.wheel(0, -1200)
    expect(app.nodes(0)).to_have_count(364)
    assert set(app.numbers(0)) == {"1", "2", "3"}


def test_escape_closes_more_and_a_mistyped_formula_stays_to_be_corrected(app):
    app.press("More")
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_role("dialog", name="More")).to_be_hidden()
    for name in ("More", "Edit a model"):
        app.press(name)
    app.dialog.get_by_role("button", name="PNA", exact=True).click()
    formula = app.dialog.get_by_label("Add a formula, such as max(x) - min(x)")
    formula.fill("max(x) - ")
    formula.press("Enter")
    expect(app.dialog.get_by_role("alert")).to_contain_text("at its end")
    expect(app.dialog.locator(".shell")).to_have_attribute("data-state", "current")
    expect(formula).to_have_value("max(x) - ")
    formula.fill("max(x) - min(x)")
    formula.press("Enter")
    expect(formula).to_have_value("")
