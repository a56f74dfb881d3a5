"""Where TU data sets come from: the server's data folder, or a download that the user asks for."""

import io
import os
import re
import zipfile
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import build_opener

from gnnviz import limits, outputs
from gnnviz.errors import InputError, quoted
from gnnviz.formats import read_bytes, read_path
from gnnviz.graphs.graph import Collection
from gnnviz.jobs.progress import report

_TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
_MARKS = ("*_A.txt", "raw/*_A.txt", "raw/num-node-list.csv*")  # of TU and OGB folders
_SILENT_SECONDS = 20  # less than it takes for a worker to be thought frozen


def in_folder(folder: Path) -> dict[str, Path]:
    """The data sets in a folder, down to two levels, by name. Only these names can be opened."""
    paths = [folder, *sorted(folder.glob("*")), *sorted(folder.glob("*/*"))]
    found = [
        path
        for path in paths
        if path.suffix == ".zip" or (path.name != "raw" and any(any(path.glob(m)) for m in _MARKS))
    ]
    return {p.relative_to(folder).as_posix() if p != folder else p.name: p for p in found}


def download(name: str) -> Collection:
    """Fetch a data set by name, through any proxy that is set, or read the copy kept last time."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise InputError(f"{quoted(name)} is not a data set's name, such as MUTAG or IMDB-BINARY.")
    home = Path(os.environ.get("PYG_HOME", "~/.cache/pyg")).expanduser()
    if (kept := home / "gnnviz" / f"{name}.zip").exists():
        return read_path(kept)
    data = _fetch(os.environ.get("GNNVIZ_TU_URL", _TU_URL), name)
    collection = read_bytes(data, name)
    with suppress(OSError, InputError):  # if it cannot be kept, it is fetched again next time
        kept.parent.mkdir(parents=True, exist_ok=True)
        outputs.write(kept, data)
    return collection


def _fetch(address: str, name: str) -> bytes:
    data = bytearray()
    try:
        # A new opener, since `urlopen` keeps the proxy settings of its first call.
        with build_opener().open(f"{address}/{name}.zip", timeout=_SILENT_SECONDS) as answer:
            while part := answer.read1(2**20):
                data += part
                limits.check(len(data), limits.FILE_BYTES, "bytes or more", "The download")
                report(0.1, f"Downloading, {len(data) / 1e6:.1f} MB so far")
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            raise InputError(
                f"The TU collection has no {name}. Names are case-sensitive."
            ) from None
        raise InputError(
            f"{name} could not be downloaded from {address}: {getattr(error, 'reason', error)}. "
            "This machine may be offline; upload the data set's zip instead."
        ) from None
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise InputError(f"What {address} sent for {name} is not a data set's zip.")
    return bytes(data)
