"""Where others can reach this machine, found from its interfaces. Nothing is contacted."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

from gnnviz.errors import InputError, quoted

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # and where each answers on this machine
_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vmnet|vbox|utun|tun|tap|wg|tailscale|bridge", re.I)


def is_local(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return not host or host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def names_server(host: str, listening_on: str, public_name: str) -> bool:
    """Whether a request's `Host` header is a name of this server, and so of no other site.

    Beyond loopback, any IP address is one. A container or a router may stand in between, and only
    a name can be pointed at another machine.
    """
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    except ValueError:
        return False
    if name and (is_local(name) or name in (listening_on.lower(), public_name.lower())):
        return True
    if is_local(listening_on) and listening_on not in EVERYWHERE:
        return False
    try:
        ipaddress.ip_address(name)
    except ValueError:
        machine = socket.gethostname().lower()
        short = machine.partition(".")[0]
        return name in (machine, short, f"{short}.local")
    return True


def url_of(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def room_hosts(listening_on: str) -> list[str]:
    """The addresses at which the room can reach the server, those of real interfaces first."""
    if listening_on not in EVERYWHERE:
        return [] if is_local(listening_on) else [listening_on]
    import psutil

    family = socket.AF_INET6 if ":" in listening_on else socket.AF_INET
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.match(name)), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == family and not is_local(entry.address)
        if not ipaddress.ip_address(entry.address).is_link_local
    ]
    return [host for _, host in sorted(found, key=lambda pair: pair[0])]


def shared_url(in_use: str, page: str, public: str | None, room: str | None) -> str:
    """A page's address: the public one, else the one in use, unless the room has a better one.

    The app's sub-path is the public address's own if it has one, and else the one in use.
    """
    here = urlsplit(in_use)
    base = urlsplit(public or (room if is_local(here.hostname) else None) or "")
    prefix = base.path or here.path.rstrip("/").removesuffix(f"/{page}")
    origin = base if base.netloc else here
    return f"{origin.scheme}://{origin.netloc}{prefix.rstrip('/')}/{page}"


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        fine = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        fine = False
    if not fine or re.search(r"[?#\s]", url):
        raise InputError(
            f"--public-url needs an address such as https://gnn.example.edu, not {quoted(url)}."
        )
    return url.rstrip("/")
