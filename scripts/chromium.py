"""Find Chromium for the browser tests and benchmarks, or install it."""

import os
import platform
import shutil
import subprocess
import sys

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find() -> str | None:
    """The browser named by GNNVIZ_CHROMIUM or on PATH. None leaves it to Playwright's own."""
    return os.environ.get("GNNVIZ_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def ensure(python: str) -> None:
    if find():
        return
    # As root on Debian, its package also brings the libraries and fonts that a bare machine lacks.
    if os.path.exists("/etc/debian_version") and os.geteuid() == 0 and not _is_ubuntu():
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", "chromium", "fonts-dejavu-core"])
    if not find() and subprocess.call([python, "-m", "playwright", "install", "chromium"]):
        sys.exit("No Chromium was found or could be installed. Set GNNVIZ_CHROMIUM to one.")


def _is_ubuntu() -> bool:
    """Ubuntu's package only points to a snap."""
    return platform.freedesktop_os_release().get("ID") == "ubuntu"
