"""A worker imports this before it takes jobs, so that first uses cost no visitor any time."""

from gnnviz.graphs.named import shorthand
from gnnviz.models.architectures import preset
from gnnviz.studies.training.catalogue import built_in, pair_task
from gnnviz.studies.training.plan import Plan, Settings
from gnnviz.studies.training.race import Race

_models = tuple(map(preset, ("gin", "pna", "gat")))
_race = Race(
    Plan(
        pair_task(shorthand("p3"), shorthand("c3")),
        _models,
        Settings(epochs=1, depth=1),
        device="cpu",
    )
)
while not _race.finished:
    _race.step()
built_in("hubs")
