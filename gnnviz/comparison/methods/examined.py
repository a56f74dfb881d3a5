"""A user's module after it has run: any question about the same graphs is then answered at once."""

from dataclasses import dataclass

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method, Result
from gnnviz.comparison.methods.user_modules import UsersModule, result_of
from gnnviz.models.embeddings.module_records import Examined


@dataclass(frozen=True, eq=False, kw_only=True)
class ExaminedModule(UsersModule):
    """It holds the output and not the module, which its owner may go on to train."""

    found: Examined

    def compare(self, experiment: Experiment) -> Result:
        return result_of(self.title, self.found, experiment)


def examined(method: Method, experiment: Experiment) -> Method:
    """A user's module as an `ExaminedModule`. Any other method comes back as it is."""
    if not isinstance(method, UsersModule):
        return method
    found = method.examine(experiment.batch, experiment.seed, experiment.device, True)
    return ExaminedModule(None, name=method.title, found=found)
