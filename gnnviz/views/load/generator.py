"""The Generate tab: a member of one of the usual families of graphs."""

from gnnviz.errors import InputError
from gnnviz.graphs.generators import FAMILIES, Parameter, generate
from gnnviz.views.load import files
from gnnviz.views.load.state import LoadState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, Panes


def _family(state: LoadState) -> str:
    return state.family if state.family in FAMILIES else next(iter(FAMILIES))


def _value(state: LoadState, parameter: Parameter) -> float:
    """The parameter's value, with its default's type: NetworkX takes no float for a count."""
    value = state.parameters.get(f"{_family(state)}: {parameter.name}", parameter.default)
    return type(parameter.default)(value)


def families(state: LoadState, host: Host) -> Panes:
    family = _family(state)
    fields = [c.select("Family", c.named(FAMILIES), c.bind(state, "family")._replace(value=family))]
    for parameter in FAMILIES[family].parameters:
        bound = c.Bound(
            _value(state, parameter), {"data_field": f"parameters.{family}: {parameter.name}"}
        )
        step = 1 if isinstance(parameter.default, int) else "any"
        fields.append(c.number(parameter.name, bound, parameter.low, parameter.high, step))
    yield c.row(*fields)
    yield c.row(files.place_buttons(load_generated))


def load_generated(state: LoadState, host: Host, place: files.Place) -> Open:
    values = []
    for parameter in FAMILIES[_family(state)].parameters:
        if not parameter.low <= (value := _value(state, parameter)) <= parameter.high:
            raise InputError(
                f"{parameter.name} must be from {parameter.low:g} to {parameter.high:g}."
            )
        values.append(value)
    return files.placed_in_explore(generate(_family(state), *values), place, host)
