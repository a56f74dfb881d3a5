"""A link that others can open, with its QR code."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from gnnviz.addresses import is_local, shared_url
from gnnviz.app import frame, server, widgets
from gnnviz.app.cookie import embeddable
from gnnviz.views.explore.recorded.page import snippet

WIDTH = 300
_SCANNABLE = 1200  # characters; past this a phone cannot make out the code on a projector
_LONG = 2000


def address() -> str:
    """Of this page, as others can reach it."""
    return shared_url(
        st.context.url or "", frame.page_path(), server.public_url(), server.room_url()
    )


def link(query: Mapping[str, str], holds: str) -> Any:
    """Returns the container beside the QR code, for anything more."""
    url = f"{address()}?{urlencode(query)}"
    scannable = len(url) <= _SCANNABLE
    row = st.container(horizontal=True, width=WIDTH * (1 + scannable) + 20 * scannable)
    with (words := row.container(width=WIDTH, gap="xsmall")):
        st.code(url, language=None)
        if is_local(urlsplit(url).hostname):
            st.markdown(
                "**It only works on this machine.** To open the app to a room, start it with "
                "`gnnviz serve --host`."
            )
        cut = ", and some chat programs may cut it short" * (len(url) > _LONG)
        too_long = f" At {len(url):,} characters it is too long for a QR code{cut}."
        st.caption(holds + too_long * (not scannable))
    if scannable:
        code = segno.make(url, error="l", micro=False)
        picture = code.svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr")
        with row.container(width=WIDTH):
            widgets.figure(
                f'<div role="img" aria-label="The link as a QR code">{picture}</div>', "qr"
            )
    if st.toggle("Embed the live app", key="embed-live"):
        uploads = "" if embeddable() else " Uploads there need `gnnviz serve --embeddable`."
        st.caption(f"For a course page. It works while this server runs.{uploads}")
        st.code(snippet(url), language=None, wrap_lines=True, height=130, width=2 * WIDTH)
    return words
