"""Specs as links and files hold them: their fields, and a trained one's key as `weights`."""

import json
from dataclasses import fields
from functools import cache, lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, create_model

from gnnviz.models.architectures.spec import ModelSpec, TrainedSpec, part


@cache
def _schema(family: str) -> type[BaseModel]:
    types: dict[str, Any] = {f.name: (f.type, f.default) for f in fields(part(family, "spec").Spec)}
    return create_model("Spec", __config__=ConfigDict(extra="forbid"), **types)


def _spec(stored: object) -> ModelSpec:
    if isinstance(stored, ModelSpec):
        return stored
    if not isinstance(stored, dict):
        raise ValueError("a model is an object with its fields")
    return _parsed(str(stored.get("family", "gin")), json.dumps(stored))


@lru_cache(maxsize=128)  # every edit of a board sends its models again
def _parsed(family: str, text: str) -> ModelSpec:
    return ModelSpec(**dict(_schema(family).model_validate_json(text)))


def _model(stored: object) -> ModelSpec | TrainedSpec:
    if not isinstance(stored, dict) or "weights" not in stored:
        return _spec(stored)
    rest = dict(stored)
    return TrainedSpec(weights=str(rest.pop("weights")), untrained=_spec(rest))


def briefly(model: ModelSpec | TrainedSpec) -> dict[str, Any]:
    """The spec without the fields that are at their defaults, which must never change."""
    spec = model.untrained
    changed = {f.name: value for f in fields(spec) if (value := getattr(spec, f.name)) != f.default}
    return changed | ({"weights": model.weights} if isinstance(model, TrainedSpec) else {})


StoredSpec = Annotated[ModelSpec, PlainValidator(_spec), PlainSerializer(lambda s: dict(vars(s)))]
StoredModel = Annotated[ModelSpec | TrainedSpec, PlainValidator(_model), PlainSerializer(briefly)]
