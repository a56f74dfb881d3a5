"""Run every benchmark, or those named, each in a process of its own."""

import argparse
import subprocess
import sys

ON_A_DEVICE = (
    "epoch",
    "large",
    "census",
    "training",
    "quality",
)  # these need neither Streamlit nor Plotly
NAMES = ("wl", *ON_A_DEVICE, "molecules", "travel", "break_it", "explore", "race", "classroom")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--device", default="auto", help=f"for {', '.join(ON_A_DEVICE)}")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark {unknown.pop()}")
failed = False
for name in arguments.names or NAMES:
    print(f"\n# {name}", flush=True)
    flags = ["--device", arguments.device] if name in ON_A_DEVICE else []
    failed |= subprocess.call([sys.executable, "-u", "-m", f"benchmarks.{name}", *flags]) != 0
sys.exit(failed)
