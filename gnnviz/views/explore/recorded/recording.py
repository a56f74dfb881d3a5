"""The replies that a board would get from the server, worked out in advance.

There is one for each selection of nodes, and a panel for each tab, model and round besides. Pairs
are many, so they are taken a kind at a time, for as long as the time and the size allow.
`static/recorded.js` looks them up by the same keys.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, combinations, count, islice, product
from typing import Any, get_args

import numpy as np
from pydantic import TypeAdapter

from gnnviz import limits
from gnnviz.errors import InputError, listed
from gnnviz.jobs.progress import report
from gnnviz.views.explore import actions, columns, excerpts, results
from gnnviz.views.explore.constants import constants
from gnnviz.views.explore.panels import markup as panels
from gnnviz.views.explore.recorded import slots
from gnnviz.views.explore.recorded.source import Source
from gnnviz.views.explore.summaries import Summary
from gnnviz.views.shell.packing import as_json, pack
from gnnviz.views.workspace import Selection, Workspace
from gnnviz.views.workspace.analysis import Analysis
from gnnviz.views.workspace.sent import for_browser
from gnnviz.views.workspace.stored import to_file
from gnnviz.views.workspace.workspace import Tab

_CHANGE: TypeAdapter[actions.Change] = TypeAdapter(actions.Change)
_SMALL_NODES = 40  # in both graphs
_SMALL_BYTES, _BYTES = 490_000, 3_000_000  # of the page; what it says was left out comes on top
# The most of each kind that are attempted, which bounds the time.
_VERDICTS, _SINGLES, _NUMBERS = 600, 2_000, 500_000
_PANELS = {"why": 9_000, "trees": 1_000, "working": 1_000}
_TABS = {"why": "Why?", "trees": "Subtrees", "working": "the arithmetic"}
_FILE_BYTES, _WEIGHTS_BYTES = 5_000_000, 150_000
_EXCERPT = "Counts and verdicts are of the whole. Only one neighbourhood is drawn."
_ELSEWHERE = panels.note("This page leaves out the explanation of these nodes.")
_APART = panels.note("This page explains these two nodes one at a time.")


@dataclass(frozen=True)
class Recording:
    packed: str
    left_out: tuple[str, ...]  # sentences


def record(source: Source, lesson: dict[str, Any] | None = None, spent: int = 0) -> Recording:
    """A `lesson` fixes the `panel`, as in the app. The rest of the page takes `spent` bytes."""
    recorder = _Recorder(source, lesson)
    recorder.room -= spent
    recorder.workspace_file()
    if source.workspace.large:
        recorder.excerpt()
    else:
        recorder.whole()
    return Recording(recorder.packed(), tuple(recorder.said))


def _name(selection: Selection) -> str:
    return " ".join(sorted(f"{'AB'[g]}{v}" for g, v in selection))


def _for_browser(workspace: Workspace, variant: int) -> dict[str, Any]:
    return for_browser(workspace, lambda graph: "excerpt") | {"variant": variant}


class _Recorder:
    def __init__(self, source: Source, lesson: dict[str, Any] | None) -> None:
        self.source, self.lesson, self.workspace = source, lesson, source.workspace
        self.tabs: Sequence[str] = get_args(Tab)
        if lesson:
            self.tabs = [lesson["panel"]] if lesson["panel"] else []
        self.texts = {"hidden": panels.HIDDEN, "elsewhere": _ELSEWHERE, "apart": _APART}
        self.texts["unfilled"] = panels.note("This page leaves out this node's numbers.")
        self.missing: list[str] = []
        self.remarks: list[str] = []
        self.layers: dict[tuple[int, int], slots.Layer] = {}
        self.selecting = cache(source.selecting)
        self.nodes = [
            (g, v) for g, graph in enumerate(self.workspace.graphs) for v in range(len(graph))
        ]
        self.room = _SMALL_BYTES if len(self.nodes) <= _SMALL_NODES else _BYTES
        self.numbers = count(1)  # of variants

    @property
    def said(self) -> list[str]:
        missing = f"To keep it small, this page leaves out {listed(self.missing)}."
        return ([missing] if self.missing else []) + self.remarks

    def packed(self) -> str:
        data = {
            **constants(),
            "state": _for_browser(self.workspace, 0),
            "lesson": self.lesson,
            "recorded": {"leftOut": " ".join(self.said)},
        }
        return pack(data, self.texts)

    def workspace_file(self) -> None:
        files = self.source.files
        if sum(map(len, files.values())) > (
            _WEIGHTS_BYTES if self.room <= _SMALL_BYTES else _BYTES
        ):
            files = {}
            self.remarks.append(
                "Its workspace file leaves out the trained weights, for their size."
            )
        if self.source.examined:
            self.remarks.append("Its workspace file names your module, and holds none of its code.")
        try:
            file = to_file(replace(self.workspace, depth=self.workspace.depth or None), files)
            limits.check(len(file), _FILE_BYTES, "bytes")
        except InputError:
            self.missing.append("the workspace file")
        else:
            self.texts["file"] = file.decode()

    def excerpt(self) -> None:
        shown = self.source.contents
        sizes = (shown.caption or "").partition(". ")[0]
        self.results(self.workspace, replace(shown, caption=f"{sizes}. {_EXCERPT}"))
        found = zip(shown.columns, self.source.summaries, strict=True)
        done = [(column["title"], one) for column, one in found if isinstance(one, Summary)]
        self.texts["excerpt"] = excerpts.panel(self.workspace, done)
        self.missing += ["the nodes that are not drawn", "embeddings", "explanations"]

    def openings(self, remedied: bool) -> columns.Contents:
        """The selection that it opens on, and none. Returns the contents for none."""
        first = self.source.analysis
        bare = self.selecting(()) if self.workspace.selection else first
        plain = self.source.contents if bare is first else columns.contents(bare)
        for analysis, shown in {bare: plain, first: self.source.contents}.items():
            for tab in self.tabs:
                self.texts |= self.panels(analysis, tab, panels.markup)
            if shown.offer and shown.offer["buttons"]:
                offer = self.remedies(analysis.workspace, shown.offer, remedied)
                shown = replace(shown, offer=offer)
            self.results(analysis.workspace, shown)
        return plain

    def remedies(self, workspace: Workspace, offer: dict[str, Any], pressable: bool) -> Any:
        """Each button leads to a variant of the board, whose keys begin with its number."""
        texts: dict[str, str] = {}
        buttons = []
        for title, about, action in (
            offer["buttons"] if pressable and not self.source.examined else ()
        ):
            changed = actions.apply(_CHANGE.validate_python(action), workspace)
            variant, number = (
                _Recorder(replace(self.source, workspace=changed), self.lesson),
                next(self.numbers),
            )
            variant.openings(remedied=False)
            variant.vectors()
            variant.texts["workspace"] = as_json(_for_browser(changed, number))
            texts |= {f"{number}#{key}": text for key, text in variant.texts.items()}
            buttons.append((title, about, {"variant": number}))
        if buttons and self.take(texts):
            return offer | {"buttons": buttons}
        titles = ", ".join(title for title, *_ in offer["buttons"])
        return {"lead": f"To try in the app: {titles}.", "buttons": []}

    def whole(self) -> None:
        opening, plain = self.workspace.selection, self.openings(remedied=True)

        def others(selections: Iterable[Selection]) -> list[Selection]:
            return [selection for selection in selections if _name(selection) != _name(opening)]

        singles = others((node,) for node in self.nodes)
        pairs = others(islice(combinations(self.nodes, 2), _VERDICTS + 2))
        # In the order in which a reader would miss them.
        tabs = [tab for tab in self.tabs if tab in panels.OF_NODES]
        distances = {key: text for key, text in self.texts.items() if key.startswith("embeddings|")}
        self.texts |= {key: text.partition("<details>")[0] for key, text in distances.items()}
        first = [tab for tab in tabs[:1] if self.singly(singles, tab)]
        self.note(self.vectors(), "each node's vector")
        compared = self.note(
            len(pairs) <= _VERDICTS and self.take(dict(self.verdicts(p, plain) for p in pairs)),
            "comparisons of two nodes that you pick",
        )
        for tab in first * compared:
            self.paired(pairs, tab)
        others_too = [tab for tab in tabs[1:] if self.singly(singles, tab)]
        if "why" in first:
            numbers = (layer.arithmetic().items() for layer in self.layers.values())
            self.note(
                self.take(dict(chain.from_iterable(numbers))),
                "the numbers under Why? for other nodes",
            )
        self.note(self.take(distances), "the distances between classes")
        for tab in others_too * compared:
            self.paired(pairs, tab)

    def note(self, kept: bool, what: str) -> bool:
        self.missing += [what] if not kept else []
        return kept

    def singly(self, singles: Sequence[Selection], tab: str) -> bool:
        return self.note(self.explanations(singles, tab), f"{_TABS[tab]} for other nodes")

    def paired(self, pairs: Sequence[Selection], tab: str) -> None:
        self.note(self.explanations(pairs, tab), f"{_TABS[tab]} for two nodes side by side")

    def take(self, texts: dict[str, str]) -> bool:
        """All of them, if they fit."""
        before, self.texts = self.texts, self.texts | texts
        if texts and len(self.packed()) > self.room:
            self.texts = before
        return self.texts is not before

    def reply(self, workspace: Workspace, shown: columns.Contents) -> tuple[str, str]:
        return f"results|{_name(workspace.selection)}", as_json(results.reply(workspace, shown))

    def results(self, workspace: Workspace, shown: columns.Contents) -> None:
        self.texts.update([self.reply(workspace, shown)])

    def verdicts(self, pair: Selection, plain: columns.Contents) -> tuple[str, str]:
        analysis = self.selecting(pair)
        return self.reply(analysis.workspace, columns.contents(analysis, plain))

    def views(self, tab: str) -> list[tuple[int, int]]:
        """Each model and round."""
        analysis = self.source.analysis
        models = max(analysis.model_count, 1) if tab in panels.OF_A_MODEL else 1
        return list(product(range(models), range(analysis.depth + 1)))

    def panels(self, analysis: Analysis, tab: str, markup: Callable[..., str]) -> dict[str, str]:
        name = _name(analysis.workspace.selection) if tab in panels.OF_NODES else ""
        return {
            f"{tab}|{model}|{k}|{name}": markup(analysis, tab, k, model)
            for model, k in self.views(tab)
        }

    def with_slots(self, analysis: Analysis, tab: str, k: int, index: int) -> str:
        done = analysis.results[1 + index].forward if analysis.model_count else None
        if tab != "why" or not k or not done:
            return panels.markup(analysis, tab, k, index)
        if (index, k) not in self.layers:
            self.layers[index, k] = slots.Layer(analysis, index, done, k)
        return self.layers[index, k].panel(analysis)

    def explanations(self, selections: Sequence[Selection], tab: str) -> bool:
        results = self.source.analysis.results[1:][: self.source.analysis.model_count]
        of_wl = tab == "why" and not (results and all(result.forward for result in results))
        one_each = len(selections) <= len(self.nodes)  # which fills the slots, and costs more
        most = _PANELS["trees" if of_wl else tab]
        if len(selections) * len(self.views(tab)) > (_SINGLES if one_each else most):
            return False
        texts: dict[str, str] = {}
        for i, selection in enumerate(selections):
            report(i / len(selections), "Explaining")
            texts |= self.panels(self.selecting(selection), tab, self.with_slots)
        for layer in self.layers.values():
            texts |= layer.fillings if tab == "why" else {}
        return self.take(texts)

    def vectors(self) -> bool:
        """One for each class, to the three digits that are shown."""
        analysis, rows = self.source.analysis, {}
        for column, result in enumerate(analysis.results):
            for k, numbers in enumerate(analysis.numbers(result) if result.embeddings else ()):
                assert result.embeddings
                used, members = np.unique(numbers.numbers, return_index=True)
                for number, row in zip(used, result.embeddings(k)[members], strict=True):
                    rows[f"vector|{column}|{k}|{number}"] = row
        if sum(row.size for row in rows.values()) > _NUMBERS:
            return False
        return self.take(
            {key: as_json(list(map(_rounded, row.tolist()))) for key, row in rows.items()}
        )


def _rounded(x: float) -> float:
    return int(x) if x.is_integer() and abs(x) < 1e15 else float(f"{x:.3g}")
