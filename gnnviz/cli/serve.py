"""`serve`: run the Streamlit app in this process."""

import os
import socket
import sys
import threading
import time
import webbrowser
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from gnnviz import addresses, limits
from gnnviz.cli import flags
from gnnviz.cli.user_module import models_in
from gnnviz.comparison.methods import served
from gnnviz.errors import InputError, quoted
from gnnviz.models.architectures import PRESETS
from gnnviz.models.embeddings.module_files import is_reference

_PACKAGE = Path(__file__).resolve().parents[1]
_FIRST_PORT = 8501


def add_to(commands: Any) -> None:
    command = commands.add_parser("serve", help="open the app", allow_abbrev=False)
    command.add_argument(
        "--host",
        nargs="?",
        default="127.0.0.1",
        const="0.0.0.0",
        help="the address to listen on (default: this machine only; with no value: every one)",
    )
    command.add_argument("--port", type=int, help="default: the first free one from 8501")
    command.add_argument("--no-browser", action="store_true", help="do not open a browser")
    command.add_argument("--data", metavar="DIR", help="a folder of data sets and lessons to offer")
    command.add_argument(
        "--public-url",
        metavar="URL",
        help="the address that others reach the app at, for links and QR codes",
    )
    command.add_argument(
        "--embeddable",
        action="store_true",
        help="let uploads work in another site's frame; this needs HTTPS",
    )
    about = f"{flags.ABOUT_MODULES}, to offer on every page. Repeat it for several."
    command.add_argument("--model", action="append", metavar="M", help=about)
    flags.add_weights(command)
    flags.add_device(command)
    command.set_defaults(run=run)


def offer_modules(names: Sequence[str], weights: Sequence[str] | None) -> None:
    """Load each module once, so that a mistake shows now, and make them the server's."""
    if presets := [name for name in names if not is_reference(name)]:
        raise InputError(
            f"serve --model takes FILE.py:NAME, not {quoted(presets[0])}. Presets are always there."
        )
    # A module must not share its title with any preset, since all of those are on offer.
    modules = models_in([*names, *PRESETS], weights)[: len(names)]
    for module in modules:
        module.recipe(0)
        if module.weights and not Path(module.weights).is_file():
            raise InputError(f"There is no file {quoted(module.weights, 200)}.")
    served.offer(modules)


def run(arguments: Namespace) -> None:
    offer_modules(arguments.model or [], arguments.weights)
    if arguments.data is not None:
        if not Path(arguments.data).is_dir():
            raise InputError(f"--data needs a folder, and {arguments.data} is not one.")
        os.environ["GNNVIZ_DATA"] = str(Path(arguments.data).resolve())
    port = _free_port(arguments.host, arguments.port)
    if arguments.device != "auto":
        from gnnviz.devices import resolve

        os.environ["GNNVIZ_DEVICE"] = str(resolve(arguments.device))

    local = addresses.EVERYWHERE.get(arguments.host, arguments.host)
    public = addresses.checked_url(arguments.public_url) if arguments.public_url else ""
    room = [
        addresses.url_of(host, port) + _sub_path() for host in addresses.room_hosts(arguments.host)
    ]
    os.environ["GNNVIZ_PUBLIC_URL"], os.environ["GNNVIZ_ROOM_URL"] = public, "".join(room[:1])
    if arguments.embeddable and (public or room) and not public.startswith("https:"):
        raise InputError(
            "--embeddable needs a --public-url that starts with https, since browsers keep a "
            "frame's cookies only over HTTPS."
        )
    advice = _advice(public, room, arguments.host)
    if served.names():
        advice.insert(0, f"Your modules: {', '.join(served.names())}")
    threading.Thread(
        target=_announce, args=(local, port, advice, arguments.no_browser), daemon=True
    ).start()
    print("Starting gnnviz…", flush=True)

    from streamlit.web.cli import main as streamlit

    # A wheel carries app.py inside the package; a checkout has it at the top.
    app = next(p for p in (_PACKAGE / "_app/app.py", _PACKAGE.parent / "app.py") if p.exists())
    options = {
        "server.address": arguments.host,
        "server.port": port,
        "browser.serverAddress": urlsplit(public).hostname or local,  # an allowed origin
        "logger.hideWelcomeMessage": "true",
    }
    if arguments.embeddable:
        options |= {"server.xsrfCookieSameSite": "none", "server.xsrfCookiePartitioned": "true"}
    words = ["run", str(app), *(f"--{name}={value}" for name, value in options.items())]
    streamlit(words, prog_name="streamlit")  # which ends quietly on Ctrl-C


def _sub_path() -> str:
    path = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    return path and f"/{path}"


def _free_port(host: str, wanted: int | None) -> int:
    if wanted is not None:
        limits.check_whole(wanted, 1, 65535, "The port")
    for port in range(_FIRST_PORT, _FIRST_PORT + 100) if wanted is None else [wanted]:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        else:
            return port
    raise InputError(f"Cannot listen on {host}, port {wanted or _FIRST_PORT}: {reason}.")


def _advice(public: str, room: list[str], host: str) -> list[str]:
    lines = [f"Share {public or room[0]} with others"] if public or room else []
    if room[1:] and not public:
        lines.append(
            f"If they cannot reach it, pass one of these as --public-url: {' '.join(room[1:])}"
        )
    if host in addresses.EVERYWHERE and not room:
        lines.append("This machine is on no network, so nobody else can reach it yet.")
    if room:
        lines.append("There is no login: anyone on this network can use it.")
    return lines


def _announce(host: str, port: int, advice: list[str], quiet: bool) -> None:
    """Print the address, and open it, once the server answers."""
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.2)
    address = addresses.url_of(host, port) + _sub_path()
    print(f"gnnviz is at {address} (Ctrl-C stops it)", *advice, sep="\n", flush=True)
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {
        *os.environ
    }
    if not quiet and has_screen:
        webbrowser.open(address)
