import re

import pytest
from playwright.sync_api import expect

from gnnviz.gallery import EXAMPLES


@pytest.mark.parametrize("example", ["moved-leaf", "long-paths", "frucht", "slow-path"])
def test_graphs_stepper_and_verdicts_fit_a_small_screen(visit, example):
    app = visit(f"?example={example}")
    for part in app.page.locator(".stepper, .panel:visible .view, .verdict").all():
        expect(part).to_be_in_viewport(ratio=0.999)
    assert all(
        view.bounding_box()["height"] > 130 for view in app.page.locator(".view:visible").all()
    )


def test_it_opens_on_a_failing_model_and_steps(app):
    expect(app.badges).to_have_text(["separated"] * 3 + ["architecture-limit"])
    expect(app.page.get_by_text(re.compile("on the (CPU|GPU)"))).to_be_visible()
    app.press("First round")
    for classes in (1, 3, 8, 12, 13):
        assert len({*app.numbers(0), *app.numbers(1)}) == classes
        assert app.numbers(1, column=1) == app.numbers(1)
        assert set(app.numbers(0, column=3)) == {"1"}
        app.page.keyboard.press("ArrowRight")
    app.press("Play")
    expect(app.board).to_have_attribute("data-round", "1")
    app.press("Pause")
    paused = app.board.get_attribute("data-round")
    app.page.wait_for_timeout(1200)
    assert app.board.get_attribute("data-round") == paused


def test_pointing_lights_up_the_class_in_every_column(app):
    app.page.mouse.move(*app.centre(0, 0, column=1))
    assert [column.locator(".lit").count() for column in app.columns.all()] == [3, 3, 3, 14]
    expect(app.page.locator(".tooltip")).to_contain_text("24 more]")


def test_two_selected_nodes_are_compared_and_explained(app):
    app.scroll_to_tabs()
    app.click(app.centre(0, 0))
    app.click(app.centre(0, 5))
    expect(app.columns.first).to_contain_text("WL tells them apart in round 3")
    expect(app.page.get_by_text("They first differ at height 3")).to_be_visible()
    app.press("Next round")
    app.scroll_to_tabs()
    expect(app.page.locator(".trees .ring")).to_have_count(1)
    app.page.get_by_role("radio", name="PNA").click()
    expect(app.page.locator(".working .scaled")).to_have_count(8)
    expect(app.page.locator(".working .output")).to_contain_text("differ")
    expect(app.page.locator(".katex-error")).to_have_count(0)


def test_embeddings_and_kernel(visit):
    app = visit("?example=hexagon-vs-triangles")
    app.page.get_by_role("tab", name="Embeddings").click()
    expect(app.page.locator(".js-plotly-plot")).to_have_count(4)
    expect(app.page.get_by_text("The two are equal.")).to_be_visible()
    app.page.get_by_role("tab", name="Kernel").click()
    expect(app.page.locator(".kernel .total")).to_contain_text("72")
    app.page.keyboard.press("ArrowRight")
    expect(app.page.locator(".kernel .total")).to_contain_text("108")


def test_models_are_added_swapped_tuned_and_dropped(app):
    app.page.get_by_label("Add a model").select_option("sage")
    expect(app.columns).to_have_count(5)
    app.columns.nth(3).get_by_label("Swap this model").select_option("gin-injective")
    expect(app.badges.nth(3)).to_have_text("separated")
    app.columns.nth(1).get_by_label("Drop this model").click()
    expect(app.columns).to_have_count(4)
    app.page.get_by_role("button", name="Models").click()
    for scaler in ("amplification", "attenuation"):
        app.page.get_by_role("button", name=scaler).click()
        app.linked(lambda workspace, gone=scaler: gone not in workspace.models[0].scalers)
    expect(app.badges.nth(1)).to_have_text("architecture-limit")
    assert [spec.preset for spec in app.linked().models] == [
        "pna-no-scalers",
        "gin-injective",
        "sage",
    ]


def test_seeds_are_counted_in_the_background(visit):
    app = visit("?example=long-paths")
    expect(app.columns.nth(1)).to_contain_text(re.compile(r"\d+ of 20 seeds succeed"))


def test_the_keys_still_step_after_other_controls_were_used(app):
    app.choose("Features", "Features: degree")
    app.page.keyboard.press("ArrowLeft")
    expect(app.board).to_have_attribute("data-round", "1")
    app.page.get_by_role("radio", name="PNA").click()
    app.linked(lambda workspace: workspace.inspected == 1)
    app.page.keyboard.press("ArrowLeft")
    expect(app.board).to_have_attribute("data-round", "0")
    app.press("1")
    app.page.keyboard.press("Space")
    expect(app.board).to_have_attribute("data-round", "3")


def test_every_example_opens(app):
    assert len(EXAMPLES) >= 15
    for example in list(EXAMPLES.values())[1:]:
        app.page.get_by_role("combobox", name="Example").fill(example.title)
        app.page.get_by_role("option", name=example.title).first.click()
        expect(app.page.locator(".caption")).to_have_text(example.look_for)
        expect(app.columns).to_have_count(len(example.models) + 1)
        expect(app.nodes(0)).to_have_count(len(example.graphs()[0]))
        expect(app.problem).to_have_count(0)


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
