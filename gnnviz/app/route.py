"""The route that every view posts its state to."""

import asyncio
import logging
from contextlib import nullcontext
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, Field
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from gnnviz import limits, links, replies
from gnnviz.app import server, visitors
from gnnviz.app.cookie import COOKIE
from gnnviz.errors import InputError
from gnnviz.formats.data_sets import NamedFile
from gnnviz.jobs.background import Background
from gnnviz.views.shell.view import File

_VERBS = ("open", "results", "act", "vector", "upload", "wait")
_TYPES = ("application/json", "application/octet-stream")
_turns, _here, _TURN_SECONDS = asyncio.Semaphore(2), asyncio.Lock(), 0.25
_WAIT_SECONDS = 20  # less than a proxy's patience
_FAULT = "That failed, through a fault in gnnviz. The server's log has more."


async def serve(request: Request) -> Response:
    verb = request.path_params["verb"]
    # Where the browser blocks cookies, as in another site's frame, the page has a token of its own.
    token = request.cookies.get(COOKIE) or request.headers.get("gnnviz-visitor")
    if not _from_our_page(request) or not token:
        return PlainTextResponse("Only gnnviz's own pages may ask this.", 403)
    if verb not in _VERBS:
        return PlainTextResponse("There is no such request.", 404)
    most = limits.FILE_BYTES if verb == "upload" else limits.REQUEST_BYTES
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                return PlainTextResponse(f"That is over the limit of {most:,} bytes.", 413)
        if verb == "wait":
            return await _wait(links.validated(bytes(body), _Waiting, "The request"), token)
        if verb == "upload":
            upload = NamedFile(request.query_params.get("name", "")[:200], bytes(body))
            return JSONResponse(await run_in_threadpool(visitors.of(token).keep_upload, upload))
        return await _in_turn(verb, bytes(body), token)
    except ClientDisconnect:
        return Response(status_code=400)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except Exception:
        logging.getLogger("gnnviz").exception("A view's request failed.")
        return PlainTextResponse(_FAULT, 500)


def _from_our_page(request: Request) -> bool:
    """Another site's page cannot send these content types without asking, nor hide its origin."""
    ours = (request.headers.get("host"), urlsplit(server.shared().public_url or "").netloc or None)
    origin = request.headers.get("origin")
    return request.headers.get("content-type") in _TYPES and (
        origin is None or origin.partition("://")[2] in ours
    )


async def _in_turn(verb: str, body: bytes, token: str) -> Response:
    """In order of arrival, one here and one in a worker. Nobody waits behind a slow one.

    NumPy and torch let go of the interpreter's lock at every call, so threads that run them
    together spend much of their time handing it back and forth.
    """
    async with _turns:
        crowded = _here.locked()
        async with nullcontext() if crowded else _here:
            work = asyncio.ensure_future(run_in_threadpool(_reply, verb, body, token, crowded))
            await asyncio.wait([work], timeout=_TURN_SECONDS)
    return await work


def _reply(verb: str, body: bytes, token: str, crowded: bool) -> Response:
    asked, visitor = links.validated(body, replies.Asked, "The request"), visitors.of(token)
    client = visitor.clients.get(asked.client) or replies.Client(Background(server.pool(), token))
    visitor.clients.keep(asked.client, client)
    found = replies.reply(verb, asked, client, visitor, server.shared(), crowded)
    if isinstance(found, File):
        return Response(found.content, 200, {"gnnviz-file": quote(found.name)}, _TYPES[1])
    return Response(to_json(found, inf_nan_mode="null"), media_type=_TYPES[0])


class _Waiting(BaseModel):
    client: str
    seconds: float = Field(ge=0, le=_WAIT_SECONDS)


async def _wait(waiting: _Waiting, token: str) -> Response:
    """Answer once a worker has finished something that the last results lacked, or time is up."""
    client = visitors.of(token).clients.get(waiting.client)
    if jobs := client.jobs.awaited if client else []:
        done = [asyncio.wrap_future(job.done) for job in jobs]
        await asyncio.wait(done, timeout=waiting.seconds, return_when=asyncio.FIRST_COMPLETED)
    elif client:
        await asyncio.sleep(waiting.seconds)
    return JSONResponse({})
