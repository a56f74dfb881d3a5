"""What an exported page holds, and a static server to put it on."""

import base64
import gzip
import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

NASTY = ('</script><img src=x onerror="alert(1)">', "<!--0 cell-->", "$x$ & `y` \u2028\U0001f600")


def unpacked(page):
    """Its data, and its texts by key."""
    packed = re.search(r'data-packed="([^"]*)"', page)[1]
    whole, pieces, texts = json.loads(gzip.decompress(base64.b64decode(packed))), [], {}
    for key, recorded_text in whole["texts"]:
        pieces += [piece for piece in recorded_text if isinstance(piece, str)]
        texts[key] = "".join(p if isinstance(p, str) else pieces[p] for p in recorded_text)
    return whole["data"], texts


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, host="127.0.0.1"):
    """The host "localhost" is another site than 127.0.0.1, to a browser."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://{host}:{server.server_port}"
        server.shutdown()
