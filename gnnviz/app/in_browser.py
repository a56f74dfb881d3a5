"""Text that the browser keeps, so that it outlives a reload and a restart of the server."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from gnnviz.app import widgets


@dataclass
class Kept:
    """It is empty until the browser has reported, and follows changes made in other tabs."""

    name: str
    text: str = ""
    writes: int = 0
    session: str = field(default_factory=lambda: secrets.token_hex(4))

    def write(self, text: str) -> None:
        if text != self.text:
            self.text, self.writes = text, self.writes + 1

    def sync(self) -> None:
        """Call it once in each run, after any `write`. It draws nothing."""
        key = f"kept-{self.name}"

        def found() -> None:
            sent = st.session_state[key].get("found")
            if sent and sent["writes"] == self.writes:
                self.text = str(sent["text"])

        widgets.component("kept")(data=vars(self), key=key, on_found_change=found)


def kept(name: str) -> Kept:
    found: Kept = st.session_state.setdefault(f"in-browser-{name}", Kept(name))
    return found
