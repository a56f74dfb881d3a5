"""The modules of an inline script share one scope, so one repeated name stops the whole page."""

import re
from collections import Counter

import pytest

from gnnviz.views.shell import assets

DECLARED = re.compile(
    r"^(?:export )?(?:async )?(?:const|let|class|function\*?) (\w+)", re.MULTILINE
)
MODULES = sorted(str(path.relative_to(assets.PACKAGE)) for path in assets.PACKAGE.rglob("*.js"))


@pytest.mark.parametrize("entry", MODULES)
def test_no_name_is_declared_twice(entry):
    names = Counter(DECLARED.findall(assets.script(entry)))
    assert [name for name, count in names.items() if count > 1] == []
