"""A file as rows of text cells, and the error for one that can be read in several ways."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..base.errors import InputError

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Iterator[Row]]
    """Gives the rows that are not empty, from the top."""
    separator: str = ""
    """A space for any run of blanks, and nothing for a workbook."""
    text: bytes = b""
    """The whole of a text file, in UTF-8."""
    notes: tuple[str, ...] = ()


class Ambiguous(InputError):
    """Each of `choices`, given to `read_table` as `option`, settles the matter in its own way."""

    def __init__(self, problem: str, option: str, choices: Iterable[Any]) -> None:
        self.problem, self.option, self.choices = problem, option, tuple(choices)
        super().__init__(f"{problem} Give {' or '.join(f'{option}={choice!r}' for choice in self.choices)}.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"The table has more than {MAX_CELLS:,} cells, the limit. Keep fewer rows or columns.")


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    count = 0
    for line, cells in rows:
        check_cells(count := count + len(cells))
        if any(cells := list(map(str.strip, cells))):
            yield line, cells
