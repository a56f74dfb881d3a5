"""A real network, with seeded or trained weights, judged beside its ideal and WL."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gnnviz import limits
from gnnviz.comparison import sentences
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.finding import SEEDS, Finding
from gnnviz.comparison.method import Method, Progress, Result, accumulated, read_out
from gnnviz.errors import InputError
from gnnviz.jobs import placement
from gnnviz.jobs.placement import Waiting
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.ranks import capped

if TYPE_CHECKING:
    from gnnviz.models.embeddings.forward import ForwardPass, Weights


@dataclass(frozen=True)
class Network(Method):
    """A network as a method. Torch is loaded only when it runs."""

    spec: ModelSpec = field()
    trained: "Weights | None" = None
    kind, effort = "network", 6

    @property
    def title(self) -> str:
        return self.spec.title if self.trained is None else f"{self.spec.title}, trained"

    def compare(self, experiment: Experiment) -> Result:
        from gnnviz.comparison import verdicts

        done = experiment.once(self, lambda: self._run(experiment))
        ideal = verdicts.ideal_of(done)
        result = Result(
            classes=Refinement(tuple(level.classes for level in done.levels), None),
            lead=ideal.lead,
            notes=(done.note,) if done.note else (),
            device=str(done.device),
            embeddings=lambda layer: done.levels[layer].embeddings,
            forward=done,
        )
        if not experiment.question:
            return replace(result, sentence=verdicts.about_classes(experiment, done))
        finding, same = verdicts.find(experiment, done), experiment.isomorphic
        verdict = finding.verdict(same is True)
        bounds = {"wl-limit": experiment.wl, "architecture-limit": experiment.refinement(ideal)}
        if verdict in bounds and bounds[verdict].repeats_from is None:
            stopped = (
                f"Neither it nor its ideal tells them apart by layer {bounds[verdict].last:,}."
            )
            return replace(result, apart=finding.apart, sentence=stopped)
        seeds = self._other_seeds(experiment, finding) if verdict == "weights" else None
        sentence = sentences.about_model(finding, experiment, seeds)
        ignored = "" if ideal.edge_labels else sentences.ignored_labels(experiment.batch)
        if ignored and ignored not in sentence and "does not read edge" not in sentence:
            sentence += f" It ignores the {ignored}."
        return replace(
            result,
            apart=finding.apart,
            verdict=verdict,
            sentence=sentence,
            separated_at=finding.model,
            ideal_at=finding.ideal,
            gap=finding.gaps[0].size if finding.gaps else None,
            seeds=None if isinstance(seeds, Waiting) else seeds,
            reason=finding.reason,
        )

    def count(self, experiment: Experiment, progress: Progress) -> Result:
        """The graphs' classes at each depth, without any split that the ideal rules out."""
        batch, depth = experiment.batch, experiment.depth
        for size, what in ((len(batch), "nodes"), (len(batch.arcs.source) // 2, "edges")):
            limits.check(size, limits.EDGES, f"{what} for a network to run on", "The collection")
        from gnnviz.comparison.verdicts import ideal_of
        from gnnviz.models.embeddings import readout

        done = self._run(experiment, progress)
        pooled = [readout.pool(done, k).classes for k in range(depth + 1)]
        found = accumulated(experiment, pooled, self.spec)
        bound = read_out(experiment, experiment.refinement(ideal_of(done)), self.spec, depth)
        rounds = [capped(classes, bound[min(k, len(bound) - 1)]) for k, classes in enumerate(found)]
        notes = [done.note] if done.note else []
        if noisy := [k for k, classes in enumerate(found) if classes is not rounds[k]]:
            notes.append(
                f"From layer {noisy[0]}, rounding noise in {self.title} splits graphs that must "
                "be equal. That is not counted."
            )
        return Result(graph_classes=tuple(rounds), notes=tuple(notes), device=str(done.device))

    def _run(self, experiment: Experiment, progress: Progress = lambda _: None) -> "ForwardPass":
        limits.check_network(experiment.depth, experiment.seed)
        from gnnviz.models.embeddings.forward import Seeded, run_with

        weights = self.trained or Seeded(self.spec, experiment.seed, experiment.delta)
        options = (experiment.depth, experiment.device, experiment.cancelled, progress)
        return run_with(experiment.batch, weights, *options)

    def _other_seeds(self, experiment: Experiment, finding: Finding) -> int | Waiting | None:
        from gnnviz.comparison.verdicts import count_seeds

        if self.trained or not experiment.try_seeds:
            return None
        batch = experiment.batch
        asked = (experiment.nodes, self.spec, finding.depth, experiment.delta)
        seconds = placement.passes(batch.size, SEEDS * (finding.depth + 1))
        try:
            return experiment.defer(
                (batch.fingerprint, *asked), seconds, count_seeds, batch, *asked
            )
        except InputError:
            return None
