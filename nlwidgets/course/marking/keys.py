"""The questions to mark, with the key of each edition that was handed out."""

import re
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...base.errors import InputError
from ...base.notes import listed
from ...exercises.editions.lesson_file import Edition, Entry
from ...exercises.questions.ask import task_of
from ...exercises.questions.task import Task
from ..copies.cells import code_cells, is_graded
from ..copies.lessons import find_notebooks, lesson_folder
from ..copies.solved import is_of_course, read_notebook, solved


@dataclass(frozen=True, eq=False)
class Keyed:
    """`functions` has each variant's `accept` and `at`, if the instructor's own function judges it."""

    entry: Entry
    functions: list[dict[str, Any]] = field(default_factory=list)
    _built: dict[tuple[str, int], Task] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.entry.id

    @cached_property
    def tasks(self) -> list[Task]:
        """One for each variant of the newest edition."""
        return [self.task(self.entry.newest, variant) for variant in range(len(self.entry.newest.variants))]

    def task(self, edition: Edition, variant: int | None) -> Task:
        if (place := (edition.name, variant or 0)) not in self._built:
            code = self.functions[place[1]] if self.functions and edition is self.entry.newest else {}
            self._built[place] = task_of(edition.variant(variant), **code)
        return self._built[place]


def find_keys(source: Path | None, answered: set[str], remarks: list[str]) -> Generator[str, None, list[Keyed]]:
    """Return the graded questions if there are any, or else all; of the course, those of lessons that were begun."""
    notebooks = {path: code_cells(read_notebook(path)) for path in find_notebooks(source or lesson_folder())}
    has_graded = any(is_graded(cell) for cells in notebooks.values() for cell in cells)
    questions: list[Keyed] = []
    for path, cells in notebooks.items():
        code = " ".join(cell.source for cell in cells if is_graded(cell) or not has_graded)
        if not (code if source else answered & set(re.findall(r"[\w.-]+", code))):
            continue
        yield f"reading {path.name}"
        try:
            own = solved(path, run=not is_of_course(path) or bool(re.search(r"\baccept\s*=", code)))
        except InputError as error:
            remarks.append(f"{path.name} is left out of the marks. {error}")
            continue
        entries = [entry for entry in own.lesson.asked if entry.newest.graded or not has_graded]
        if repeated := sorted({entry.id for entry in entries} & {question.id for question in questions}):
            raise InputError(
                f"{path.name} repeats the id {listed(repeated)}. Give --source one notebook, or change it."
            )
        questions += [Keyed(entry, own.findings.functions.get(entry.id, [])) for entry in entries]
    return questions
