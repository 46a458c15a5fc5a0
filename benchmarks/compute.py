"""Each computation beside its peers, and how its time and memory grow."""

import shutil
import tracemalloc

import numpy as np

from .analysis_jobs import ANALYSIS_JOBS
from .jobs import JOBS
from .timing import figure, print_heading, print_row, time_calls, time_r


def _gap(ours, theirs):
    ours, theirs = (np.asarray(answer, dtype=float).ravel() for answer in (ours, theirs))
    return np.sqrt(np.mean((ours - theirs) ** 2)) / (
        1 if np.isin(theirs, (0, 1)).all() else np.sqrt(np.mean(theirs**2))
    )


def _peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main(words, seed):
    print_heading("Job", "Rows", "Our ms", "Our peak MB", "Peer's time ÷ ours")
    disagreements = []
    for name, (make, sizes) in (JOBS | ANALYSIS_JOBS).items():
        for n in sizes if any(word.lower() in name.lower() for word in words or [""]) else ():
            job, ratios = make(n, seed), []
            our_time, our_answer = time_calls(job.ours)
            for peer in job.peers:
                is_r = isinstance(peer.run, str)
                if n > peer.most_rows or (is_r and not shutil.which("Rscript")):
                    continue
                setup = f"library({peer.library})" * bool(peer.library)
                their_time, answer = time_r(peer.run, job.data, job.new, setup) if is_r else time_calls(peer.run)
                ratios.append(f"{peer.name} {figure(their_time / our_time)}")
                if not (gap := _gap(our_answer, answer)) <= peer.tolerance:
                    disagreements.append(f"{name}, {n} rows: {peer.name} differs by {gap:.2g}")
            print_row(name, f"{n:,}", our_time, _peak_megabytes(job.ours), "; ".join(ratios))
    if disagreements:
        raise SystemExit("\n".join(disagreements))
