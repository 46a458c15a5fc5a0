"""Timers, and tables of what they found."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def time_calls(call, seconds=0.6):
    """The median milliseconds of a call, after one to warm up, and its answer. A slow call runs once."""
    started = time.perf_counter()
    answer = call()
    times = [time.perf_counter() - started]
    if times[0] < 3:
        times.clear()
        while len(times) < 3 or sum(times) < seconds:
            started = time.perf_counter()
            call()
            times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times), answer


_R_TIMER = """
suppressMessages({library(splines); library(jsonlite)})
d <- read.csv("data.csv", stringsAsFactors = TRUE); new <- read.csv("new.csv", stringsAsFactors = TRUE)
invisible(suppressMessages({SETUP}))
job <- function() suppressWarnings({CODE})
once <- function() { started <- Sys.time(); answer <<- job(); as.numeric(Sys.time() - started, units = "secs") }
times <- once()
if (times < 3) { times <- c(); while (length(times) < 3 || sum(times) < 0.6) times <- c(times, once()) }
cat(toJSON(list(1000 * median(times), as.numeric(answer)), digits = NA, auto_unbox = TRUE))
"""


def time_r(code, data, new, setup=""):
    """As `time_calls`, for R code that sees the tables as `d` and `new`. Starting R and reading them is not timed."""
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(Path(folder, "data.csv"), index=False)
        new.to_csv(Path(folder, "new.csv"), index=False)
        Path(folder, "job.R").write_text(_R_TIMER.replace("SETUP", setup).replace("CODE", code))
        done = subprocess.run(["Rscript", "job.R"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def figure(value):
    """Three significant digits, without an exponent."""
    return f"{float(f'{value:.3g}'):,g}" if value < 1e5 else f"{value:,.0f}"


def print_heading(*names):
    print(f"\n| {' | '.join(names)} |\n|{'---|' * len(names)}", flush=True)


def print_row(*cells):
    print(f"| {' | '.join(figure(cell) if isinstance(cell, float) else str(cell) for cell in cells)} |", flush=True)
