import streamlit as st

from gnnviz.ui import widgets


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
