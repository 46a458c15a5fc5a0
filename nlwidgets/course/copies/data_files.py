"""Which files go with a student's copy. Nothing else, such as marks, is handed out."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...base.errors import InputError
from .cells import code_cells, solution_lines
from .collector import Findings

_QUOTED = re.compile(r"""'([^'\n]{1,200})'|"([^"\n]{1,200})"|\]\(([^)\n]{1,200})\)""")
_DATA = re.compile(
    r"\.(csv|tsv|txt|data?|xls[xm]?|ods|json|parquet|feather|dta|sav|sas7bdat|xpt|np[yz]|pkl|zip|gz)$", re.I
)


def files_named(texts: Iterable[str], folder: Path) -> set[Path]:
    """The data and pictures in `folder` that these texts name."""
    named = set()
    for text in texts:
        for match in _QUOTED.finditer(text):
            relative = Path(match[1] or match[2] or match[3])
            is_inside = not relative.is_absolute() and ".." not in relative.parts and len(relative.name) < 200
            if is_inside and relative.suffix != ".ipynb" and (folder / relative).is_file():
                named.add(relative)
    return named


@dataclass
class FilesRead:
    """In the notebook's folder, by the student's code or by the instructor's alone; and data outside the folder.

    `made` are those that the student's code writes. The instructor's run fills them with the solution's results.
    """

    shared: set[Path] = field(default_factory=set)
    private: set[Path] = field(default_factory=set)
    outside: set[Path] = field(default_factory=set)
    made: set[Path] = field(default_factory=set)


def files_read(source: Path, notebook: Any, findings: Findings) -> FilesRead:
    cells, folder, read = code_cells(notebook), source.parent.resolve(), FilesRead()
    asking = {question["cell"] for question in findings.questions}
    for opened in findings.files:
        path, cell = Path(opened["path"]), cells[opened["cell"]]
        is_private = opened["cell"] in asking or opened["line"] in solution_lines(cell)
        if opened.get("is_written"):
            if path.is_relative_to(folder) and not is_private:
                read.made.add(path.relative_to(folder))
        elif path.is_relative_to(folder):
            (read.private if is_private else read.shared).add(path.relative_to(folder))
        elif not is_private and _DATA.search(path.name):
            read.outside.add(path)
    return read


def check_reachable(outside: set[Path], notebook: Any, folder: Path, destination: Path) -> Iterator[str]:
    """Refuse a file that the copy would look for in vain, and yield a note on one that it finds only here."""
    for path in sorted(outside):
        is_spelled_out = any(
            str(path.parent) in cell.source or path.parent.as_posix() in cell.source for cell in notebook.cells
        )
        relative = Path(os.path.relpath(path, folder.resolve())) if not is_spelled_out else path
        advice = f"Move it beside the notebook, and read it as {path.name!r}."
        if not Path(os.path.normpath(destination.resolve() / relative)).is_file():
            raise InputError(
                f"It reads {relative}, outside its own folder, which the student's copy would lack. {advice}"
            )
        yield f"It reads {relative}, outside its own folder, which is not handed out. If students lack it: {advice}"


def rename_file(notebook: Any, old: Path, new: Path) -> None:
    """Point the notebook at a corrected data file, or it would go on reading the old one."""

    def renamed(match: re.Match[str]) -> str:
        given = match[1] or match[2] or match[3]
        return match[0].replace(given, new.as_posix()) if Path(given) == old != new else match[0]

    for cell in notebook.cells:
        cell.source = _QUOTED.sub(renamed, cell.source)
