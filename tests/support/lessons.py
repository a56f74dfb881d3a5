"""The example lesson of the docs."""

import re

from tests.support.app import ROOT

OWN = re.search(r"```toml\n(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.S)[1]
