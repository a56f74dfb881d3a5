"""TeX as MathML, which browsers typeset by themselves."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

# As in Pandoc, so that "$5 or $6" is not a formula.
INLINE = re.compile(r"\$(?=\S)([^$]{1,400})(?<=\S)\$(?!\d)")
_NOT_MATHS = ("href", "style", "class", "id", "xmlns")  # a lesson file's TeX could set these


@lru_cache(maxsize=1024)
def formula(tex: str, tall: bool = False) -> str:
    """With `tall`, fractions keep their full size. What is not TeX is shown as it was typed."""
    try:
        root = convert_to_element(tex)
    except Exception:  # the library's errors share no class
        return f"<code>{escape(tex)}</code>"
    root.set("displaystyle", str(tall).lower())
    for element in root.iter():
        element.text = element.text and unescape(element.text)
        element.attrib = {k: v for k, v in element.items() if k not in _NOT_MATHS}
    return tostring(root, "unicode", short_empty_elements=False)


def sentence(text: str, tall: bool = False) -> str:
    """Plain text, with formulas between dollar signs."""
    parts = INLINE.split(text)
    return "".join(formula(p, tall) if i % 2 else escape(p) for i, p in enumerate(parts))
