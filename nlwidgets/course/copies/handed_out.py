"""A solved notebook as it is handed out: the copy, its questions and its data."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...base.errors import InputError
from ...base.notes import listed
from .correction import stamp
from .data_files import check_reachable, files_named, files_read, rename_file
from .exercise_cells import ask_by_id
from .solved import Solved, findings_if_it_reads, for_students, is_of_course, read_notebook, solved
from .student_copy import fold_questions, remove_solutions, without_outputs
from .student_folder import StudentFolder


@dataclass
class Copy:
    """`source` is None for a copy with its solutions, which builds its own questions."""

    path: Path
    notebook: Any
    source: Solved | None = None
    notes: list[str] = field(default_factory=list)

    def write(self, destination: Path) -> Iterator[str]:
        """Yield a line on each file."""
        destination.mkdir(parents=True, exist_ok=True)
        folder, home = StudentFolder(destination, "updated" if self.source else "solved"), self.path.parent
        named = files_named((cell.source for cell in self.notebook.cells), home)
        for name in sorted(self._files(named)):
            placed, line = folder.deliver_file(name, (home / name).read_bytes(), must_keep_name=name not in named)
            rename_file(self.notebook, name, placed)
            yield line
        if self.source:
            stamp(self.notebook)
        earlier = folder.lessons().get(self.path.stem)
        placed, line = folder.deliver_notebook(Path(self.path.name), self.notebook)
        yield line
        if self.source:
            yield from folder.deliver_questions(
                replace(for_students(self.source.lesson), notebook=placed.name), earlier
            )
        yield from (f"note    {self.path.name}: {note}" for note in self.notes)

    def _files(self, named: set[Path]) -> set[Path]:
        """Those that the cells or the questions name, and those whose names the code works out; but no results."""
        if self.source is None:
            read = files_read(self.path, self.notebook, findings_if_it_reads(self.path, self.notebook)[0])
            return named | read.shared | read.private
        asked = [own.arguments for entry in for_students(self.source.lesson).asked for own in entry.newest.variants]
        texts = [
            text
            for own in asked
            for text in (own["prompt"], *own.get("hints", ()), own.get("solution", ""), own.get("reveal", ""))
        ]
        read = files_read(self.path, self.source.notebook, self.source.findings)
        shared = read.shared | files_named(texts, self.path.parent)
        if private := sorted(path.as_posix() for path in read.private - shared - named):
            self.notes.append(
                f"Only solutions or keys read {listed(private)}, so students do not get it. "
                "If they need it, name it in quotes in a cell that they see."
            )
        return (named - read.made) | shared


def copy_of(path: Path, solutions: bool, destination: Path | None = None) -> Copy:
    if solutions:
        notebook = without_outputs(read_notebook(path))
        fold_questions(notebook)
        return Copy(path, notebook)
    try:
        source = solved(path)
        notebook = without_outputs(source.notebook)
        notes = [*source.notes, *ask_by_id(notebook, source.lesson)]
        fold_questions(notebook)
        remove_solutions(notebook)
        if destination:
            notes += check_reachable(
                files_read(path, source.notebook, source.findings).outside, notebook, path.parent, destination
            )
    except InputError as error:
        raise InputError(str(error) if str(path) in str(error) else f"{path.name}: {error}") from None
    return Copy(path, notebook, source, notes)


def write_copies(paths: list[Path], destination: Path, solutions: bool) -> Iterator[str]:
    # All are prepared first, so that a fault in one leaves no half-written course.
    copies = [copy_of(path, solutions, destination) for path in paths]
    sources = [copy.source for copy in copies if copy.source]
    _check_ids(sources, destination)
    for copy in copies:
        if copy.source and not is_of_course(copy.path):
            try:
                copy.source.remember()
            except OSError as error:
                copy.notes.append(f"Marking will not know this edition once you change it: {error}.")
        yield from copy.write(destination)


def _check_ids(sources: list[Solved], destination: Path) -> None:
    """The notebooks of a folder share one answers file, so those written there before count too."""
    names = {source.lesson.lesson for source in sources}
    there = list(StudentFolder(destination, "updated").lessons().values())
    if all(is_of_course(source.path) for source in sources):
        there = []  # The course may have renamed a lesson, and a student could do nothing about that.
    owners = {entry.id: own.lesson for own in there if own.lesson not in names for entry in own.asked}
    for lesson in (source.lesson for source in sources):
        if repeated := [entry.id for entry in lesson.asked if entry.id in owners]:
            raise InputError(
                f"{lesson.notebook} repeats the id {listed(repeated)} of {owners[repeated[0]]}.ipynb, so one answer "
                "would take the other's place. Give each question its own id."
            )
        owners |= {entry.id: lesson.lesson for entry in lesson.asked}
