"""Read a user's own table."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from ..base.errors import InputError
from ..base.limits import one_of
from ..base.notes import warn
from ..compute.columns import find_column
from .cells import MAX_BYTES, sheet_grid, text_grid
from .layout import find_table
from .text_column import TextColumn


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
    """Read a CSV, TSV, whitespace-separated or xlsx file as people really save them.

    The options are needed only where a file is ambiguous, and then the error names the one to give.
    `missing` lists further words or codes for a missing value, and `text` the columns to leave as text.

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
        content = _content(file)
        grid = (
            sheet_grid(content, sheet) if content.startswith(b"PK\x03\x04") else text_grid(content, encoding, separator)
        )
        layout = find_table(grid, header)
        words = {str(word) for word in _as_list(missing)}
        columns = {name: TextColumn(name, cells, layout.lines, words) for name, cells in layout.columns.items()}
        as_text = {find_column(columns, name).name for name in _as_list(text)}
        marks = {
            mark
            for name, column in columns.items()
            if name not in as_text and len(column.numbers) == 1
            for mark in column.numbers
        }
        decimal = decimal or (marks.pop() if len(marks) == 1 else None)
        table = {
            name: column.as_text() if name in as_text else column.typed(decimal, grid.separator, dayfirst)
            for name, column in columns.items()
        }
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    warn(*layout.notes, *(note for column in columns.values() for note in column.notes))
    return pd.DataFrame(table)


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Collection) and not isinstance(given, str) else [given]


def _content(file: Path) -> bytes:
    if not file.is_file():
        raise InputError(f"There is no such file in {file.parent.resolve()}. Check the name and the folder.")
    if (size := file.stat().st_size) > MAX_BYTES:
        raise InputError(f"The file has {size / 1e6:,.0f} MB; the limit is {MAX_BYTES // 10**6} MB. Keep fewer rows.")
    try:
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls workbook, or one with a password. Save it as xlsx or CSV.")
    return content
