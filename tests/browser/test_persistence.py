"""A refresh, a dropped connection or a restart loses nothing."""

import json
import random
import re
from functools import partial

import psutil
import pytest
from playwright.sync_api import expect

from gnnviz.views.workspace import to_link
from tests.support.app import Server
from tests.support.explore import Explore
from tests.support.line import Line
from tests.support.pages import card, field, fill, go, open_train, press, says


def test_a_refresh_and_a_shared_link_bring_everything_back_and_a_damaged_one_says_so(
    app, server, visit
):
    history = app.page.evaluate("history.length")
    app.click(app.centre(1, 1))
    app.press("Draw")
    app.click(app.spot(0, 0.5, 0.9))
    app.press("Done")
    app.set("Depth", "4")
    app.step(3)
    link = to_link(app.linked(lambda workspace: workspace.round == 3))
    assert app.page.evaluate("history.length") == history
    app.more("Share")
    expect(field(app.page, "Link")).to_have_value(f"{server.url}/?w={link}")

    numbers = app.numbers(0)
    app.page.reload()
    for again in (app, visit(f"?w={link}")):
        assert to_link(again.linked()) == link
        assert again.numbers(0) == numbers
        expect(again.view(1).locator(".selected")).to_have_count(1)

    app.page.goto(f"{server.url}/?w={link[:-9]}")
    expect(app.problem).to_contain_text("damaged")
    expect(app.nodes(0)).to_have_count(8)
    app.page.context.clear_cookies()  # though it has cached the page, it gets another
    app.page.goto(server.url)
    assert "gnnviz_visitor" in [cookie["name"] for cookie in app.page.context.cookies()]


def test_graphs_too_large_for_a_link_survive_a_refresh(app):
    names = [random.Random(i).randbytes(2000).hex() for i in range(40)]
    app.paste(json.dumps({"nodes": names, "edges": [names[:2]]}))
    app.page.wait_for_function("location.search.startsWith('?kept=')")
    app.page.reload()
    expect(app.nodes(0)).to_have_count(40)


def test_edits_outlast_a_dropped_connection_a_refresh_and_a_page_switch(app):
    page = app.page

    def leave_and_come_back():
        go(page, "Scalers")
        expect(app.board).to_have_count(0)
        page.unroute("**/_view/*")
        says(page, "A scaler multiplies")
        expect(page).to_have_url(re.compile("/scalers"))
        go(page, "Explore")

    app.step(3)
    for nodes, meanwhile in enumerate((None, page.reload, leave_and_come_back), 8):
        if nodes != 9:
            app.press("Draw")
        page.route("**/_view/*", lambda route: route.abort())
        app.click(app.spot(0, nodes / 5 - 1.3, 0.93))
        expect(app.problem).to_contain_text("Your changes are kept")
        if meanwhile is not leave_and_come_back:
            page.unroute("**/_view/*")
        if meanwhile:
            meanwhile()
        assert len(app.linked(lambda workspace: workspace.round == 3).graphs[0]) == nodes
    page.keyboard.press("Control+z")
    assert len(app.linked().graphs[0]) == 9


@pytest.mark.slow
def test_late_answers_to_page_switches_leave_the_page_working(server, new_page):
    line = Line(page := new_page())
    app = Explore(page, server.url)
    for name in ("Aggregators", "Census", "Aggregators", "Census"):
        line.hold_answer(partial(go, page, name))
    away = len(line.held)
    line.hold_answer(partial(go, page, "Explore"))

    line.let_through(away)
    expect(app.board).to_have_count(0)
    line.release()
    expect(app.nodes(0)).to_have_count(7)
    app.press("Draw")
    app.click(app.spot(0, 0.5, 0.9))
    assert len(app.linked().graphs[0]) == 8


@pytest.mark.slow
def test_a_restart_loses_only_the_race_and_leaves_no_worker_behind(new_page):
    server, other = Server(), new_page()
    with server:
        other.goto(f"{server.url}/aggregators")
        fill(other, "Neighbours of A", "7")
        expect(card(other, "sum")).to_contain_text("7")
        racer = open_train(server, new_page(), "pair", epochs=7)
        says(racer, "Ready to start")
        press(racer, "One epoch")
        says(racer, "Paused at epoch 1")
        app = Explore(new_page(), server.url)
        app.set("Add a model", "sage")
        app.linked(lambda workspace: len(workspace.models) == 4)
        app.press("Draw")
        workers = psutil.Process(server.process.pid).children()
    assert workers
    assert not any(worker.is_running() for worker in workers)
    notice = app.page.get_by_test_id("stDialog")  # Streamlit's, that the server is gone
    notice.get_by_role("button", name="Close").click()
    expect(notice).to_have_count(0)
    app.step(3)  # the columns step without a server
    assert len({*app.numbers(0), *app.numbers(1)}) == 12
    app.click(app.spot(0, 0.5, 0.9))
    with server:
        workspace = app.linked(lambda workspace: len(workspace.graphs[0]) == 8)
        other.get_by_label("Add 2 to A").click()
        expect(card(other, "sum")).to_contain_text("9")
        says(racer, "The race that was here is gone")
        press(racer, "Start")
        says(racer, "Finished at epoch 7 of 7")
        expect(racer.get_by_role("alert")).to_have_count(0)
    assert (len(workspace.models), workspace.round) == (4, 3)
