"""The one function that runs methods on graphs and judges them. Its callers only present that."""

from collections.abc import Callable, Sequence
from functools import partial

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method, Result
from gnnviz.errors import InputError
from gnnviz.jobs.cancellation import stop_if


def evaluate(
    methods: Sequence[Method],
    experiment: Experiment,
    progress: Callable[[int, float], object] = lambda place, share: None,
    keep_going: bool = False,
) -> list[Result]:
    """A result for each method. `progress` hears which is running, and how far it is.

    With `keep_going`, one that cannot run gives a result that says why, and does not raise.
    """
    results = []
    for place, method in enumerate(methods):
        stop_if(experiment.cancelled)
        progress(place, 0)
        try:
            if experiment.groups is None:
                results.append(method.compare(experiment))
            else:
                results.append(method.count(experiment, partial(progress, place)))
        except InputError as error:
            if not keep_going:
                raise
            results.append(Result(sentence=str(error)))
    return results
