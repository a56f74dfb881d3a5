"""Answer the requests that the app's route answers, through the same dispatcher."""

import base64
import logging
from collections.abc import Callable
from typing import Any

from gnnviz import limits, links, replies
from gnnviz.errors import InputError
from gnnviz.formats.data_sets import NamedFile
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.background import Background
from gnnviz.jobs.progress import Listener, listening
from gnnviz.views.shell.host import Server, page_at
from gnnviz.views.shell.packing import as_json
from gnnviz.views.shell.view import File
from gnnviz.views.shell.visitor import Visitor
from gnnviz.website.engine import views
from gnnviz.website.engine.imports import THE_APP, UnfetchedError

FAULT = f"That failed in the browser. It {THE_APP}"


class _BrowserVisitor(Visitor):
    def keep_graph(self, graph: Graph) -> str:
        """Only a large graph is kept, and the stand-in for sparse matrices is dense."""
        size = f"{limits.PAGE_NODES:,} nodes or {limits.PAGE_EDGES:,} edges"
        raise InputError(f"A graph of more than {size} {THE_APP}")


class Engine:
    """Each answer is JSON, with one of `reply`, `file`, `refusal`, or the pack that it `needs`."""

    def __init__(self, lessons: str = "[]", tell: Listener = lambda share, doing: None) -> None:
        """`lessons` is from `lessons.to_json`, and `tell` hears how far long work is."""
        self._lessons, self._tell, self._visitor = lessons, tell, _BrowserVisitor()

    def answer(self, verb: str, body: str) -> str:
        return self._guarded(lambda: self._reply(verb, body))

    def upload(self, name: str, content: bytes | memoryview) -> str:
        return self._guarded(
            lambda: self._visitor.keep_upload(NamedFile(name[:200], bytes(content)))
        )

    def _reply(self, verb: str, body: str) -> Any:
        asked, visitor = links.validated(body, replies.Asked, "The request"), self._visitor
        client = visitor.clients.get(asked.client) or replies.Client(Background())
        visitor.clients.keep(asked.client, client)
        wanted = views.PLACES.keys() & {asked.view, page_at(asked.address)}
        shown, entries = {name: views.view_named(name) for name in wanted}, None
        if "lessons" in wanted:
            from gnnviz.website.engine import lessons

            entries = lessons.from_json(self._lessons)
        server = Server(shown, static=True, lessons=entries)
        return replies.reply(verb, asked, client, visitor, server)

    def _guarded(self, work: Callable[[], Any]) -> str:
        try:
            with listening(self._tell):
                found = work()
        except UnfetchedError as unfetched:
            return as_json({"needs": unfetched.pack})
        except InputError as error:
            return as_json({"refusal": str(error)})
        except Exception:
            logging.getLogger("gnnviz").exception("A view's request failed.")
            return as_json({"refusal": FAULT})
        if not isinstance(found, File):
            return as_json({"reply": found})
        content = found.content.encode() if isinstance(found.content, str) else found.content
        return as_json({"file": [found.name, base64.b64encode(content).decode()]})
