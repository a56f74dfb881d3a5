"""Saved models: safetensors, with a versioned card in its metadata. Nothing is ever unpickled."""

import json
from collections.abc import Mapping

import safetensors.torch
import torch
from safetensors import SafetensorError

from gnnviz import limits, links
from gnnviz.errors import InputError
from gnnviz.models.architectures.nn.predictor import Predictor
from gnnviz.studies.training.trained import Card, Trained

FORMAT, VERSION = "gnnviz-model", 3
_MISMATCH = "The saved weights do not fit the model that the file describes."


def save(card: Card, weights: Mapping[str, torch.Tensor]) -> bytes:
    metadata = {"format": FORMAT, "version": str(VERSION), "card": card.model_dump_json()}
    return safetensors.torch.save(
        {name: w.cpu().contiguous() for name, w in weights.items()}, metadata
    )


def load(data: bytes) -> Trained:
    limits.check(len(data), limits.FILE_BYTES, "bytes", "The file")
    try:
        weights = safetensors.torch.load(data)
    except (SafetensorError, KeyError):
        raise InputError("This is not a safetensors file, or it is damaged.") from None
    # The library reads metadata only from a path. The header is JSON, after its own length.
    metadata = (
        json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")]).get("__metadata__") or {}
    )
    if metadata.get("format") != FORMAT:
        raise InputError("This safetensors file was not saved by gnnviz.")
    if metadata.get("version") not in [str(own) for own in range(1, VERSION + 1)]:
        raise InputError("This model was saved by a newer gnnviz.")
    card = links.validated(metadata.get("card", ""), Card, "The saved model")
    if int(metadata["version"]) < 3:  # every graph was then made simple and undirected
        card = card.model_copy(
            update={"direction": "none", "simple": True, "missing_as_zero": True}
        )

    # Refuse a small file that describes a huge network before building that.
    spec, shape = card.spec, card.shape
    least = (
        (card.depth - 1) * spec.width**2 * len(spec.aggregators) * len(spec.scalers) // spec.towers
    )
    least += spec.width * (shape.node_outputs + shape.graph_outputs)
    if not shape.inputs or least > sum(tensor.numel() for tensor in weights.values()):
        raise InputError(_MISMATCH)
    network = Predictor(shape, seed=0).double().eval()
    try:
        network.load_state_dict(weights)
    except RuntimeError:
        raise InputError(_MISMATCH) from None
    if not all(tensor.isfinite().all() for tensor in network.state_dict().values()):
        raise InputError("The saved weights hold NaN or infinity.")
    return Trained(card, network)
