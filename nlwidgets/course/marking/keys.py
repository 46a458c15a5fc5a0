"""Get the questions and their keys by running the instructor's own notebooks."""

import os
import pickle
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from ...base.errors import InputError
from ...exercises.questions.task import Task
from ...exercises.registry import questions
from ..running import CELL_SECONDS, run_notebook

_KEYS = "keys.pickle"


@dataclass(frozen=True)
class Keyed:
    """A question's tasks, one for each variant, and the index of the cell that built it."""

    tasks: list[Task]
    cell: int
    is_per_student: bool

    @property
    def id(self) -> str:
        return self.tasks[0].id


class Collector:
    """Lives in the notebook's kernel, and notes the questions that each cell builds."""

    def __init__(self, scratch: str) -> None:
        self._scratch = Path(scratch)
        os.environ["NLWIDGETS_ANSWERS"] = str(self._scratch / "answers.json")
        self._seen: dict[str, Any] = {}
        self._found: list[Keyed] = []

    def note(self, cell: int) -> None:
        for name, question in questions().items():
            if self._seen.get(name) is not question:
                self._seen[name], has_variants = question, hasattr(question, "tasks")
                self._found.append(Keyed(question.tasks() if has_variants else [question.task], cell, has_variants))

    def write(self) -> None:
        (self._scratch / _KEYS).write_bytes(pickle.dumps(self._found))


def run_for_keys(notebook: Any, folder: Path) -> list[Keyed]:
    """Run a solved notebook in `folder`, with a scratch answers file in place of any real one."""
    with tempfile.TemporaryDirectory() as scratch:
        sources = [
            f"import {__name__} as _marking\n_collector = _marking.Collector({scratch!r})",
            "get_ipython().ast_node_interactivity = 'none'",  # Nobody looks, so draw no pictures.
        ]
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                sources += [cell.source, f"_collector.note({index})"]
        _run([*sources, "_collector.write()"], folder)
        found: list[Keyed] = pickle.loads(Path(scratch, _KEYS).read_bytes())
    ids = [question.id for question in found]
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise InputError(f"Two questions have the id {repeated[0]!r}. Give each its own.")
    return found


def _run(sources: list[str], folder: Path) -> None:
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    try:
        run_notebook(notebook, folder)
    except CellExecutionError as error:
        cause = re.sub(r"\x1b\[[\d;]*m", "", f"{error.ename}: {error.evalue}")
        raise InputError(f"It must run from top to bottom, to give its keys, but stopped with {cause}") from None
    except (CellTimeoutError, DeadKernelError):
        raise InputError(f"Its kernel died, or a cell took over {CELL_SECONDS} s, so it gave no keys.") from None
