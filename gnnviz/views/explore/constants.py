"""What the board's script needs to know that no workspace changes."""

from functools import cache
from typing import Any

from gnnviz import limits
from gnnviz.comparison.methods import BESIDE_WL, served
from gnnviz.figures import palette
from gnnviz.figures.glossary import TERMS
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs import positions
from gnnviz.graphs.features import STRUCTURAL
from gnnviz.models.aggregation.ties import DELTA_RANGE
from gnnviz.models.architectures import PRESETS
from gnnviz.models.architectures.stored import briefly
from gnnviz.views.shell.names import MODULE


@cache
def constants() -> dict[str, Any]:
    return {
        "examples": [[name, example.title] for name, example in EXAMPLES.items()],
        "presets": [[name, spec.title, briefly(spec)] for name, spec in PRESETS.items()],
        "tests": [[name, f"{test.title}, exact"] for name, test in BESIDE_WL.items()],
        "modules": [[MODULE + name, name] for name in served.names()],
        "structural": list(STRUCTURAL),
        "terms": TERMS,
        "palette": palette.CLASSES,
        "signs": [palette.NEGATIVE, palette.POSITIVE],
        "box": [positions.WIDTH, positions.HEIGHT],
        "limits": {
            "nodes": limits.PAGE_NODES,
            "edges": limits.PAGE_EDGES,
            "models": limits.MODELS,
            "layers": limits.LAYERS,
            "seed": limits.SEED,
            "delta": DELTA_RANGE,
        },
    }
