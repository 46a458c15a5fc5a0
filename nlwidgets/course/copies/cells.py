"""What a solved notebook's cells are marked as, and which names their code reads and sets."""

import re
import symtable
import textwrap
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

MARKER = re.compile(r"^([ \t]*)(?:#+|<!--)\s*(BEGIN|END)[ _-]SOLUTION\b", re.IGNORECASE)
_TAG = r"""["']?(?:graded|solutions?|exercises?)["']?"""
TAG_COMMENT = re.compile(rf"(?im)^[ \t]*#[#| \t]*tags?[ \t]*[:=][^\n]*?{_TAG}[^\n]*\n?")


def tags_of(cell: Any) -> set[str]:
    """A tag written as a comment counts too, or that slip would publish a key."""
    comments = " ".join(TAG_COMMENT.findall(cell.source)) if cell.cell_type == "code" else ""
    tags = [*cell.metadata.get("tags", []), *re.findall(r"[\w-]+", comments)]
    return {tag.strip().lower().removesuffix("s") for tag in tags}


def is_graded(cell: Any) -> bool:
    return cell.cell_type == "code" and "graded" in tags_of(cell)


def code_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def as_python(code: str) -> str:
    """The code as the kernel runs it, with its magics spelled out."""
    return TransformerManager().transform_cell(code)


def solution_lines(cell: Any) -> set[int]:
    """The lines of `as_python`, from 1, that students do not get. They include the markers."""
    lines, hidden, is_inside = as_python(cell.source).splitlines(), set(), False
    for number, line in enumerate(lines, 1):
        if (marker := MARKER.match(line)) or is_inside:
            hidden.add(number)
        is_inside = marker[2].upper() == "BEGIN" if marker else is_inside
    return set(range(1, len(lines) + 1)) if "solution" in tags_of(cell) and not hidden else hidden


def names_in(code: str) -> tuple[set[str], list[str]]:
    """The notebook-level names that the code reads, and those that it sets."""
    try:
        top = symtable.symtable(as_python(textwrap.dedent(code)), "<cell>", "exec")
    except SyntaxError:  # Part of a function, say: take every word as read, and none as set.
        return set(re.findall(r"\w+", code)), []
    read, scopes = set(), [top]
    for scope in scopes:
        scopes += scope.get_children()
        read |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced() and symbol.is_global()}
    return read, [symbol.get_name() for symbol in top.get_symbols() if symbol.is_assigned() or symbol.is_imported()]
