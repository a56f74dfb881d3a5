"""Examples of what a race is learning, as thumbnails."""

from collections.abc import Sequence
from functools import lru_cache

from gnnviz.figures.markup import short
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies.training.records import Sample


@lru_cache(maxsize=16)  # a race redraws them all the time
def gallery(samples: Sequence[Sample]) -> str:
    shown = []
    for sample in samples:
        texts = list(sample.texts) or None
        drawing = thumbnail(sample.graph, sample.classes, texts, plain=not texts, letters=3)
        value = "" if sample.value is None else f" = {rounded(sample.value, 3)}"
        name = f"{short(sample.graph.title, 24)}<br>" if sample.graph.molecule else ""
        target = short(sample.caption, 24 if value else 44)
        caption = f"<figcaption>{name}{target}{value}</figcaption>"
        shown.append(f"<figure>{drawing}{caption}</figure>")
    return f'<div class="samples {"few" if len(shown) < 3 else ""}">{"".join(shown)}</div>'
