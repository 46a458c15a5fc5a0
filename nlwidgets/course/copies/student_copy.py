"""Turn a solved notebook into the student's copy."""

import copy
from typing import Any

from ...base.errors import InputError
from .cells import MARKER, TAG_COMMENT, names_in, tags_of

STUB = "# your code here"


def without_outputs(notebook: Any) -> Any:
    """A copy that has never been run."""
    notebook = copy.deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def fold_questions(notebook: Any) -> None:
    """Fold away the code of the cells that still build their own questions."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and tags_of(cell) & {"exercise", "graded"} and ".ask(" not in cell.source:
            cell.metadata.setdefault("jupyter", {})["source_hidden"] = True


def remove_solutions(notebook: Any) -> None:
    """Drop the cells tagged `solution`, or just their marked blocks."""
    kept: list[Any] = []
    for number, cell in reversed(list(enumerate(notebook.cells, 1))):
        # Markers count even where the tag was forgotten, so that a slip does not publish a solution.
        if any(map(MARKER.match, cell.source.splitlines())):
            later = [other.source for other in reversed(kept) if other.cell_type == "code"]
            cell.source = _without_blocks(cell, number, later)
            cell.metadata["tags"] = [tag for tag in cell.metadata.get("tags", []) if tag.lower() != "solution"]
        elif "solution" in tags_of(cell):
            continue
        if cell.cell_type == "code":
            cell.source = TAG_COMMENT.sub("", cell.source)
        kept.append(cell)
    notebook.cells = kept[::-1]


def _without_blocks(cell: Any, number: int, later: list[str]) -> str:
    lines, kept = cell.source.splitlines(), []
    start: int | None = None
    for index, line in enumerate(lines):
        marker = MARKER.match(line)
        if marker and (marker[2].upper() == "BEGIN") != (start is None):
            raise InputError(
                f"Cell {number} has {marker[2].upper()} SOLUTION out of turn. Pair each BEGIN with an END."
            )
        if marker and start is not None:
            stubs = _stubs("\n".join(lines[start + 1 : index]), ["\n".join(lines[index + 1 :]), *later])
            kept += [marker[1] + stub for stub in (stubs if cell.cell_type == "code" else ["*Your answer here.*"])]
            start = None
        elif marker:
            start = index
        elif start is None:
            kept.append(line)
    if start is not None:
        raise InputError(f"Cell {number} has BEGIN SOLUTION with no END SOLUTION. Add one.")
    return "\n".join(kept)


def _stubs(block: str, later: list[str]) -> list[str]:
    """A placeholder for each name that the block sets and later code needs, so that the copy still runs."""
    needed: set[str] = set()
    for code in reversed(later):
        read, assigned = names_in(code)
        needed = (needed - set(assigned)) | read
    stubs = [f"{name} = ...  {STUB}" for name in names_in(block)[1] if name in needed]
    return stubs or [f"...  {STUB}"]
