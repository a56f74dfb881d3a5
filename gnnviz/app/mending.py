"""Changes to Streamlit that it has no setting for. They tie us to its version."""

from typing import Any

from streamlit import net_util
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunner, ScriptRunnerEvent
from streamlit.runtime.state import SafeSessionState
from uvicorn.protocols.http import h11_impl

_LONGEST_REQUEST = 2**21 + 2**16  # bytes of its head: the longest address that a browser sends
_clear_queue = AppSession._clear_queue
_handle_event = AppSession._handle_scriptrunner_event_on_event_loop
_call_callbacks = SafeSessionState.on_script_will_rerun


def mend_streamlit() -> None:
    # On meeting a foreign Origin, it would ask an outside service for this machine's address.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    # This lets a link that is too long get as far as its refusal.
    vars(h11_impl).update(DEFAULT_MAX_INCOMPLETE_EVENT_SIZE=_LONGEST_REQUEST)
    AppSession._clear_queue = _clear_queue_but_keep_fragments  # type: ignore[method-assign]
    AppSession._handle_scriptrunner_event_on_event_loop = _handle_late_events  # type: ignore[method-assign]
    SafeSessionState.on_script_will_rerun = _finish_callbacks  # type: ignore[method-assign]


def _clear_queue_but_keep_fragments(
    self: AppSession, fragment_ids_this_run: list[str] | None = None
) -> None:
    """Before a fragment runs again, Streamlit drops its unsent elements, but keeps those of the
    fragments inside it. The browser then crashes on children with no parent, as when a button in
    a dialog is pressed just as a progress bar appears.

    So nothing is dropped. The queue is still cleared, of no fragment, or the new run's elements
    would take the places of the old run's, and the browser would remove them as stale.
    """
    _clear_queue(self, None if fragment_ids_this_run is None else [])


def _handle_late_events(
    self: AppSession,
    sender: ScriptRunner | None,
    event: ScriptRunnerEvent,
    *details: Any,
    **named: Any,
) -> None:
    """If a rerun is asked for just as a run ends, Streamlit ignores that run's last messages. With
    `fastReruns` off, runs never overlap, so those are in order and are needed."""
    if event is not ScriptRunnerEvent.SHUTDOWN:
        sender = self._scriptrunner
    _handle_event(self, sender, event, *details, **named)


def _finish_callbacks(self: SafeSessionState, *states: Any, **named: Any) -> None:
    """A run gives way to a newer message at any use of the session's state, even before or inside
    a callback. That callback is never called again, so the user's click or key would be lost.

    A callback that draws, as under a progress bar, can still be stopped there.
    """
    give_way = self._yield_callback
    vars(self).update(_yield_callback=lambda: None)
    try:
        _call_callbacks(self, *states, **named)
    finally:
        vars(self).update(_yield_callback=give_way)
