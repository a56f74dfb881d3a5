"""Read and count a table of 4,000 SMILES and one of 40,000, each in a command of its own.

The molecules are BBBP's and ESOL's, each with one of several groups joined to one of its atoms.
So they are of drug size, and many look alike by their elements.
"""

import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from rdkit import Chem, rdBase

from benchmarks.common import reference, size

GROUPS = ("C", "O", "N", "F", "Cl", "CC", "C=C", "C#N", "C(=O)O", "[C@H](C)O", "[C@@H](C)O")


def molecules(count):
    codes = []
    for name in ("bbbp", "esol"):
        with reference(f"molecules/{name}.csv").open(encoding="utf-8") as file:
            codes += [row["smiles"].strip() for row in csv.DictReader(file)]
    rng = random.Random(0)
    with rdBase.BlockLogs():
        bases = list(filter(None, map(Chem.MolFromSmiles, codes)))
        while count:
            base = rng.choice(bases)
            start = Chem.MolToSmiles(base, rootedAtAtom=rng.randrange(base.GetNumAtoms()))
            if Chem.MolFromSmiles(code := f"C({rng.choice(GROUPS)}){start}"):
                count -= 1
                yield code


def command(*words):
    """Its seconds, its most memory in GB, and its JSON."""
    start, most = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen([sys.executable, "-m", "gnnviz", *words, "--json"], stdout=output)
        while True:
            most = max(most, process.memory_info().rss)
            try:
                process.wait(0.02)
                break
            except (psutil.TimeoutExpired, subprocess.TimeoutExpired):
                pass
        output.seek(0)
        return time.perf_counter() - start, most / 1e9, json.load(output)


def counting(_):
    most = size(40_000, 20)
    rows = [f"m{i},{code},{len(code) / 10}" for i, code in enumerate(molecules(most))]
    with tempfile.TemporaryDirectory() as folder:
        for features in size(("label", "chemistry"), ["chemistry"]):
            times = []
            for count in (most // 10, most):
                file = Path(folder, f"{count}.csv")
                file.write_text("\n".join(["name,smiles,y", *rows[:count]]))
                seconds, memory, found = command("census", str(file), "--features", features)
                times.append(seconds)
                print(
                    f"{count:,} molecules, {features}: {seconds:.1f} s, {memory:.2f} GB; "
                    f"{found['isomorphic']:,} pairs alike, {found['duplicates']:,} duplicates, "
                    f"{found['undecided']:,} undecided"
                )
            print(f"Ten times the molecules take {times[1] / times[0]:.1f} times as long.")


def picking(_):
    """A file is read only as far as the last molecule that is picked."""
    count = size(20_000, 20)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "many.smi")).write_text("\n".join(molecules(count)))
        for other in (1, count - 1):
            seconds = command("wl", f"{file}@0", f"{file}@{other}")[0]
            print(f"wl on molecules 0 and {other:,} of {count:,}: {seconds:.1f} s")


PARTS = (counting, picking)
