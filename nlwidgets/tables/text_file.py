"""Cut a text file into cells, by the separator that makes its rows agree."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import islice

from charset_normalizer import from_bytes

from ..base.errors import InputError
from .grid import Grid, Row, filled_rows
from .layout import SAMPLE_ROWS, Shape
from .values import is_value

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_SEPARATORS = ("\t", ";", "|", ",", " ")


def text_grid(content: bytes, encoding: str | None = None, separator: str | None = None) -> Grid:
    matches = from_bytes(content, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=50)
    # A table is too unlike prose for the library's own ranking, which turns € into â‚¬.
    match = min(matches, key=lambda m: ("\0" in str(m), m.encoding != "utf_8", m.encoding != "cp1252"), default=None)
    if match is None or b"\0" in (text := str(match).lstrip("\ufeff").encode()):
        raise InputError(
            f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as CSV (UTF-8) or "
            "xlsx, or name its encoding, such as encoding='cp1251'."
        )
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").rstrip(b"\x1a\n")
    if declared := re.match(rb'"?sep=([\t -~])"?[;,]*\n', text, re.IGNORECASE):
        separator, text = separator or declared[1].decode(), text[declared.end() - 1 :]
    separator = separator or _best_separator(text)
    return Grid(partial(_rows, text, separator, is_strict=True), separator, text)


def _rows(text: bytes, separator: str, is_strict: bool = False) -> Iterator[Row]:
    return filled_rows(_split(text, separator, is_strict))


def _split(text: bytes, separator: str, is_strict: bool) -> Iterator[Row]:
    lines: Iterator[str] = map(bytes.decode, BytesIO(text))
    if separator == " ":  # Nobody puts a line break in a cell here, and prose above a table has stray quotes.
        for line, words in enumerate(lines, 1):
            yield line, next(csv.reader([" ".join(words.split())], delimiter=" "), [])
        return
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            # An unclosed quote swallows the rows after it, into one cell that holds their separators.
            if is_strict and reader.line_num > line and any(_holds_rows(cell, separator) for cell in cells):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        if is_strict:
            raise InputError(f"Line {line} opens a quotation mark that does not close. Close or remove it.") from None


def _holds_rows(cell: str, separator: str) -> bool:
    later = [line.split(separator) for line in cell.split("\n")[1:]]
    return any(len(parts) > 1 and any(map(is_value, parts)) for parts in later) or later[-1:] == [[""]]


def _best_separator(text: bytes) -> str:
    samples = {mark: list(islice(_rows(text, mark), SAMPLE_ROWS // 3)) for mark in _SEPARATORS}
    shapes = {mark: Shape(rows, mark) for mark, rows in samples.items() if rows}

    def merit(mark: str) -> tuple[bool, bool, bool, float]:
        shape = shapes[mark]
        # Blanks also occur inside names, so they need numbers between them, or every row alike.
        later = shape.rows[len(shape.rows) // 2 :]
        is_table = shape.width > 1 and 2 * sum(len(cells) > 1 for _, cells in later) >= len(later)
        splits = is_table and (mark != " " or bool(shape.numeric) or len(shape.body) == len(shape.rows))
        has_header = splits and shape.header_agrees and (bool(shape.numeric) or not has_numbers)
        return splits, has_header, has_header and mark != " ", shape.agreement

    has_numbers = any(s.numeric and (s.header_agrees or (m != " " and s.body == s.rows)) for m, s in shapes.items())
    best = max(shapes, key=merit, default=";")
    is_one_column = not shapes or not merit(best)[0]
    if best == "," and ";" in shapes and shapes[";"].numeric and not shapes[best].header_agrees:
        # A heading above numbers with decimal commas.
        is_one_column = shapes[";"].header_agrees and len(shapes[","].rows[shapes[";"].first_clean - 1][1]) == 1
    return next((m for m in "|;\t" if m.encode() not in text[:100_000]), ",") if is_one_column else best
