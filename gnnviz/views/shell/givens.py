"""Cards for what a question gives, without its results."""

from collections.abc import Iterable
from html import escape

from gnnviz.figures import maths
from gnnviz.figures.markup import tag


def cards(*given: tuple[str, str]) -> str:
    """A row of cards, each from a title and its markup."""
    shown = (tag("section", tag("h3", escape(title)), markup) for title, markup in given)
    return tag("div", *shown, class_="givens")


def words(text: str) -> str:
    """A paragraph of plain text, with formulas between dollar signs."""
    return tag("p", maths.sentence(text, tall=True))


def each(texts: Iterable[str]) -> str:
    return "".join(map(words, texts))
