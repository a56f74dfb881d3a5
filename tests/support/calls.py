"""Calls for worker processes, which must be able to import them."""

import os
import sys
import time
from pathlib import Path

from gnnviz.errors import InputError
from gnnviz.jobs.progress import report


def pid(cancelled):
    print("Output from a job must not disturb its answer.")
    return os.getpid()


def until_cancelled(started, cancelled):
    Path(started).touch()
    while not cancelled():
        time.sleep(0.01)


def hang(cancelled):
    time.sleep(600)


def fail(cancelled):
    raise ValueError("no good")


def die(cancelled):
    os._exit(1)


def refuse(cancelled):
    report(0.5, "Looking")
    raise InputError("Too large.")


def late_imports(cancelled):
    """These load DLLs, and the job reads standard input, while the worker listens for calls."""
    import rdkit.Chem
    import sklearn.svm

    return rdkit.Chem.MolFromSmiles("CCO").GetNumAtoms(), sklearn.svm.SVC().C, sys.stdin.read()


def ignore(_bulk, cancelled):
    return True


def compute(seconds, cancelled):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
    return True
