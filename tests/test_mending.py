import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from gnnviz.app.mending import mend_streamlit
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.scriptrunner import RerunData, RerunException, ScriptRunnerEvent
from streamlit.runtime.state import SafeSessionState
from streamlit.testing.v1 import AppTest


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


def overtaken():
    """The browser's next message arrives just as the button's callback begins."""
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    def count():
        get_script_run_ctx().script_requests.request_rerun(RerunData())
        st.session_state["clicks"] += 1

    st.session_state.setdefault("clicks", 0)
    st.button("Count", on_click=count)


def test_a_callback_finishes_though_another_message_has_come():
    mend_streamlit()
    app = AppTest.from_function(overtaken, default_timeout=60).run()
    assert app.button[0].click().run().session_state["clicks"] == 1


def test_a_click_is_taken_in_before_the_run_gives_way_to_the_next():
    mend_streamlit()
    inner = Mock()
    state = SafeSessionState(inner, Mock(side_effect=RerunException(RerunData())))
    state.on_script_will_rerun(click := WidgetStates(widgets=[{"id": "go", "trigger_value": True}]))
    assert inner.on_script_will_rerun.call_args.args == (click,)
    with pytest.raises(RerunException):
        state["anything"]
