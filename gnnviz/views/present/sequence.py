"""A lecturer's sequence of views, as a link and as a file. Both carry a version.

A view holds the query of its page's own link, so it opens for as long as that link would.
"""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from gnnviz import limits, links
from gnnviz.errors import InputError
from gnnviz.gallery import DEFAULT
from gnnviz.views.workspace.stored import from_link
from gnnviz.views.workspace.workspace import Runner, Workspace, from_example, here

FORMAT, VERSION, SUFFIX = "gnnviz-sequence", 1, ".sequence.json"
QueryName = Literal["w", "example", "s", "lesson", "step"]
TITLE, ANSWER = 200, 2_000  # characters


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Slide(_Part):
    """One saved view.

    Attributes:
        answer: Plain text, with TeX between dollar signs. It is hidden until it is asked for.
        tab: Whether to show the page's open tab, in place of its main figure.
    """

    title: str = Field(max_length=TITLE)
    answer: str = Field(default="", max_length=ANSWER)
    page: str = Field(pattern="^[a-z-]{1,30}$")
    query: dict[QueryName, Annotated[str, Field(max_length=limits.LINK_CHARACTERS)]] = {}
    tab: bool = False

    def workspace(self, slowly: Runner = here) -> Workspace:
        """Explore's workspace as it was saved. The other pages use its graphs too."""
        if "w" in self.query:
            return from_link(self.query["w"], slowly)
        return from_example(self.query.get("example", DEFAULT))


class Sequence(_Part):
    title: str = Field(default="", max_length=TITLE)
    views: tuple[Slide, ...] = Field(default=(), max_length=limits.VIEWS)

    def with_views(self, views: list[Slide]) -> Self:
        limits.check(len(views), limits.VIEWS, "views", "The sequence")
        return self.model_copy(update={"views": tuple(views)})

    def to_link(self) -> str:
        """The sequence packed for `/present?q=`. `links.fits` says whether it is short enough."""
        return links.pack(VERSION, self.model_dump(mode="json", exclude_defaults=True))

    def to_json(self) -> dict[str, object]:
        return {"format": FORMAT, "version": VERSION, **self.model_dump(mode="json")}

    def to_file(self) -> bytes:
        return json.dumps(self.to_json(), indent=1).encode()


class _File(Sequence):
    format: Literal["gnnviz-sequence"]
    version: int


def sequence_from_link(link: str) -> Sequence:
    return links.unpack(link, VERSION, Sequence)


def sequence_from_json(whole: Mapping[str, object]) -> Sequence:
    return sequence_from_file(json.dumps(whole).encode())


def is_sequence_file(data: bytes) -> bool:
    return bool(re.search(rb'"format"\s*:\s*"%s"' % FORMAT.encode(), data[:300] + data[-300:]))


def sequence_from_file(data: bytes) -> Sequence:
    limits.check(len(data), limits.REQUEST_BYTES, "bytes", "The file")
    if not is_sequence_file(data):
        raise InputError(f"This is not a saved sequence. Those have names that end in {SUFFIX}.")
    version = re.search(rb'"version"\s*:\s*(\d{1,9})', data[:300])
    if version and int(version[1]) > VERSION:
        raise InputError(f"The file is of version {int(version[1])}, which needs a newer gnnviz.")
    file = links.validated(data.removeprefix(b"\xef\xbb\xbf"), _File, "The sequence file")
    return Sequence(title=file.title, views=file.views)
