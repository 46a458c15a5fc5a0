"""Cut a file into rows of text cells, each with its line number."""

import csv
import datetime
import re
import zipfile
from collections import Counter
from io import BytesIO, StringIO
from itertools import islice
from typing import Any, NamedTuple

from ..base.errors import InputError
from ..base.notes import listed
from .values import is_value

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_SEPARATORS = ("\t", ";", "|", ",")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+)')
_TRIAL_ROWS = 200


class Grid(NamedTuple):
    rows: list[tuple[int, list[str]]]
    """The rows that are not empty."""
    separator: str
    """A space for any run of blanks, and nothing for a spreadsheet."""
    notes: tuple[str, ...] = ()


def _numbered(rows: Any) -> list[tuple[int, list[str]]]:
    kept, cells = [], 0
    for line, row in rows:
        if (cells := cells + len(row)) > MAX_CELLS:
            raise InputError(f"The table has more than {MAX_CELLS:,} cells, the limit. Keep fewer rows or columns.")
        if any(row := list(map(str.strip, row))):
            kept.append((line, row))
    return kept


def text_grid(content: bytes, encoding: str | None, separator: str | None) -> Grid:
    from charset_normalizer import from_bytes

    match = from_bytes(
        content, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=1 if encoding else 0.5
    ).best()
    if match is None or "\0" in (text := str(match).lstrip("\ufeff")):
        raise InputError(
            f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as CSV (UTF-8) or "
            "xlsx, or name its encoding, such as encoding='cp1251'."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if declared := re.match(r'"?sep=(.)"?[;,]*\n', text, re.IGNORECASE):
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    separator = separator or _find_separator(text)
    return Grid(_numbered(_split(text, separator, strict=True)), separator)


def _split(text: str, separator: str, strict: bool = False) -> Any:
    if separator == " ":
        for line, words in enumerate(StringIO(text), 1):
            yield line, [quoted.replace('""', '"') or bare for quoted, bare in _WORD.findall(words.strip())]
        return
    reader, line = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            # An unclosed quote swallows the rows after it, into one cell that holds their separators.
            if strict and reader.line_num > line and any(_holds_rows(cell, separator) for cell in row):
                raise csv.Error
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise InputError(f"Line {line} opens a quotation mark that does not close. Close or remove it.") from None


def _holds_rows(cell: str, separator: str) -> bool:
    later = [line.split(separator) for line in cell.split("\n")[1:]]
    return any(len(parts) > 1 and any(map(is_value, parts)) for parts in later) or later[-1:] == [[""]]


def _find_separator(text: str) -> str:
    """The separator that splits most lines, leaves the most numbers whole, and splits the header alike."""

    def merit(separator: str) -> tuple[bool, float, int]:
        rows = [row for _, row in _numbered(islice(_split(text[:1_000_000], separator), _TRIAL_ROWS))]
        body = rows[len(rows) // 2 :] or [[]]
        cells = [cell for row in body for cell in row if cell]
        share_of_values = round(sum(map(is_value, cells)) / max(len(cells), 1), 2)
        widths = Counter(map(len, rows))
        return 2 * sum(len(row) > 1 for row in body) >= len(body), share_of_values, widths[len(body[0])]

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    # Blanks occur inside names, so they compete only with commas, which may be decimal commas.
    if best == "," or not merits[best][0]:
        if (by_blanks := merit(" "))[0] and by_blanks[1] > 0 and by_blanks > merits[best]:
            return " "
        heading, *lines = text[:10_000].split()[:_TRIAL_ROWS] or [""]
        if not is_value(heading) and "," not in heading and lines and all(map(is_value, lines[:-1] or lines)):
            return ";"  # One column, perhaps with decimal commas.
    return best


def sheet_grid(content: bytes, sheet: str | None) -> Grid:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(BytesIO(content)).infolist()) > 2 * MAX_BYTES:
            raise InputError(
                f"The workbook unpacks to more than {2 * MAX_BYTES // 10**6} MB, the limit. Save it as CSV."
            )
        book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)
        if sheet is not None and sheet not in book.sheetnames:
            raise InputError(f"sheet={sheet!r} is not in the workbook. It has {listed(book.sheetnames)}.")
        pages = (
            [book[sheet]] if sheet is not None else [page for page in book.worksheets if page.sheet_state == "visible"]
        )
        for page in pages:
            page.reset_dimensions()  # Some programs record the wrong size.
            rows = _numbered(enumerate((list(map(_cell_text, row)) for row in page.values), 1))
            if sum(sum(map(bool, row)) > 1 for _, row in rows) > 1 or page is pages[-1]:
                note = f"Read the sheet {page.title!r} of {listed(book.sheetnames)}. Choose another with sheet=."
                return Grid(rows, "", (note,) * (len(pages) > 1))
    except InputError:
        raise
    except Exception as error:  # openpyxl raises a dozen kinds of error for a damaged workbook.
        raise InputError("The file is not a readable xlsx workbook. Save it again as xlsx or CSV.") from error
    return Grid([], "")


def _cell_text(value: Any) -> str:
    """A spreadsheet's typed value, spelt so that it cannot be misread."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)
