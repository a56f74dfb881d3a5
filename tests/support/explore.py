"""The Explore page, as a user sees it."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from gnnviz.views.workspace import from_link
from tests.support.pages import choose, open_tab, press

expect.set_options(timeout=30_000)


class Explore:
    def __init__(self, page, url=None):
        self.page = page
        self.board, self.columns = page.locator(".board"), page.locator(".column")
        self.badges, self.problem = page.locator(".badge"), page.locator(".gnnviz-problem")
        self.answer, self.dialog = page.locator(".board .answer"), page.locator("dialog")
        if url:
            page.goto(url)
        self.settle()

    def settle(self):
        expect(self.board).to_have_attribute("data-state", "current")

    def press(self, name):
        press(self.page, name)

    def choose(self, label, option):
        choose(self.page, label, option)

    def has_verdicts(self, *keys):
        def shown():
            return [badge.get_attribute("data-verdict") for badge in self.badges.all()]

        try:
            expect(self.badges).to_have_count(len(keys))
            for badge, key in zip(self.badges.all(), keys, strict=True):
                expect(badge).to_have_attribute("data-verdict", key)
        except AssertionError:
            raise AssertionError(f"The verdicts are {shown()}, and not {list(keys)}.") from None

    def step(self, k):
        self.board.get_by_role("group", name="Rounds").get_by_text(str(k), exact=True).click()

    def example(self, name):
        self.page.get_by_label("Example", exact=True).select_option(name)

    def more(self, button):
        self.press("More")
        self.press(button)

    def set(self, label, option):
        """A menu under More."""
        self.press("More")
        self.page.locator(".more label").filter(has_text=label).locator("select").select_option(
            option
        )
        self.press("More")

    def close_dialog(self):
        self.dialog.get_by_role("button", name="Close").click()
        expect(self.dialog).to_have_count(0)

    def open_loader(self, tab):
        self.press("Load")
        open_tab(self.page, tab)

    def paste(self, text, button="Load as A"):
        if not self.dialog.count():
            self.open_loader("Paste")
        self.dialog.get_by_role("textbox").fill(text)
        self.press(button)

    def upload(self, file, button="Load as A"):
        self.open_loader("Upload")
        self.page.get_by_label("or a workspace file").set_input_files(file)
        expect(self.dialog.locator(".upload b")).to_be_visible()
        self.press(button)

    def download(self, name, index=0):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name, exact=True).nth(index).click()
        return download.value.path().read_bytes()

    def view(self, graph, column=0):
        return self.columns.nth(column).locator(".view").nth(graph)

    def nodes(self, graph, column=0):
        return self.view(graph, column).locator(".node")

    def numbers(self, graph, column=0):
        return self.nodes(graph, column).locator(".number").all_text_contents()

    def spot(self, graph, x, y):
        """A point of the WL column's view, from fractions of its size."""
        box = self.view(graph).bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def centre(self, graph, node, column=0):
        box = self.nodes(graph, column).nth(node).locator(".body").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def between(self, graph, u, v):
        ends = zip(self.centre(graph, u), self.centre(graph, v), strict=True)
        return tuple((a + b) / 2 for a, b in ends)

    def click(self, point):
        self.page.mouse.click(*point)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def connect(self, graph, u, v):
        self.drag(self.centre(graph, u), self.centre(graph, v))

    def linked(self, holds=lambda _: True):
        """The workspace in the address bar, once it satisfies `holds`."""
        for _ in range(300):
            self.settle()
            query = parse_qs(urlsplit(self.page.evaluate("location.href")).query)
            if "w" in query and holds(workspace := from_link(query["w"][0])):
                return workspace
            self.page.wait_for_timeout(100)
        raise AssertionError("The link never came to hold what was expected.")
