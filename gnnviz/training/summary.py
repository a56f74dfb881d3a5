"""A race's results, as means and standard deviations over its seeds or folds."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gnnviz.training.records import History, Scores


@dataclass(frozen=True)
class Figure:
    mean: float
    std: float | None  # the sample's; None for one value

    @classmethod
    def of(cls, values: Sequence[float]) -> "Figure":
        return cls(
            float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else None
        )

    def show(self, accuracy: bool) -> str:
        scale, places = (100, 1) if accuracy else (1, 2)
        spread = "" if self.std is None else f" ± {scale * self.std:.{places}f}"
        return f"{scale * self.mean:.{places}f}{spread}{'%' * accuracy}".replace("-", "−")


def figures(scores: Sequence[Scores]) -> dict[str, Figure]:
    """By split."""
    return {
        name: Figure.of([own[name].value for own in scores])
        for name in (scores[0] if scores else ())
    }


def of_model(history: History, model: int) -> dict[str, Figure]:
    """Training at the last epoch, and the other splits at the best validation epoch."""
    return figures([{**o.best, "train": o.last["train"]} for o in history.outcomes(model)])


def of_kernel(history: History) -> dict[str, Figure]:
    return figures([epoch.kernel for epoch in history.epochs if epoch.kernel])


def of_constant(history: History) -> dict[str, Figure]:
    return figures([overview.constant for overview in history.overviews])


def ceiling(history: History, model: int | None) -> float | None:
    """The mean over the splits so far: a model's own ceiling, or with None WL's."""
    values = [
        o.wl_ceiling if model is None else o.ceilings[model] for o in history.overviews if o.classes
    ]
    return float(np.mean([value for value in values if value is not None])) if values else None


def as_csv(history: History) -> str:
    """One row for each repeat, epoch, model and split. It holds none of the user's text."""
    first, text = history.overviews[0], io.StringIO()
    measures = (
        ["accuracy"] if first.classes else ["log10_mse", *(f"log10_mse {t}" for t in first.targets)]
    )
    writer = csv.writer(text)
    writer.writerow(["repeat", "epoch", "model", "name", "split", "loss", *measures])
    for epoch in history.epochs:
        for i, (spec, scores) in enumerate(zip(history.plan.models, epoch.scores, strict=True), 1):
            for name, score in (scores or {}).items():
                writer.writerow(
                    [
                        epoch.repeat + 1,
                        epoch.number,
                        i,
                        spec.title,
                        name,
                        score.loss,
                        score.value,
                        *score.errors,
                    ]
                )
    return text.getvalue()
