"""The question that a page opens with, and its answer."""

from html import escape

import streamlit as st

from gnnviz.app import stage


def show(question: str, answer: str) -> None:
    """Both are plain text."""
    answer = "" if stage.hides() else answer
    st.html(
        f'<h1 class="gnnviz-question">{escape(question)}</h1>'
        f'<p class="gnnviz-answer" role="status">{escape(answer)}</p>'
    )
