"""Put a site's files in a folder, in place of an earlier site's and of nothing else."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from gnnviz import outputs
from gnnviz.errors import InputError, quoted
from gnnviz.website.bundle import FOLDER
from gnnviz.website.pages import INDEX, MARK

_OF_THE_ENGINE = re.compile(r"\w+-[0-9a-f]{16}\.pack|pyodide.+|(worker|python)\.js")


def earlier_files(folder: Path, names: Iterable[str]) -> set[str]:
    """Those of a site that was written there before. Raises if `names` would replace another."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        found = filter(Path.is_file, folder.glob("*.html"))
        ours = {path.name for path in found if MARK.encode() in path.read_bytes()[:4000]}
    except OSError as error:
        raise InputError(f"{quoted(folder, 200)} cannot be used: {error.strerror}.") from None
    for name in names:
        is_ours = name in ours or (not name.endswith(".html") and INDEX in ours)
        if (folder / name).exists() and not is_ours:
            raise InputError(
                f"{folder / name} is not from gnnviz site, and would be replaced. "
                "Choose another folder."
            )
    engine = filter(Path.is_file, (folder / FOLDER).glob("*")) if INDEX in ours else ()
    return ours | {
        f"{FOLDER}/{path.name}" for path in engine if _OF_THE_ENGINE.fullmatch(path.name)
    }


def replace_site(folder: Path, files: Mapping[str, bytes], earlier: set[str]) -> None:
    try:
        for parent in {(folder / name).parent for name in files}:
            parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be made: {error.strerror}.") from None
    # The index goes in first, since it is what marks the scripts and styles as ours to replace.
    outputs.write_all({folder / name: files[name] for name in (INDEX, *files)})
    try:
        for stale in earlier - files.keys():
            (folder / stale).unlink()
    except OSError as error:
        raise InputError(f"{error.filename} cannot be removed: {error.strerror}.") from None
