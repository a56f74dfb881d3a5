"""Neighbourhoods worth comparing."""

from dataclasses import dataclass

from gnnviz.models.aggregation.typed import Kind


@dataclass(frozen=True)
class Preset:
    kind: Kind
    texts: tuple[str, ...]
    look_for: str


def _numbers(left: str, right: str, look_for: str) -> Preset:
    return Preset("numbers", (left, right), look_for)


PRESETS: dict[str, Preset] = {
    "Only a sum or a scaler counts": _numbers(
        "1, 3",
        "1, 1, 3, 3",
        "Doubling the neighbours fools everything but the sum, until a scaler brings in "
        "the degree.",
    ),
    "Same mean, different spread": _numbers(
        "2, 2", "0, 4", "Sum and mean tie. On raw numbers, a max can see what a sum cannot."
    ),
    "Shifted by 2": _numbers("0, 2", "2, 4", "A shift leaves std and every moment as they were."),
    "Only the extremes differ": _numbers(
        "0, 3, 3", "1, 1, 4", "Sum, mean and std tie; min and max do not."
    ),
    "Only the mean differs": _numbers(
        "0, 1, 1, 4", "0, 3, 3, 4", "Min, max and std tie. Of PNA's four, only the mean is left."
    ),
    "Only the std differs": _numbers(
        "0, 2, 2, 4", "0, 0, 4, 4", "Mean, min and max tie. Of PNA's four, only the std is left."
    ),
    "Fools all of PNA": _numbers(
        "0, 0, 3, 3, 4",
        "0, 1, 1, 4, 4",
        "All 12 of PNA's outputs tie, and so does the sum. The third moment does not.",
    ),
    "0.1 + 0.2 against 0.3": _numbers(
        "0.1, 0.2",
        "0.3",
        "Ties are decided exactly, so these sums tie, though in floating point they differ.",
    ),
    "GIN paper, Figure 2": Preset(
        "labels",
        ("a, a, a, a, b, b", "a, a, b", "a, b"),
        "Of four blue and two red, a sum keeps all, a mean keeps 2 : 1, and a max keeps blue "
        "and red.",
    ),
    "GIN paper, Figure 3a": Preset(
        "labels", ("a, a", "a, a, a"), "Mean and max both fail to count."
    ),
    "GIN paper, Figure 3b": Preset(
        "labels", ("c, b", "c, b, b"), "The proportions differ and the set does not: max fails."
    ),
    "GIN paper, Figure 3c": Preset(
        "labels", ("c, b", "c, c, b, b"), "The proportions are equal: mean and max fail."
    ),
    "Vectors with swapped entries": Preset(
        "vectors",
        ("(0, 0) (1, 1)", "(0, 1) (1, 0)"),
        "Aggregators work entry by entry, so all of them tie. That is why a layer maps its "
        "messages first.",
    ),
}
