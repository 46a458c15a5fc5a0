"""A solved notebook with its questions, in this edition and in those that were handed out before."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import nbformat

from ...base.errors import InputError
from ...exercises.editions.changes import is_corrected
from ...exercises.editions.definition import NOISE, RECORDED, WRITTEN, Definition, digest, nearly_equal
from ...exercises.editions.lesson_file import (
    KEYS_FOLDER,
    Edition,
    Entry,
    LessonFile,
    file_of,
    lesson_folder,
    lessons_in,
)
from .cells import code_cells, is_graded, solution_lines, tags_of
from .collector import Findings, collect

_ASKS = re.compile(r"Question\b|PerStudent\b")
_READS = re.compile(r"read|open\(|load")


@dataclass
class Solved:
    path: Path
    notebook: Any
    lesson: LessonFile
    findings: Findings = field(default_factory=Findings)
    notes: list[str] = field(default_factory=list)

    def remember(self) -> None:
        """Keep the keys beside the notebook, so that marking knows this edition after the notebook has changed."""
        path, content = file_of(self.path, KEYS_FOLDER), self.lesson.to_bytes()
        if self.lesson.questions and not (path.is_file() and path.read_bytes() == content):
            path.parent.mkdir(exist_ok=True)
            (draft := path.with_suffix(".draft")).write_bytes(content)
            draft.replace(path)


def is_of_course(path: Path) -> bool:
    return path.resolve().parent == lesson_folder().resolve()


def read_notebook(path: Path) -> Any:
    try:
        return nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(f"{path} is not a readable notebook. Open it in JupyterLab and save it again.") from error


def code_digest(notebook: Any) -> str:
    return digest([[cell.source, sorted(tags_of(cell) & {"graded", "solution"})] for cell in code_cells(notebook)])


def _asks_questions(notebook: Any) -> bool:
    return any(tags_of(cell) & {"exercise", "graded"} or _ASKS.search(cell.source) for cell in code_cells(notebook))


def solved(path: Path, run: bool = False) -> Solved:
    """An instructor's notebook is run each time, as its data may have changed. The course's only if its code has."""
    notebook, keys = read_notebook(path), file_of(path, KEYS_FOLDER)
    earlier = LessonFile.read(keys) if keys.is_file() else None
    if not run and earlier and is_of_course(path) and earlier.copying["code"] == code_digest(notebook):
        return Solved(path, notebook, replace(earlier, title=_title(notebook, path)))
    findings, notes = (
        (collect(notebook, path.parent), [])
        if run or _asks_questions(notebook)
        else findings_if_it_reads(path, notebook)
    )
    return Solved(path, notebook, _lesson_file(path, notebook, findings, earlier), findings, notes)


def findings_if_it_reads(path: Path, notebook: Any) -> tuple[Findings, list[str]]:
    """Where no key is needed, a run only finds the files, so one that fails gets no more than a note."""
    if is_of_course(path) or not any(_READS.search(cell.source) for cell in code_cells(notebook)):
        return Findings(), []
    try:
        return collect(notebook, path.parent), []
    except InputError:
        return Findings(), ["It stops with an error, so check that the copy has every file that it reads."]


def for_students(lesson: LessonFile) -> LessonFile:
    """With no trace of a graded question's key: even an edition's name could betray a key from before it was graded."""
    entries = [
        replace(entry, editions=[_keyless(own) for own in entry.editions if own.graded or not entry.newest.graded])
        for entry in lesson.asked
    ]
    return replace(lesson, questions=entries, copying={})


def _keyless(edition: Edition) -> Edition:
    if not edition.public:
        return edition
    return replace(edition, variants=[Definition(RECORDED, public) for public in edition.public], public=[])


def _lesson_file(path: Path, notebook: Any, findings: Findings, earlier: LessonFile | None) -> LessonFile:
    cells, known = code_cells(notebook), _earlier_entries(path)
    entries: dict[str, Entry] = {}
    places = {}
    for found in findings.questions:
        name, cell = found["id"], cells[found["cell"]]
        if found["line"] in solution_lines(cell) and not is_graded(cell):
            continue
        if name in entries:
            raise InputError(f"Two questions have the id {name!r}. Give each its own.")
        editions = known[name].editions if name in known else []
        entries[name] = Entry(
            name, _with_newest(editions, found, is_graded(cell), NOISE if is_of_course(path) else 1e-10)
        )
        places[name] = {"cell": found["cell"], "line": found["line"]}
    withdrawn = [replace(e, withdrawn=True) for e in (earlier.questions if earlier else []) if e.id not in entries]
    copying = {"code": code_digest(notebook), "places": places}
    return LessonFile(path.stem, _title(notebook, path), path.name, [*entries.values(), *withdrawn], copying)


def _earlier_entries(path: Path) -> dict[str, Entry]:
    """A question keeps its past when its notebook is renamed or copied from the course, or it moves to another."""
    course = [
        own for own in lessons_in(lesson_folder() / KEYS_FOLDER)[0] if is_of_course(path) or own.lesson == path.stem
    ]
    beside = sorted(lessons_in(path.parent / KEYS_FOLDER)[0], key=lambda own: own.lesson == path.stem)
    entries = {entry.id: entry for own in course for entry in own.questions}
    for own in beside:
        is_another = own.lesson != path.stem and (path.parent / own.notebook).exists()
        entries |= {entry.id: entry for entry in own.questions if entry.withdrawn or not is_another}
    return entries


def _with_newest(editions: list[Edition], found: dict[str, Any], graded: bool, noise: float) -> list[Edition]:
    """New wording takes the place of the old. Anything else is a new edition, or the return of an earlier one."""
    variants = [Definition(**own["definition"]) for own in found["variants"]]
    public = [own["public"] for own in found["variants"]] if graded or variants[0].kind == WRITTEN else []

    def is_same(edition: Edition) -> bool:
        before, after = ([own.substance for own in side] for side in (edition.variants, variants))
        return (edition.graded, edition.per_student) == (graded, found["per_student"]) and nearly_equal(
            before, after, noise
        )

    same = next(filter(is_same, editions), None)
    others = [edition for edition in editions if edition is not same]
    taken = {name for edition in others for name in (edition.name, *edition.aliases)}
    # A digest of a graded key could be undone by trying answers, so that edition is named after what students see.
    own_names = [] if graded else [own.edition for own in variants]
    name = same.name if same else own_names[0] if len(own_names) == 1 else digest(own_names or public)
    while name in taken:
        name = digest(name)
    # Release 0.1.0 named an edition after its prompt and layout. If it handed this question out, that was the first.
    aliases = {
        *(same.aliases if same else []),
        *own_names,
        *(own["first_name"] for own in found["variants"] if not editions),
    }
    newest = Edition(name, variants, sorted(aliases - taken - {name}), found["per_student"], graded, False, public)
    return [*(replace(edition, corrected=is_corrected(edition, newest)) for edition in others), newest]


def _title(notebook: Any, path: Path) -> str:
    headings = (re.search(r"(?m)^# +(.+)", cell.source) for cell in notebook.cells if cell.cell_type == "markdown")
    return next((heading[1].strip() for heading in headings if heading), path.stem)
