"""The state of the Load dialog. It stays as it was left, so no file or choice is lost."""

import hashlib
from typing import Annotated, Literal

from pydantic import Field

from gnnviz import limits
from gnnviz.formats import Reading
from gnnviz.formats.archives import title_of
from gnnviz.formats.data_sets import DataSet
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Key, State, Text

PASTED = "Pasted"


class Choices(State):
    """What the user has said about one file, which `file` is a hash of."""

    file: Key = ""
    reading: Reading = Field(default_factory=Reading)
    node_reading: Reading = Field(default_factory=Reading)
    features: Annotated[tuple[Text, ...], Field(max_length=2000)] = ()


class LoadState(State):
    """What has been typed, uploaded and chosen in the Load dialog.

    Attributes:
        purpose: Whether graphs are loaded into Explore, or a data set is chosen for another page.
        file: With `nodes`, the key of an upload.
        source: On the Data set tab: "upload", "kept/KEY", "folder/NAME" or "download/NAME".
        picked: The numbers of graphs A and B in that data set.
    """

    purpose: Literal["explore", "data-set"] = "explore"
    tab: Literal["paste", "upload", "generate", "data-set"] = "paste"
    text: Annotated[str, Field(max_length=limits.REQUEST_BYTES)] = ""
    file: Key | None = None
    nodes: Key | None = None
    choices: Choices = Choices()
    family: Text | None = None
    parameters: dict[Text, float] = {}
    source: Text | None = None
    download: Text = "MUTAG"
    picked: tuple[int | None, int | None] = (0, 1)

    def given(self, host: Host) -> tuple[str, bytes]:
        """The title and the content of what was pasted, or on the other tabs uploaded."""
        if self.tab == "paste":
            return PASTED, self.text.encode(errors="replace")
        if not self.file:
            return "", b""
        upload = host.visitor.uploads.use(self.file)
        return title_of(upload.name), upload.data

    def choices_for(self, host: Host) -> Choices:
        """The user's choices for the present file. Those made for another file do not count."""
        file = self.file or ""
        if self.tab == "paste":
            file = hashlib.sha256(self.given(host)[1]).hexdigest()[:16]
        return self.choices if self.choices.file == file else Choices(file=file)

    def data_set(self, host: Host) -> DataSet:
        choices = self.choices_for(host)
        nodes = host.visitor.uploads.use(self.nodes) if self.nodes else None
        title, data = self.given(host)
        return DataSet(title, data, choices.reading, nodes, choices.node_reading, choices.features)
