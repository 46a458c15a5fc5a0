"""What a user waits for: the import, each explorer's first picture, each command, Run All on each lesson."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from nbclient import NotebookClient

from nlwidgets.course.lessons import find_notebooks, lesson_folder, prepared
from tests.support.gallery import EXAMPLES, build

from .timing import print_heading, print_row, time_calls

_PYTHON = {
    "import bqplot, ipywidgets": "import bqplot, ipywidgets",
    "import nlwidgets": "import nlwidgets",
    "the same, and its first explorer's code": "import nlwidgets; nlwidgets.SplineExplorer",
    "the same, and its first picture": "import nlwidgets as nl; "
    "nl.SplineExplorer(nl.datasets.wage(), 'age', 'wage')._repr_mimebundle_()",
}
_COMMANDS = ["--help", "link OWNER/NAME --tag v1", "template week", "lessons copies", "data"]


def _seconds(command, runs=5):
    times = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    return statistics.median(times)


def _run_all(path):
    """Seconds from the first cell to the last, and the kernel's memory then."""
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            prepared(path, False), resources={"metadata": {"path": folder}}, store_widget_state=False
        )
        client.reset_execution_trackers()
        with client.setup_kernel():
            started = time.perf_counter()
            for index, cell in enumerate(client.nb.cells):
                client.execute_cell(cell, index)
            return time.perf_counter() - started, psutil.Process(client.km.provisioner.pid).memory_info().rss / 1e6


def _first_picture(name):
    explorer = build(name)
    explorer._repr_mimebundle_()
    explorer.close()


def main(words, seed):
    print_heading("In a new process", "Seconds")
    for name, code in _PYTHON.items():
        print_row(name, _seconds([sys.executable, "-c", code]))
    for command in _COMMANDS:
        print_row(f"nlwidgets {command}", _seconds([Path(sys.executable).with_name("nlwidgets"), *command.split()]))
    print_heading("Build, fit and still picture", "ms")
    for name in EXAMPLES:
        print_row(name, time_calls(lambda name=name: _first_picture(name), seconds=0)[0])
    print_heading("Run All", "Seconds", "Kernel MB")
    for path in find_notebooks(lesson_folder()):
        print_row(path.stem, *_run_all(path))
