"""Judge rows of numbers cell by cell: a basis table, or the working of a finite difference."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...base.arrays import Flags, Floats
from ...base.notes import counted
from .mistakes import Mistake
from .numerals import plain
from .parser import read_number
from .verdict import RIGHT, Judge, Unreadable, Verdict, is_blank


def read_cells(answer: Any, widths: Sequence[int]) -> Floats:
    """The cells row after row, with NaN for an empty one."""
    is_table = isinstance(answer, list | tuple) and all(isinstance(row, list | tuple) for row in answer)
    if not is_table or [len(row) for row in answer] != list(widths):
        raise Unreadable(f"Give {counted(len(widths), 'row')}, with a number for each cell.")
    return np.array([np.nan if is_blank(cell) else read_number(cell) for row in answer for cell in row])


def as_typed(rows: Any) -> list[list[str]]:
    return [[plain(cell) for cell in row] for row in rows]


class CellJudge(Judge):
    """A cell is right within `share` of its size, or within its entry of `slack`."""

    def __init__(self, key: Any, mistakes: Sequence[Mistake], share: float, slack: Any = 0.0) -> None:
        self.key, self.share, self.slack = as_typed(key), share, slack
        self.widths = [len(row) for row in self.key]
        self.blank = [[""] * width for width in self.widths]
        self.recognise(mistakes)

    def read(self, answer: Any) -> Floats:
        return read_cells(answer, self.widths)

    def agree(self, given: Floats, wanted: Floats) -> bool:
        return bool(self._matches(given, wanted).all())

    def judge(self, answer: Any) -> Verdict:
        given = self.read(answer)
        right, empty = self._matches(given, self.read(self.key)), np.isnan(given)
        wrong = ~right & ~empty
        marks = tuple(np.where(right, "right", np.where(empty, "", "wrong")).tolist())
        if right.all():
            return Verdict(True, "", RIGHT.feedback, marks)
        tally = f"{right.sum()} of {len(given)} cells are right."
        if not wrong.any():
            return Verdict(False, "incomplete", f"{tally} Fill in the rest, with 0 where a cell is zero.", marks)

        def likeness(mistake: Mistake) -> tuple[int, int]:
            same = self._matches(given, self.read(mistake.answer))
            return (same & wrong).sum(), same.sum()

        likeliest = max(self.mistakes, key=likeness, default=None)
        if likeliest and likeness(likeliest)[0]:
            return Verdict(False, likeliest.name, f"{tally} {likeliest.feedback}", marks)
        return Verdict(False, "wrong", f"{tally} Look again at those marked ✗.", marks)

    def _matches(self, given: Floats, wanted: Floats) -> Flags:
        return np.abs(given - wanted) <= np.maximum(self.share * np.abs(wanted), self.slack) + 1e-12
