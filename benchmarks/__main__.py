"""python -m benchmarks [compute | drag | run_all | reader | startup | hub] [WORD ...]

Words pick the jobs, explorers or lessons whose names contain them. Run it on a machine that is doing nothing else.
"""

import argparse
import importlib
import os
import secrets

# One thread, like the peers and like a student's share of a server. This must precede numpy's import.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument(
    "part", nargs="?", default="compute", choices=["compute", "drag", "run_all", "reader", "startup", "hub"]
)
parser.add_argument("words", nargs="*")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="for the data; by default fresh")
parser.add_argument("--against", help="for run_all: another checkout, such as of 0.1.0")
parser.add_argument("--repeats", type=int, help="for run_all; by default 3")
arguments = parser.parse_args()
print(f"Seed {arguments.seed}")
options = {name: value for name in ("against", "repeats") if (value := getattr(arguments, name))}
importlib.import_module(f"benchmarks.{arguments.part}").main(arguments.words, arguments.seed, **options)
