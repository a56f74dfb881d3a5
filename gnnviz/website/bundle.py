"""The engine's files: Pyodide, and packs of compiled Python.

A pack is one line of JSON that lists paths and sizes, and then those files' bytes. Python and its
main libraries are in gzip, which a browser unpacks fastest. The rest are in the smaller xz.
Compiling halves the time to start, and only Pyodide's own Python can do it, so Node.js runs that.
"""

import gzip
import io
import json
import lzma
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gnnviz import outputs
from gnnviz.errors import InputError
from gnnviz.jobs.progress import report
from gnnviz.views.shell.assets import PACKAGE
from gnnviz.website import cache, runtime

Files = dict[str, bytes]
FOLDER = "gnnviz-engine"
_HERE = Path(__file__).parent
_STDLIB = "python_stdlib.zip"
_OF_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_SCRIPTS = ("worker.js", "python.js")
# Each is fetched when one of its libraries is first imported. All others come at the start.
_ON_DEMAND = {
    "networkx": ["networkx"],
    "sympy": ["sympy"],
    "mpmath": ["mpmath"],
    "text": ["anyascii", "segno", "defusedxml"],
    "chardet": ["chardet"],
}
_UNUSED = re.compile(
    r"""(^|/)(tests|benchmarks|__pycache__)/ | \.(pyi|pxd|h|c|a|typed)$ | /RECORD$
    | ^numpy/(f2py|fft|polynomial|testing|_pyinstaller|_core/(include|lib)|random/_examples)/
    | ^numpy/_core/_(\w+_tests|simd|rational)\.
    | ^pydantic/(v1/|mypy)
    | ^sympy/(physics|stats|categories|crypto|diffgeom|holonomic|liealgebras|vector|codegen
        |unify|sandbox|testing|parsing/(autolev|latex|c|fortran)|logic/algorithms
        |tensor/array/expressions|utilities/(mathml/data|_compilation))/
    | ^sympy/(integrals/(risch|rde|prde|manualintegrate|intpoly|heurisch)|parsing/mathematica
        |matrices/(common|matrices)|utilities/(codegen|autowrap)
        |plotting/(experimental_lambdify|pygletplot/(?!__init__)\w+)
        |polys/(subresultants_qq_zz|modulargcd|distributedmodules)
        |printing/(c|cxx|fortran|rust|aesaracode|theanocode|llvmjitcode))\.py""",
    re.VERBOSE,
)
_UNUSED_STANDARD = re.compile(
    r"(_pyrepl|pydoc|unittest|doctest|pdb|sqlite3|multiprocessing|xmlrpc|wsgiref|dbm|_pydecimal"
    r"|_pydatetime|_pyio|imaplib|smtplib|ftplib|poplib|mailbox|pickletools|optparse|turtle"
    r"|netrc|bdb|cProfile|profile|pstats|trace\.|modulefinder|zipapp|wave|plistlib|curses|venv"
    r"|http/(server|cookie)|logging/(handlers|config)|xml/dom|concurrent/interpreters)"
)
_XZ = {"id": lzma.FILTER_LZMA2, "dict_size": 2**24, "pb": 0, "nice_len": 273}
_ON_THE_SERVER = re.compile(
    r"(app|api|cli|_app|lessons/course)/|website/(?!engine/|__init__)|.*/warm_up"
)
_KEPT_AS_SOURCE = "gnnviz/models/aggregation/kernels.py"  # the PyG script quotes it


@dataclass(frozen=True)
class Bundle:
    """Attributes:
    files: By their paths in the site.
    manifest: What `static/python.js` needs to know of them.
    """

    files: Mapping[str, bytes]
    manifest: dict[str, Any]


def own_files() -> Files:
    """gnnviz as the browser gets it, with the stand-ins under the names of torch and SciPy."""

    def under(root: Path) -> Files:
        found = (path for path in sorted(root.rglob("*")) if path.is_file())
        paths = {path.relative_to(root).as_posix(): path for path in found}
        return {
            name: path.read_bytes() for name, path in paths.items() if "__pycache__" not in name
        }

    package = {f"gnnviz/{n}": v for n, v in under(PACKAGE).items() if not _ON_THE_SERVER.match(n)}
    return package | {n: v for n, v in under(_HERE / "stand_ins").items() if "/" in n}


def _packed(name: str, files: Files) -> bytes:
    """Pyodide takes the standard library as a zip file."""
    listing = json.dumps([[path, len(content)] for path, content in files.items()]).encode()
    whole = _zipped(files) if name == "python" else b"".join([listing, b"\n", *files.values()])
    if name in ("python", "libraries"):
        return gzip.compress(whole, mtime=0)
    return lzma.compress(whole, filters=[_XZ])


def build(lessons: str) -> Bundle:
    """`lessons` is their JSON. Raises `runtime.UnavailableError`."""
    try:
        downloads = runtime.downloads()
        with tempfile.TemporaryDirectory() as scratch:
            return _build(downloads, lessons, Path(scratch))
    except OSError as error:
        raise runtime.UnavailableError(f"{error.filename}: {error.strerror}.") from None


def _build(downloads: dict[str, Path], lessons: str, scratch: Path) -> Bundle:
    with tarfile.open(downloads.pop(runtime.PYODIDE)) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in (*_OF_PYODIDE, _STDLIB)}
        files = {name: member.read() for name, member in members.items() if member}
    _write(scratch, files)
    standard = _unzipped(files.pop(_STDLIB), _UNUSED_STANDARD.match)

    def of_wheels(wheels: Iterable[str]) -> Files:
        contents = (_unzipped(downloads[wheel].read_bytes(), _UNUSED.search) for wheel in wheels)
        return {path: content for wheel in contents for path, content in wheel.items()}

    later = {wheel for wheels in _ON_DEMAND.values() for wheel in wheels}
    groups = {"libraries": [wheel for wheel in downloads if wheel not in later], **_ON_DEMAND}
    sources = {"python": standard, "gnnviz": own_files()}
    sources |= {name: of_wheels(wheels) for name, wheels in groups.items()}
    packs = {name: _compiled_pack(name, source, scratch) for name, source in sources.items()}
    packs["lessons"] = _packed("lessons", {"lessons.json": lessons.encode()})
    names = {name: f"{name}-{cache.digest(content)}.pack" for name, content in packs.items()}
    files |= {names[name]: content for name, content in packs.items()}
    files |= {name: (_HERE / "static" / name).read_bytes() for name in _SCRIPTS}
    manifest = {
        "worker": f"{FOLDER}/worker.js?{cache.digest(*files.values())}",
        "packs": names,
        "first": ["libraries", "gnnviz", "lessons"],
        "onDemand": {library: name for name, group in _ON_DEMAND.items() for library in group},
        "sizes": {name: len(content) for name, content in files.items()},
    }
    return Bundle({f"{FOLDER}/{name}": content for name, content in files.items()}, manifest)


def _compiled_pack(name: str, sources: Files, pyodide: Path) -> bytes:
    """The cache's file starts with a hash of what it was made from, and one of itself."""
    compiler = ((_HERE / "static/compile.mjs").read_bytes(), runtime.pins()[runtime.PYODIDE])
    key = cache.digest(*compiler, _packed(name, {}), *sources, *sources.values())
    path = cache.folder() / "packs" / name
    with suppress(OSError):
        heading, _, content = path.read_bytes().partition(b"\n")
        if heading == f"{key} {cache.digest(content)}".encode():
            return content
    content = _packed(name, _compiled(pyodide, name, sources))
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        outputs.write(path, f"{key} {cache.digest(content)}\n".encode() + content)
    return content


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _compiled(pyodide: Path, name: str, files: Files) -> Files:
    """Each module as a .pyc file. It has no docstrings, for the size."""
    report(0, f"Compiling {name} for the browser")
    modules = [path for path in files if path.endswith(".py") and path != _KEPT_AS_SOURCE]
    _write(folder := pyodide / name, {path: files[path] for path in modules})
    command = [runtime.program("node"), str(_HERE / "static/compile.mjs"), name]
    runtime.run(command, f"Compiling {name}", pyodide)
    compiled = {f"{path}c": (folder / f"{path}c").read_bytes() for path in modules}
    return compiled | {
        path: content for path, content in files.items() if f"{path}c" not in compiled
    }


def _unzipped(archive: bytes, unused: Callable[[str], object]) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        names = [name for name in opened.namelist() if not (name.endswith("/") or unused(name))]
        return {name: opened.read(name) for name in names}


def _zipped(files: Files) -> bytes:
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as opened:
        for name, content in files.items():
            opened.writestr(zipfile.ZipInfo(name), content)
    return archive.getvalue()
