"""`layer`: a layer worked by hand."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from gnnviz import limits
from gnnviz.api.inputs import graph_of, named_model
from gnnviz.errors import InputError, counted
from gnnviz.graphs.graph import Direction
from gnnviz.models.architectures import ModelSpec, preset
from gnnviz.studies.by_hand import numerals
from gnnviz.studies.by_hand.exercise import Exercise, cells, in_order, matrix, optional_matrix

if TYPE_CHECKING:
    from gnnviz.studies.by_hand.solution import Solution

Rows = list[list[float]]


@dataclass(frozen=True, eq=False)
class LayerResult:
    """What `layer` worked out. Every matrix has one row for each of `nodes`.

    Attributes:
        nodes: Their names. Names that are all whole numbers are sorted.
        steps: The matrices from X on.
        exact: The same as text, such as "9/4" or "1/2 + 1/√6", or None where a value is not exact.
        aggregates: For each step, the matrix that W multiplies.
        weights: W.
        attention: GAT's two vectors, or None.
        notes: What loading changed, and what was assumed.
    """

    nodes: tuple[str, ...]
    steps: list[Rows]
    exact: list[list[list[str | None]]]
    aggregates: list[Rows]
    weights: Rows
    attention: Rows | None
    notes: tuple[str, ...]
    _solution: "Solution" = field(repr=False)

    def check(self, answer: Any) -> list[list[bool]]:
        """Whether each cell of an answer for the last matrix is right.

        A cell may be a fraction, hold roots such as 1/sqrt(6), or be rounded to 2 or more places.
        """
        given, truth = cells(answer, "The answer"), self._solution.matrices[-1]
        if (len(given), len(given[0])) != truth.shape:
            rows, columns = truth.shape
            raise InputError(
                f"The answer needs {counted(rows, 'row')} of {counted(columns, 'number')}."
            )
        marks = [list(map(numerals.mark, *rows)) for rows in zip(given, truth, strict=True)]
        for place, row in enumerate(marks, 1):
            if "unreadable" in row:
                where = f"row {place}, column {row.index('unreadable') + 1}"
                raise InputError(f"The answer, {where}: write a number such as 7/4 or 1/sqrt(6).")
        return [[mark in ("right", "rounded") for mark in row] for row in marks]

    def latex(self, solution: bool = True) -> str:
        """An exercise sheet, as a whole document, with its solution on a page of its own."""
        from gnnviz.studies.by_hand.sheet import sheet

        return sheet(self._solution, "latex", solution)

    def markdown(self, solution: bool = True) -> str:
        """The same sheet, with its formulas between dollar signs."""
        from gnnviz.studies.by_hand.sheet import sheet

        return sheet(self._solution, "markdown", solution)

    def _repr_markdown_(self) -> str | None:
        fits = len(self.nodes) <= limits.HAND_NODES and self.aggregates
        return self.markdown() if fits else None


def layer(
    graph: Any,
    model: str | ModelSpec = "gin-0",
    x: Any = None,
    *,
    weights: Any = None,
    activation: str | None = None,
    steps: int = 1,
    attention: Any = None,
    exercise: int | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
) -> LayerResult:
    """Work H' = activation(aggregate(H) · W) from H = `x`, exactly, with the model's aggregation.

    Matrices are text such as "1 0; 0 1/2", or rows of numbers. W is the identity unless `weights`
    is given, and stands in for the model's MLP; there is no bias. `activation` may be "relu".
    `attention` holds GAT's rows for the sender and the receiver. In place of the matrices,
    `exercise` is a seed from which small whole numbers are drawn. `edge_labels` names the edges'
    weights, for GCN. `direction` and `simple` are as for `load`. The model "agg:A" aggregates
    the neighbours alone, with any aggregator A.

    >>> layer("paw", "gcn", [0, 0, 0, 12], steps=2).exact[2]
    [['1'], ['1'], ['9/4'], ['9/2']]
    """
    spec = model if isinstance(model, ModelSpec) else preset(named_model(model))
    if exercise is None and x is None:
        raise InputError("Give the features X, or the number of an exercise to draw.")
    if exercise is not None and any(rows is not None for rows in (x, weights, attention)):
        raise InputError("An exercise draws its own matrices, so give none with it.")
    given = graph_of(graph, direction, simple)
    ordered = in_order(replace(given, edge_labels=edge_labels or given.edge_labels))
    chosen: Any = activation or "none"
    asked = Exercise(
        ordered,
        spec,
        matrix([0] * len(ordered) if x is None else x, "X"),
        optional_matrix(weights, "W"),
        optional_matrix(attention, "The matrix of attention vectors"),
        chosen,
        steps,
    )
    from gnnviz.studies.by_hand.solution import fresh, solve  # only now, since they load torch

    found = solve(asked if exercise is None else fresh(asked, exercise))
    return LayerResult(
        ordered.names,
        [_floats(rows) for rows in found.matrices],
        [[list(map(numerals.exact, row)) for row in rows] for rows in found.matrices],
        [_floats(step.aggregated) for step in found.steps],
        _floats(found.weights),
        None if found.attention is None else _floats(found.attention),
        found.notes,
        found,
    )


def _floats(rows: Any) -> Rows:
    return [list(map(float, row)) for row in rows]
