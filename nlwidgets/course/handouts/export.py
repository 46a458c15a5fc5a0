"""Run the lessons and write them as web pages, with a picture for every widget."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from ...base.errors import InputError
from ..copies.handed_out import Copy, copy_of
from ..copies.lessons import find_notebooks
from ..running import CELL_SECONDS, run_notebook
from .linked_files import LinkedFiles
from .pages import GENERATOR, index_page, lesson_page, title_of

_SHOW_SOLUTIONS = "__import__('nlwidgets.course.handouts.solutions').course.handouts.solutions.show_new()"


def export_lessons(source: Path, destination: Path, solutions: bool) -> Iterator[str]:
    """Write a page for each notebook and an index, yielding a line on each. One that fails stops no other."""
    paths = find_notebooks(source)
    pages = {path: destination / f"{path.stem}{'-lesson' * (path.stem == 'index')}.html" for path in paths}
    for page in (*pages.values(), destination / "index.html"):
        if page.exists() and GENERATOR.encode() not in page.read_bytes()[:500]:
            raise InputError(f"{page} was not written by this command. Move it, or export to another folder.")
    copies = {path: copy_of(path, solutions) for path in paths}
    notebooks = {path: copy.notebook for path, copy in copies.items()}
    contents = {pages[path].name: title_of(notebook, path.stem) for path, notebook in notebooks.items()}
    destination.mkdir(parents=True, exist_ok=True)
    (destination / "index.html").write_bytes(index_page(contents, solutions))
    failed = []
    for path, notebook in notebooks.items():
        # In a scratch folder no answers file is read or written. The page may show pictures that the run saved there.
        with tempfile.TemporaryDirectory() as scratch:
            kind, cause = _run(copies[path], Path(scratch), solutions)
            files = LinkedFiles([Path(scratch), path.parent], {source.name: pages[source].name for source in paths})
            pages[path].write_bytes(lesson_page(notebook, files, pages[path].name, contents))
        yield f"wrote   {pages[path]}" + (f", as far as it ran: {cause}" if kind else "")
        yield from (f"note    {problem}" for problem in dict.fromkeys(files.problems))
        if kind not in ("", "DataUnavailable"):
            failed.append(path.name)
    yield f"open    {destination / 'index.html'}"
    if failed:
        raise InputError(f"{', '.join(failed)} stopped with an error. Correct that, and export again.")


def _run(copy: Copy, scratch: Path, solutions: bool) -> tuple[str, str]:
    """Run it in `scratch`, with the files that it names. Gives any error's name and cause."""
    notebook = copy.notebook
    list(copy.write(scratch))
    if solutions:
        cells, notebook.cells = notebook.cells, []
        for cell in cells:
            shows = nbformat.v4.new_code_cell(_SHOW_SOLUTIONS, metadata={"jupyter": {"source_hidden": True}})
            notebook.cells += [cell, shows] if cell.cell_type == "code" else [cell]
    environment = os.environ | {"NLWIDGETS_ANSWERS": str(Path(scratch, "nlwidgets-answers.json"))}
    try:
        run_notebook(notebook, scratch, env=environment)
    except CellExecutionError as error:
        return error.ename, error.evalue
    except (CellTimeoutError, DeadKernelError) as error:
        return type(error).__name__, f"its kernel died, or a cell took over {CELL_SECONDS} s"
    return "", ""
