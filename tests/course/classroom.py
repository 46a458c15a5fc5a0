"""An instructor who writes and marks a lesson, and a student who works it, all in the current folder."""

import csv
import re
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest

from nlwidgets.charts.lifetime import close_all
from nlwidgets.course.copies.cells import code_cells
from nlwidgets.exercises import questions
from tests.course.test_cli import nlwidgets, write_lesson

IMPORT = ("import nlwidgets as nl", [])


def hand_out(*cells, succeeds=True):
    """A cell is its source, or that and its tags."""
    write_lesson(IMPORT, *((cell, []) if isinstance(cell, str) else cell for cell in cells))
    return nlwidgets("lessons work --source mine", succeeds)


def handed_out():
    """All the text that students get."""
    return "".join(path.read_text(encoding="utf-8") for path in Path("work").rglob("*") if path.is_file())


def edit(path, old, new):
    notebook = nbformat.read(path, 4)
    assert any(old in cell.source for cell in notebook.cells)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


@contextmanager
def working(path="work/week.ipynb", **own_code):
    """Run a student's copy with these gaps filled, and yield its questions by id."""
    path, names = Path(path).resolve(), {"display": print}
    close_all(list(questions().values()))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(path.parent)
        patch.setenv("NLWIDGETS_ANSWERS", str(path.with_name("nlwidgets-answers.json")))
        for cell in code_cells(nbformat.read(path, 4)):
            exec(re.sub(r"(\w+) = \.\.\.", lambda gap: f"{gap[1]} = {own_code.get(gap[1], '...')}", cell.source), names)
        yield questions()
    close_all(list(questions().values()))


def marks(hand_in="work/nlwidgets-answers.json", source="--source mine"):
    """The student's row of the sheet."""
    Path("in").mkdir(exist_ok=True)
    Path("in/answers.json").write_bytes(Path(hand_in).read_bytes())
    nlwidgets(f"mark in {source}")
    with Path("marks/marks.csv").open(encoding="utf-8-sig") as sheet:
        return next(csv.DictReader(sheet))
