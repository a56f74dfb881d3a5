import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.scriptrunner import ScriptRunnerEvent, StopException

from gnnviz.ui import server, visitors, widgets
from gnnviz.ui.load import datasets
from gnnviz.ui.mending import mend_streamlit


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


def test_a_nested_fragments_elements_never_arrive_without_their_parents():
    queue = ForwardMsgQueue()
    for fragment, path in (("dialog", [2, 0]), ("progress", [2, 0, 0])):
        message = ForwardMsg(metadata={"delta_path": path})
        message.delta.fragment_id = fragment
        message.delta.add_block.SetInParent()
        queue.enqueue(message)
    mend_streamlit()
    session = SimpleNamespace(_browser_queue=queue)
    AppSession._clear_queue(session, ["dialog"])
    assert [message.delta.fragment_id for message in queue._queue] == ["dialog", "progress"]
    AppSession._clear_queue(session, None)
    assert queue.is_empty()


def test_a_fragments_elements_are_never_sent_as_part_of_its_last_run():
    def button(label):
        element = {"fragment_id": "dialog", "new_element": {"button": {"label": label}}}
        return ForwardMsg(metadata={"delta_path": [2, 0]}, delta=element)

    mend_streamlit()
    queue = ForwardMsgQueue()
    first = [button("old"), ForwardMsg(script_finished="FINISHED_FRAGMENT_RUN_SUCCESSFULLY")]
    for message in first:
        queue.enqueue(message)
    AppSession._clear_queue(SimpleNamespace(_browser_queue=queue), ["dialog"])
    queue.enqueue(button("new"))
    assert queue.flush() == [*first, button("new")]


def test_a_runs_last_messages_are_sent_though_the_next_run_has_begun():
    sent, old, new = [], object(), object()
    session = SimpleNamespace(_scriptrunner=new, _state=None, _enqueue_forward_msg=sent.append)
    last = ForwardMsg(metadata={"delta_path": [0, 1]})

    async def arrive():
        session._event_loop = asyncio.get_running_loop()
        handle = AppSession._handle_scriptrunner_event_on_event_loop
        handle(session, old, ScriptRunnerEvent.ENQUEUE_FORWARD_MSG, last)
        handle(session, old, ScriptRunnerEvent.SHUTDOWN)

    mend_streamlit()
    with ThreadPoolExecutor() as thread:  # a browser's event loop may be running on this one
        thread.submit(asyncio.run, arrive()).result()
    assert (sent, session._scriptrunner) == ([last], new)
