"""Marks as a standalone TikZ document that needs only the fonts that every TeX has."""

import re
import unicodedata

from anyascii import anyascii

from gnnviz import limits
from gnnviz.exports.marks import Arrowheads, Curves, Drawing, Lines, Mark, Shape

_POINT = 0.75  # points a pixel
_SEGMENTS = 8  # in one path, since TikZ copies a path each time that it grows

_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho"
_GREEK += " varsigma sigma tau upsilon varphi chi psi omega"
_CAPITALS = r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P - \Sigma T \Upsilon \Phi X"
_CAPITALS += r" \Psi \Omega"
_MATHS = {chr(0x3B1 + i): "\\" + name for i, name in enumerate(_GREEK.split())}
_MATHS |= {chr(0x391 + i): rf"\mathsf{{{name}}}" for i, name in enumerate(_CAPITALS.split())}
_MATHS |= {"ο": "o", "<": "<", ">": ">", "|": "|", "−": "-", "{": r"\{", "}": r"\}"}
_MATHS |= {"\\": r"\backslash", "×": r"\times", "·": r"\cdot", "≤": r"\le", "≥": r"\ge"}
_MATHS |= {"≠": r"\ne", "≈": r"\approx", "→": r"\to", "±": r"\pm", "∞": r"\infty", "°": r"^\circ"}
_PLAIN = {character: f"${code}$" for character, code in _MATHS.items()}
_PLAIN |= {character: "\\" + character for character in "#%&_"}
_PLAIN |= {"$": r"{\char36}", "~": r"\~{}", "^": r"\^{}", '"': "{''}", "`": r"\`{}", "-": "{-}"}
_PLAIN |= {"–": "{--}", "—": "{---}", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}"}
_PLAIN |= {"…": r"\dots{}", "ß": r"\ss{}", "ı": r"\i{}", "ł": r"\l{}", "Ł": r"\L{}"}
_PLAIN |= {
    c: rf"\{name}{{}}" for c, name in zip("øØæÆœŒ", ("o", "O", "ae", "AE", "oe", "OE"), strict=True)
}
_RAISED = re.compile("([⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+)")
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def escape(text: str) -> str:
    """The text as TeX. Characters that TeX's own fonts lack are transliterated."""
    pieces = _RAISED.split(unicodedata.normalize("NFC", text))
    spelled = ("".join(map(_character, piece)) for piece in pieces)
    return "".join(rf"\textsuperscript{{{x}}}" if i % 2 else x for i, x in enumerate(spelled))


def _character(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if " " <= character <= "~":
        return character
    if character.isascii():  # a control character
        return " "
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and base in _MATHS and base.isalpha():
        return _PLAIN[base]
    if marks and base.isascii() and base.isalpha():  # TeX cannot stack accents
        return rf"\{_ACCENTS[marks[-1]]}{{{base}}}" if marks[-1] in _ACCENTS else base
    similar = unicodedata.normalize("NFKC", character)  # such as 2 for ²
    return escape(similar if similar != character else anyascii(character))


def render(drawing: Drawing) -> bytes:
    limits.check(drawing.count, limits.TIKZ_MARKS, "marks", "As TikZ, the picture")
    limits.check(
        int(drawing.height), limits.TIKZ_HEIGHT, "pixels of height", "As TikZ, the picture"
    )
    colours: dict[str, str] = {}
    body = [line for mark in drawing.marks for line in _commands(mark, colours)]
    lines = [
        "% Drawn by gnnviz. Compile with pdflatex, or copy the colours and the tikzpicture.",
        r"\documentclass{standalone}",
        r"\usepackage{tikz}",
        *(
            rf"\definecolor{{{name}}}{{HTML}}{{{code[1:].upper()}}}"
            for code, name in colours.items()
        ),
        r"\begin{document}",
        rf"\begin{{tikzpicture}}[x={_POINT}pt, y=-{_POINT}pt, inner sep=0.4pt,",
        r"    text size/.style={font=\sffamily, scale=#1/10},",
        r"    bold size/.style={font=\sffamily\bfseries, scale=#1/10}]",
        rf"\useasboundingbox (0,0) rectangle ({drawing.width:.0f},{drawing.height:.0f});",
        *body,
        r"\end{tikzpicture}",
        "\\end{document}\n",
    ]
    return "\n".join(lines).encode()


def _path(segment: list[float]) -> str:
    if len(segment) == 4:
        return "({:.1f},{:.1f})--({:.1f},{:.1f})".format(*segment)
    x1, y1, x, y, x2, y2 = segment  # TikZ has only cubic curves
    cubic = x1, y1, (x1 + 2 * x) / 3, (y1 + 2 * y) / 3, (x2 + 2 * x) / 3, (y2 + 2 * y) / 3, x2, y2
    form = "({:.1f},{:.1f}) .. controls ({:.1f},{:.1f}) and ({:.1f},{:.1f}) .. ({:.1f},{:.1f})"
    return form.format(*cubic)


def _commands(mark: Mark, colours: dict[str, str]) -> list[str]:
    def named(code: str) -> str:
        return colours.setdefault(code, f"gnnviz{len(colours)}")

    if isinstance(mark, Lines | Curves):
        start = rf"\draw[{named(mark.colour)}, line width={mark.width * _POINT:.2f}pt]"
        parts = list(map(_path, mark.segments.tolist()))
        chunks = (parts[i : i + _SEGMENTS] for i in range(0, len(parts), _SEGMENTS))
        return [f"{start} {' '.join(chunk)};" for chunk in chunks]
    if isinstance(mark, Arrowheads):
        form = "({:.1f},{:.1f})--({:.1f},{:.1f})--({:.1f},{:.1f})--cycle"
        return [
            rf"\fill[{named(mark.colour)}] {form.format(*row)};" for row in mark.segments.tolist()
        ]
    x, y = mark.x, mark.y
    if isinstance(mark, Shape):
        r, fill = mark.radius, f", fill={named(mark.fill)}" if mark.fill else ""
        square = f"({x - r:.1f},{y - r:.1f}) rectangle ({x + r:.1f},{y + r:.1f})"
        path = square if mark.square else f"({x:.1f},{y:.1f}) circle ({r * _POINT:.2f}pt)"
        line = f"draw={named(mark.outline)}, line width={mark.width * _POINT:.2f}pt"
        return [rf"\draw[{line}{fill}] {path};"]
    options = [
        f"text={named(mark.colour)}",
        f"{'bold' if mark.bold else 'text'} size={mark.size * _POINT:.1f}",
        "anchor=base west" if mark.align == "left" else "anchor=base",
        *(["fill=white"] if mark.halo else []),
    ]
    node = rf"\node[{', '.join(options)}] at ({x:.1f},{y:.1f}) {{{escape(mark.text)}}};"
    # The text as it was, for an author whose fonts can set it.
    return [node if mark.text.isascii() else f"{node} % {mark.text}"]
