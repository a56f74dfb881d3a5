"""Where TU data sets come from: the server's data folder, or a download that the user asks for."""

import os
import re
import tempfile
import zipfile
from pathlib import Path

from gnnviz.errors import InputError, quoted
from gnnviz.formats import read_path, tu
from gnnviz.graphs.graph import Collection


def in_folder(folder: Path) -> dict[str, Path]:
    """The data sets in a folder, down to two levels, by name. Only these names can be opened."""
    paths = [folder, *sorted(folder.glob("*")), *sorted(folder.glob("*/*"))]
    found = [p for p in paths if p.suffix == ".zip" or (p.name != "raw" and tu.edge_files(p))]
    return {p.relative_to(folder).as_posix() if p != folder else p.name: p for p in found}


def download(name: str) -> Collection:
    """Fetch a data set by name through PyG, or read it from PyG's cache folder."""
    import aiohttp
    from torch_geometric import get_home_dir
    from torch_geometric.datasets import TUDataset
    from torch_geometric.io import fs

    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise InputError(f"{quoted(name)} is not a data set's name, such as MUTAG or IMDB-BINARY.")
    kept = Path(get_home_dir(), "gnnviz", f"{name}.zip")
    if kept.exists():
        return read_path(kept)
    address = os.environ.get("GNNVIZ_TU_URL", TUDataset.url)
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
            fetched = Path(scratch, kept.name)
            fs.cp(f"{address}/{name}.zip", str(fetched), log=False)
            if not zipfile.is_zipfile(fetched):
                raise InputError(f"What {address} sent for {name} is not a data set's zip.")
            collection = read_path(fetched)
            fetched.replace(kept)
    except (OSError, aiohttp.ClientError) as error:
        # fsspec reports every failure as a missing file; the cause tells a 404 from no network.
        if getattr(error.__cause__ or error, "status", None) == 404:
            raise InputError(
                f"The TU collection has no {name}. Names are case-sensitive."
            ) from None
        raise InputError(
            f"{name} could not be downloaded from {address}. This machine may be offline; "
            "upload the data set's zip instead."
        ) from None
    return collection
