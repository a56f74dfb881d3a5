"""Which of a race's models can learn its task, as far as is known yet."""

import math

from gnnviz.models.architectures import distinct_titles, listed_titles
from gnnviz.studies.training import summary
from gnnviz.studies.training.records import History


def answer(history: History) -> str:
    """The ceilings before the start, the leader on the way, and the winner at the end."""
    if not history.epochs:
        return "Working out what each of them could learn…"
    if history.finished:
        return summary.winner(history)
    if history.done:
        return _leader(history)
    return _ceilings(history) if history.overviews[0].classes else _baseline(history)


def _ceilings(history: History) -> str:
    overview, titles = history.overviews[0], distinct_titles(history.plan.models)
    by_level: dict[float, list[str]] = {}
    for title, ceiling in zip(titles, overview.ceilings, strict=True):
        by_level.setdefault(ceiling, []).append(title)
    best, *others = sorted(by_level, reverse=True)
    guess = overview.constant["train"].value
    if best <= guess + 1e-12:
        return f"None: whatever their weights, they cannot beat the {guess:.1%} of a blind guess."
    if not others:
        who = "each" if titles[1:] else titles[0]
        return f"What {who} can tell apart allows {best:.1%}. Start, to see how much is learnt."
    whose = {level: listed_titles(names) for level, names in by_level.items()}
    rest = "; ".join(f"{whose[level]} can never pass {level:.1%}" for level in others)
    return f"{whose[best]} could get up to {best:.1%} right. {rest}. Press Start to see."


def _baseline(history: History) -> str:
    overview = history.overviews[0]
    error = summary.of_constant(history, overview.measure)["test"].show(overview.measure)
    return (
        f"To have learnt anything, a model must beat always answering the mean: a test "
        f"{summary.measure_name(overview)} of {error}. Press Start to see."
    )


def _leader(history: History) -> str:
    overview, last = history.overviews[-1], history.epochs[-1]
    split, sign = "test" if overview.held_out else "train", 1 if overview.classes else -1
    scores = {
        title: summary.figures([by_split], overview.measure)[split]
        for title, by_split in zip(distinct_titles(history.plan.models), last.scores, strict=True)
        if by_split
    }
    if not scores:
        return "None of them, with these settings."
    best = max(scores.values(), key=lambda figure: sign * figure.mean)
    leaders = [title for title, score in scores.items() if math.isclose(score.mean, best.mean)]
    verb = "are level" if leaders[1:] else "leads" if len(scores) > 1 else "goes on"
    return (
        f"So far {listed_titles(leaders)} {verb}, with a "
        f"{'test' if overview.held_out else 'training'} "
        f"{summary.measure_name(overview)} of {best.show(overview.measure, sign > 0)}."
    )
