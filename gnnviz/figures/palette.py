"""Every colour that carries a meaning."""

_DARK, _LIGHT = "#14181d", "#ffffff"

# (fill, ink) for classes, by number and then round again. The first seven follow Okabe and Ito's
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
NEUTRAL = ("#5b6470", _LIGHT)  # (fill, ink) for a number, which has no class

# Lines in a plot, with a dash each for those who cannot tell the colours apart.
SERIES = ("#2f86cf", "#d9631e", "#1a9466", "#b5589a", "#8a6fe0")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
SCHEMES = {"sum": SERIES[1], "mean": SERIES[2], "log-scaled mean": SERIES[0]}

# Models, by their place in a line-up, which stand beside classes.
# These are the hues that Okabe and Ito's set leaves
# free, at a lightness that carries white text and shows on both themes. A model's mark is square.
MODELS = ("#8a4bf0", "#4f8200", "#d11d8f", "#857060", "#1f7f9b", "#b3382c", "#3d55c8", "#8f7400")

_LABELS = {
    **{name: i for i, name in enumerate(("blue", "red", "green", "yellow", "pink"))},
    **{letter: i for i, letter in enumerate("abcdefghijkl")},
    **{str(i + 1): i for i in range(2000)},  # classes that were brought from Explore
}


def of_label(label: str) -> tuple[str, str]:
    """The same colour for a label wherever it appears."""
    return of_class(_LABELS.get(label, sum(map(ord, label))))


def of_class(number: int) -> tuple[str, str]:
    return CLASSES[number % len(CLASSES)]
