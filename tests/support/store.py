"""What store.js does in the browser, for a `Tab`: it holds one view's state and undo history."""

import secrets

from bs4 import BeautifulSoup

from gnnviz import replies
from gnnviz.errors import InputError
from gnnviz.jobs.background import Background
from gnnviz.pages import VIEWS
from gnnviz.views.shell.view import File

ORIGIN, EXPLORE = "http://127.0.0.1:8501", "explore"
_BOARD_LOOKS = ("round", "tab", "inspected", "hidden")


class Store:
    """One view's state and history, and the last reply to it. `data` is as in mount.js."""

    def __init__(self, tab, data):
        self.tab, self.data, self.state = tab, data, data["state"]
        self.is_board = data["view"] == EXPLORE
        self.looks = _BOARD_LOOKS if self.is_board else VIEWS[data["view"]].looks
        self.past, self.future, self.problem, self.account = [], [], None, None
        self.results, self.markup, self.answered = {}, BeautifulSoup("", "html.parser"), None
        self.name, self.client = secrets.token_hex(8), replies.Client(Background(tab.pool))

    def ask(self, verb, **body):
        if self.is_board:
            lesson = self.data.get("lesson")
            panel = lesson["panel"] if lesson else self.state["tab"]
            request = {"workspace": self.state, "panel": panel}
        else:
            request = {name: self.data[name] for name in ("panel", "hidden") if name in self.data}
            request["workspace"] = self.data.get("workspace") or self.tab.pages[EXPLORE].state
            request["state"] = self.state
        place = self.data["place"]
        address = ORIGIN + self.tab.address if place == "dialog" else ""
        request |= {"view": self.data["view"], "place": place, "address": address}
        return self.tab.ask(verb, self.client, client=self.name, **request | body)

    def load(self, fields):
        """As one step to undo, unless only the looks change."""
        if any(self.state.get(name) != fields[name] for name in fields.keys() - set(self.looks)):
            self.past, self.future = [*self.past, self.state], []
        self.state, self.problem, self.account = self.state | fields, None, None

    def travel(self, source, target):
        target.append(self.state)
        self.state = source.pop() | {name: self.state[name] for name in self.looks}

    def receive(self, data):
        before, self.data = self.data, self.data | data
        if data.get("offer") != before.get("offer"):
            self.load(data["state"])
        if self.is_board:
            self.state = self.state | {"hidden": data["hidden"]}

    def act(self, action):
        try:
            self.take(self.ask("act", action=action))
        except InputError as error:
            self.problem = str(error)

    def take(self, outcome):
        self.problem = None
        if isinstance(outcome, File):
            self.tab.saved.append(outcome)
            return
        if outcome.get("state"):
            self.load(outcome["state"])
        self.tab.follow(outcome)

    def refresh(self):
        """A state that is refused gives way to the last one that was not."""
        try:
            self.results = self.ask("results")
        except InputError as error:
            if self.answered is None:
                raise
            if self.past[-1:] == [self.answered]:
                self.past.pop()
            self.state, self.problem = self.answered, str(error)
            return
        self.answered, self.problem = self.state, self.results.get("problem", self.problem)
        markup = self.results["panel" if self.is_board else "markup"]
        self.markup = BeautifulSoup(markup, "html.parser")
        if outcome := self.results.pop("outcome", None):
            self.take(outcome)
