"""The steps that a learner has finished, as the text that their browser keeps."""

import json

VERSION = 1
Done = frozenset[tuple[str, int]]  # of a lesson's name, and a step from 1


def written(done: Done) -> str:
    return json.dumps({"version": VERSION, "done": sorted(done)})


def read(text: str) -> Done:
    """What cannot be read counts as no progress."""
    try:
        return frozenset((str(name), int(step)) for name, step in json.loads(text)["done"])
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return frozenset()
