"""Drive an installed Firefox through WebDriver BiDi. Playwright needs a build of its own."""

import json
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from threading import Thread

from websockets.sync.client import connect

from tests.support.pages import EVERY_ELEMENT

_SECONDS = 180
_HELPERS = f"""{EVERY_ELEMENT}
const all = (selector, text = "") => within(document).filter((element) =>
  element.matches(selector) && element.checkVisibility() && element.textContent.includes(text));"""
# Without a proxy or DNS, its own updates and checks reach no other host.
_PREFERENCES = {"network.proxy.type": 0, "network.dns.disabled": True, "app.update.enabled": False}


def find():
    return shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        viewport = {"width": 1366, "height": 768}
        self.send("browsingContext.setViewport", context=self.context, viewport=viewport)

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(_SECONDS + 10))).get("id") != number:
            if (
                message["params"].get("type") == "javascript"
                and message["params"]["level"] == "error"
            ):
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def until(self, expression):
        """Its value once that is true. `all(selector, text)` gives the visible elements."""
        script = f"""(async () => {{ {_HELPERS}
          for (const end = Date.now() + {_SECONDS}000; Date.now() < end;) {{
            const value = {expression};
            if (value) return JSON.stringify(value);
            await new Promise((resolve) => setTimeout(resolve, 50));
          }}
          throw new Error(all(".gnnviz-problem, .engine-notice").map((it) => it.textContent));
        }})()"""
        target = {"context": self.context}
        found = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert found["type"] == "success", (expression, found["exceptionDetails"]["text"])
        return json.loads(found["result"]["value"])

    def shows(self, selector, text=""):
        self.until(f"all({json.dumps(selector)}, {json.dumps(text)}).length")

    def centre(self, selector, text="", index=0):
        element = f"all({json.dumps(selector)}, {json.dumps(text)})[{index}]"
        box = self.until(f"{element}?.getBoundingClientRect()")
        return {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def drag(self, *points):
        first, *rest = ({"type": "pointerMove", **point} for point in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [first, down, *rest, up])

    def click(self, selector, text=""):
        self.drag(self.centre(selector, text))

    def type(self, text):
        """A line break is the Enter key."""
        keys = text.replace("\n", "\ue007")
        self._perform("key", [{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")])


@contextmanager
def firefox():
    """A script error on a page fails the test."""
    with tempfile.TemporaryDirectory() as profile:
        lines = (f'user_pref("{name}", {json.dumps(v)});\n' for name, v in _PREFERENCES.items())
        Path(profile, "user.js").write_text("".join(lines))
        command = [find(), "--headless", "--remote-debugging-port=0", "--profile", profile]
        output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **output) as process:
            try:
                address = next(
                    m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line))
                )
                Thread(target=process.stderr.read, daemon=True).start()  # or the pipe would fill
                with connect(f"{address}/session", proxy=None, ping_interval=None) as socket:
                    yield (driven := Firefox(socket))
                    assert not driven.errors
            finally:
                process.terminate()
