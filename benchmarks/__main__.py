"""Run every benchmark, or those named, each in a process of its own."""

import argparse
import multiprocessing
import os
import sys

from benchmarks.common import IN_A_BROWSER, PLAIN, run

if __name__ == "__main__":
    names = (*PLAIN, *IN_A_BROWSER)
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
    parser.add_argument("--device", default="auto", help="for the networks outside the app")
    parser.add_argument("--only", nargs="+", metavar="PART", help="functions of its PARTS")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"there is no benchmark {unknown.pop()}")
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # as in the app and the commands
    failed = False
    for name in arguments.names or names:
        print(f"\n# {name}", flush=True)
        process = multiprocessing.get_context("spawn").Process(
            target=run, args=(name, arguments.device, arguments.only)
        )
        process.start()
        process.join()
        failed |= process.exitcode != 0
    sys.exit(failed)
