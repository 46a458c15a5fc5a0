"""python -m benchmarks [compute | paint | startup | hub] [WORD ...]

Words pick the jobs or explorers whose names contain them. Run it on a machine that is doing nothing else.
"""

import argparse
import importlib
import os
import secrets

# One thread, like the peers and like a student's share of a server. This must precede numpy's import.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("part", nargs="?", default="compute", choices=["compute", "paint", "startup", "hub"])
parser.add_argument("words", nargs="*")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="for the data; by default fresh")
arguments = parser.parse_args()
print(f"Seed {arguments.seed}")
importlib.import_module(f"benchmarks.{arguments.part}").main(arguments.words, arguments.seed)
