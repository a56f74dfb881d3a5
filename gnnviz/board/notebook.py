"""The board in a notebook's output: a picture, which a script swaps for the page in a frame.

The frame keeps the board's keys and styles apart from the notebook's, and from other boards'.
"""

import base64
import io
from html import escape

from gnnviz.board import page, pictures
from gnnviz.board.source import Source
from gnnviz.exports import PICTURES

_WIDTH = 900  # pixels


def png(source: Source) -> bytes:
    from PIL import Image

    picture = pictures.picture(source.workspace, source.contents, False, False, True)
    image = Image.open(io.BytesIO(PICTURES["png"].write(picture)))
    image.thumbnail((_WIDTH, _WIDTH), Image.Resampling.LANCZOS)
    image.quantize(128).save(small := io.BytesIO(), "png", optimize=True)
    return small.getvalue()


def output(source: Source, verdict: str, link: str | None) -> str:
    """`verdict` is plain text. It goes once the board is up, unless that shows only an excerpt."""
    whole, said = page.page(source)[0], f"<p>{escape(verdict)}</p>"
    address = f"data:image/png;base64,{base64.b64encode(png(source)).decode()}"
    still = f'<img src="{address}" alt="{escape(source.contents.answer)}" width="600"/>'
    anchor = f'<a href="{escape(link or "")}" target="_blank">Open in gnnviz</a>'
    hint = f"<p><small>{anchor}, once you have started it with <code>gnnviz</code></small></p>"
    large = source.workspace.large
    quoted = whole.replace("&", "&amp;").replace('"', "&quot;").replace("<", "&lt;")
    return (
        f'<div><div data-gnnviz-page="{quoted}">{still}{said * (not large)}</div>{said * large}'
        f"{hint * bool(link)}<script>{page.script('cell.js')}</script></div>"
    )
