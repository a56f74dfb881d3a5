"""The room's address, and what the server keeps for its visitors. Nothing here opens a socket."""

import socket
from collections import OrderedDict
from types import SimpleNamespace

import psutil
import pytest

import gnnviz
from gnnviz import InputError, addresses, limits
from gnnviz.app import visitors
from gnnviz.formats.data_sets import DataSet
from gnnviz.graphs.graph import Collection


def test_the_rooms_address_comes_from_the_interfaces(monkeypatch):
    hosts = {
        "lo": "127.0.0.1",
        "docker0": "192.0.2.1",
        "eth0": "198.51.100.9",
        "wlan0": "203.0.113.7",
    }
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in hosts.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in hosts}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.delattr(socket, "socket")
    assert addresses.room_hosts("0.0.0.0") == ["203.0.113.7", "192.0.2.1"]
    assert addresses.room_hosts("203.0.113.7") == ["203.0.113.7"]
    assert addresses.room_hosts("127.0.0.1") == addresses.room_hosts("localhost") == []


@pytest.mark.parametrize("url", ["gnn.example", "ftp://a.example", "http://a:x", "http://a/?b"])
def test_a_bad_public_url(url):
    with pytest.raises(InputError, match="needs an address such as"):
        addresses.checked_url(url)


def test_uploads_of_those_who_left_make_room_and_others_never_do(monkeypatch):
    data_set, collection = DataSet("Some", b"EhEG"), Collection.of("Some", gnnviz.load("c6"))
    gone, here = visitors.Visitor(seen=-1e9), visitors.Visitor()
    for visitor in (gone, here):
        key = visitor.keep_data_set(data_set, collection)
    monkeypatch.setattr(visitors, "_visitors", OrderedDict(here=here, gone=gone))
    monkeypatch.setattr(limits, "HELD_BYTES", 2 * here.weight)
    visitors.make_room(here.weight)
    assert (list(gone.data_sets), list(here.data_sets)) == ([], [key])
    with pytest.raises(InputError, match="The server holds at most"):
        visitors.make_room(here.weight + 1)
    assert here.data_sets.use(key).collection is collection
    with pytest.raises(InputError, match="no longer holds that data set"):
        gone.data_sets.use(key)


@pytest.mark.parametrize("page", ["", "train"])
@pytest.mark.parametrize(
    ("in_use", "public", "room", "shared"),
    [
        ("http://localhost:8501", None, None, "http://localhost:8501"),
        ("http://localhost:8501/gnn", None, None, "http://localhost:8501/gnn"),
        ("http://localhost:8501/gnn", None, "http://192.0.2.1:8501", "http://192.0.2.1:8501/gnn"),
        ("https://a.example/gnn", "https://a.example/gnn", None, "https://a.example/gnn"),
        ("https://a.example/gnn", "https://a.example", None, "https://a.example/gnn"),
        ("http://localhost:8501", "https://a.example/gnn", None, "https://a.example/gnn"),
    ],
)
def test_a_shared_link_has_the_sub_path_once(page, in_use, public, room, shared):
    for address in (f"{in_use}/{page}", f"{in_use}/{page}".rstrip("/")):
        assert addresses.shared_url(address, page, public, room) == f"{shared}/{page}"


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_a_network"),
    [
        ("LOCALHOST.:8501", True, True),
        ("gnn.localhost", True, True),
        ("Gnn.example:443", True, True),
        ("192.0.2.1:8501", False, True),
        ("[2001:db8::1]:8501", False, True),
        ("lab-3:8501", False, True),
        ("lab-3.local", False, True),
        ("lab-3.campus.example", False, True),
        ("lab-3.other.example", False, False),
        ("127.0.0.1.other.example", False, False),
        ("a.gnn.example", False, False),
        ("[", False, False),
        (":8501", False, False),
    ],
)
def test_the_names_of_a_server(host, on_loopback, on_a_network, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Lab-3.campus.example")
    for address in ("127.0.0.1", "localhost", "::1"):
        assert addresses.names_server(host, address, "gnn.example") is on_loopback
    for address in ("0.0.0.0", "::", "198.51.100.9"):
        assert addresses.names_server(host, address, "gnn.example") is on_a_network
