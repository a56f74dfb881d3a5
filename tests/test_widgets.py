import pytest
import streamlit as st
from gnnviz.app.load import datasets
from streamlit.runtime.scriptrunner import StopException

from gnnviz.app import server, visitors, widgets


def test_only_a_real_change_to_the_current_widget_is_reported(monkeypatch):
    """A late message about the example menu once reopened the example, over the user's drawing."""
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(st, "html", lambda _: None)
    reported = []
    old = widgets.bound("example", "karate", reported.append)
    st.session_state[old["key"]] = "karate"
    old["on_change"]()
    new = widgets.bound("example", None, reported.append)
    st.session_state[old["key"]] = "frucht"
    old["on_change"]()
    assert (reported, new["key"] != old["key"]) == ([], True)
    st.session_state[new["key"]] = "karate"
    new["on_change"]()
    assert reported == ["karate"]


def test_a_data_set_whose_loading_was_interrupted_is_loaded_by_the_next_run(monkeypatch, tmp_path):
    (tmp_path / "some.zip").touch()
    tries = []

    def load(*_, size):
        tries.append(size)
        if len(tries) == 1:
            raise StopException

    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(st, "selectbox", lambda _, options, *__, **___: options[0])
    monkeypatch.setattr(server, "data_folder", lambda: tmp_path)
    monkeypatch.setattr(visitors, "current", visitors.Visitor)
    monkeypatch.setattr(datasets, "_open", load)
    with pytest.raises(StopException):
        datasets.open_collection()
    for _ in range(2):
        datasets.open_collection()
    assert len(tries) == 2
