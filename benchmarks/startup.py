"""What a user waits for: the import, each explorer's first picture, each command, Run All on each lesson."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from nbclient import NotebookClient

from nlwidgets.course.copies.lessons import find_notebooks, lesson_folder, prepared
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
        with client.setup_kernel(stderr=subprocess.DEVNULL):
            started = time.perf_counter()
            for index, cell in enumerate(client.nb.cells):
                client.execute_cell(cell, index)
            return time.perf_counter() - started, psutil.Process(client.km.provisioner.pid).memory_info().rss / 1e6


def _write_hand_ins(folder):
    """Sixty simulated students, who try each question's known mistakes and then answer it."""
    notebook = prepared(lesson_folder() / "06-cubic-splines.ipynb", solutions=True)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    code += """
for question in nl.exercises.questions().values():
    for answer in [*(mistake.answer for mistake in question.mistakes), question.key]:
        question.submit(answer)"""
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
    answers = json.loads((original := folder / "nlwidgets-answers.json").read_text())
    original.unlink()
    for number in range(60):
        events = [event | {"id": f"{event['id']}-{number}"} for event in answers["events"]]
        (folder / f"{number}.json").write_text(json.dumps(answers | {"name": f"Student {number}", "events": events}))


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
    program = Path(sys.executable).with_name("nlwidgets")
    print_row("nlwidgets export, the whole course", _seconds([program, "export"], runs=1))
    with tempfile.TemporaryDirectory() as folder:
        _write_hand_ins(Path(folder))
        print_row("nlwidgets mark, 60 students on lesson 6", _seconds([program, "mark", folder], runs=1))
    print_heading("Build, fit and still picture", "ms")
    for name in EXAMPLES:
        print_row(name, time_calls(lambda name=name: _first_picture(name), seconds=0)[0])
    print_heading("Run All", "Seconds", "Kernel MB")
    for path in find_notebooks(lesson_folder()):
        print_row(path.stem, *_run_all(path))
