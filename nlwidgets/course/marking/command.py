"""`nlwidgets mark`: from a folder of answers files to a sheet of marks and a page of mistakes."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...base.errors import InputError
from ...base.notes import counted, listed
from ..copies.lessons import find_notebooks, lesson_folder, prepared

if TYPE_CHECKING:
    from .keys import Keyed

_SHEET, _PAGE = "marks.csv", "mistakes.html"
_OWN_START = re.compile(rb'\xef\xbb\xbfname[,;]total[,;]out of|<!doctype html>\n.*content="nlwidgets"')


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--source",
    type=click.Path(exists=True, path_type=Path),
    help="Your solved notebook, or a folder of them, in place of the course's.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="marks",
    show_default=True,
    help="The folder for marks.csv and mistakes.html.",
)
@click.option("--free-hints", is_flag=True, help="Let an answer count after a hint, up to the solution.")
@click.option(
    "--separator",
    type=click.Choice([",", ";"]),
    default=",",
    help="Use ';' where Excel writes decimal commas.",
)
def mark(folder: Path, source: Path | None, out: Path, free_hints: bool, separator: str) -> None:
    """Mark the answers files in FOLDER, or in a zip file.

    The keys come from running the solved notebooks. Nothing that a student hands in is run.
    """
    try:
        for line in mark_class(folder, source, out, free_hints, separator):
            click.echo("".join(character if character.isprintable() else " " for character in line))
    except InputError as error:
        raise click.ClickException(str(error)) from None


def mark_class(
    folder: Path, source: Path | None, out: Path, free_hints: bool = False, separator: str = ","
) -> Iterator[str]:
    """Write the sheet and the page, yielding a line on each step and on anything amiss."""
    # Imported here so that `nlwidgets --help` stays instant.
    from .hand_ins import collect
    from .page import mistakes_page
    from .results import mark_hand_in
    from .sheet import marks_csv

    outputs = [out / _SHEET, out / _PAGE]
    for path in outputs:
        if path.exists() and not _OWN_START.match(path.read_bytes()[:200]):
            raise InputError(f"{path} exists, and marking did not write it. Choose another folder with --out.")
    intake = collect(folder, skip=[path.resolve() for path in outputs])
    remarks = list(intake.problems)
    if intake.others:
        remarks.append(f"Passed over {counted(len(intake.others), 'other file')}: {listed(intake.others, most=10)}.")
    if not intake.hand_ins:
        advice = "Students download theirs from the progress panel at the end of a notebook."
        raise InputError("\n".join([*remarks, f"{folder} holds no readable answers file. {advice}"]))
    answered = {event["question"] for hand_in in intake.hand_ins for event in hand_in.answers.events}
    questions = yield from _find_keys(source, answered, remarks)
    if not answered & {question.id for question in questions}:
        advice = f"The hand-ins answer {listed(sorted(answered)) or 'nothing'}. Give their notebook with --source."
        raise InputError("\n".join([*remarks, f"None of the answers has a key. {advice}"]))
    if unknown := sorted(answered - {question.id for question in questions}):
        remarks.append(f"Not marked, being ungraded or from other notebooks: {listed(unknown)}.")
    results = {hand_in: mark_hand_in(hand_in, questions, free_hints) for hand_in in intake.hand_ins}
    remarks += [f"{hand_in.label}: {note}" for hand_in in results for note in hand_in.notes]
    yield from (f"note    {remark}" for remark in remarks)
    yield f"marked  {counted(len(results), 'student')} on {counted(len(questions), 'question')}"
    out.mkdir(parents=True, exist_ok=True)
    contents = marks_csv(results, questions, separator), mistakes_page(results, remarks)
    for path, content in zip(outputs, contents, strict=True):
        path.write_bytes(content)
        yield f"wrote   {path}"


def _find_keys(source: Path | None, answered: set[str], remarks: list[str]) -> Generator[str, None, list["Keyed"]]:
    """Return the graded questions if there are any, or else all; of the course, those of lessons that were begun."""
    from ..copies.graded import is_graded
    from .keys import run_for_keys

    notebooks = {path: prepared(path, solutions=True) for path in find_notebooks(source or lesson_folder())}
    questions: list[Keyed] = []
    has_graded = any(is_graded(cell) for notebook in notebooks.values() for cell in notebook.cells)
    for path, notebook in notebooks.items():
        cells = {
            i: c for i, c in enumerate(notebook.cells) if c.cell_type == "code" and (is_graded(c) or not has_graded)
        }
        words = {word for cell in cells.values() for word in re.findall(r"[\w.-]+", cell.source)}
        if not (cells if source else words & answered):
            continue
        yield f"running {path.name}"
        try:
            found = [question for question in run_for_keys(notebook, path.parent) if question.cell in cells]
        except InputError as error:
            remarks.append(f"{path.name} is left out of the marks. {error}")
            continue
        if repeated := sorted({question.id for question in found} & {question.id for question in questions}):
            raise InputError(
                f"{path.name} repeats the id {listed(repeated)}. Give --source one notebook, or change it."
            )
        questions += found
    return questions
