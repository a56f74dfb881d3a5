r"""Formulas as MathML, which browsers typeset by themselves.

The notation is a small part of TeX: ^, _, braces, \frac, \sqrt, \left with \right, \sum and
\text. Greek letters and other signs are written as they are, and several Latin letters in a row are
one upright name, such as ln. Anything else is shown as it was typed.
"""

import re
from collections import deque
from html import escape

# As in Pandoc, so that "$5 or $6" is not a formula.
INLINE = re.compile(r"\$(?=\S)([^$]{1,400})(?<=\S)\$(?!\d)")
_TOKEN = re.compile(r"\\text\{[^{}]*\}|\\?[A-Za-z]+|\d+(?:[.,]\d+)*|\S")
_DEEPEST = 20
_FIXED = {
    r"\sum": '<mo largeop="false">∑</mo>',
    "-": "<mo>−</mo>",
    "/": '<mo lspace="0.1em" rspace="0.1em">/</mo>',
}


def formula(tex: str, tall: bool = False) -> str:
    """With `tall`, fractions keep their full size."""
    return f'<math displaystyle="{str(tall).lower()}">{_row(deque(_TOKEN.findall(tex)), 0)}</math>'


def sentence(text: str, tall: bool = False) -> str:
    """Plain text, with formulas between dollar signs."""
    parts = INLINE.split(text)
    return "".join(formula(p, tall) if i % 2 else escape(p) for i, p in enumerate(parts))


def _row(tokens: deque[str], depth: int, end: str = "") -> str:
    items: list[str] = []
    while tokens and (token := tokens.popleft()) != end:
        if token in ("^", "_") and items and tokens:
            tag = "msup" if token == "^" else "msub"
            items[-1] = f"<{tag}>{items[-1]}{_next(tokens, depth)}</{tag}>"
        elif token in ("-", "−") and items and items[-1] == "<mo>=</mo>":
            items.append('<mo form="prefix">−</mo>')
        else:
            items.append(_atom(token, tokens, depth))
    return f"<mrow>{''.join(items)}</mrow>"


def _next(tokens: deque[str], depth: int) -> str:
    return _atom(tokens.popleft(), tokens, depth + 1) if tokens else "<mrow></mrow>"


def _atom(token: str, tokens: deque[str], depth: int) -> str:
    if depth < _DEEPEST and (nested := _nested(token, tokens, depth)):
        return nested
    if token in _FIXED:
        return _FIXED[token]
    if token.startswith(r"\text{"):
        return f"<mtext>{escape(token[6:-1]).replace(' ', '&nbsp;')}</mtext>"
    if token[0].isdigit():
        return f"<mn>{token}</mn>"
    if token.isalpha() and len(token) > 1 and tokens and tokens[0][0].isalnum():  # as in "ln 18"
        return f'<mrow><mi>{token}</mi><mspace width="0.17em"></mspace></mrow>'
    if token.isalpha():
        return f"<mi>{token}</mi>"
    if token in "()[]":
        return f'<mo stretchy="false">{token}</mo>'
    return f"<mo>{escape(token)}</mo>"


def _nested(token: str, tokens: deque[str], depth: int) -> str | None:
    if token == "{":
        return _row(tokens, depth + 1, "}")
    if token == r"\left" and tokens:
        opening, inside = escape(tokens.popleft()), _row(tokens, depth + 1, r"\right")
        closing = escape(tokens.popleft()) if tokens else ""
        return f"<mrow><mo>{opening}</mo>{inside}<mo>{closing}</mo></mrow>"
    if token == r"\frac":
        return f"<mfrac>{_next(tokens, depth)}{_next(tokens, depth)}</mfrac>"
    if token == r"\sqrt" and tokens and tokens[0] == "[":
        tokens.popleft()
        order = _row(tokens, depth + 1, "]")
        return f"<mroot>{_next(tokens, depth)}{order}</mroot>"
    return f"<msqrt>{_next(tokens, depth)}</msqrt>" if token == r"\sqrt" else None
