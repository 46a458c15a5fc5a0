"""What a user waits for: the import, each explorer's first picture and each command."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nlwidgets.course.copies.lessons import lesson_folder, prepared
from tests.support.gallery import EXAMPLES, build

from .timing import print_heading, print_row, time_calls

_PYTHON = {
    "import bqplot, ipywidgets": "import bqplot, ipywidgets",
    "import nlwidgets": "import nlwidgets",
    "the same, and its first explorer's code": "import nlwidgets; nlwidgets.SplineExplorer",
    "the same, and its first picture": "import nlwidgets as nl; "
    "nl.SplineExplorer(nl.datasets.wage(), 'age', 'wage')._repr_mimebundle_()",
}
_STUDENTS = 500
_COMMANDS = ["--help", "link OWNER/NAME --tag v1", "template week", "lessons copies", "data"]


def _seconds(command, runs=3):
    times = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    return statistics.median(times)


def _write_hand_ins(folder):
    """Simulated students, who try each question's known mistakes and then answer it."""
    notebook = prepared(lesson_folder() / "06-cubic-splines.ipynb", solutions=True)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    code += """
for question in (own for own in nl.exercises.questions().values() if own.task.judge):
    for answer in [*(mistake.answer for mistake in question.mistakes), question.key]:
        question.submit(answer)"""
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
    answers = json.loads((original := folder / "nlwidgets-answers.json").read_text())
    original.unlink()
    for number in range(_STUDENTS):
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
    lesson = lesson_folder() / "06-cubic-splines.ipynb"
    print_row("nlwidgets export, lesson 6", _seconds([program, "export", "--source", lesson], runs=1))
    with tempfile.TemporaryDirectory() as folder:
        _write_hand_ins(Path(folder))
        print_row(f"nlwidgets mark, {_STUDENTS} students on lesson 6", _seconds([program, "mark", folder], runs=1))
    print_heading("Build, fit and still picture", "ms")
    for name in EXAMPLES:
        print_row(name, time_calls(lambda name=name: _first_picture(name), seconds=0)[0])
