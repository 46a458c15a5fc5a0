"""The marks as a CSV file in which nothing that a student wrote can become a formula."""

import csv
import re
from collections.abc import Mapping
from io import StringIO

from .hand_ins import HandIn
from .keys import Keyed
from .results import Result, answer_text

_DETAILS = ("", " outcome", " attempts", " hints", " solution seen", " answer")


def marks_csv(results: Mapping[HandIn, list[Result]], questions: list[Keyed], separator: str) -> bytes:
    """With a byte-order mark, without which Excel garbles accented names."""

    def number(value: float) -> str:
        return f"{value:g}".replace(".", "," if separator == ";" else ".")

    writer = csv.writer(sheet := StringIO(), delimiter=separator)
    writer.writerow(
        ["name", "total", "out of", "notes", "file", *(q.id + part for q in questions for part in _DETAILS)]
    )
    for hand_in, own in results.items():
        totals = sum(result.mark for result in own), sum(result.task.points for result in own)
        about = " ".join(hand_in.notes), " | ".join(hand_in.files)
        row: list[object] = [as_text(hand_in.answers.name), *map(number, totals), *map(as_text, about)]
        for result in own:
            history = result.history
            row += [number(result.mark), as_text(result.outcome), len(history.attempts), history.count("hint")]
            row += ["yes" if history.count("solution") else "no", as_text(answer_text(result.answer))]
        writer.writerow(row)
    return sheet.getvalue().encode("utf-8-sig", errors="replace")


def as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from reading a formula, a date or a number.

    One also follows a separator inside the text, in case the sheet is opened with the wrong one.
    """
    text = "".join(character if character.isprintable() else " " for character in text[:2000]).strip()
    text = re.sub(r'(?<=[;,])(?=[\s"]*[=@+]|[\s"]*-\s*[^\d\s])', "'", text)
    return f"'{text}" if text and not text[0].isalpha() else text
