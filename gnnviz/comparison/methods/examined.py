"""A user's module after it has run: any question about the same graphs is then answered at once."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method, Progress, Result
from gnnviz.comparison.methods.user_modules import UsersModule

if TYPE_CHECKING:
    from gnnviz.models.embeddings.noise import Examined


@dataclass(frozen=True, eq=False, kw_only=True)
class ExaminedModule(UsersModule):
    """A user's module after it has run.

    It holds the output and not the module, which its owner may go on to train.
    """

    name: str
    found: "Examined"

    @property
    def title(self) -> str:
        return self.name

    def compare(self, experiment: Experiment) -> Result:
        """The module's result. Its output stands for every round after its input."""
        result = super().compare(experiment)
        classes, embeddings = result.classes, result.embeddings
        if not classes or not embeddings:
            return result
        return replace(
            result,
            classes=replace(classes, repeats_from=classes.last),
            embeddings=lambda k: embeddings(min(k, classes.last)),
        )

    def _examine(self, experiment: Experiment, progress: Progress) -> "Examined":
        return self.found


def examined(method: Method, experiment: Experiment) -> Method:
    """A user's module replaced by its output. Any other method is returned as it is."""
    if not isinstance(method, UsersModule):
        return method
    found = method._examine(experiment, lambda share: None)
    return ExaminedModule(None, name=method.title, found=found)
