"""The app's JavaScript modules are joined into one script."""

import re
from collections import Counter

from gnnviz.views.shell import assets


def test_no_two_modules_declare_the_same_name():
    declaration = r"^(?:export )?(?:async )?(?:const|let|class|function) (\w+)"
    names = Counter(re.findall(declaration, assets.script("app/static/app.js"), re.M))
    assert (names["Store"], [name for name, count in names.items() if count > 1]) == (1, [])
