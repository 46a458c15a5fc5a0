"""Run a lesson in this process, as the student's copy and then as the solved notebook, with each cell run once."""

import ast
import warnings
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from io import StringIO

from IPython.core.formatters import DisplayFormatter
from ipywidgets.widgets.widget import _instances

from nlwidgets.course.copies.cells import code_cells
from tests.support.widgets import open_widgets


@dataclass
class CellRun:
    """`text` is what the cell printed, followed by its last value as text."""

    text: str
    warned: list = field(default_factory=list)
    bound: dict = field(default_factory=dict)
    widgets: list = field(default_factory=list)


def run_cell(source, names):
    """As a kernel would. The last value is put in every form that it has, so an explorer draws its picture."""
    names_before, widgets_before, tree = dict(names), open_widgets(), ast.parse(source)
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None

    def display(value):
        with redirect_stderr(StringIO()) as complaints:  # IPython reports a failure there, and carries on.
            print(DisplayFormatter().format(value)[0].get("text/plain", ""))
        assert "Traceback" not in complaints.getvalue()

    names["display"] = display
    with redirect_stdout(StringIO()) as text, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        exec(compile(tree, "<cell>", "exec"), names)
        if last and (value := eval(compile(ast.Expression(last), "<cell>", "eval"), names)) is not None:
            display(value)
    bound = {name: value for name, value in names.items() if names_before.get(name, names) is not value}
    made = [widget for key, widget in _instances.items() if key not in widgets_before]
    return CellRun(text.getvalue(), warned, bound, made)


def run_notebook(notebook, done=None):
    """Each cell's run, by id and source. A cell that is among those `done` only sets its names again."""
    names, runs = {"__name__": "__main__"}, {}
    for cell in code_cells(notebook):
        key = cell.id, cell.source
        runs[key] = done[key] if done and key in done else run_cell(cell.source, names)
        names |= runs[key].bound
    return runs
