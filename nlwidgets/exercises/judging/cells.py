"""Judge rows of numbers cell by cell."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from ...base.notes import counted
from .mistakes import Mistake
from .numerals import last_significant_unit, plain
from .parser import read_arithmetic
from .verdict import RIGHT, Judge, Unreadable, Verdict, is_blank, quoted

Rows = Sequence[Sequence[Fraction]]


@dataclass(frozen=True)
class Cell:
    """What one box holds. An empty or unreadable one has no `readings`.

    3,375 has two, a thousand times apart, so the right answer shows which was meant. Each comes with its digits,
    or with None for arithmetic.
    """

    readings: tuple[tuple[Fraction, Decimal | None], ...] = ()
    problem: str = ""

    @classmethod
    def of(cls, typed: Any) -> Self:
        if is_blank(typed):
            return cls()
        try:
            found = [read_arithmetic(typed, mark) for mark in (".," if "," in str(typed) else ".")]
        except Unreadable as error:
            return cls(problem=f"{quoted(typed)} cannot be read. {error}")
        return cls(tuple((value, tree.unsigned.typed) for value, tree in found))

    def nearest(self, wanted: Fraction) -> tuple[Fraction, Decimal | None]:
        return min(self.readings, key=lambda reading: abs(reading[0] - wanted))

    def is_rounding_of(self, wanted: Fraction) -> bool:
        value, typed = self.nearest(wanted)
        return 2 * abs(value - wanted) <= (last_significant_unit(typed) if typed else 0)

    def is_within(self, allowed: Fraction, wanted: Fraction) -> bool:
        return any(abs(value - wanted) <= allowed for value, _ in self.readings)


def cells_of(answer: Any, widths: Sequence[int]) -> list[Cell]:
    """The cells row after row."""
    is_table = isinstance(answer, list | tuple) and all(isinstance(row, list | tuple) for row in answer)
    if not is_table or [len(row) for row in answer] != list(widths):
        raise Unreadable(f"Give {counted(len(widths), 'row')}, with a number for each cell.")
    return [Cell.of(cell) for row in answer for cell in row]


def read_cells(answer: Any, widths: Sequence[int]) -> list[Cell]:
    """The same, but an unreadable cell is refused."""
    cells = cells_of(answer, widths)
    if problem := next((cell.problem for cell in cells if cell.problem), ""):
        raise Unreadable(problem)
    return cells


def as_typed(rows: Iterable[Iterable[Fraction]]) -> list[list[str]]:
    return [[plain(cell) for cell in row] for row in rows]


class CellJudge(Judge):
    """`terms` lists the positions of the cells that belong to each term, in which a slip is looked for."""

    def __init__(self, key: Rows, terms: Sequence[Sequence[int]], mistakes: Sequence[Mistake]) -> None:
        self.key, self.terms, self.widths = as_typed(key), terms, [len(row) for row in key]
        self.blank = [[""] * width for width in self.widths]
        self.values = [value for row in key for value in row]
        self._named = [(mistake, self._as_key(read_cells(mistake.answer, self.widths))) for mistake in mistakes]

    @abstractmethod
    def matches(self, cells: Sequence[Cell], wanted: Sequence[Fraction]) -> list[bool]: ...

    @abstractmethod
    def slips(self) -> Iterator[tuple[str, Rows]]:
        """The table after each slip, commonest first."""

    @abstractmethod
    def version_1_leeway(self) -> list[Fraction]: ...

    @cached_property
    def mistakes(self) -> Sequence[Mistake]:  # type: ignore[override]
        return [mistake for mistake, _ in self._wrong_tables if self(mistake.answer).mistake == mistake.name]

    def read(self, answer: Any) -> list[Cell]:
        return cells_of(answer, self.widths)

    def agree(self, given: Sequence[Cell], wanted: Sequence[Cell]) -> bool:
        return all(self.matches(given, self._as_key(wanted)))

    def judge(self, answer: Any) -> Verdict:
        cells = self.read(answer)
        right = self.matches(cells, self.values)
        marks = tuple(
            "right" if is_right else "wrong" if cell.readings else "unreadable" if cell.problem else ""
            for cell, is_right in zip(cells, right, strict=True)
        )
        if all(right):
            return Verdict(True, "", RIGHT.feedback, marks)
        tally = f"{sum(right)} of {len(cells)} cells are right."
        if "unreadable" in marks:
            return Verdict(False, "unreadable", f"{tally} {cells[marks.index('unreadable')].problem}", marks)
        if not (wrong := {place for place, mark in enumerate(marks) if mark == "wrong"}):
            return Verdict(False, "incomplete", f"{tally} Fill in the rest, with 0 where a cell is zero.", marks)
        causes = [(self._explained(cells, wrong, table), mistake) for mistake, table in self._wrong_tables]
        (explained, *_), likeliest = max(causes, key=lambda cause: cause[0], default=((0,), None))
        if not (likeliest and explained):
            return Verdict(False, "wrong", f"{tally} Look again at those marked ✗.", marks)
        others = "" if explained == len(wrong) else " That explains some of the cells marked ✗, but not all."
        return Verdict(False, likeliest.name, f"{tally} {likeliest.feedback}{others}", marks)

    def judge_version_1(self, answer: Any) -> Verdict:
        verdict = self(answer)
        if verdict.marks and all(map(Cell.is_within, self.read(answer), self.version_1_leeway(), self.values)):
            return Verdict(True, "", RIGHT.feedback, ("right",) * len(self.values))
        return verdict

    @cached_property
    def _wrong_tables(self) -> list[tuple[Mistake, list[Fraction]]]:
        derived = [
            (Mistake.named(name, as_typed(rows)), [v for row in rows for v in row]) for name, rows in self.slips()
        ]
        return [(mistake, table) for mistake, table in (*self._named, *derived) if table != self.values]

    def _explained(self, cells: Sequence[Cell], wrong: set[int], table: Sequence[Fraction]) -> tuple[int, int, int]:
        """How many wrong cells this table explains, how many cells it matches in all, and how many in every digit.

        It has to explain every wrong cell of a term. A 0 has many causes, so zeros alone must fit the whole term.
        """
        same, explained = self.matches(cells, table), 0
        for term in self.terms:
            off = wrong.intersection(term)
            needed = off if any(table[place] for place in off) else [place for place in term if cells[place].readings]
            explained += len(off) if all(same[place] for place in needed) else 0
        return explained, sum(same), sum(cells[place].is_rounding_of(table[place]) for place in wrong)

    def _as_key(self, cells: Sequence[Cell]) -> list[Fraction]:
        if not all(cell.readings for cell in cells):
            raise Unreadable("Give a number for each cell.")
        return [cell.readings[0][0] for cell in cells]
