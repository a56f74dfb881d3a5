"""`doctor`: check this machine. It exits with 1 if a check fails."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from gnnviz.api import public as api
from gnnviz.cli import flags
from gnnviz.cli.reports import emit, spinner


def add_to(commands: Any) -> None:
    summary = "check this machine's workers and devices, and say what to do about a failure"
    flags.add_command(commands, "doctor", summary, run)


def run(arguments: Namespace) -> int:
    with spinner("Checking the workers and devices"):
        found = api.doctor()
    lines = [f"Workers: {'ok' if found.workers else 'FAILED'}"]
    lines += [
        f"Device {check.name}: {'ok' if check.agrees else 'FAILED'}" for check in found.devices
    ]
    emit(arguments, asdict(found), lines, found.notes)
    return int(not found.ok)
