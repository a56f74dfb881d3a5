"""Saved models: safetensors, with a versioned card in its metadata. Nothing is ever unpickled."""

import json
from collections.abc import Mapping

import safetensors.torch
import torch
from safetensors import SafetensorError

from gnnviz import limits, links
from gnnviz.comparison.methods import UsersModule
from gnnviz.errors import InputError
from gnnviz.models.architectures.nn.predictor import Predictor
from gnnviz.models.embeddings.factories import SIZES_KEY, built
from gnnviz.models.embeddings.user_module import UserModule, private_randomness
from gnnviz.studies.training.similarity import TrainingGraphs
from gnnviz.studies.training.trained import Card, Trained
from gnnviz.studies.training.trained_module import Heads, ModuleCard, TrainedModule

FORMAT, VERSION = "gnnviz-model", 3
_MISMATCH = "The saved weights do not fit the model that the file describes."


def save(
    card: Card | ModuleCard,
    weights: Mapping[str, torch.Tensor],
    graphs: TrainingGraphs | None = None,
) -> bytes:
    """The file. For a user's module its tensors are exactly that module's state_dict."""
    metadata = {"format": FORMAT, "version": str(VERSION)}
    if isinstance(card, ModuleCard):
        metadata |= {"module": card.to_json(), SIZES_KEY: json.dumps(card.sizes)}
    else:
        metadata["card"] = card.to_json()
    if packed := graphs and graphs.packed():
        metadata["training_graphs"] = packed
    return safetensors.torch.save(
        {name: w.cpu().contiguous() for name, w in weights.items()}, metadata
    )


def _opened(data: bytes) -> tuple[dict[str, torch.Tensor], dict[str, str]]:
    """The tensors and the metadata of a file that gnnviz saved."""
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
    if metadata.get("version") not in [str(version) for version in range(1, VERSION + 1)]:
        raise InputError("This model was saved by a newer gnnviz.")
    return weights, metadata


def card_of(data: bytes) -> Card | ModuleCard:
    """The card of a saved preset or of a saved module. No code of the module is run."""
    metadata = _opened(data)[1]
    if "module" in metadata:
        return links.validated(metadata["module"], ModuleCard, "The saved model")
    return load(data).card


def training_graphs(data: bytes) -> TrainingGraphs | None:
    """The colours of the graphs that a saved model was trained on, if it has them."""
    packed = _opened(data)[1].get("training_graphs")
    return TrainingGraphs.unpacked(packed) if packed else None


def load_module(data: bytes, method: UsersModule, device: torch.device) -> TrainedModule:
    """A saved module. The file holds no code, so `method` supplies it."""
    card = card_of(data)
    if not isinstance(card, ModuleCard):
        raise InputError("This saved model is a preset, so it needs no module.")
    with method.named_in_errors(), private_randomness(0):
        module, _ = built(method.recipe(0), card.built_with, 0)
        trained = TrainedModule(card, UserModule(module, device), Heads(card).double())
        trained.load(_opened(data)[0])
        trained.heads.restore(card.heads)
    return trained


def load(data: bytes) -> Trained:
    """A saved preset."""
    weights, metadata = _opened(data)
    if "module" in metadata:
        raise InputError(
            "These are the weights of a user's module, and not of a preset. To see it with them, "
            "give --model FILE.py:NAME with --weights and this file."
        )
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
