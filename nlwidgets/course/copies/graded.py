"""Rewrite the cells tagged `graded` so that they ask the same questions and hold no key."""

import ast
import builtins
import copy
import pprint
import re
import textwrap
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from ...base.errors import InputError
from ...base.notes import listed
from ..marking.keys import Keyed, run_for_keys
from .student_copy import names_in, tags_of


def is_graded(cell: Any) -> bool:
    return cell.cell_type == "code" and "graded" in tags_of(cell)


def without_keys(notebook: Any, folder: Path) -> Any:
    """A copy in which graded questions only record answers. The solved notebook is run in `folder` to find them."""
    questions, notebook = run_for_keys(notebook, folder), copy.deepcopy(notebook)
    known, dropped = {*dir(builtins), "display", "nl"}, set()
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        read, assigned = names_in(cell.source)
        try:
            if is_graded(cell):
                cell.source = _recording_cell([q for q in questions if q.cell == index], cell.source, known)
                cell.metadata["tags"], cell.outputs = ["graded"], []
                dropped |= set(assigned)
            elif "solution" not in tags_of(cell) or re.search("BEGIN.SOLUTION", cell.source, re.IGNORECASE):
                known |= set(assigned)
                _require(read & dropped, known)
        except InputError as error:
            raise InputError(f"Cell {index + 1} {error}") from None
    return notebook


def _recording_cell(questions: list[Keyed], source: str, known: set[str]) -> str:
    if not questions:
        raise InputError("is tagged `graded`, but builds no question. Tag it `solution` to keep it from students.")
    calls = []
    for question in questions:
        arguments = [pprint.pformat(task.public(), width=112, sort_dicts=False) for task in question.tasks]
        if question.tasks[0].form == "code":
            arguments += _students_arguments(question, source, known)
        if question.is_per_student:
            arguments.append("per_student=True")
        listing = textwrap.indent("".join(f"{argument},\n" for argument in arguments), "    ")
        calls.append(f"nl.exercises.record_only(\n{listing})")
    shown = calls[0] if len(calls) == 1 else f"display({', '.join(calls)})"
    return f"# Run this cell to see the question.\nimport nlwidgets as nl\n\n{shown}"


def _students_arguments(question: Keyed, source: str, known: set[str]) -> list[str]:
    """The code of those arguments of a `CodeQuestion` that say what to measure, and not what is expected."""
    given = _code_question_call(question.id, source)
    value = given.get("value")
    parts = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
    if not all(isinstance(part, ast.Name) for part in parts):
        raise InputError(f"gives {question.id!r} a value that could reveal its answer. Pass a bare name, such as fit.")
    kept = {name: ast.unparse(given[name]) for name in ("value", "at", "data", "y") if name in given}
    if getattr(question.tasks[0].judge, "is_fit", False) and not {"at", "data"} & set(kept):
        raise InputError(
            f"has no rows at which to record the predictions for {question.id!r}: those of the expected fit would "
            "reveal its predictors. Add at=, such as at=train.head(50)."
        )
    for code in kept.values():
        _require(names_in(code)[0], known)
    return [f"{name}={code}" for name, code in kept.items()]


def _code_question_call(name: str, source: str) -> dict[str, ast.expr]:
    calls = []
    for node in ast.walk(ast.parse(TransformerManager().transform_cell(source))):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("CodeQuestion"):
            by_place = dict(zip(("id", "prompt", "value"), node.args, strict=False))
            calls.append(by_place | {str(keyword.arg): keyword.value for keyword in node.keywords})
    matching = calls if len(calls) == 1 else [call for call in calls if getattr(call.get("id"), "value", "") == name]
    if len(matching) != 1:
        raise InputError(f"must call nl.CodeQuestion({name!r}, …) itself, once, to be graded.")
    return matching[0]


def _require(names: set[str], known: set[str]) -> None:
    if missing := sorted(names - known):
        raise InputError(
            f"uses {listed(missing)}, which the student's copy would lack. Set it in an earlier cell that is not "
            "graded, between # BEGIN SOLUTION and # END SOLUTION if it is the student's work."
        )
