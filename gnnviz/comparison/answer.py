"""Several methods' verdicts as one answer, and each as a few words. No verdict key is shown."""

from collections.abc import Sequence
from typing import Protocol

from gnnviz.comparison.sentences import THE_SAME
from gnnviz.models.architectures import listed_titles

_SHORTFALLS = {  # a badge, and what is said of one model and of several
    "weights": ("not with these weights", *["could, but not with these weights"] * 2),
    "too-shallow": ("needs more layers", "needs more layers", "need more layers"),
    "readout-limit": ("lost in the readout", "loses it in the readout", "lose it in the readout"),
    "architecture-limit": ("never told apart", "never can", "never can"),
}


class Judged(Protocol):
    @property
    def verdict(self) -> str | None: ...
    @property
    def sentence(self) -> str: ...
    @property
    def separated_at(self) -> int | None: ...
    @property
    def reason(self) -> str: ...


Titled = Sequence[tuple[str, Judged]]


def badge(found: Judged, step: str) -> str:
    """A verdict in a few words, such as "told apart in layer 2". `step` is "round" or "layer"."""
    if found.verdict == "separated":
        return f"told apart in {step} {found.separated_at}"
    if found.verdict in _SHORTFALLS:
        return _SHORTFALLS[found.verdict][0]
    if found.verdict == "isomorphic":
        return "the same" if THE_SAME in found.sentence else "alike on these inputs"
    return "never told apart" if found.verdict else ""


def answer(wl: Judged, models: Titled, tests: Titled) -> str:
    """The answer to "can a network tell them apart?", in a sentence or two."""
    if wl.verdict == "isomorphic":
        return f"No. {wl.sentence}"
    if wl.verdict == "wl-limit":
        beyond = _successes(models, "layer")  # as one that treats loops apart may
        return " ".join([*(beyond or ["No."]), wl.sentence, *_successes(tests, "round")])
    if wl.verdict is None:
        return wl.sentence
    said = _successes(models, "layer") or [f"WL can, from round {wl.separated_at}, so some could."]
    if wl.separated_at == 0:
        said = [f"{said[0].removesuffix('.')}: {wl.sentence.partition(': ')[2]}"]
    failures: dict[tuple[str, str], list[str]] = {}
    for title, found in models:
        if found.verdict in _SHORTFALLS:
            failures.setdefault((found.verdict, found.reason), []).append(title)
    # Several reasons would make a paragraph. Each column then gives its own.
    if len(failures) > 1:
        reasons, failures = failures, {}
        for (verdict, _), titles in reasons.items():
            failures.setdefault((verdict, ""), []).extend(titles)
    clauses = [
        f"{listed_titles(titles)} {_SHORTFALLS[verdict][2 if len(titles) > 1 else 1]}"
        + _because(why, len(titles))
        for (verdict, why), titles in failures.items()
    ]
    if clauses:
        said.append("; ".join(clauses) + ".")
    return " ".join(said)


def _because(reason: str, models: int) -> str:
    """The reason as a clause. It is worded for one model, so several get "for each"."""
    if not reason:
        return ""
    return f": for each, {reason}" if models > 1 and reason.startswith("it") else f": {reason}"


def _successes(methods: Titled, step: str) -> list[str]:
    by_step: dict[int, list[str]] = {}
    for title, found in methods:
        if found.verdict == "separated" and found.separated_at is not None:
            by_step.setdefault(found.separated_at, []).append(title)
    clauses = [
        f"{listed_titles(titles)}{' can,' if i == 0 else ''} from {step} {k}"
        for i, (k, titles) in enumerate(sorted(by_step.items()))
    ]
    return [", and ".join(clauses) + "."] if clauses else []
