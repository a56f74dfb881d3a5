"""Figures from the papers, as published. Their protocols differ from ours."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Published:
    source: str
    protocol: str
    figures: dict[str, str]


_SETS = ("MUTAG", "PROTEINS", "IMDB-BINARY", "NCI1", "REDDIT-BINARY")
_TABLE_1 = {
    "WL subtree kernel": ("90.4 ± 5.7", "75.0 ± 3.1", "73.8 ± 3.9", "86.0 ± 1.8", "81.0 ± 3.1"),
    "GIN-0": ("89.4 ± 5.6", "76.2 ± 2.8", "75.1 ± 5.1", "82.7 ± 1.7", "92.4 ± 2.5"),
    "GIN-ε": ("89.0 ± 6.0", "75.9 ± 3.8", "74.3 ± 5.1", "82.7 ± 1.6", "92.2 ± 2.3"),
    "Sum, one layer": ("90.0 ± 8.8", "76.2 ± 2.6", "74.1 ± 5.0", "82.0 ± 1.5", "90.0 ± 2.7"),
    "Mean, MLP": ("83.5 ± 6.3", "75.5 ± 3.4", "73.7 ± 3.7", "80.9 ± 1.8", "50.0 ± 0.0"),
    "Mean GCN": ("85.6 ± 5.8", "76.0 ± 3.2", "74.0 ± 3.4", "80.2 ± 2.0", "50.0 ± 0.0"),
    "Max, MLP": ("84.0 ± 6.1", "76.0 ± 3.2", "73.2 ± 5.8", "77.8 ± 1.3"),
    "Max, one layer": ("85.1 ± 7.6", "75.9 ± 3.2", "72.3 ± 5.3", "77.7 ± 1.5"),
}
_FAIR = {"PROTEINS": "73.3 ± 4.0", "IMDB-BINARY": "71.2 ± 3.9", "NCI1": "80.0 ± 1.4"}
_PNA = Published(
    "Corso et al. (2020): log10 MSE, read off a plot",
    "They train on 5,120 graphs for up to 10,000 epochs, with shared layers, a GRU and a Set2Set "
    "readout, on graphs from their own generator. Expect their order here, not their figures.",
    {"PNA": "≈ −2.97", "PNA, no scalers": "≈ −2.67", "GCN": "≈ −1.90", "GIN": "≈ −1.86"},
)


def for_task(name: str) -> list[Published]:
    """The published results for a built-in task or a data set, by its name."""
    if name.startswith("multitask"):
        return [_PNA]
    if name not in _SETS:
        return []
    column = _SETS.index(name)
    found = [
        Published(
            f"Xu et al. (2019), Table 1: accuracy on {name}, %",
            "Over 10 folds, at the epoch where the averaged held-out curve peaks. With no separate "
            "test set, that is optimistic. IMDB-BINARY uses degree features.",
            {model: row[column] for model, row in _TABLE_1.items() if column < len(row)},
        )
    ]
    if name in _FAIR:
        protocol = "With model selection kept apart from the test set, as it is here."
        found.append(Published("Errica et al. (2020): accuracy, %", protocol, {"GIN": _FAIR[name]}))
    return found
