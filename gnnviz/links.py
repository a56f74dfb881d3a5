"""Pack a page's state into text for a URL: VERSION.BASE64URL(ZLIB(JSON))."""

import base64
import json
import zlib
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError, ValidationInfo

from gnnviz import limits
from gnnviz.errors import InputError

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")
_DAMAGED = "The link is damaged or incomplete; it may have been cut short when it was copied."


def pack(version: int, state: object) -> str:
    text = json.dumps(state, separators=(",", ":"), allow_nan=False).encode()
    return f"{version}.{base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip('=')}"


def unpack(link: str, version: int, schema: type[M]) -> M:
    """The state in a link of this version or an earlier one.

    The schema's validators find the link's version in their context.
    """
    limits.check(len(link), limits.LINK_CHARACTERS, "characters", "The link")
    found, _, body = link.partition(".")
    if found not in map(str, range(1, version + 1)):
        if found.isascii() and found.isdigit() and len(found) < 4 and int(found) > version:
            raise InputError(f"The link is of version {found}, which needs a newer gnnviz.")
        raise InputError(_DAMAGED)
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(body + "=="), limits.LINK_BYTES + 1)
    except (ValueError, zlib.error):
        raise InputError(_DAMAGED) from None
    if len(text) > limits.LINK_BYTES:
        raise InputError(f"The link unpacks to more than the limit of {limits.LINK_BYTES:,} bytes.")
    if not inflater.eof:
        raise InputError(_DAMAGED)
    return validated(text, schema, "The link", int(found))


def validated(text: bytes | str, schema: type[M], subject: str, version: int | None = None) -> M:
    """JSON that fits the schema."""
    return checked(lambda: schema.model_validate_json(text, context={"version": version}), subject)


def checked(validate: Callable[[], T], subject: str) -> T:
    """The result of a validation, or else a message that names the first place that fails it."""
    try:
        return validate()
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:80] or "its content"
        reason = limits.in_words(fault)
        raise InputError(f"{subject} cannot be used, because of {place}: {reason}.") from None


def is_before(version: int, info: ValidationInfo) -> bool:
    """Whether what is being validated was stored in an earlier version than this."""
    return bool(((info.context or {}).get("version") or version) < version)


def fits(link: str, spent: int = 0) -> bool:
    """Whether `unpack` would accept a link of this size, with `spent` characters to spare."""
    if len(link) + spent > limits.LINK_CHARACTERS:
        return False
    packed = base64.urlsafe_b64decode(link.partition(".")[2] + "==")
    return len(zlib.decompress(packed)) <= limits.LINK_BYTES
