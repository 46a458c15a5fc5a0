"""`read_table` beside `pandas.read_csv` on files of about 100 MB, each in a process of its own."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from .timing import print_heading, print_row

_MEASURE = """
import json, sys, time, pandas as pd, nlwidgets as nl
def peak():
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) / 1000
path, options, read_table = sys.argv[1], json.loads(sys.argv[2]), nl.read_table
before, started = peak(), time.perf_counter()
table = read_table(path) if options is None else pd.read_csv(path, **options)
print(time.perf_counter() - started, peak() - before, len(table))
"""


def _tables(seed):
    random, rows = np.random.default_rng(seed), 1_000_000
    numbers = pd.DataFrame(random.normal(50, 20, (rows, 12)).round(5)).add_prefix("x")
    yield "Twelve numbers", numbers, {}
    mixed = numbers.iloc[:, :8].assign(
        count=random.poisson(40, rows),
        site=random.choice(["north", "São Paulo", "east, far"], rows),
        day=random.choice(pd.date_range("2020", periods=2000).strftime("%Y-%m-%d"), rows),
        gappy=numbers["x9"].mask(random.random(rows) < 0.1),
    )
    yield "Numbers, words, dates and gaps", mixed, {}
    yield "The same with decimal commas", mixed, {"sep": ";", "decimal": ","}


def main(words, seed):
    print_heading("File", "MB", "Our seconds", "Our time ÷ pandas's", "Our memory ÷ pandas's")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, options in _tables(seed):
            table.to_csv(path, index=False, **options)
            ours, theirs = (
                np.array(
                    subprocess.check_output([sys.executable, "-c", _MEASURE, path, json.dumps(own)]).split(), float
                )
                for own in (None, options)
            )
            assert ours[2] == theirs[2]
            print_row(name, path.stat().st_size / 1e6, ours[0], *(ours / theirs)[:2])
