"""What a question gives, without its results. The styles are in ui/static/lesson.css."""

from collections.abc import Iterable, Sequence
from html import escape

from gnnviz.figures import maths

NOTE = "Answer the question, and the results appear here."


def cards(given: Iterable[tuple[str, str]]) -> str:
    """Each is a title, and markup."""
    shown = "".join(f"<section><h3>{escape(title)}</h3>{body}</section>" for title, body in given)
    return f'<div class="givens">{shown}</div>{note()}'


def note() -> str:
    return f'<p class="faint waiting">{NOTE}</p>'


def words(text: str) -> str:
    """Plain text, with formulas between dollar signs."""
    return f"<p>{maths.sentence(text, tall=True)}</p>"


def each(texts: Sequence[str]) -> str:
    return "".join(map(words, texts))
