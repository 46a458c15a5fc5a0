"""Turn a solved notebook into the student's copy."""

import copy
import re
import symtable
import textwrap
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from ...base.errors import InputError

_MARKER = re.compile(r"^([ \t]*)(?:#+|<!--)\s*(BEGIN|END)[ _-]SOLUTION\b", re.IGNORECASE)


def tags_of(cell: Any) -> set[str]:
    return {tag.strip().lower().removesuffix("s") for tag in cell.metadata.get("tags", [])}


def without_outputs(notebook: Any) -> Any:
    """A copy that has never been run, with the code that builds its questions folded away."""
    notebook = copy.deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if tags_of(cell) & {"exercise", "graded"}:
                cell.metadata.setdefault("jupyter", {})["source_hidden"] = True
                if not cell.source.startswith(("#", "%%")):  # A folded cell still shows its first line.
                    cell.source = f"# Run this cell to see the question.\n{cell.source}"
    return notebook


def student_copy(notebook: Any, folder: Path) -> Any:
    """Drop the cells tagged `solution`, or just their marked blocks, and the keys of those tagged `graded`."""
    if any("graded" in tags_of(cell) for cell in notebook.cells):
        from .graded import without_keys

        notebook = without_keys(notebook, folder)
    notebook = without_outputs(notebook)
    kept: list[Any] = []
    for number, cell in reversed(list(enumerate(notebook.cells, 1))):
        # Markers count even where the tag was forgotten, so that a slip does not publish a solution.
        if any(map(_MARKER.match, cell.source.splitlines())):
            later = [other.source for other in reversed(kept) if other.cell_type == "code"]
            cell.source = _without_blocks(cell, number, later)
            cell.metadata["tags"] = [tag for tag in cell.metadata.get("tags", []) if tag.lower() != "solution"]
        elif "solution" in tags_of(cell):
            continue
        kept.append(cell)
    notebook.cells = kept[::-1]
    return notebook


def _without_blocks(cell: Any, number: int, later: list[str]) -> str:
    lines, kept = cell.source.splitlines(), []
    start: int | None = None
    for index, line in enumerate(lines):
        marker = _MARKER.match(line)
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
    stubs = [f"{name} = ...  # your code here" for name in names_in(block)[1] if name in needed]
    return stubs or ["...  # your code here"]


def names_in(code: str) -> tuple[set[str], list[str]]:
    """The notebook-level names that the code reads, and those that it sets."""
    try:
        top = symtable.symtable(TransformerManager().transform_cell(textwrap.dedent(code)), "<cell>", "exec")
    except SyntaxError:  # Part of a function, say: take every word as read, and none as set.
        return set(re.findall(r"\w+", code)), []
    read, scopes = set(), [top]
    for scope in scopes:
        scopes += scope.get_children()
        read |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced() and symbol.is_global()}
    return read, [symbol.get_name() for symbol in top.get_symbols() if symbol.is_assigned() or symbol.is_imported()]
