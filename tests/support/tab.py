"""A browser tab without the browser.

It does what app.js and shell.js do: it has a `Store` for each view, sends their
states to `replies.reply` as JSON, and carries out what the controls in the markup say. Controls are
found by their labels. The board of Explore is not drawn: `workspace` and `board` stand for it.
"""

import json
import re
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic_core import to_json

from gnnviz import links, replies
from gnnviz.formats.data_sets import NamedFile
from gnnviz.jobs.background import Background
from gnnviz.pages import VIEWS
from gnnviz.views.shell.host import Server
from gnnviz.views.shell.view import File
from gnnviz.views.shell.visitor import Visitor
from gnnviz.views.workspace.sent import SENT, received
from tests.support.store import EXPLORE, Store

_CONTROL = "[data-field], [data-act], [data-dialog], [data-history]"


def address_of(page, state):
    return f"/{page}?{urlencode(state.query())}"


def words(element):
    """Its text, with a space between blocks and none within a line."""
    blocks = r"</?(?:p|div|td|th|h\d|li|button|option|label|text|section|figcaption|small)\b[^>]*>"
    text = re.sub("<[^>]*>", "", re.sub(blocks, " ", str(element)))
    return " ".join(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").split())


def _as_in_javascript(text):
    """JSON's value. JavaScript has one kind of number, so 2.0 goes back as 2."""

    def number(digits):
        value = float(digits)
        return int(value) if value.is_integer() and abs(value) < 1e21 else value

    return json.loads(text, parse_float=number)


def _with_part(whole, steps, part):
    if not steps:
        return part
    if isinstance(whole, list):
        place = int(steps[0])
        return [*whole[:place], _with_part(whole[place], steps[1:], part), *whole[place + 1 :]]
    return (whole or {}) | {steps[0]: _with_part((whole or {}).get(steps[0]), steps[1:], part)}


class Tab:
    """Without a `pool`, every job is done on the spot. Tabs of one browser share a `visitor`."""

    def __init__(self, address="/", server=None, visitor=None, pool=None):
        self.server, self.visitor, self.pool = server or Server(VIEWS), visitor or Visitor(), pool
        self.pages, self.saved = {}, []
        self.visit(address)

    def ask(self, verb, kept, **request):
        asked = links.validated(json.dumps(request).encode(), replies.Asked, "The request")
        found = replies.reply(verb, asked, kept, self.visitor, self.server)
        if isinstance(found, File):
            return found
        return _as_in_javascript(to_json(found, inf_nan_mode="null"))

    # Getting about

    def visit(self, address):
        """Load an address afresh. Only the visitor's own sequence is kept, as in localStorage."""
        parts = urlsplit(address)
        self.page, self.address = parts.path.strip("/") or EXPLORE, address
        draft = self.pages["present"].state["draft"] if self.pages else {}
        request = {"client": "0" * 16, "view": self.page, "query": dict(parse_qsl(parts.query))}
        opened = self.ask("open", replies.Client(Background(self.pool)), **request)
        self.pages = {
            view: Store(self, {"view": view, "state": state, "place": "page"})
            for view, state in opened["states"].items()
        }
        self.pages["present"].state |= {"draft": draft}
        self.pages[self.page].problem = opened["problem"]
        self.dialog, self._then, self._others, self._mounted = None, None, {}, {}
        self.redraw()

    def reload(self):
        """With nothing but the link, as in a browser that keeps no storage."""
        self.visit(self.address)

    def go(self, page):
        self.page, self.dialog = page, None
        self.redraw()

    def follow(self, outcome):
        if opened := outcome.get("open"):
            if opened["state"]:
                self.pages[opened["view"]].load(opened["state"])
                self.pages[opened["view"]].account = opened["account"]
            if not opened["stay"]:
                self.page, self.dialog = opened["view"], None
        if "chosen" in outcome:
            self.dialog, (opener, action) = None, self._then
            opener.act([action, outcome["chosen"]])

    def open_dialog(self, view, state=None, then=None, opener=None):
        """It is as it was left."""
        start = VIEWS[view].state().model_dump(mode="json")
        data = {"view": view, "state": start | (state or {}), "place": "dialog"}
        self.dialog = self._others.setdefault(json.dumps(data), Store(self, data))
        self._then = opener, then
        self.redraw()

    def close_dialog(self):
        self.dialog = None
        self.redraw()

    def save_view(self, title, answer="", open_tab=False):
        present = self.pages["present"]
        self.dialog = Store(self, present.data | {"place": "dialog", "panel": "save"})
        self.dialog.state = present.state | {"playing": False, "saved": False}
        self.redraw()
        self.fill("Title", title)
        self.fill("Hidden answer", answer)
        if open_tab:
            self.tick("Show the open tab, not the top")
        self.press("Add to my sequence")
        present.load({"draft": self.dialog.state["draft"]})

    def redraw(self):
        """Until nothing that is on show has a change that is unanswered."""
        while True:
            where, page = (self.page, self.dialog), self.pages[self.page]
            self.shown = [self.dialog] if self.dialog else self._drawn(page)
            if self.dialog:
                self.dialog.refresh()
            elif (query := page.results.get("query")) is not None:
                self.address = f"/{'' if page.is_board else self.page}?{urlencode(query)}"
            answered = all(store.state == store.answered for store in self.shown)
            if answered and where == (self.page, self.dialog):
                return

    def _drawn(self, store):
        """This view, and the views inside it."""
        store.refresh()
        if not (holder := store.markup.select_one("[data-mount]")):
            self._mounted.pop(store, None)
            return [store]
        data = json.loads(holder["data-mount"])
        kept, inner = self._others if data["place"] != "slide" else {}, self._mounted.get(store)
        if not inner or inner.data["key"] != data["key"]:
            inner = self._mounted[store] = kept.setdefault(data["key"], Store(self, data))
        inner.receive(data)
        if field := data.get("report"):
            store.state = store.state | {field: {"key": data["key"], "state": inner.state}}
        return [store, *self._drawn(inner)]

    def until(self, pattern, within=None):
        """Redraw for as long as the server asks to, until this is on show. Gives what matched."""
        deadline = time.monotonic() + 120
        while not (
            found := re.search(pattern, " ".join(self.texts(within)) if within else self.text)
        ):
            pending = any(store.results.get("pending") for store in self.shown)
            assert pending, f"{pattern!r} is not on show, and nothing is to come: {self.text}"
            assert time.monotonic() < deadline, f"{pattern!r} never came: {self.text}"
            time.sleep(0.05)
            self.redraw()
        return found[0]

    # What is on show

    def all(self, selector):
        return [element for store in self.shown for element in store.markup.select(selector)]

    def texts(self, selector):
        return [words(element) for element in self.all(selector)]

    @property
    def text(self):
        return " ".join(f"{store.problem or ''} {words(store.markup)}" for store in self.shown)

    @property
    def answer(self):
        return self.texts(".answer")[0]

    @property
    def problems(self):
        """Every fault that is on show, as one text."""
        said = [store.problem for store in self.shown if store.problem]
        return " ".join([*said, *self.texts(".gnnviz-problem")])

    @property
    def state(self):
        return VIEWS[self.page].state.model_validate(self.pages[self.page].state)

    @property
    def workspace(self):
        """Explore's."""
        sent = SENT.validate_python(self.pages[EXPLORE].state)
        return received(sent, self.visitor.graphs.use, Background().run, {})

    @property
    def board(self):
        """The results that the board on show draws."""
        assert self.shown[-1].is_board, f"No board is on show. {self.problems}"
        return self.shown[-1].results

    @property
    def verdicts(self):
        return [column["verdict"] for column in self.board["columns"]]

    # Using the controls

    def _find(self, selector, label, place=None):
        found = [
            (store, element)
            for store in self.shown
            for element in store.markup.select(selector)
            if label in (element.get("aria-label"), _label_of(element))
        ]
        labels = [element.get("aria-label") or _label_of(element) for element in self.all(selector)]
        assert found, f"There is no {label!r} among {labels}. {self.problems}"
        assert place is not None or not found[1:], f"There are {len(found)} of {label!r}."
        return found[place or 0]

    def value(self, label):
        """Of a field, or the text of a menu's chosen option."""
        element = self._find("input, textarea, select", label)[1]
        if element.name == "select":
            return words(element.select_one("[selected]"))
        if element.name == "textarea":
            return element.text.removeprefix("\n")
        return element.has_attr("checked") if element["type"] == "checkbox" else element["value"]

    def can_press(self, label):
        return _usable(*self._find("button", label))

    def press(self, label, place=None):
        """`place` says which, of several buttons with this label."""
        self.click(self._find("button", label, place)[1])

    def click(self, element):
        store = next(s for s in self.shown if any(s.markup is parent for parent in element.parents))
        given = element.get("data-value")
        self._use(store, element, *([] if given is None else [_as_in_javascript(given)]))

    def choose(self, label, option):
        store, menu = self._find("select", label)
        options = {words(entry): entry["value"] for entry in menu.select("option:not([hidden])")}
        assert option in options, f"{label} has no {option!r} among {list(options)}."
        self._use(store, menu, _as_in_javascript(options[option]))

    def fill(self, label, value, place=None):
        store, field = self._find("input, textarea", label, place)
        if field.get("type") in ("number", "range") and value is not None:
            low, high = float(field.get("min", "-inf")), float(field.get("max", "inf"))
            assert low <= value <= high, f"A browser would not send {value} for {label}."
        template = field.get("data-template")
        self._use(store, field, template.replace("{}", str(value)) if template else value)

    def tick(self, label):
        store, box = self._find("[type=checkbox]", label)
        self._use(store, box, not box.has_attr("checked"))

    def upload(self, label, name, content):
        content = content.encode() if isinstance(content, str) else content
        key = self.visitor.keep_upload(NamedFile(name, content))
        self._use(*self._find("[type=file]", label), key)

    def download(self, label, place=None):
        self.press(label, place)
        assert self.saved, f"{label} gave no file. {self.problems}"
        content = self.saved.pop().content
        return content.encode() if isinstance(content, str) else content

    def paste(self, text):
        """In the Load dialog."""
        self.press("Paste")
        self.fill(self.all("textarea")[0]["aria-label"], text)

    def give_file(self, name, content):
        """In the Load dialog."""
        self.press("Upload")
        self.upload(self.all("[type=file]")[0]["aria-label"], name, content)

    def use_data_set(self, name):
        """One that is in the server's folder."""
        self.press("Load a data set")
        self.press("Data set")
        self.choose("Data set", f"{name}, on this server")
        self.press("Use this data set")

    def take_offer(self, label):
        """One of the remedies under the board."""
        offers = {text: action for text, _, action in self.board["offer"]["buttons"]}
        self.shown[-1].act(offers[label])
        self.redraw()

    def drag(self, start, end):
        """In a drawing that can be edited: between two nodes, or from None to a place."""
        self.shown[-1].act([self.all("[data-edits]")[0]["data-edits"], start, end])
        self.redraw()

    def change_board(self, **fields):
        """As the board's own controls do."""
        self.shown[-1].load(fields)
        self.redraw()

    def undo(self, page=None):
        store = self.pages[page] if page else self.shown[-1]
        store.travel(store.past, store.future)
        self.redraw()

    def _use(self, store, control, *value):
        assert control.css.match(_CONTROL), f"This does nothing: {control}"
        assert _usable(store, control), f"This is disabled: {control}"
        if path := control.get("data-field"):
            steps, [new] = path.split("."), value
            if control.has_attr("data-member"):
                members = store.state[path]
                new = [m for m in members if m != new] if new in members else [*members, new]
            store.load({steps[0]: _with_part(store.state.get(steps[0]), steps[1:], new)})
        elif control.has_attr("data-act"):
            store.act([*_as_in_javascript(control["data-act"]), *value])
        elif control.has_attr("data-dialog"):
            self.open_dialog(**json.loads(control["data-dialog"]), opener=store)
        elif control["data-history"] == "reset":
            store.load(store.data["start"])
        else:
            order = 1 if control["data-history"] == "undo" else -1
            store.travel(*(store.past, store.future)[::order])
        self.redraw()


def _label_of(element):
    return words(element.parent if element.get("type") == "checkbox" else element)


def _usable(store, control):
    idle = {
        "undo": not store.past,
        "redo": not store.future,
        "reset": store.state == store.data.get("start"),
    }
    if control.has_attr("data-history"):
        return not idle[control["data-history"]]
    return not control.has_attr("disabled") and not control.has_attr("hidden")
