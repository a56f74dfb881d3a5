"""What a lesson's file holds. docs/lessons.md describes it for lecturers."""

import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from gnnviz import limits
from gnnviz.comparison.methods import BESIDE_WL, EXACT
from gnnviz.errors import InputError, quoted
from gnnviz.figures.glossary import TERMS
from gnnviz.figures.prose import TERM
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.features import BUILT_IN
from gnnviz.models.aggregation import typed
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.architectures import AGGREGATOR, PRESETS, presets
from gnnviz.studies.by_hand.exercise import Activation
from gnnviz.studies.training.catalogue import TASKS
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.depth.state import DepthState
from gnnviz.views.scalers.state import ScalersState
from gnnviz.views.shell import names
from gnnviz.views.shell.view import among
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace import EMPTY, Selection, Workspace, from_example
from gnnviz.views.workspace.typed_graph import graph_of, simplified
from gnnviz.views.workspace.workspace import Tab


def _known_terms(text: str) -> str:
    for match in TERM.finditer(text):
        if match["term"] not in TERMS:
            raise InputError(f"There is no term {quoted(match['term'])}. Use: {', '.join(TERMS)}.")
    return text


def _spelt_out(title: str) -> str:
    """A graph's title with names such as P5, C6 and K4 in words, for a student."""
    kinds = {"P": "path", "C": "ring", "K": "clique"}
    words = re.sub(r"\b([PCK])(\d+)\b(?!,\d)", lambda m: f"{kinds[m[1]]} of {m[2]}", title)
    return words[:1].upper() + words[1:]


YOURS = "yours"  # in a challenge, the aggregator that the learner has typed
Prose = Annotated[str, Field(min_length=1, max_length=5000), AfterValidator(_known_terms)]
Models = Annotated[tuple[str, ...], names.spelled(names.model_name, limits.MODELS, "models")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class BoardFigure(_Part):
    """Explore's board, from a gallery example or from graphs, with one of its tabs below."""

    view: Literal["graphs"]
    example: str | None = None
    graphs: tuple[str, ...] = Field((), max_length=2)
    models: Models | None = None
    features: str | None = None
    depth: int | None = None
    round: int | None = None
    select: Selection | None = None
    tests: Annotated[tuple[str, ...], among(tuple(BESIDE_WL))] = ()
    fwl: bool = False  # the same as tests = ["2-fwl"]
    panel: Tab | Literal["trees", "working"] | None = None

    @cached_property
    def workspace(self) -> Workspace:
        if self.example and self.example not in EXAMPLES:
            raise InputError(f"There is no example {quoted(self.example)}.")
        base = from_example(self.example) if self.example else Workspace((EMPTY, EMPTY), ())
        if self.graphs:
            a, b, *_ = (*map(graph_of, self.graphs), EMPTY)
            base = base.with_graphs(a, b)
        given: dict[str, Any] = {
            "graphs": tuple(replace(g, title=_spelt_out(g.title)) for g in base.graphs),
            "models": None if self.models is None else presets(*self.models),
            "features": self.features,
            "depth": self.depth,
            "round": self.round,
            "selection": self.select,
            "tab": self.panel if self.panel in ("embeddings", "kernel") else "why",
        }
        chosen = {name: value for name, value in given.items() if value is not None}
        workspace = replace(
            base, **chosen, tests=(*self.tests, *(["2-fwl"] if self.fwl else []))
        ).checked()
        if workspace.large:
            raise InputError(f"A lesson's graph has at most {limits.PAGE_NODES} nodes.")
        if self.features not in (None, workspace.features):
            raise InputError(f"The features are one of: {', '.join(workspace.feature_choices)}.")
        if self.select and self.select != workspace.selection:
            raise InputError("select names a node that the graphs do not have.")
        return workspace

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        _ = self.workspace
        return self


class AggregatorsFigure(_Part):
    """A part of the Aggregators page. `settings` are fields of its state."""

    view: Literal["aggregators"]
    panel: Literal[
        "cards", "table", "fool", "keeps", "code", "epsilon", "layer", "count", "break"
    ] = "table"
    kind: typed.Kind = "numbers"
    multisets: tuple[str, ...] = Field(("1, 3", "2, 2"), min_length=2, max_length=4)
    rows: names.LineUp = ("sum", "mean", "max")
    scalers: Annotated[names.Scalers, Field(min_length=1)] = ("identity",)
    settings: dict[str, Any] = {}

    @property
    def state(self) -> AggregatorsState:
        fields: dict[str, Any] = {"kind": self.kind, "texts": {self.kind: self.multisets}}
        fields["tab"] = "fool" if self.panel == "cards" else self.panel
        fields["line_up"] = self.rows
        if self.panel == "table":
            fields["scalers"] = self.scalers
        return AggregatorsState.model_validate(fields | self.settings)

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        typed.columns([typed.parse(text, self.state.kind) for text in self.multisets])
        return self


class ScalersFigure(_Part):
    """A part of the Scalers page, on one graph."""

    view: Literal["scalers"]
    panel: Literal["curves", "sum", "followers", "depth", "blocks"] = "curves"
    graph: str = "karate"
    settings: dict[str, Any] = {}

    @cached_property
    def workspace(self) -> Workspace:
        return BoardFigure(view="graphs", graphs=(self.graph,)).workspace

    @property
    def state(self) -> ScalersState:
        tab: dict[str, Any] = {} if self.panel == "curves" else {"tab": self.panel}
        return ScalersState(graph=self.graph, **tab | self.settings)

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        _ = self.workspace, self.state
        return self


class RaceFigure(_Part):
    """A race from the Train page."""

    view: Literal["train"]
    task: Annotated[str, AfterValidator(lambda name: _built_in(name))]
    models: Models | None = None
    features: Literal["uniform", "degree", "triangles", "cycles", "4-cliques", "walks"] | None = (
        None
    )
    settings: dict[str, Any] = {}

    @property
    def state(self) -> TrainState:
        usual = TrainState.of(self.task).model_dump()
        if self.models:
            usual["models"] = TASKS[self.task].sized(presets(*self.models))
        usual["settings"] |= self.settings
        return TrainState.model_validate(usual | {"features": self.features})

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        _ = self.state
        return self


def _built_in(task: str) -> str:
    if task not in (names := [name for name, entry in TASKS.items() if entry.make]):
        raise InputError(f"The tasks are {', '.join(names)}.")
    return task


class ByHandFigure(_Part):
    """One layer, worked on typed numbers. W is the identity unless it is given."""

    view: Literal["by-hand"]
    graph: str = "paw"
    model: str = "gin-0"
    x: str
    weights: str = ""
    attention: str = ""
    activation: Activation = "none"
    steps: int = 1
    node: int | None = None  # that is lit up first

    @property
    def state(self) -> ByHandState:
        return ByHandState(**self.model_dump(exclude={"view"}))

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        from gnnviz.studies.by_hand.solution import solve  # SymPy is slow to import

        if (self.node or 0) not in range(len(solve(self.state.exercise()).x)):
            raise InputError("node names a node that the graph does not have.")
        return self


class DepthFigure(_Part):
    """A panel of the Depth page. `settings` are fields of its state."""

    view: Literal["depth"]
    panel: Literal["smoothing", "influence"] = "smoothing"
    graph: str = "barbell"
    models: Annotated[Models, Field(min_length=1)] = ("gcn",)
    settings: dict[str, Any] = {}

    @property
    def state(self) -> DepthState:
        fields = {"panel": self.panel, "graph": self.graph, "models": presets(*self.models)}
        return DepthState.model_validate(fields | self.settings)

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        if self.state.node >= len(self.state.graphs()[0]):
            raise InputError("settings names a node that the graph does not have.")
        return self


Figure = BoardFigure | AggregatorsFigure | ScalersFigure | RaceFigure | ByHandFigure | DepthFigure


class Choice(_Part):
    text: Prose
    right: bool = False
    why: Prose | None = None  # it is wrong


class Question(_Part):
    ask: Prose
    choices: tuple[Choice, ...] = Field(min_length=2, max_length=6)

    @model_validator(mode="after")
    def _has_an_answer(self) -> Self:
        if sum(choice.right for choice in self.choices) != 1:
            raise InputError("Exactly one choice needs right = true.")
        return self


class Challenge(_Part):
    """The learner's two graphs or multisets must differ, fool `fool`, and be seen by `see`."""

    ask: Prose
    fool: tuple[str, ...] = ()
    see: tuple[str, ...] = ()
    same_size: bool = False
    from_round: int = Field(0, ge=0, le=limits.LAYERS)  # WL must not separate them before this
    hint: Prose | None = None
    solution: tuple[str, str]
    formula: str = ""  # the solution's, where `fool` or `see` names the learner's own aggregator


class Step(_Part):
    title: str = Field(min_length=1, max_length=80)
    source: str = Field("", max_length=200)
    text: Prose
    figure: Annotated[Figure, Field(discriminator="view")]
    question: Question | None = None
    challenge: Challenge | None = None
    reveal: Prose | None = None
    claims: dict[str, Any] = {}

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if bool(self.question) == bool(self.challenge):
            raise InputError("A step has a question or a challenge, and not both.")
        if not self.challenge:
            return self
        methods = (*self.challenge.fool, *self.challenge.see)
        if isinstance(self.figure, BoardFigure):
            known = (*EXACT, *PRESETS, *BUILT_IN)
            for name in methods:
                if name.startswith(AGGREGATOR):
                    names.model_name(name)
                elif name not in known:
                    raise InputError(
                        f"{quoted(name)} in the challenge is none of: {', '.join(known)}."
                    )
        elif isinstance(self.figure, AggregatorsFigure) and self.figure.panel in (
            "cards",
            "table",
            "keeps",
        ):
            for name in methods:
                aggregator(self.challenge.formula if name == YOURS else name)
            if YOURS in methods and self.figure.panel != "cards":
                raise InputError(f'{YOURS} needs panel = "cards", where a formula can be typed.')
        else:
            raise InputError("A challenge needs graphs, or the aggregators' table.")
        _ = self.solved
        return self

    @property
    def solved(self) -> Figure:
        """The figure, with the challenge's solution in it if there is one."""
        if not self.challenge:
            return self.figure
        field = "graphs" if isinstance(self.figure, BoardFigure) else "multisets"
        fields: dict[str, Any] = self.figure.model_dump() | {field: self.challenge.solution}
        if self.challenge.formula:
            fields["settings"] = fields.get("settings", {}) | {"formula": self.challenge.formula}
        return type(self.figure)(**fields)


class Lesson(_Part):
    version: Literal[1, 2]
    title: str = Field(min_length=1, max_length=80)
    steps: tuple[Step, ...] = Field(alias="step", min_length=1, max_length=20)

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, given: Any) -> Any:
        """Its graphs were made simple and undirected, and its molecules had only their elements."""
        if not isinstance(given, dict) or given.get("version") != 1:
            return given
        given = deepcopy(given)
        with suppress(AttributeError, KeyError, TypeError, InputError):  # validation names those
            for step in given["step"]:
                figure, challenge = step["figure"], step.get("challenge")
                if "graph" in figure:
                    figure["graph"] = simplified(figure["graph"])
                if "graphs" in figure:
                    figure["graphs"] = list(map(simplified, figure["graphs"]))
                    if any(graph_of(text).molecule for text in figure["graphs"]):
                        figure.setdefault("features", "label")
                if challenge and figure["view"] == "graphs":
                    challenge["solution"] = list(map(simplified, challenge["solution"]))
        return given
