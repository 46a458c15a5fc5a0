"""The marks as a CSV file in which nothing that a student wrote can become a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from .keys import Keyed
from .marked import Marked
from .results import answer_text

_DETAILS = ("", " outcome", " attempts", " hints", " solution seen", " answer", " change")

Cell = str | float | None


def marks_csv(students: Sequence[Marked], questions: list[Keyed], separator: str) -> bytes:
    about = ["name", "total", "out of", "notes", "file", "student id"]
    rows: list[list[Cell]] = [[*about, *(question.id + part for question in questions for part in _DETAILS)]]
    for student in students:
        hand_in = student.hand_in
        notes = (
            [*hand_in.notes, "The total lacks written answers, still to be marked."]
            if student.waiting
            else hand_in.notes
        )
        row: list[Cell] = [as_id(hand_in.answers.name), student.total, student.out_of, as_text(" ".join(notes))]
        row += [as_text(" | ".join(hand_in.files)), as_id(hand_in.answers.student_id)]
        for score in student.scores:
            result, history = score.result, score.result.history
            row += [score.mark, as_text(score.outcome), len(history.attempts), history.count("hint")]
            row += ["yes" if history.count("solution") else "no", as_text(answer_text(result.answer))]
            row += [as_text(result.change)]
        rows.append(row)
    return csv_bytes(rows, separator)


def csv_bytes(rows: Iterable[Sequence[Cell]], separator: str = ",") -> bytes:
    """With a byte-order mark, without which Excel garbles accented names. Canvas and Moodle allow one."""

    def spelt(cell: Cell) -> str | None:
        if cell is None or isinstance(cell, str):
            return cell
        return f"{round(cell, 4):.10g}".replace(".", "," if separator == ";" else ".")

    csv.writer(sheet := StringIO(), delimiter=separator).writerows(map(spelt, row) for row in rows)
    return sheet.getvalue().encode("utf-8-sig", errors="replace")


def as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from reading a formula, a date or a number.

    One also follows a separator inside the text, in case the sheet is opened with the wrong one.
    """
    text = "".join(character if character.isprintable() else " " for character in text[:2000]).strip()
    text = re.sub(r'(?<=[;,])(?=[\s"]*[=@+]|[\s"]*-\s*[^\d\s])', "'", text)
    return f"'{text}" if text and not text[0].isalpha() else text


def as_id(text: str) -> str:
    """Other programs match on an id or heading, so it gets no apostrophe unless it could start a formula."""
    safe = as_text(text)
    return safe[1:] if re.match(r"'\w", safe) and not text.startswith("'") else safe
