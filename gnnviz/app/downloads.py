"""Download buttons. A file is made when it is asked for.

Streamlit's own button bypasses the rerun, so a quick click gets the file for the previous choices,
or none, since any visitor's rerun may discard it. Here a click is an ordinary one, which arrives in
order. It places an order, which `static/download.js` collects from `route`.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from gnnviz.app import widgets
from gnnviz.errors import InputError

_ADDRESS = "_download"  # relative, so that it works under any base path
_FAULT = "That failed, through a fault in gnnviz. The server's log has more."


@dataclass
class _Order:
    name: str
    make: Callable[[], bytes | str]
    announced: bool = False


# By secret. Each belongs to a session's state, and goes with it.
_uncollected: WeakValueDictionary[str, _Order] = WeakValueDictionary()


def button(label: str, make: Callable[[], bytes | str], name: str, **options: Any) -> None:
    """`make` is called on another thread, so it may not draw."""

    def place() -> None:
        secret = secrets.token_urlsafe()
        _own()[secret] = _uncollected[secret] = _Order(name, make)

    st.button(label, key=f"download-{name}", on_click=place, **options)
    for order in _own().values():
        if order.name == name and not order.announced and not options.get("disabled"):
            order.make = make  # the click's came from the run before


def announce(key: str = "downloads") -> None:
    """Tell the browser what to collect. It hears of an order on every run until it has."""
    orders = _own()
    for secret in [secret for secret in orders if secret not in _uncollected]:
        del orders[secret]
    for order in orders.values():
        order.announced = True
    if orders:
        names = {f"{_ADDRESS}/{secret}": order.name for secret, order in orders.items()}
        widgets.component("download", isolated=False)(data=names, key=key)


def route() -> Route:
    return Route(f"/{{base:path}}{_ADDRESS}/{{secret}}", _collect, methods=["POST"])


def _own() -> dict[str, _Order]:
    orders: dict[str, _Order] = st.session_state.setdefault("orders", {})
    return orders


async def _collect(request: Request) -> Response:
    if not (order := _uncollected.pop(request.path_params["secret"], None)):
        return PlainTextResponse("The server no longer has it. Press the button again.", 404)
    try:
        return Response(await asyncio.to_thread(order.make), media_type="application/octet-stream")
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except Exception:
        logging.getLogger("gnnviz").exception("A download failed.")
        return PlainTextResponse(_FAULT, 500)
