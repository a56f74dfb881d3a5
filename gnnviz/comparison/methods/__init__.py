"""Every method that has a name."""

from gnnviz.comparison.method import Method
from gnnviz.comparison.methods.exact import EXACT, WL, IdealOf
from gnnviz.comparison.methods.networks import Network
from gnnviz.comparison.methods.user_modules import UsersModule
from gnnviz.errors import InputError, quoted
from gnnviz.models.architectures import AGGREGATOR, PRESETS, preset

__all__ = [
    "BESIDE_WL",
    "EXACT",
    "IDEAL",
    "NAMED",
    "WL",
    "IdealOf",
    "Network",
    "UsersModule",
    "method_named",
]

IDEAL = "ideal:"
BESIDE_WL = {name: method for name, method in EXACT.items() if method is not WL}
NAMED: dict[str, Method] = {
    **EXACT,
    **{name: Network(spec) for name, spec in PRESETS.items()},
    **{IDEAL + name: IdealOf(spec) for name, spec in PRESETS.items()},
}


def method_named(name: str) -> Method:
    if (model := name.removeprefix(IDEAL)).startswith(AGGREGATOR):
        return Network(preset(model)) if model == name else IdealOf(preset(model))
    if name not in NAMED:
        raise InputError(
            f"There is no method {quoted(name)}. Use {', '.join(EXACT)}, a preset M or {IDEAL}M. "
            f"The presets are {', '.join(PRESETS)}, and {AGGREGATOR}A for any aggregator A."
        )
    return NAMED[name]
