"""Run a solved notebook, and note the questions that it builds and the files that it reads."""

import inspect
import json
import os
import pickle
import re
import sys
import tempfile
import traceback
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ...base.errors import InputError
from ...exercises.editions.definition import RECORDED, Definition, plain
from .cells import code_cells

_FINDINGS, _FUNCTIONS = "findings.json", "functions.pickle"


@dataclass
class Findings:
    """In each question and file, `cell` counts the code cells from 0, and `line` is that of the cell's statement."""

    questions: list[dict[str, Any]] = field(default_factory=list)
    files: list[dict[str, Any]] = field(default_factory=list)
    functions: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """For a question that the instructor's function judges, each variant's `accept` and `at`. It is never stored."""


class Collector:
    """Lives in the notebook's kernel."""

    def __init__(self, scratch: str, names: dict[str, Any]) -> None:
        from ...exercises.registry import listeners

        self._scratch, self._names, self._findings = Path(scratch), names, Findings()
        self._cell: int | None = None
        self._built: list[tuple[Any, dict[str, Any]]] = []
        self._written: set[str] = set()
        os.environ["NLWIDGETS_ANSWERS"] = str(self._scratch / "answers.json")
        listeners.append(lambda question: self._built.append((question, self._place())))
        sys.addaudithook(self._note_file)

    def begin(self, cell: int | None) -> None:
        """Describe what the last cell built, before the next can change what its functions see."""
        for question, place in self._built:
            per_student = hasattr(question, "variants")
            variants = question.variants() if per_student else [question]
            described = {"id": question.id, "per_student": per_student, "variants": list(map(_described, variants))}
            self._findings.questions.append(described | place)
            if any(own.definition and own.definition.arguments.get("has_function") for own in variants):
                self._findings.functions[question.id] = [{"accept": own.accept, "at": own.probe.at} for own in variants]
        self._cell, self._built = cell, []

    def write(self) -> None:
        import cloudpickle

        self.begin(None)
        (self._scratch / _FINDINGS).write_text(json.dumps([self._findings.questions, self._findings.files]))
        (self._scratch / _FUNCTIONS).write_bytes(cloudpickle.dumps(self._findings.functions))

    def _place(self) -> dict[str, Any]:
        frame, line = inspect.currentframe(), 0
        while frame:
            if frame.f_code.co_name == "<module>" and frame.f_globals is self._names:
                line = frame.f_lineno
            frame = frame.f_back
        return {"cell": self._cell, "line": line}

    def _note_file(self, event: str, details: tuple[Any, ...]) -> None:
        if event != "open" or self._cell is None or not isinstance(details[0], str | os.PathLike):
            return
        path, _, flags = details
        whole = os.path.normpath(Path(path).absolute())  # A link counts where it lies, not where it leads.
        if whole.endswith((".py", ".pyc")) or whole.startswith((sys.prefix, sys.base_prefix, str(self._scratch))):
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(whole)  # The notebook makes this file itself.
            self._findings.files.append({"path": whole, "is_written": True, **self._place()})
        elif whole not in self._written and Path(whole).is_file() and not _is_for_a_library():
            self._findings.files.append({"path": whole, **self._place()})


def _is_for_a_library() -> bool:
    """Whether a library is reading for itself: as it is imported, or to supply one of its data sets or fonts."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        module = frame.f_globals.get("__name__", "")
        if module == "__main__":
            return False
        if frame.f_code.co_name == "<module>" or re.search(r"\.datasets\b|font_manager", module):
            return True
    return True


def _described(question: Any) -> dict[str, Any]:
    task = question.task
    definition, public = question.definition or Definition(RECORDED, task.public()), task.public()
    if fingerprint := definition.arguments.get("fingerprint"):
        public["fingerprint"] = fingerprint
    if definition.arguments.get("has_function"):
        public["most_rows"] = question.probe.most_rows
    return {"definition": asdict(definition), "public": plain(public), "first_name": task.edition}


def collect(notebook: Any, folder: Path) -> Findings:
    """Run it in `folder`, with a scratch answers file in place of any real one."""
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
    from nbformat.v4 import new_code_cell, new_notebook

    from ..running import CELL_SECONDS, run_notebook

    with tempfile.TemporaryDirectory() as scratch:
        opening = f"""
import {__name__} as _collecting
_collector = _collecting.Collector({scratch!r}, globals())
get_ipython().ast_node_interactivity = 'none'  # Nobody looks, so draw no pictures.
"""
        run = new_notebook(cells=[new_code_cell(opening)])
        for index, cell in enumerate(code_cells(notebook)):
            own = new_code_cell(cell.source, metadata={"tags": cell.metadata.get("tags", [])})
            run.cells += [new_code_cell(f"_collector.begin({index})"), own]
        run.cells.append(new_code_cell("_collector.write()"))
        try:
            run_notebook(run, folder)
        except CellExecutionError as error:
            cause = re.sub(r"\x1b\[[\d;]*m", "", f"{error.ename}: {error.evalue}")
            raise InputError(f"It must run from top to bottom, to give its keys, but stopped with {cause}") from None
        except (CellTimeoutError, DeadKernelError):
            raise InputError(f"Its kernel died, or a cell took over {CELL_SECONDS} s, so it gave no keys.") from None
        questions, files = json.loads(Path(scratch, _FINDINGS).read_bytes())
        return Findings(questions, files, pickle.loads(Path(scratch, _FUNCTIONS).read_bytes()))
