"""The question that a page opens with, and its answer."""

from html import escape

import streamlit as st

_QUESTION = "font-size:1.45rem;font-weight:700;line-height:1.25;margin:0;padding:0"
_ANSWER = "font-size:1.05rem;line-height:1.35;margin:0;overflow-wrap:anywhere"


def show(question: str, answer: str) -> None:
    """Both are plain text."""
    st.html(
        f'<h1 style="{_QUESTION}">{escape(question)}</h1>'
        f'<p class="gnnviz-answer" role="status" style="{_ANSWER}">{escape(answer)}</p>'
    )
