"""Read a sheet of a workbook as the text that its cells show."""

import datetime
import re
import zipfile
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from io import BytesIO
from typing import Any

import pandas as pd

from ..base.errors import InputError
from ..base.notes import listed
from .grid import MAX_BYTES, Grid, Row, filled_rows

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z\d:]+)"')
_UNWORKED_FORMULA = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')

Sheets = dict[str, tuple[bool, Callable[[], list[Row]]]]
"""By name: whether each is visible, and how to read it."""


def sheet_grid(content: bytes, sheet: str | None = None) -> Grid:
    try:
        archive = zipfile.ZipFile(BytesIO(content)) if content.startswith(SIGNATURES[0]) else None
        if archive and sum(part.file_size for part in archive.infolist()) > 2 * MAX_BYTES:
            raise InputError(f"The workbook unpacks to over {2 * MAX_BYTES // 10**6} MB, the limit. Save it as CSV.")
        is_xlsx = archive and "xl/workbook.xml" in archive.namelist()
        sheets = _xlsx_sheets(content, archive) if is_xlsx else _other_sheets(content)
        if sheet is not None and sheet not in sheets:
            raise InputError(f"sheet={sheet!r} is not in the workbook. It has {listed(sheets)}.")
        names = [name for name, (is_visible, _) in sheets.items() if name == sheet or (is_visible and sheet is None)]
        read = ((name, sheets[name][1]()) for name in names)
        name, rows = next(
            (name, rows) for name, rows in read if sum(sum(map(bool, c)) > 1 for _, c in rows) > 1 or name == names[-1]
        )
    except InputError:
        raise
    except Exception as error:  # The libraries raise a dozen kinds of error for a damaged workbook.
        raise InputError("The file is not a readable xlsx, xls or ods workbook, or has a password.") from error
    notes = [f"Read the sheet {name!r} of {listed(sheets)}. Choose another with sheet=."] if len(names) > 1 else []
    return Grid(rows.__iter__, notes=tuple(notes))


def _xlsx_sheets(content: bytes, archive: Any) -> Sheets:
    """By openpyxl, which knows a cell's format and does not fill the gap up to a stray far cell."""
    import openpyxl

    def read(page: Any) -> list[Row]:
        source = archive.read(page._worksheet_path)
        if formula := _UNWORKED_FORMULA.search(source):
            raise InputError(
                f"Cell {formula[1].decode()} holds a formula that has never been worked out. Open the workbook in "
                "a spreadsheet program, and save it again."
            )
        page.reset_dimensions()  # Some programs record the wrong size.
        corners = (openpyxl.utils.range_boundaries(found.decode()) for found in _MERGED.findall(source))
        cells = ([_shown(cell.value, cell.number_format or "") for cell in row] for row in page.rows)
        return _filled_down(cells, ((left - 1, top, bottom) for left, top, _, bottom in corners))

    book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)
    return {page.title: (page.sheet_state == "visible", partial(read, page)) for page in book.worksheets}


def _other_sheets(content: bytes) -> Sheets:
    import python_calamine as calamine

    def read(name: str) -> list[Row]:
        has_merges = b"opendocument.spreadsheet" not in content[:200]  # The library finds none in ods.
        page = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        corners = page.merged_cell_ranges if has_merges else []
        merged = [(left, top + 1, bottom + 1) for (top, left), (bottom, _) in corners]
        return _filled_down(([*map(_shown, row)] for row in page.to_python(skip_empty_area=False)), merged)

    book, visible = calamine.load_workbook(BytesIO(content)), calamine.SheetVisibleEnum.Visible
    return {page.name: (page.visible == visible, partial(read, page.name)) for page in book.sheets_metadata}


def _filled_down(cells: Iterable[list[str]], merged: Iterable[tuple[int, int, int]]) -> list[Row]:
    """`merged` gives the column and the first and last lines of each merged cell."""
    rows = dict(filled_rows(enumerate(cells, 1)))
    for column, top, bottom in merged:
        label = rows.get(top, [])[column : column + 1]
        for row in (rows[line] for line in range(top + 1, bottom + 1) if label and line in rows):
            row += [""] * (column + 1 - len(row))
            row[column] = label[0]
    return list(rows.items())


def _shown(value: Any, style: str = "") -> str:
    """A typed value, spelt so that it cannot be misread."""
    if type(value) in (int, float):
        is_percent = "%" in style and "%" in re.sub(r'"[^"]*"|\\.', "", style)
        text = (f"{Decimal(repr(value)).scaleb(2):f}" if is_percent else repr(value)).removesuffix(".0")
        return text + ("0" if text[-4:-3] == "." and "e" not in text else "") + ("%" if is_percent else "")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(pd.Timedelta(value) if isinstance(value, datetime.timedelta) else value)
