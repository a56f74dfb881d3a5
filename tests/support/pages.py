"""What a user does on any page, in a browser."""

import re

from playwright.sync_api import expect

from gnnviz import limits, links
from gnnviz.views.shell.view import VERSION
from gnnviz.views.train.state import TrainState

SLOW = {"timeout": 120_000}
ENDLESS = limits.EPOCHS  # for a race that must still be running at the next click
EVERY_ELEMENT = """const within = (root) => [...root.querySelectorAll("*")]
  .flatMap((element) => [element, ...element.shadowRoot ? within(element.shadowRoot) : []]);"""
_SETTLED = f"""() => {{
  {EVERY_ELEMENT}
  const all = (selector) => elements.filter((element) => element.matches(selector));
  const elements = within(document);
  return all(".shell, .board").length && !all(".busy").length &&
    all(".shell, .board").every((view) => view.dataset.state === "current") &&
    all("[data-mount]").every((holder) => holder.shadowRoot?.querySelector(".shell, .board")) &&
    all("[data-plot]").every((plot) => plot.querySelector(".main-svg"));
}}"""


def settle(page):
    """Until every view on show has its results, and its plots are drawn."""
    page.wait_for_function(_SETTLED, polling=50, **SLOW)


def go(page, name):
    if name in ("By hand", "Scalers", "Depth"):
        page.get_by_test_id("stTopNavSection").filter(visible=True).click()
        page.get_by_role("menuitem", name=name).click()
    else:
        page.get_by_role("link", name=name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def field(page, label):
    return page.get_by_label(label, exact=True).and_(page.locator("input, textarea, select"))


def fill(page, label, text):
    field(page, label).fill(text)
    page.keyboard.press("Enter")


def choose(page, label, option):
    field(page, label).select_option(label=option)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    expect(page.get_by_role("tab", name=name, exact=True, selected=True)).to_be_visible()


def says(page, pattern):
    expect(found := page.get_by_text(re.compile(pattern))).to_be_visible(**SLOW)
    return found.text_content()


def card(page, aggregator):
    return page.locator(f"[data-card={aggregator}]")


def row(page, aggregator):
    return page.locator(f"tr[data-aggregator={aggregator}] td")


def open_train(server, page, task="hubs", **settings):
    state = TrainState.of(task).model_dump(mode="json")
    state["settings"] |= settings
    page.goto(f"{server.url}/train?s={links.pack(VERSION, state)}")
    return page
