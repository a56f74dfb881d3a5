"""A lesson's words as HTML. Its Markdown can hold no markup or image of its own."""

import re
from collections.abc import Mapping
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from gnnviz.figures import maths

TERM = re.compile(r"\[\[(?P<term>[^]|<>]+)(?:\|(?P<shown>[^]<>]+))?\]\]")  # [[class|classes]]
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


def _formula(state: StateInline, silent: bool) -> bool:
    """TeX between dollar signs, which Markdown's own rules must not touch."""
    if not (match := maths.INLINE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = maths.formula(match[1])
    state.pos = match.end()
    return True


_MARKDOWN.inline.ruler.before("escape", "formula", _formula)


def paragraphs(text: str, terms: Mapping[str, str]) -> str:
    def explained(match: re.Match[str]) -> str:
        about = escape(terms[match["term"]])
        return (
            f'<span class="term" tabindex="0" role="term" data-explanation="{about}" '
            f'aria-description="{about}">{match["shown"] or match["term"]}</span>'
        )

    return TERM.sub(explained, _MARKDOWN.render(text))


def inline(text: str) -> str:
    """For a button, where a term has no explanation."""
    return str(
        _MARKDOWN.renderInline(TERM.sub(lambda match: match["shown"] or match["term"], text))
    )


def feedback(right: bool | None, markup: str) -> str:
    """None is for a solution that was asked for."""
    lead = {True: "Right.", False: "Not yet.", None: "The answer."}[right]
    body = markup.replace("<p>", f"<p><b>{lead}</b> ", 1)
    return (
        f'<div class="feedback {"wrong" if right is False else "right"}" role="status">{body}</div>'
    )
