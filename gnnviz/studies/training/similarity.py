"""How like its nearest training graph a graph is, by the normalised WL subtree kernel.

    similarity(G) = max over training graphs H of k(G, H) / √(k(G, G) · k(H, H))

A saved model must compare new graphs with training graphs that it no longer has. So here a colour
is a 64-bit hash of its subtree, which is the same in any data set, and not a rank within one.
"""

import base64
import hashlib
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.features import Encoding
from gnnviz.graphs.graph import Floats, Ints, Value

Hashes = NDArray[np.uint64]
# A graph is far from training if it is below both: this percentile of the training graphs'
# similarities to one another, and this share of their median.
_FAR_PERCENTILE, _FAR_SHARE = 5, 0.8
_SAMPLE = 1_000  # training graphs, to measure those
_BLOCK = 4_000_000  # entries of the kernel at a time
_SAVED_ENTRIES = 4_000_000  # beyond that many counts, a saved model leaves them out
_DAMAGED = "The saved model's record of its training graphs is damaged."


@dataclass(frozen=True, eq=False)
class TrainingGraphs:
    """The WL colours of the training graphs, over rounds 0 to `rounds`.

    Attributes:
        colours: The distinct hashes, sorted.
        counts: A sparse matrix, of shape (graphs, colours).
        far_below: The similarity under which a graph is far from these.
    """

    rounds: int
    colours: Hashes
    counts: Any
    far_below: float

    @classmethod
    def of(cls, batch: Batch, rounds: int) -> "TrainingGraphs":
        colours, counts = _histograms(batch, rounds)
        sample = np.random.default_rng(0).permutation(batch.graph_count)[:_SAMPLE]
        rows = _normalised(counts)
        usual = _nearest(rows[sample], rows, skip=sample)[0]
        low = min(np.percentile(usual, _FAR_PERCENTILE), _FAR_SHARE * np.median(usual))
        return cls(rounds, colours, counts, float(low))

    def nearest(self, batch: Batch) -> tuple[Floats, Ints]:
        """For each graph of the batch: its similarity, and the place of the nearest of these."""
        from scipy.sparse import csr_array

        colours, counts = _histograms(batch, self.rounds)
        _, theirs, ours = np.intersect1d(colours, self.colours, True, return_indices=True)
        shared = csr_array((np.ones(len(ours)), (theirs, ours)), (len(colours), len(self.colours)))
        return _nearest(_normalised(counts) @ shared, _normalised(self.counts))

    def packed(self) -> str:
        """As text for a saved model's metadata, or nothing if that would be too large."""
        if self.counts.nnz > _SAVED_ENTRIES:
            return ""
        parts = (
            np.array([self.rounds, *self.counts.shape, self.counts.nnz], "<i8"),
            np.array([self.far_below], "<f8"),
            self.colours.astype("<u8"),
            *(getattr(self.counts, name).astype("<i4") for name in ("indptr", "indices", "data")),
        )
        return base64.b64encode(zlib.compress(b"".join(p.tobytes() for p in parts))).decode()

    @classmethod
    def unpacked(cls, text: str) -> "TrainingGraphs":
        from scipy.sparse import csr_array

        try:
            data = zlib.decompressobj().decompress(base64.b64decode(text), limits.FILE_BYTES)
            rounds, graphs, width, entries = np.frombuffer(data, "<i8", 4).tolist()
            (far_below,) = np.frombuffer(data, "<f8", 1, 32).tolist()
            if min(graphs - 1, width, entries) < 0 or not 0 <= rounds <= limits.LAYERS:
                raise ValueError
            colours = np.frombuffer(data, "<u8", width, 40)
            whole = np.frombuffer(data, "<i4", graphs + 1 + 2 * entries, 40 + 8 * width).copy()
            starts, columns, values = np.split(whole, [graphs + 1, graphs + 1 + entries])
            counts = csr_array((values.astype(float), columns, starts), (graphs, width))
            counts.check_format()
            if (colours[1:] <= colours[:-1]).any():
                raise ValueError
        except (ValueError, OverflowError, zlib.error):
            raise InputError(_DAMAGED) from None
        return cls(rounds, colours, counts, far_below)


def _histograms(batch: Batch, rounds: int) -> tuple[Hashes, Any]:
    """The distinct colours of all the rounds, and how often each graph has each."""
    from scipy.sparse import csr_array

    arcs = batch.arcs
    kinds = _hashed(batch.edge_labels) if batch.edge_labels else np.zeros(1, np.uint64)
    if arcs.backward is not None:
        kinds = kinds + arcs.backward.astype(np.uint64)
    history = [_hashed(batch.features)]
    for _ in range(rounds):
        gathered = np.zeros(len(batch), np.uint64)  # a sum, since a multiset has no order
        np.add.at(gathered, arcs.target, _mixed(history[-1][arcs.source] + _mixed(kinds)))
        history.append(_mixed(_mixed(~history[-1]) + gathered))
    colours, columns = np.unique(np.concatenate(history), return_inverse=True)
    places = np.tile(batch.graph_of, rounds + 1), columns
    return colours, csr_array((np.ones(len(columns)), places), (batch.graph_count, len(colours)))


def _mixed(x: Hashes) -> Hashes:
    """The finaliser of SplitMix64."""
    x = x + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def _hashed(encoding: Encoding) -> Hashes:
    """A hash of each node's or arc's value."""

    def digest(value: Value) -> bytes:
        if isinstance(value, tuple | float | int):  # 1 is 1.0, and −0.0 is 0.0
            text = (np.array(value, "<f8") + 0.0).tobytes()
        else:
            text = repr(value).encode()
        return hashlib.blake2b(text, digest_size=8).digest()

    hashes: Hashes = np.frombuffer(b"".join(map(digest, encoding.values)), "<u8")
    if encoding.base:
        hashes = _mixed(hashes) + _hashed(encoding.base)
    return hashes[encoding.codes]


def _normalised(counts: Any) -> Any:
    lengths = np.sqrt(counts.multiply(counts).sum(axis=1)).clip(1)
    return counts.multiply(1 / lengths[:, None]).tocsr()


def _nearest(rows: Any, among: Any, skip: Ints | None = None) -> tuple[Floats, Ints]:
    """Each row's largest product with one of `among`, other than its `skip`, and that one."""
    best, places = np.zeros(rows.shape[0]), np.zeros(rows.shape[0], np.int64)
    step, columns = max(_BLOCK // among.shape[0], 1), among.T.tocsr()
    for start in range(0, len(best), step):
        span = slice(start, start + step)
        block = (rows[span] @ columns).toarray()
        if skip is not None:
            block[np.arange(len(block)), skip[span]] = 0
        best[span], places[span] = block.max(axis=1), block.argmax(axis=1)
    return best.round(12).clip(0, 1), places
