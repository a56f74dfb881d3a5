"""What a user does on any page."""

import re

from playwright.sync_api import expect

from gnnviz import limits, links
from gnnviz.views.shell.view import VERSION
from gnnviz.views.train.state import TrainState

SLOW = {"timeout": 120_000}
ENDLESS = limits.EPOCHS  # for a race that must still be running at the next click


def go(page, name):
    if name in ("By hand", "Aggregators", "Scalers", "Depth"):
        page.get_by_test_id("stTopNavSection").filter(visible=True).click()
        page.get_by_role("menuitem", name=name).click()
    else:
        page.get_by_role("link", name=name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(page, label, text):
    """A replaced field stays, hidden, until the end of the run."""
    page.get_by_label(label, exact=True).filter(visible=True).fill(text)
    page.keyboard.press("Enter")


def choose(page, label, option):
    """A blocked click is retried with scrolling, which closes a menu. Hovering takes that first."""
    menu = page.get_by_role("combobox", name=label)
    menu.hover()
    menu.click()
    page.get_by_role("option", name=option, exact=True).click()


def use_data_set(page, name):
    press(page, "Load a data set")
    page.get_by_role("tab", name="Data set").click()
    choose(page, "Data set", name)
    says(page, f"{name} is open")
    press(page, "Use this data set")
    expect(page.get_by_role("dialog")).to_have_count(0)


def says(page, pattern):
    expect(found := page.get_by_text(re.compile(pattern))).to_be_visible(**SLOW)
    return found.text_content()


def card(page, aggregator):
    return page.locator(f"[data-card={aggregator}]")


def row(page, aggregator):
    return page.locator(f"tr[data-aggregator={aggregator}] td")


def after_link_changes(page, action):
    before = page.wait_for_function("location.search.includes('s=') && location.search")
    action()
    page.wait_for_function("before => location.search !== before", arg=before.json_value())


def open_train(server, page, task="hubs", **settings):
    state = TrainState.of(task).model_dump(mode="json")
    state["settings"] |= settings
    page.goto(f"{server.url}/train?s={links.pack(VERSION, state)}")
    return page
