"""A write that fails leaves the earlier file whole."""

import errno
import os
import stat
import sys

import pytest

import gnnviz
from gnnviz import InputError, outputs
from gnnviz.cli import main

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def fill_the_disk(monkeypatch, after_files=0):
    room = iter(range(after_files))

    def sync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("export p4 claw -o", "a.svg"),
        ("layer p4 --exercise 1 --export", "a.md"),
        ("census csl -o", "a.csv"),
        ("train karate --epochs 1 --no-kernel --save", "a.safetensors"),
        ("train karate --epochs 1 --no-kernel --predictions", "a.csv"),
    ],
)
def test_a_full_disk_spoils_no_commands_earlier_output(words, name, tmp_path, monkeypatch, capsys):
    (file := tmp_path / name).write_bytes(b"earlier")
    with monkeypatch.context() as full:
        fill_the_disk(full)
        assert main([*words.split(), str(file)]) == 2
    assert f"{name}' cannot be written: No space left on device." in capsys.readouterr().err
    assert contents(tmp_path) == {name: b"earlier"}
    assert main([*words.split(), str(file)]) == 0
    assert len(contents(tmp_path)) == 1
    assert len(file.read_bytes()) > 100


@posix
def test_a_write_that_the_system_cuts_short_leaves_no_part_of_a_file(tmp_path):
    import resource

    result = gnnviz.table(["csl"], ["wl"])
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        with pytest.raises(InputError, match="cannot be written: File too large"):
            result.save(tmp_path / "new.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert contents(tmp_path) == {}


def test_of_several_files_none_is_replaced_until_all_are_complete(tmp_path, monkeypatch):
    outputs.write_all({tmp_path / "a": b"1", tmp_path / "b": b"1"})
    fill_the_disk(monkeypatch, after_files=1)
    with pytest.raises(InputError, match="b' cannot be written"):
        outputs.write_all({tmp_path / "a": b"2", tmp_path / "b": b"2"})
    assert contents(tmp_path) == {"a": b"1", "b": b"1"}


@posix
def test_links_and_permissions_are_as_after_a_plain_write(tmp_path):
    real, link, new, plain = (tmp_path / name for name in ("real", "link", "n" * 255, "plain"))
    real.touch(0o600), link.symlink_to(real), plain.touch()
    outputs.write_all({link: b"1", new: b"2"})
    assert (link.is_symlink(), real.read_bytes()) == (True, b"1")
    assert (stat.S_IMODE(real.stat().st_mode), new.stat().st_mode) == (0o600, plain.stat().st_mode)


@posix
def test_a_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        outputs.write(pipe, b"rows")
        assert (reader.read(), pipe.is_fifo()) == (b"rows", True)


def test_a_read_only_file_and_a_folder_are_refused(tmp_path, monkeypatch):
    (file := tmp_path / "kept").write_bytes(b"1")
    monkeypatch.setattr(os, "access", lambda *_: False)  # since root may write anything
    for path in (file, tmp_path):
        with pytest.raises(InputError, match="cannot be written"):
            outputs.write(path, b"2")
    assert contents(tmp_path) == {"kept": b"1"}
