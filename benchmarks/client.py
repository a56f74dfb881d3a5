"""A visitor without a browser, over Streamlit's websocket and the board's route."""

import asyncio
import gzip
import json
import random
import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

_THREADS = ThreadPoolExecutor(128)  # so that no visitor waits for another's thread


class Client:
    def __init__(self, socket, port, page, query):
        self.socket, self.port, self.page, self.query = socket, port, page, query
        self.board = None
        self.points = 0  # on its race's curves, counting epoch 0
        self.buttons, self.timers, self.problems = {}, {}, []
        self.page_hash = self.status = ""  # the status is of its race
        self.arrived = asyncio.Condition()

    async def rerun(self, fragment="", pressed=None, automatic=False):
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.page_script_hash = self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, automatic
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
                    self._take(message.delta.new_element)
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

    def _take(self, element):
        match element.WhichOneof("type"):
            case "bidi_component" if element.bidi_component.component_name.startswith(
                "gnnviz_board"
            ):
                self.board = json.loads(element.bidi_component.json)
            case "bidi_component" if element.bidi_component.id.endswith("-curves"):
                traces = json.loads(json.loads(element.bidi_component.json)["figure"])["data"]
                self.points = max(len(trace["y"]) for trace in traces)
            case "button":
                self.buttons[element.button.label] = element.button.id
            case "progress":
                self.status = element.progress.text
            case "html" if '<div class="gnnviz-problem"' in element.html.body:
                self.problems.append(element.html.body)
            case "exception":
                self.problems.append(element.exception.message)

    def _post(self, verb, body):
        headers = {"content-type": "application/json", "accept-encoding": "gzip"}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST", f"/_board/{verb}", json.dumps(body), headers)
            reply = connection.getresponse()
            data = reply.read()
        assert reply.status == 200, data
        return json.loads(gzip.decompress(data) if reply.getheader("content-encoding") else data)

    async def results(self, panel=None):
        """Every column. As on the board, no panel is asked for while drawing."""
        body = {name: self.board[name] for name in ("board", "offer", "workspace")}
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_THREADS, self._post, "results", body | {"panel": panel})

    async def edit(self, rng: random.Random):
        """Add or remove a random edge of A. Returns the seconds to its results."""
        a = self.board["workspace"]["graphs"][0]
        edges = {tuple(edge) for edge in a["edges"]}
        a["edges"] = sorted(edges ^ {tuple(sorted(rng.sample(range(len(a["names"])), 2)))})
        start = time.perf_counter()
        reply = await self.results()
        seconds = time.perf_counter() - start
        degrees = Counter(node for edge in a["edges"] for node in edge)
        classes = reply["columns"][0]["rounds"][1]["numbers"][: len(a["names"])]
        pairs = {(degrees[node], number) for node, number in enumerate(classes)}
        assert len(pairs) == len(set(classes)), "The results are of another graph."
        assert all(column["rounds"] for column in reply["columns"]), "A column is empty."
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
        client = Client(socket, port, page, query)
        reader = asyncio.create_task(client.read())
        try:
            await client.rerun()
            await client.until(lambda: client.buttons if page else client.board)
            if not page:
                await client.results("why")
            yield client
            assert client.problems == []
        finally:
            client.stop_timers()
            reader.cancel()
