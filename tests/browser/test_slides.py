"""Every slide fits a projector's screen, before its answer is revealed and after."""

import json
import re

import pytest
from playwright.sync_api import expect

from gnnviz.lessons.files import catalogue
from gnnviz.pages import PAGES
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.present.sequence import Sequence, Slide
from tests.support.pages import EVERY_ELEMENT, press, settle

SCREENS = [{"width": 1920, "height": 1080}, {"width": 1280, "height": 720}]
SMALLEST = 0.5  # anything fits if it is shrunk enough, but below this scale nobody can read it
OUT_OF_SIGHT = f"""async (talk) => {{
  {EVERY_ELEMENT}
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); // layout, observers, layout
  const outside = (element) => {{
    const {{ left, top, right, bottom, width }} = element.getBoundingClientRect();
    return width > 1 && Math.max(-left, -top, right - innerWidth, bottom - innerHeight) > 1;
  }};
  // A box that holds a scaled one keeps its unscaled size, but shows nothing itself.
  const hasInk = (element) => element.matches("svg, table, input, select, button, .gauge") ||
    [...element.childNodes].some((node) => node.nodeValue?.trim());
  const scrolls = (box) => /auto|scroll/.test(getComputedStyle(box).overflow) &&
    Math.max(box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth) > 2;
  const shrunk = within(talk).filter((box) => box.matches("[data-fit]"))
    .map((box) => Number(box.style.scale)).filter((scale) => scale < {SMALLEST});
  return within(talk)
    .filter((element) => !element.ownerSVGElement)
    .filter((element) => element.checkVisibility({{ visibilityProperty: true }}))
    .filter((element) => (hasInk(element) && outside(element)) || scrolls(element))
    .map((element) => `${{element.localName}}.${{element.classList}}`).slice(0, 4)
    .concat(shrunk.map((scale) => `shrunk to ${{scale.toFixed(2)}}`));
}}"""


def view(page, state, title, tab=False):
    return Slide(title=title, answer="An answer.", page=page, query=state.query(), tab=tab)


def step(lesson, number):
    title = catalogue()[lesson].lesson.steps[number - 1].title
    return Slide(title=title, page="lessons", query={"lesson": lesson, "step": str(number)})


def misfits(server, page, slides):
    """Each is drawn at one size, and then the window is changed to the other."""
    stored = json.dumps(json.dumps(Sequence(views=slides).to_json()))
    page.add_init_script(f"localStorage.setItem('gnnviz-sequence', {stored})")
    page.goto(f"{server.url}/present")
    page.set_viewport_size(SCREENS[0])
    press(page, "Present")
    talk, screens, found = page.locator(".talk"), list(SCREENS), []
    for number, slide in enumerate(slides, 1):
        for button in ("Reveal", "Next"):
            place = re.compile(f"^{number} of {len(slides)}Back{button}")
            expect(talk.locator("> header nav")).to_have_text(place)
            settle(page)
            expect(page.get_by_role("alert")).to_have_count(0)
            for screen in screens:
                page.set_viewport_size(screen)
                if parts := talk.evaluate(OUT_OF_SIGHT):
                    found.append((slide.title, f"before {button}", screen["width"], parts))
            screens.reverse()
            page.keyboard.press("PageDown")
        screens.reverse()
    return found


def test_the_fullest_slides_fit(server, new_page):
    on_a_ring = ByHandState(graph="c6", model="gcn-sym", x="1 0; 0 1; 2 1; 1 3; 0 2; 1 1")
    slides = [
        view("by-hand", ByHandState(model="gat"), "Attention"),
        view("by-hand", on_a_ring, "GCN on a ring"),
        view("aggregators", AggregatorsState(table=True), "Full table"),
        step("depth", 5),
    ]
    assert misfits(server, new_page(has_touch=False), slides) == []


@pytest.mark.slow
@pytest.mark.parametrize("lesson", catalogue())
def test_every_step_of_a_lesson_fits(lesson, server, new_page):
    slides = [step(lesson, n + 1) for n in range(len(catalogue()[lesson].lesson.steps))]
    assert misfits(server, new_page(has_touch=False), slides) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["explore", *sorted(PAGES.keys() - {"lessons", "present"})])
def test_every_view_and_tab_fits(name, server, new_page):
    slides = [Slide(title="Explore", page="explore")]
    if name in PAGES:
        state = PAGES[name].state()
        tabs = (view(name, state.but(tab=tab), tab, tab=True) for tab in PAGES[name].tabs)
        slides = [view(name, state, name), *tabs]
    if name == "depth":
        slides.append(view(name, state.but(panel="influence"), "Influence"))
    assert misfits(server, new_page(has_touch=False), slides) == []
