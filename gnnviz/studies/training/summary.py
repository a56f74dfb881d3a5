"""A race's results, as means and standard deviations over its seeds or folds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gnnviz.errors import counted, quoted
from gnnviz.models.architectures import distinct_titles, listed_titles
from gnnviz.studies.training import provenance
from gnnviz.studies.training.predictions import about_far
from gnnviz.studies.training.records import History, Measure, Overview, Scores
from gnnviz.studies.training.splits import RANDOM


@dataclass(frozen=True)
class Figure:
    mean: float
    std: float | None  # the sample's; None for one value

    @classmethod
    def of(cls, values: Sequence[float]) -> "Figure":
        return cls(
            float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else None
        )

    def show(self, measure: Measure, accuracy: bool = False) -> str:
        """The figure as text. An error in the target's units gets three significant digits."""
        if measure == "auc":
            return f"{self.mean:.3f}" + ("" if self.std is None else f" ± {self.std:.3f}")
        scale, places = (100, 1) if accuracy else (1, 2)
        if measure != "value" and not 1e-4 <= self.mean < 1e7:
            return f"{self.mean:.2e}" + ("" if self.std is None else f" ± {self.std:.1e}")
        if measure != "value":
            places = max(2 - math.floor(math.log10(self.mean)), 0)
        spread = "" if self.std is None else f" ± {scale * self.std:,.{places}f}"
        return f"{scale * self.mean:,.{places}f}{spread}{'%' if accuracy else ''}".replace("-", "−")


def figures(scores: Sequence[Scores], measure: Measure = "value") -> dict[str, Figure]:
    """The mean and spread of a measure, by split. A test with one class has no AUC to count."""
    found = {
        name: [value for run in scores if (value := getattr(run[name], measure)) is not None]
        for name in (scores[0] if scores else ())
    }
    return {name: Figure.of(values) for name, values in found.items() if values}


def of_model(history: History, model: int, measure: Measure = "value") -> dict[str, Figure]:
    """A model's figures: training at the last epoch, and the rest at the best by validation."""
    return figures([{**o.best, "train": o.last["train"]} for o in history.outcomes(model)], measure)


def of_kernel(history: History, measure: Measure = "value") -> dict[str, Figure]:
    return figures(history.kernel, measure)


def of_constant(history: History, measure: Measure = "value") -> dict[str, Figure]:
    return figures([overview.constant for overview in history.overviews], measure)


def ceiling(history: History, model: int | None) -> float | None:
    """The mean over the splits so far: a model's own ceiling, or with None WL's."""
    values = [
        o.wl_ceiling if model is None else o.ceilings[model] for o in history.overviews if o.classes
    ]
    return float(np.mean([value for value in values if value is not None])) if values else None


def columns(overview: Overview) -> list[tuple[Measure, str]]:
    """The measure and the split for each column of a table of results."""
    splits = list(overview.sizes) if overview.held_out else ["train"]
    found: list[tuple[Measure, str]] = [(overview.measure, split) for split in splits]
    if overview.measure == "rmse":
        found.append(("mae", "test"))
    if overview.has_auc and overview.held_out:
        found.append(("auc", "test"))
    return found


def cells(overview: Overview, figures: Callable[[Measure], dict[str, Figure]]) -> list[str]:
    """One row of a table of results, with a cell for each of `columns`."""
    found = ((figures(measure).get(split), measure) for measure, split in columns(overview))
    return [
        score.show(measure, bool(overview.classes)) if score else "" for score, measure in found
    ]


def subject(history: History) -> str:
    """What the race is of, in a few words."""
    overview, plan = history.overviews[0], history.plan
    kind = counted(len(overview.classes), "class", "classes") if overview.classes else "numbers"
    if plan.settings.log_target:
        kind = "its logarithm"
    parts = [f"target {quoted(overview.column, 60)} as {kind}"] if overview.column else []
    if plan.features:
        parts.append(f"features {quoted(plan.features)}")
    if plan.settings.split != RANDOM:
        parts.append(f"split {quoted(plan.settings.split)}")
    parts += [counted(plan.settings.depth, "layer"), counted(plan.settings.epochs, "epoch")]
    return f"{overview.title}: {', '.join(parts)}"


def measure_name(overview: Overview) -> str:
    """The name of the main measure, for the middle of a sentence."""
    return overview.measure_title.replace("Accuracy", "accuracy").replace("Mean", "mean")


def kernel_title(overview: Overview) -> str:
    return f"WL kernel with {'an SVM' if overview.classes else 'ridge regression'}"


def winner(history: History) -> str:
    """Who won a finished race, on the test split if there is one, and how sure that is."""
    overview, titles = history.overviews[0], distinct_titles(history.plan.models)
    split, accuracy = "test" if overview.held_out else "train", bool(overview.classes)
    sign, measure = 1 if accuracy else -1, overview.measure
    found = {title: of_model(history, m, measure).get(split) for m, title in enumerate(titles)}
    scores = {title: figure for title, figure in found.items() if figure}
    if not scores:
        return "No model finished."
    best = max(scores.values(), key=lambda figure: sign * figure.mean)
    leaders = [title for title, score in scores.items() if math.isclose(score.mean, best.mean)]
    lead = f"a {'test' if overview.held_out else 'training'} {measure_name(overview)} of "
    result = lead + best.show(measure, accuracy)
    constant, kernel = of_constant(history, measure)[split], of_kernel(history, measure).get(split)

    def beats(a: Figure, b: Figure) -> bool:
        return sign * a.mean > sign * b.mean + 1e-12 * abs(b.mean)

    gaps = [abs(best.mean - score.mean) for title, score in scores.items() if title not in leaders]
    if kernel and beats(kernel, best) and beats(kernel, constant):
        text = (
            f"The WL kernel baseline wins, with {lead}{kernel.show(measure, accuracy)}. The best "
            f"network, {listed_titles(leaders[:1])}, has {best.show(measure, accuracy)}."
        )
        gaps, best = [abs(kernel.mean - best.mean)], kernel
    elif not beats(best, constant):
        guess = "the majority class" if accuracy else "the mean"
        return f"No model beats always answering {guess}. The best has {result}."
    else:
        verb = "tie" if leaders[1:] else "wins" if titles[1:] else "finishes"
        text = f"{listed_titles(leaders)} {verb}, with {result}."
    if gaps and best.std is not None and min(gaps) < best.std:
        text += " The lead is smaller than the spread between runs."
    elif gaps and best.std is None and overview.held_out:
        units = counted(overview.sizes[split], "node" if overview.on_nodes else "graph")
        text += f" That is one run, tested on {units}."
    return text


def leader(history: History) -> int:
    """The model with the best test score so far, as `winner` judges it. Of equals, the first."""
    overview = history.overviews[0]
    split, sign = "test" if overview.held_out else "train", 1 if overview.classes else -1
    scores = {
        model: sign * figure.mean
        for model in range(len(history.plan.models))
        if (figure := of_model(history, model, overview.measure).get(split))
    }
    return max(scores, key=scores.__getitem__, default=0)


def scored(history: History) -> dict[str, int]:
    """The rows in each part of the first run. With folds, the test is that of all the folds."""
    sizes, overviews = history.overviews[0].sizes, history.overviews
    tests = overviews if history.plan.settings.folds else overviews[:1]
    tested = sum(overview.sizes["test"] for overview in tests)
    return provenance.scored(sizes["train"], sizes["validation"], tested)


def auc_runs(history: History, model: int) -> int:
    """How many runs or folds the model's test AUC covers: those whose test has both classes."""
    return sum(outcome.best["test"].auc is not None for outcome in history.outcomes(model))


def by_task(history: History, model: int) -> list[dict[str, object]]:
    """For each of several targets: its name, and its test RMSE and AUC where a test has it."""
    tests = [outcome.best["test"] for outcome in history.outcomes(model)]

    def mean(values: Sequence[float | None]) -> float | None:
        known = [value for value in values if value is not None and not math.isnan(value)]
        return float(np.mean(known)) if known else None

    return [
        {
            "name": name,
            "test_rmse": mean([10 ** (test.errors[task] / 2) for test in tests]),
            "test_auc": mean([test.aucs[task] for test in tests if test.aucs]),
        }
        for task, name in enumerate(history.overviews[0].targets)
    ]


def notes(history: History) -> list[str]:
    """All that is said under a table of results."""
    overview, settings = history.overviews[-1], history.plan.settings
    said = list(overview.notes)
    if overview.homophily is not None:
        about = "that share of edges join nodes of one class"
        said.insert(0, f"Homophily is {overview.homophily:.2f}: {about}.")
    fewest = min(overview.attributes, key=lambda attributes: len(attributes.unused))
    if unused := list(map(quoted, fewest.unused)):
        said.append(f"Not used: {', '.join(unused[:8])}{', …' if unused[8:] else '.'}")
    said += _about_models(history)
    if overview.yes_or_no:
        said.append(
            "Each yes-or-no task is fitted as a number from 0 to 1, and scored on the rows that "
            "have it. The AUC is the mean over the tasks whose test has both answers."
        )
    covered = sum(run.constant["test"].auc is not None for run in history.overviews)
    if history.finished and overview.has_auc and covered < settings.repeats:
        runs = counted(settings.repeats, "fold" if settings.folds else "run")
        said.append(f"The AUC covers {covered} of {runs}: a test with only one class has none.")
    return said


def _about_models(history: History) -> list[str]:
    """Notes on modules that pass their ceiling, and on the graphs far outside training."""
    said = []
    finished = [m for m in range(len(history.plan.models)) if history.outcomes(m)]
    for model in finished:
        best = ceiling(history, model)
        whole = len(history.outcomes(model)) == len(history.overviews)
        if best is not None and whole and of_model(history, model)["train"].mean > best + 1e-9:
            said.append(
                f"{distinct_titles(history.plan.models)[model]} passes its ceiling. Either it sees "
                "more than WL, or its output depends on chance or on the order of the nodes. A "
                "census of it says which."
            )
    return [*said, *about_far(*history.predictions(finished[0]))] if finished else said


def about_predictions(history: History, model: int) -> str:
    """Which weights made a model's predictions, and so why they may differ from the table."""
    overview, settings = history.overviews[0], history.plan.settings
    first, *others = history.outcomes(model)
    if settings.folds:
        return (
            "Each prediction is from the fold that tested it, at its best epoch by validation. "
            "Their score pools the folds, where the table gives the mean of the folds' scores."
        )
    best = figures([first.best], overview.measure)["train"]
    said = (
        f"The predictions are of epoch {first.best_epoch}, the best by validation, whose training "
        f"{measure_name(overview)} is {best.show(overview.measure, bool(overview.classes))}. "
        "The table scores training at the last epoch."
    )
    if others:
        said += f" They are of the first run, and the table gives the mean of {len(others) + 1}."
    return said
