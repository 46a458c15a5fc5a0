"""Find the table among a file's first rows: the shape that most of them agree on, and the header above it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from ..base.errors import InputError
from .grid import Ambiguous, Row
from .values import is_value, is_word, read_number

SAMPLE_ROWS = 900
ROW_NAMES = " row "
"""The heading for the row names that R writes without one. No cell equals it, since cells are stripped."""


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def is_comment(cells: Sequence[str], separator: str) -> bool:
    first = cells[0]
    return first.startswith(("#", "//", "```")) and is_word(first) and (separator == " " or filled(cells) == 1)


class Shape:
    """The `body` is the rows of the width that holds the most values; `numeric` lists the columns of those."""

    def __init__(self, rows: Sequence[Row], separator: str) -> None:
        self.rows = [row for row in rows if not is_comment(row[1], separator)] or list(rows)
        self.separator, by_width = separator, defaultdict[int, list[Row]](list)
        for row in self.rows:
            by_width[len(row[1])].append(row)
        self.body = max(by_width.values(), key=lambda alike: (_agreement(alike), len(alike[0][1])))
        self.width, self.agreement = len(self.body[0][1]), _agreement(self.body)
        later = [cells for _, cells in self.body[len(self.body) // 2 :]]
        votes = [sum(map(is_value, column)) - sum(map(is_word, column)) / 2 for column in zip(*later, strict=True)]
        self.numeric = [place for place, count in enumerate(votes) if count > 0]
        self.usual = Counter(map(filled, later)).most_common(1)[0][0]

    def values_in(self, cells: Sequence[str]) -> int:
        return sum(is_value(cells[place]) for place in self.numeric if place < len(cells))

    def is_wide(self, cells: Sequence[str]) -> bool:
        """Whether a row has the table's width. A header may leave its first cell, and a few others, empty."""
        if self.separator == " ":
            return len(cells) == self.width
        return filled(cells) + (not cells[0]) >= max(self.usual - max(self.usual // 4, 1), min(self.usual, 2))

    @cached_property
    def first_clean(self) -> int:
        """The position of the first row that is plainly data."""

        def is_clean(cells: list[str]) -> bool:
            has_word = any(is_word(cells[place]) for place in self.numeric if place < len(cells))
            return not has_word and self.is_wide(cells) and (bool(self.values_in(cells)) or not self.numeric)

        # A short row above the first full one, such as "Survey, 2024", is a title if words follow it.
        start = self.rows.index(self.body[0])
        start = 0 if is_clean(self.body[0][1]) else start
        clean = (place for place, (_, cells) in enumerate(self.rows) if place >= start and is_clean(cells))
        return next(clean, self.rows.index(self.body[-1]))

    @property
    def header_agrees(self) -> bool:
        """Whether this way of cutting gives the table a header of its own width."""
        try:
            names, start = self.find_header(None)
        except Ambiguous as doubt:
            return doubt.choices != (True, False)
        is_attached = all(len(cells) > 1 or self.width == 1 for _, cells in self.rows[start : start + 1])
        return bool(names and is_attached and filled(names) <= self.width <= len(names) + 1 and names[0] != ROW_NAMES)

    def find_header(self, header: int | bool | None) -> tuple[list[str] | None, int]:
        """The names, and the position of the first row of data."""
        if not isinstance(header, bool | None):
            if (place := next((p for p, (line, _) in enumerate(self.rows) if line == header), None)) is None:
                raise InputError(f"header={header!r} is not a line with anything on it. Count the lines from 1.")
            return self._names(self.rows[place][1]), place + 1
        first = self.first_clean
        if (
            not self.numeric
            and first
            and self._names(self.rows[first - 1][1])[0] == ROW_NAMES
            and self.separator != " "
        ):
            first -= 1
        wide = [place for place in range(first) if self.is_wide(self._names(self.rows[place][1]))]
        wordy = [place for place in wide if not self.values_in(self._names(self.rows[place][1]))]
        if header is False:
            while first - 1 in wide and self.rows[first - 1][0] + 1 == self.rows[first][0]:
                first -= 1
            return None, first
        if wordy:
            place = self._among(wordy)
        elif wide and wide[-1] == first - 1:
            place = first - 1
        elif header or not self.numeric or self._is_heading(first):
            place = first
        else:
            return None, first
        return self._names(self.rows[place][1]), place + 1

    def _names(self, cells: list[str]) -> list[str]:
        if len(cells) == self.width + 1 and cells[0].endswith(":") and self.separator == " ":
            return cells[1:]  # A label, as in "Data: y x".
        labels = [row[0] for _, row in self.body]
        is_one_short = len(cells) == self.width - 1 and all(row[-1] for _, row in self.body) and self.separator
        is_next = is_one_short and cells is self.rows[max(self.rows.index(self.body[0]) - 1, 0)][1]
        return [ROW_NAMES, *cells] if is_next and len(set(labels)) == len(labels) and cells[-1] else cells

    def _among(self, wordy: list[int]) -> int:
        """The fullest and lowest of the rows of words, unless the one just above it is as good."""
        most = max(filled(self.rows[place][1][: self.width]) for place in wordy[-2:])
        *above, place = (p for p in wordy[-2:] if filled(self.rows[p][1][: self.width]) == most)
        (upper, others), (line, names) = self.rows[above[0] if above else place], self.rows[place]
        if upper + 1 != line or others == names or filled(others) != filled(names):
            return place
        if all(re.fullmatch(r"[(\[].*[)\]]|", name) for name in names):  # Units.
            return above[0]
        raise Ambiguous(f"Lines {upper} and {line} could each be the header.", "header", (upper, line))

    def _is_heading(self, place: int) -> bool:
        """Whether a first row with numbers in it holds names, as years do."""
        line, cells = self.rows[place]
        later = {cell for _, other in self.rows[place + 1 :] for cell in other if cell}
        numbers = [next(iter(found.values())) for cell in cells if (found := read_number(cell)[0])]
        if numbers != sorted(set(numbers)):
            return False
        if len(numbers) > 1 and all(1800 < n < 2200 and n % 1 == 0 for n in numbers) and not later & set(cells):
            return True
        if any(is_word(cell) and cell not in later for cell in cells):
            raise Ambiguous(f"Line {line} could be the header or the first row of data.", "header", (True, False))
        return False


def _agreement(rows: Sequence[Row]) -> float:
    return round(sum(0.1 + sum(map(is_value, cells)) / filled(cells) for _, cells in rows), 6)
