"""A refresh, a dropped connection or a restart loses nothing."""

import json
import random
import re
from functools import partial

import psutil
import pytest
from gnnviz.views.workspace.pages import VERSION
from playwright.sync_api import expect

from gnnviz import links
from gnnviz.views.workspace import to_link
from tests.support.app import Server
from tests.support.explore import Explore
from tests.support.line import Line
from tests.support.pages import after_link_changes, fill, go, row


def test_a_refresh_and_a_shared_link_bring_everything_back(app, visit):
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
    expect(app.page.get_by_test_id("stCode")).to_contain_text(link)

    numbers = app.numbers(0)
    app.page.reload()
    for again in (app, visit(f"?w={link}")):
        assert to_link(again.linked()) == link
        assert again.numbers(0) == numbers
        expect(again.view(1).locator(".selected")).to_have_count(1)


def test_a_damaged_link_says_so_and_keeps_the_last_graphs(server, visit):
    app = visit("?example=karate")
    app.page.goto(f"{server.url}/?w={to_link(app.linked())[:-9]}")
    expect(app.problem).to_contain_text("damaged")
    expect(app.nodes(0)).to_have_count(34)


def test_graphs_too_large_for_a_link_survive_a_refresh(app):
    names = [random.Random(i).randbytes(2000).hex() for i in range(40)]
    app.paste(json.dumps({"nodes": names, "edges": [names[:2]]}))
    app.page.wait_for_function("location.search.startsWith('?kept=')")
    app.page.reload()
    expect(app.nodes(0)).to_have_count(40)


@pytest.mark.parametrize("refresh", [False, True])
def test_a_dropped_connection_keeps_edits_made_meanwhile(server, new_page, refresh):
    app = Explore(page := new_page(), server.url)
    app.press("Draw")
    page.route("**/_board/*", lambda route: route.abort())
    app.click(app.spot(0, 0.5, 0.9))
    expect(app.problem).to_contain_text("Your changes are kept")
    page.unroute("**/_board/*")
    if refresh:
        page.reload()
    assert len(app.linked().graphs[0]) == 8


def test_a_page_switch_loses_nothing(app):
    app.press("Draw")
    app.click(app.spot(0, 0.5, 0.9))
    app.step(3)
    for name in ("Scalers", "Explore"):
        go(app.page, name)
        expect(app.board).to_have_count(int(name == "Explore"))
    assert len(app.linked(lambda workspace: workspace.round == 3).graphs[0]) == 8
    app.page.keyboard.press("Control+z")
    assert len(app.linked().graphs[0]) == 7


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


def test_an_unanswered_edit_survives_a_page_switch(app):
    app.press("Draw")
    app.page.route("**/_board/*", lambda route: route.abort())
    app.click(app.spot(0, 0.5, 0.9))
    go(app.page, "Scalers")
    expect(app.board).to_have_count(0)
    with app.page.expect_response("**/_board/results"):
        app.page.unroute("**/_board/*")
    expect(app.page).to_have_url(re.compile("/scalers"))
    go(app.page, "Explore")
    assert len(app.linked().graphs[0]) == 8


def test_a_restart_loses_nothing_and_leaves_no_worker_behind(new_page):
    server, other = Server(), new_page()
    with server:
        other.goto(f"{server.url}/aggregators?s={links.pack(VERSION, {'tab': 'keeps'})}")
        expect(row(other, "sum").first).to_have_text("4")
        after_link_changes(other, lambda: fill(other, "Neighbours of A", "7"))
        app = Explore(new_page(), server.url)
        app.set("Add a model", "sage")
        app.linked(lambda workspace: len(workspace.models) == 4)
        app.press("Draw")
        workers = psutil.Process(server.process.pid).children()
    assert workers
    assert not any(worker.is_running() for worker in workers)

    app.close_dialog()  # Streamlit's notice that the server is gone
    app.step(3)  # the columns step without a server
    assert len({*app.numbers(0), *app.numbers(1)}) == 12
    app.click(app.spot(0, 0.5, 0.9))
    other.evaluate("window.before = true")
    with server:
        workspace = app.linked(lambda workspace: len(workspace.graphs[0]) == 8)
        other.wait_for_function("!window.before")  # it has loaded again, from its link
        expect(row(other, "sum").first).to_have_text("7")
    assert (len(workspace.models), workspace.round) == (4, 3)


def test_a_browser_that_cached_the_page_but_lost_its_cookie_gets_another(app, server):
    app.page.context.clear_cookies()
    app.page.goto(server.url)
    assert "gnnviz_visitor" in [cookie["name"] for cookie in app.page.context.cookies()]
