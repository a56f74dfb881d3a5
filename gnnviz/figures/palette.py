"""Every colour that carries a meaning."""

_DARK, _LIGHT = "#14181d", "#ffffff"

# (fill, ink) for classes, by number and then round again. The first seven are Okabe and Ito's
# colour-blind-safe set. A class always wears its number too, so no colour has to be told apart.
CLASSES = (
    ("#0072b2", _LIGHT),
    ("#c9500a", _LIGHT),
    ("#2fb98c", _DARK),
    ("#f0e442", _DARK),
    ("#cc79a7", _DARK),
    ("#56b4e9", _DARK),
    ("#e69f00", _DARK),
    ("#6a4cbb", _LIGHT),
    ("#b5d97a", _DARK),
    ("#8c5a3c", _LIGHT),
    ("#f7b6c2", _DARK),
    ("#12706b", _LIGHT),
    ("#c5b8f0", _DARK),
    ("#a3225b", _LIGHT),
    ("#9fe3e0", _DARK),
    ("#6f7320", _LIGHT),
    ("#ffcf9e", _DARK),
)

# Signed values. Zero is a faint grey, which suits both themes.
NEGATIVE, POSITIVE = "#3b7dd8", "#e0603a"
ZERO = "rgba(140, 140, 140, 0.12)"
SIGNED = ((0.0, NEGATIVE), (0.5, ZERO), (1.0, POSITIVE))
MAGNITUDE = ((0.0, ZERO), (1.0, "#7a55d6"))
CONTEXT = "#8b929b"


def of_class(number: int) -> tuple[str, str]:
    return CLASSES[number % len(CLASSES)]
