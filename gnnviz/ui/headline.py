"""The question that a page opens with, and its answer."""

from html import escape

import streamlit as st


def show(question: str, answer: str) -> None:
    """Both are plain text."""
    st.html(
        f'<h1 class="gnnviz-question">{escape(question)}</h1>'
        f'<p class="gnnviz-answer" role="status">{escape(answer)}</p>'
    )
