"""Read a user's own table."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.limits import one_of
from ..base.notes import listed, warn
from ..compute.columns import find_column
from .bulk import bulk_columns
from .column import TextColumn
from .grid import MAX_BYTES, Grid, Row
from .layout import ROW_NAMES, SAMPLE_ROWS, Shape, filled
from .observations import as_columns, observations
from .text_file import text_grid
from .typed_files import TYPED_ENDINGS, read_typed
from .workbook import SIGNATURES, sheet_grid

_USUAL_MISSING = ("", "NA", "N/A", "NaN", "nan", "null", "NULL")


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    header: int | bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Collection[Any] = (),
    text: Collection[str] = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a text table or a workbook as people really save them, or a Stata, SPSS, SAS, Parquet or rds file.

    The options are needed only where a file is ambiguous, and then the error names the one to give.
    `missing` lists further words or codes for a missing value, and `text` the columns to leave as they are written.

    >>> from pathlib import Path
    >>> _ = Path("growth.csv").write_text("Plant growth\\n\\nday;height\\n1;2,5\\n2;n/a\\n")
    >>> nl.read_table("growth.csv").to_dict("list")
    {'day': [1, 2], 'height': [2.5, nan]}
    """
    one_of("decimal", decimal, (None, ".", ","))
    if separator is not None and len(separator) != 1:
        raise InputError(f"separator={separator!r} will not do. Give one character; ' ' stands for any run of blanks.")
    file = Path(path).expanduser()
    try:
        if _checked(file).suffix.lower() in TYPED_ENDINGS:
            table = read_typed(file)
            return table.mask(table.isin(_as_list(missing))) if _as_list(missing) else table
        reading = _Reading(read_grid(file, sheet, encoding, separator), header, set(map(str, _as_list(missing))))
        table = reading.table(list(map(str, _as_list(text))), decimal, dayfirst)
    except InputError as error:
        error.args = (f"{file.name}: {error}",)
        raise
    warn(*dict.fromkeys(reading.notes))
    return table


def read_grid(file: Path, sheet: str | None = None, encoding: str | None = None, separator: str | None = None) -> Grid:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error
    return sheet_grid(content, sheet) if content.startswith(SIGNATURES) else text_grid(content, encoding, separator)


def _checked(file: Path) -> Path:
    if not file.is_file():
        raise InputError(f"There is no such file in {file.parent.resolve()}. Check the name and the folder.")
    if (size := file.stat().st_size) > MAX_BYTES:
        raise InputError(f"The file has {size / 1e6:,.0f} MB; the limit is {MAX_BYTES // 10**6} MB. Keep fewer rows.")
    return file


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Collection) and not isinstance(given, str) else [given]


class _Reading:
    """The layout comes from the first rows, and then serves for all."""

    def __init__(self, grid: Grid, header: int | bool | None, missing: set[str]) -> None:
        self.grid, self.missing, self.notes = grid, missing, list(grid.notes)
        if not (sample := list(islice(grid.rows(), SAMPLE_ROWS + int(header or 0)))):
            raise InputError("The file is empty. Choose one with a table in it.")
        self.shape, self._is_long = Shape(sample, grid.separator), len(sample) >= SAMPLE_ROWS
        self._decimal: str | None = None
        self.header, start = self.shape.find_header(header)
        self.names = self.header or [f"V{number}" for number in range(1, self.shape.width + 1)]
        above = self.shape.rows[: start - (self.header is not None)]
        self._last_skipped = self.shape.rows[start - 1][0] if start else 0
        self._first_rows = [row for row in sample if row[0] > self._last_skipped]
        if self.header is None and header is None:
            self.notes.append("The file has no header, so the columns are called V1, V2, …")
        if self.names[0] == ROW_NAMES:
            self.notes.append("The first column has no heading, as when R writes row names, and is called 'row'.")
        if any(filled(cells) > 1 or self.header is None for _, cells in above):
            self.notes.append(f"Passed over the lines above the table ({listed(line for line, _ in above)}).")

    def table(self, as_text: list[str], decimal: str | None, dayfirst: bool | None) -> pd.DataFrame:
        columns = self._in_bulk(as_text, decimal) if self._is_long and self.grid.text else None
        columns = columns or self._by_row((row for row in self.grid.rows() if row[0] > self._last_skipped), self.notes)
        texts = {name: column for name, column in columns.items() if isinstance(column, TextColumn)}
        for name in as_text:
            find_column(columns, name)
        decimal = decimal or self._decimal or _decimal_mark(texts, as_text)
        for name, column in texts.items():
            is_typed = name not in as_text
            columns[name] = column.typed(decimal, self.grid.separator, dayfirst) if is_typed else column.as_written()
            self.notes += column.notes
        return pd.DataFrame(columns, copy=False)

    def _by_row(self, rows: Iterable[Row], notes: list[str]) -> dict[str, Any]:
        kept = observations(rows, self.header, self.shape, notes)
        cells, lines = as_columns(self.names, kept, self.grid.separator, notes), [line for line, _ in kept]
        return {name: TextColumn(name, cells[p], lines, self.missing) for p, name in self._headings(cells).items()}

    def _in_bulk(self, as_text: list[str], decimal: str | None) -> dict[str, Any] | None:
        """The first rows show which columns hold plain numbers, and how they are written."""
        line, rows = self._first_rows[0][0], self._first_rows
        if len(observations(rows, self.header, self.shape, [])) < len(rows):
            return None
        cells = as_columns(self.names, rows, self.grid.separator, [])
        first = {
            p: TextColumn(name, cells[p], [n for n, _ in rows], self.missing)
            for p, name in self._headings(cells).items()
        }
        decimal = decimal or _decimal_mark({column.name: column for column in first.values()}, as_text)
        mark = decimal or ("." if self.grid.separator in ", " else None)
        digits = re.compile(rf"[\d{mark or ''}eE+-]+")
        plain = {
            place: [*_USUAL_MISSING, *column.absent, *self.missing]
            for place, column in first.items()
            if column.name not in as_text and column.numbers and digits.fullmatch("".join(column.present))
        }
        if (found := bulk_columns(self.grid, line, self.names, len(cells), plain, mark)) is None:
            return None
        columns, lines = dict[str, Any](), range(line, line + len(found[0]))
        for place, name in self._headings(found).items():
            if place not in plain:
                columns[name] = TextColumn(name, found[place], lines, self.missing)
                continue
            values = found[place]
            first[place].typed(decimal, self.grid.separator, None)
            if not re.search("[.,eE]", "".join(first[place].present)):
                if np.nanmax(np.abs(values)) >= 2**53:
                    return None
                values = values if (values % 1).any() else values.astype("int64")
            columns[name] = values
        self._decimal = decimal
        self.notes += [note for place in plain for note in first[place].notes]
        return columns

    def _headings(self, columns: Sequence[Any]) -> dict[int, str]:
        """A name of its own for each column that has a heading or a value."""
        found: dict[int, str] = {}
        for place, cells in enumerate(columns):
            heading = self.names[place] if place < len(self.names) else ""
            if heading or any(cells):
                name = base = " ".join(re.sub(r"^'(.*)'$", r"\1", heading).split()) or f"column {place + 1}"
                while name in found.values():
                    name = f"{base} (column {place + 1})" if name == base else name + "'"
                    self.notes.append(f"Two columns are called {base!r}; the later one is now {name!r}.")
                found[place] = name
        return found


def _decimal_mark(columns: dict[str, TextColumn], as_text: list[str]) -> str | None:
    """The mark that the columns show, if they agree on one."""
    telling = (column.numbers for name, column in columns.items() if name not in as_text and len(column.numbers) == 1)
    marks = {mark for numbers in telling for mark in numbers}
    return marks.pop() if len(marks) == 1 else None
