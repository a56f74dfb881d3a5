"""Write files so that a failure, such as a full disk, leaves the earlier ones whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from gnnviz.errors import InputError, quoted

Name = str | os.PathLike[str]


def write(path: Name, data: bytes) -> None:
    """Create or replace a file, which appears only once it is complete."""
    write_all({path: data})


def write_all(files: Mapping[Name, bytes]) -> None:
    """Write each file as a draft beside its place. Once all are complete, move them in, in order.

    A replaced file keeps its permissions, and a symbolic link keeps pointing at it.
    """
    drafts: list[tuple[Name, Path, Path]] = []
    try:
        for path, data in files.items():
            with _as_input_error(path):
                if os.path.exists(path) and not os.path.isfile(path):
                    Path(path).write_bytes(data)  # a pipe or a device, which cannot be replaced
                    continue
                target = Path(os.path.realpath(path))
                draft = target.with_name(f".gnnviz-{secrets.token_hex(8)}.part")
                drafts.append((path, draft, target))
                _write_draft(draft, target, data)
        for path, draft, target in drafts:
            with _as_input_error(path):
                draft.replace(target)
    finally:
        for _, draft, _ in drafts:
            with suppress(OSError):
                draft.unlink()


def _write_draft(draft: Path, target: Path, data: bytes) -> None:
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):  # a rename would ignore "read-only"
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    with draft.open("xb") as file:
        if exists:
            with suppress(OSError):  # FAT and some network drives have no permissions
                shutil.copymode(target, draft)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())  # some file systems report a full disk only now


@contextmanager
def _as_input_error(path: Name) -> Iterator[None]:
    """Turn an `OSError` into an `InputError` that names the file."""
    try:
        yield
    except OSError as error:
        name = quoted(os.fspath(path), 200)
        raise InputError(f"{name} cannot be written: {error.strerror}.") from None
