"""The route that the board posts its workspace to. No request depends on an earlier one."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from gnnviz import limits, links
from gnnviz.app import server, session, visitors
from gnnviz.app.cookie import COOKIE
from gnnviz.app.explore import replies
from gnnviz.app.explore.replies import Asked
from gnnviz.errors import InputError

_REPLIES: dict[str, Callable[[session.Explore, Asked], Any]] = {
    "results": replies.results,
    "change": replies.change,
    "vector": replies.vector,
}
_turns, _here, _TURN_SECONDS = asyncio.Semaphore(2), asyncio.Lock(), 0.25
_WAIT_SECONDS = 20  # less than a proxy's patience
_FAULT = "That failed, through a fault in gnnviz. The server's log has more."


async def serve(request: Request) -> Response:
    verb = request.path_params["verb"]
    if not _from_our_page(request):
        return PlainTextResponse("Only gnnviz's own pages may ask this.", 403)
    if verb == "wait":
        return await _wait(request.query_params.get("board", ""))
    if verb not in _REPLIES:
        return PlainTextResponse("There is no such request.", 404)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.REQUEST_BYTES:
                size = f"{limits.REQUEST_BYTES:,} bytes"
                return PlainTextResponse(f"The board's graphs are over the limit of {size}.", 413)
        reply = await _in_turn(verb, bytes(body), request.cookies.get(COOKIE))
    except ClientDisconnect:
        return Response(status_code=400)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except Exception:
        logging.getLogger("gnnviz").exception("The board's request failed.")
        return PlainTextResponse(_FAULT, 500)
    return Response(reply, media_type="application/json")


def _from_our_page(request: Request) -> bool:
    """Another site's page cannot send this content type without asking, nor hide its origin."""
    ours = (request.headers.get("host"), urlsplit(server.public_url() or "").netloc or None)
    origin = request.headers.get("origin")
    return request.headers.get("content-type") == "application/json" and (
        origin is None or origin.partition("://")[2] in ours
    )


async def _in_turn(verb: str, body: bytes, cookie: str | None) -> bytes:
    """In order of arrival, one here and one in a worker. Nobody waits behind a slow one.

    NumPy and torch let go of the interpreter's lock at every call, so threads that run them
    together spend much of their time handing it back and forth.
    """
    async with _turns:
        crowded = _here.locked()
        async with nullcontext() if crowded else _here:
            work = asyncio.ensure_future(run_in_threadpool(_reply, verb, body, cookie, crowded))
            await asyncio.wait([work], timeout=_TURN_SECONDS)
    return await work


def _reply(verb: str, body: bytes, cookie: str | None, crowded: bool = False) -> bytes:
    asked = links.validated(body, Asked, "The workspace")
    answer = partial(replies.results, crowded=crowded) if verb == "results" else _REPLIES[verb]
    with session.serving(asked.board, cookie) as explore:
        visitors.current().touch()
        return to_json(answer(explore, asked), inf_nan_mode="null")


async def _wait(board: str) -> Response:
    """Answer once a worker has finished something that this board's last results lacked."""
    explore = session.find(board)
    if jobs := explore.background.awaited if explore else []:
        done = [asyncio.wrap_future(job.done) for job in jobs]
        await asyncio.wait(done, timeout=_WAIT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    return Response("{}", media_type="application/json")
