"""How an aggregate grows with the number of neighbours, on random messages."""

from dataclasses import dataclass
from typing import Literal

import torch

from gnnviz.errors import UndefinedError
from gnnviz.models.aggregation.aggregators import Aggregator
from gnnviz.models.aggregation.segments import Segments
from gnnviz.studies.aggregators.line_up import LineUp

DEGREES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_SAMPLES = 512
Messages = Literal["uniform", "normal"]


@dataclass(frozen=True)
class Growth:
    """The aggregate's mean, standard deviation and root mean square at each of `degrees`.

    They stop before the first degree at which it has no value, and `error` then says why.
    """

    aggregator: Aggregator
    messages: Messages
    degrees: tuple[int, ...]
    mean: tuple[float, ...]
    spread: tuple[float, ...]
    size: tuple[float, ...]
    error: str = ""


def growth(
    aggregators: LineUp, messages: Messages = "uniform", seed: int = 0
) -> tuple[Growth, ...]:
    """Each aggregator's growth on the same independent messages: uniform from 0 to 1, or standard
    normal."""
    draw = torch.rand if messages == "uniform" else torch.randn
    generator = torch.Generator().manual_seed(seed)
    x = draw(DEGREES[-1], _SAMPLES, generator=generator, dtype=torch.float64)

    def measure(chosen: Aggregator) -> Growth:
        rows, error = [], ""
        for degree in DEGREES:
            segments = Segments(torch.zeros(degree, dtype=torch.long), torch.tensor([degree]))
            try:
                out = chosen.tensor(x[:degree], segments)
            except UndefinedError as failure:
                error = str(failure)
                break
            unit = float(out.abs().max()) or 1.0  # so that no square overflows or vanishes
            out = out / unit
            moments = out.mean(), out.std(), out.square().mean().sqrt()
            rows.append([unit * float(moment) for moment in moments])
        mean, spread, size = (tuple(row[k] for row in rows) for k in range(3))
        return Growth(chosen, messages, DEGREES[: len(rows)], mean, spread, size, error)

    return tuple(map(measure, aggregators))
