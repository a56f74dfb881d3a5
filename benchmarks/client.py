"""A visitor without a browser: it speaks Streamlit's websocket protocol, and the board's."""

import asyncio
import json
import random
import secrets
import time
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

SYNC, POLL = 0.15, 0.3  # seconds, as in store.js


class Client:
    def __init__(self, socket, page, query):
        self.socket, self.page, self.query = socket, page, query
        self.board = self.board_id = self.board_fragment = self.message = None
        self.buttons, self.timers, self.problems = {}, {}, []
        self.page_hash = self.status = ""  # the status is of its race
        self.arrived = asyncio.Condition()
        self.follow_up = None

    async def rerun(self, fragment="", pressed=None, automatic=False):
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.page_script_hash = self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, automatic
        if self.message:
            value = json.dumps({"edit": self.message})
            state.widget_states.widgets.add(id=self.board_id, json_value=value)
        if pressed:
            state.widget_states.widgets.add(id=self.buttons[pressed], trigger_value=True)
        await self.socket.send(message.SerializeToString())

    async def until(self, holds, seconds=60):
        async with asyncio.timeout(seconds), self.arrived:
            await self.arrived.wait_for(holds)

    async def read(self):
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            match message.WhichOneof("type"):
                case "delta":
                    self._take(message.delta.new_element, message.delta.fragment_id)
                case "navigation":
                    self.page_hash = message.navigation.page_script_hash
                case "new_session" if not message.metadata.run.fragment_ids:
                    self.stop_timers()
                case "auto_rerun" if message.auto_rerun.fragment_id not in self.timers:
                    wish = message.auto_rerun
                    self.timers[wish.fragment_id] = asyncio.create_task(self._repeat(wish))
            async with self.arrived:
                self.arrived.notify_all()

    def stop_timers(self):
        while self.timers:
            self.timers.popitem()[1].cancel()

    async def _repeat(self, wish):
        while True:
            await asyncio.sleep(wish.interval)
            await self.rerun(wish.fragment_id, automatic=True)

    def _take(self, element, fragment):
        match element.WhichOneof("type"):
            case "bidi_component" if element.bidi_component.component_name.startswith(
                "gnnviz_board"
            ):
                self.board_id, self.board_fragment = element.bidi_component.id, fragment
                self.board = json.loads(element.bidi_component.json)
                if self.message and self.board["serial"] == self.message["serial"]:
                    self._follow_up()
            case "button":
                self.buttons[element.button.label] = element.button.id
            case "progress":
                self.status = element.progress.text
            case "html" if '<div class="gnnviz-problem"' in element.html.body:
                self.problems.append(element.html.body)
            case "exception":
                self.problems.append(element.exception.message)

    def _follow_up(self):
        """As the board does: fetch the rest of the page if it is outdated, or poll a worker."""

        async def later(delay, whole):
            await asyncio.sleep(delay)
            await self._send(whole=whole)

        if self.board["outdated"] or self.board["pending"]:
            delay = SYNC if self.board["outdated"] else POLL
            self.follow_up = asyncio.create_task(later(delay, self.board["outdated"]))

    async def _send(self, **changes):
        if self.follow_up and self.follow_up is not asyncio.current_task():
            self.follow_up.cancel()
        first = {
            **{name: self.board[name] for name in ("session", "epoch", "revision", "serial")},
            **{name: self.board[name] for name in ("graphs", "round", "selection", "hidden")},
            "painted": [],
            "restore": None,
        }
        last = self.message or first
        self.message = {**last, "serial": last["serial"] + 1, **changes}
        await self.rerun(self.board_fragment)

    async def edit(self, rng: random.Random):
        """Add or remove a random edge of A. Returns the seconds to its results."""
        a, b = self.board["graphs"]
        edges = {tuple(edge) for edge in a["edges"]}
        edges ^= {tuple(sorted(rng.sample(range(len(a["names"])), 2)))}
        revision, start = self.board["revision"] + 1, time.perf_counter()
        await self._send(graphs=[{**a, "edges": sorted(edges)}, b], revision=revision, whole=False)
        await self.until(lambda: self.board["revision"] == revision)
        seconds = time.perf_counter() - start
        assert set(map(tuple, self.board["graphs"][0]["edges"])) == edges, "An edit was lost."
        assert all(column["rounds"] for column in self.board["columns"]), "A column is empty."
        return seconds


@asynccontextmanager
async def visit(port, page="", query=""):
    """A new browser's visit. Any message of a problem on its page is an error."""
    async with connect(
        f"ws://127.0.0.1:{port}/_stcore/stream",
        subprotocols=["streamlit"],
        additional_headers={"Cookie": f"gnnviz_visitor={secrets.token_urlsafe()}"},
        max_size=None,
        compression=None,
        proxy=None,
    ) as socket:
        client = Client(socket, page, query)
        reader = asyncio.create_task(client.read())
        try:
            await client.rerun()
            await client.until(lambda: client.buttons if page else client.board)
            yield client
            assert client.problems == []
        finally:
            client.stop_timers()
            for task in filter(None, (reader, client.follow_up)):
                task.cancel()
