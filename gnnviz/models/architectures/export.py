"""What an architecture's `script` module is told, and what it gives for the exported script."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Exported:
    """The network that is being exported."""

    normed: bool  # batch norm precedes each activation
    reads_edges: bool
    delta: float
    scalars: dict[str, list[float]]  # each parameter that is one number, in the layers' order

    def norm(self, value: str) -> str:
        """The source of `value`, after batch norm if there is any."""
        return f"norm(draw)({value})" if self.normed else value


class Source(NamedTuple):
    """`layer` defines `layer(k, x, edge_index, edge_attr)`. It must ask `weights_of(k)` for its
    linear maps and norms in the order in which the torch layer holds them.

    `ideal` defines `ideal_signature`, where the script's usual one would not do.
    """

    layer: str
    ideal: str | None = None
