"""The board in a notebook's output: a picture, which a script swaps for the page in a frame.

The frame keeps the board's keys and styles apart from the notebook's, and from other boards'.
"""

import base64
import io
from html import escape

from gnnviz.exports import PICTURES
from gnnviz.views.explore import pictures
from gnnviz.views.explore.recorded import page
from gnnviz.views.explore.recorded.source import Source

_WIDTH = 700  # pixels


def _png(source: Source) -> bytes:
    from PIL import Image

    picture = pictures.picture(source.workspace, source.contents, False, False, True)
    image = Image.open(io.BytesIO(PICTURES["png"].write(picture)))
    image.thumbnail((_WIDTH, _WIDTH), Image.Resampling.LANCZOS)
    image.quantize(128).save(small := io.BytesIO(), "png", optimize=True)
    return small.getvalue()


def bundle(source: Source, verdict: str, link: str | None) -> dict[str, str]:
    """`verdict` is plain text. It goes once the board is up, unless that shows only an excerpt."""
    picture, said = base64.b64encode(_png(source)).decode(), f"<p>{escape(verdict)}</p>"
    about = escape(source.contents.answer)
    still = f'<img src="data:image/png;base64,{picture}" alt="{about}"/>'
    anchor = f'<a href="{escape(link or "")}" target="_blank">Open in gnnviz</a>'
    hint = f"<p><small>{anchor}, once you have started it with <code>gnnviz</code></small></p>"
    # As base64 the page is safe from whatever rewrites a notebook's HTML, or looks for TeX in it.
    whole, large = base64.b64encode(page.file(source)).decode(), source.workspace.large
    inside, outside = ("", said) if large else (said, "")
    script = page.script("views/explore/recorded/cell.js")
    html = (
        f'<div><div data-gnnviz-page="{whole}">{still}{inside}</div>{outside}'
        f"{hint if link else ''}<script>{script}</script></div>"
    )
    return {"text/html": html, "image/png": picture}
