import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import streamlit as st

from gnnviz.app import downloads, widgets
from gnnviz.errors import InputError


@pytest.fixture
def run(monkeypatch):
    """One run of a page with one button, after a click on it. Gives the addresses announced."""
    clicks, announced = [], {}
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(st, "button", lambda _, on_click, **__: clicks.append(on_click))
    monkeypatch.setattr(
        widgets, "component", lambda *_, **__: lambda data, key: announced.update(data)
    )

    def run(make, click=False):
        announced.clear()
        if click:
            clicks[-1]()
        downloads.button("Save", make, "a.txt")
        downloads.announce()
        return list(announced)

    return run


def collect(address):
    request = SimpleNamespace(path_params={"secret": address.rpartition("/")[2]})
    with ThreadPoolExecutor() as other:  # Playwright may have a loop running on this thread
        answer = other.submit(asyncio.run, downloads.route().endpoint(request)).result()
    return answer.status_code, answer.body.decode()


def test_a_file_is_that_of_the_clicks_own_run_and_is_given_once(run):
    assert run(lambda: "before") == []
    [address] = run(lambda: "at the click", click=True)
    assert run(lambda: "after") == [address]
    assert collect(address) == (200, "at the click")
    assert (collect(address)[0], run(lambda: "after")) == (404, [])


def test_an_order_goes_with_its_session(run):
    run(str)
    [address] = run(str, click=True)
    st.session_state.clear()
    assert collect(address)[0] == 404


@pytest.mark.parametrize(("kind", "status"), [(InputError, 422), (KeyError, 500)])
def test_only_a_message_meant_for_users_reaches_the_page(run, caplog, kind, status):
    def make():
        raise kind("The cause.")

    run(make)
    [address] = run(make, click=True)
    answered, text = collect(address)
    assert answered == status
    assert ("The cause." in text, "The cause." in caplog.text) == (status == 422, status == 500)
