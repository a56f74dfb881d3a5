"""`doctor`: check this machine. It exits with 1 if a check fails."""

from argparse import Namespace
from dataclasses import asdict

from gnnviz.api import public as api
from gnnviz.cli.reports import emit, spinner


def run(arguments: Namespace) -> int:
    with spinner("Checking the workers and devices"):
        found = api.doctor()
    lines = [f"Workers: {'ok' if found.workers else 'FAILED'}"]
    lines += [f"Device {own.name}: {'ok' if own.agrees else 'FAILED'}" for own in found.devices]
    emit(arguments, asdict(found), lines, found.notes)
    return int(not found.ok)
