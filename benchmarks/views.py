"""From using a control on each page until its result is on screen, in a real browser."""

from functools import partial
from itertools import cycle, islice

from benchmarks.browsing import TIMER, WINDOW, measure
from benchmarks.common import report, size
from tests.support.pages import field, settle

FORMULA = "log(mean(exp(2 * abs(x - mean(x)))))"


def pressing(label, *keys):
    """Key presses on the control with this label."""

    def actions(page):
        field(page, label).focus()
        return [partial(page.keyboard.press, key) for key in keys]

    return actions


def clicking(role, *names):
    def actions(page):
        return [page.get_by_role(role, name=name, exact=True).click for name in names]

    return actions


# A page, what is changed there, and the actions that are taken in turn.
CHANGES = (
    ("aggregators", "a neighbour", pressing("Neighbours of A", *"1234", *["Backspace"] * 4)),
    ("scalers", "α", pressing("α, from attenuating to amplifying", "ArrowLeft")),
    ("depth", "the layer", pressing("Layers", "ArrowRight")),
    ("by-hand", "the activation", pressing("Activation", "ArrowUp", "ArrowDown")),
    ("census", "the tab", clicking("tab", "One table", "Confused pairs")),
    ("train", "the tab", clicking("tab", "Method and published figures", "Predictions")),
    ("lessons", "the step", clicking("button", "Step 2", "Step 3", "Step 1")),
)


def time_changes(server, chromium, address, actions, count):
    page = chromium.new_page(viewport=WINDOW)
    page.goto(f"{server.url}/{address}")
    settle(page)
    page.locator(".shell").first.evaluate(TIMER)
    timings = measure(page, islice(cycle(actions(page)), size(count, 1)), 300)
    page.close()
    return timings


def controls(server, chromium):
    for address, changed, actions in CHANGES:
        report(f"/{address}, {changed}", time_changes(server, chromium, address, actions, 16))


def typing(server, chromium):
    """Each key of a formula. Most leave it unfinished, so the last is typed again and again."""
    label = "Your own aggregator"
    keys = pressing(label, *FORMULA)
    report("Each key", time_changes(server, chromium, "aggregators", keys, len(FORMULA)))

    def digits(page):
        field(page, label).fill(f"{FORMULA} + 1")
        settle(page)
        return pressing(label, *"23456789", *["Backspace"] * 8)(page)

    report("A key that makes a new card", time_changes(server, chromium, "aggregators", digits, 16))


PARTS = (controls, typing)
