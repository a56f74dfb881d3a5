"""Set up the project's virtual environment, using only the standard library."""

from __future__ import annotations  # so that an old Python gets as far as the message

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
_DRIVER_FILES = ("/proc/driver/nvidia/version", "/usr/lib/wsl/lib/libcuda.so.1")
_CPU_SIZE, _CUDA_SIZE = "about 0.2 GB", "about 2.7 GB"


def install(requirements: str) -> None:
    """Create .venv and install a requirements file into it, unless that has been done."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything checks the version
        sys.exit(f"gnnviz needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    pins = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    stamp, wanted = VENV / f"{requirements}.installed", hashlib.sha256(pins).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    offered = _torch_builds()
    arguments = pip_arguments(requirements, None if offered is None else [*map(_version, offered)])
    print(f"Installing {requirements} into .venv. The first time takes a few minutes.", flush=True)
    prepare_torch(offered or [])
    if subprocess.call([PYTHON, "-m", "pip", "install", "--prefer-binary", *arguments]):
        sys.exit("pip could not install the dependencies; its message is above.")
    stamp.write_text(wanted)


def pip_arguments(requirements: str, torch_versions: list[tuple[int, ...]] | None) -> list[str]:
    """The tested versions, if their torch is built for this machine. Else the supported ranges.

    `torch_versions` are those that are, or None if pip could not tell.
    """
    import tomllib

    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    tested = _torch_in((ROOT / "requirements.txt").read_text("utf-8"))
    oldest = _torch_in("\n".join(ranges))
    if torch_versions is None or tested in torch_versions:
        return ["-r", str(ROOT / requirements)]
    machine = f"Python {platform.python_version()} on {platform.platform(terse=True)}"
    machine += f" ({platform.machine()})"
    if not any(version >= oldest for version in torch_versions):
        sys.exit(
            f"gnnviz needs torch {_spelt(oldest)} or newer, and none is built for {machine}. "
            "Nothing was downloaded. It needs a 64-bit Python that torch supports, on Linux, on "
            "Windows with an Intel or AMD processor, or on a Mac with Apple silicon. On an Intel "
            "Mac, open gnnviz in the browser from another machine, which runs it with --host."
        )
    print(f"torch {_spelt(tested)} is not built for {machine}, so the newest that is will be used.")
    listed = (ROOT / requirements).read_text("utf-8") if requirements != "requirements.txt" else ""
    return [*ranges, *re.findall(r"^[\w-]+(?===)", listed, re.M)]


def prepare_torch(offered: list[str]) -> None:
    """Say how large torch's download is, and install its CPU build where CUDA's would be no use.

    `offered` are the builds on pip's own index. On Linux, PyPI's come with CUDA's libraries.
    """
    tested = _torch_in((ROOT / "requirements.txt").read_text("utf-8"))
    versions = [_version(build) for build in offered] or [tested]
    wanted = tested if tested in versions else max(versions)
    if _installed_torch() == wanted:
        return
    cpu_build = f"{_spelt(wanted)}+cpu"
    if sys.platform != "linux" or cpu_build in offered:
        print(f"torch is a download of {_CPU_SIZE}.", flush=True)
        return
    index = os.environ.get("GNNVIZ_TORCH_INDEX", _CPU_INDEX)
    if not index:
        why = "GNNVIZ_TORCH_INDEX is empty"
    elif _has_nvidia_driver():
        why = "This machine has NVIDIA's driver"
    else:
        why = f"torch's CPU build cannot be had from {index}"
        if cpu_build in (_torch_builds("--index-url", index, "--timeout=5") or []):
            print(f"With no NVIDIA driver, torch's CPU build is enough: {_CPU_SIZE}.", flush=True)
            # Its dependencies come later, from pip's own index and in the tested versions.
            command = [PYTHON, "-m", "pip", "install", "--no-deps", "--index-url", index]
            if not subprocess.call([*command, f"torch=={cpu_build}"]):
                return
    print(f"{why}, so torch comes with CUDA: a download of {_CUDA_SIZE}.", flush=True)


def _has_nvidia_driver() -> bool:
    return bool(shutil.which("nvidia-smi")) or any(map(os.path.exists, _DRIVER_FILES))


def _installed_torch() -> tuple[int, ...]:
    """Its version, or () if there is none."""
    code = "from importlib.metadata import version; print(version('torch'))"
    return _version(subprocess.run([PYTHON, "-c", code], capture_output=True, text=True).stdout)


def _torch_builds(*options: str) -> list[str] | None:
    """The versions with a wheel for this Python and machine, such as 2.13.0 or 2.13.0+cpu.

    None if pip could not tell. It only reads the index for this.
    """
    command = [PYTHON, "-m", "pip", "index", "versions", "torch", "--only-binary=:all:", *options]
    done = subprocess.run([*command, "--retries=1"], capture_output=True, text=True)
    if found := re.search(r"Available versions: (.*)", done.stdout):
        return found[1].strip().split(", ")
    offline = re.search("Retrying|Could not fetch", done.stderr)
    return [] if "No matching distribution" in done.stderr and not offline else None


def _torch_in(requirements: str) -> tuple[int, ...]:
    return _version(re.findall(r"^torch[=>]=(\S+)", requirements, re.M)[0])


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:3]))


def _spelt(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
