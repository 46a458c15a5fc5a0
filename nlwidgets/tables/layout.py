"""Find the table among a file's rows: past titles and comments, before footnotes, without empty columns."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from ..base.errors import InputError
from ..base.notes import counted, listed
from .cells import Grid
from .values import MISSING_NUMBER, is_value

Row = tuple[int, list[str]]
_TRIAL_ROWS = 200
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average):?", re.IGNORECASE)


class Layout(NamedTuple):
    columns: dict[str, tuple[str, ...]]
    lines: list[int]
    notes: list[str]


def find_table(grid: Grid, header: int | bool | None) -> Layout:
    """`header` is the header's line, True for the first row that could be one, False for none, None to find out."""
    rows = [row for row in grid.rows if not _is_comment(row[1], grid.separator)] or grid.rows
    if not rows:
        raise InputError("The file is empty. Choose one with a table in it.")
    notes = list(grid.notes)
    trial = [cells for _, cells in rows[:_TRIAL_ROWS]]
    body = trial[(len(trial) + 1) // 2 :] or trial
    votes = Counter(place for cells in body for place, cell in enumerate(cells) if is_value(cell))
    votes.subtract(place for cells in body for place, cell in enumerate(cells) if _is_word(cell))
    numeric = [place for place, count in votes.items() if count > 0]
    usual = Counter(map(_filled, body)).most_common(1)[0][0]
    names, start = _find_header(rows, numeric, usual, header)
    rows = [row for row in rows[start:] if row[1] != names]
    footer: list[int] = []
    while rows and usual > 1 and _is_footer(rows[-1][1], numeric, usual, grid.separator):
        footer.insert(0, rows.pop()[0])
    if footer:
        notes.append(f"Left out {counted(len(footer), 'line')} of totals or notes at the end ({listed(footer)}).")
    if not rows:
        raise InputError("The file has a header but no rows of data. Choose one with data in it.")
    if names is None:
        names = [f"V{number}" for number in range(1, Counter(len(c) for _, c in rows).most_common(1)[0][0] + 1)]
        notes += ["The file has no header, so the columns are called V1, V2, …"] * (header is None)
    elif grid.separator in (" ", "\t") and all(len(cells) == len(names) + 1 and cells[-1] for _, cells in rows):
        names = ["row", *names]  # R's write.table gives the row names no heading.
    return _as_columns(names, rows, grid.separator, notes)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING_NUMBER and not is_value(cell)


def _is_comment(cells: list[str], separator: str) -> bool:
    first = cells[0]
    return first.startswith(("#", "//")) and _is_word(first) and (separator == " " or _filled(cells) == 1)


def _is_footer(cells: list[str], numeric: list[int], usual: int, separator: str) -> bool:
    first = next(filter(None, cells))
    if _TOTAL.fullmatch(first):
        return bool(numeric)
    has_value = any(is_value(cell) for place, cell in enumerate(cells) if place in numeric)
    is_prose = " " in first or first.endswith(":") or cells.index(first) in numeric or separator == " "
    return (
        _is_word(first)
        and is_prose
        and (_filled(cells) == 1 or (not has_value and len(cells) != usual and bool(numeric)))
    )


def _find_header(
    rows: list[Row], numeric: list[int], usual: int, header: int | bool | None
) -> tuple[list[str] | None, int]:
    """The names, and the position of the first row after them."""
    if header is not None and not isinstance(header, bool):
        place = next((place for place, (line, _) in enumerate(rows) if line == header), None)
        if place is None:
            raise InputError(f"header={header!r} is not a line with anything on it. Count the lines from 1.")
        return rows[place][1], place + 1

    def is_data(cells: list[str]) -> bool:
        own = [cells[place] for place in numeric if place < len(cells)]
        return 2 * sum(map(is_value, own)) > len(own) and not any(map(_is_word, own)) and 2 * _filled(cells) > usual

    top = rows[:_TRIAL_ROWS]
    first_data = next((place for place, (_, cells) in enumerate(top) if is_data(cells)), len(top) if numeric else 0)
    wordy = [place for place in range(first_data) if not any(is_value(cell) for cell in top[place][1])]
    is_wide = [_filled(cells) >= max(usual - max(usual // 4, 1), min(usual, 2)) for _, cells in top]
    candidates = [place for place in wordy if is_wide[place]] or [
        place for place in range(first_data) if is_wide[place]
    ][:1]
    if not numeric:
        candidates = [is_wide.index(True)]
    if header is False:
        return None, first_data if numeric else candidates[0]
    if candidates:
        # A title that happens to split into many cells has another width, or an empty line beneath it.
        widths = {len(top[min(first_data, len(top) - 1)][1]) - spare for spare in (0, 1)}
        fitting = [place for place in candidates if len(top[place][1]) in widths] or candidates
        fullest = [place for place in fitting if _filled(top[place][1]) == max(_filled(top[p][1]) for p in fitting)]
        place = fullest[-1]
        if len(fullest) > 1 and top[fullest[-2]][0] + 1 == top[place][0] and top[fullest[-2]][1] != top[place][1]:
            raise InputError(
                f"Lines {top[fullest[-2]][0]} and {top[place][0]} could each be the header. Delete the other, or "
                "give header=LINE if the names are on the lower one."
            )
        return top[place][1], place + 1
    line, cells = top[min(first_data, len(top) - 1)]
    later = {cell for _, other in top[first_data + 1 :] for cell in other}
    years = [int(cell) for cell in cells if re.fullmatch(r"(19|20)\d\d", cell)]
    if header or (
        len(years) > 1
        and years == sorted(set(years))
        and len(years) == sum(map(is_value, cells))
        and not later & set(cells)
    ):
        return cells, first_data + 1
    if any(_is_word(cell) and cell not in later for cell in cells):
        raise InputError(f"Line {line} could be the header or the first row of data. Give header=True or header=False.")
    return None, first_data


def _as_columns(names: list[str], rows: list[Row], separator: str, notes: list[str]) -> Layout:
    width = len(names)
    for line, cells in rows:
        too_long = any(cells[width:]) and separator
        if too_long or (separator == " " and len(cells) < width):
            remedy = (
                "Put quotes round values that contain the separator" if too_long else "Write NA for a missing value"
            )
            raise InputError(f"Line {line} has {counted(len(cells), 'value')}, and the header has {width}. {remedy}.")
    named = max(place for place, name in enumerate(names, 1) if name)
    if separator and (short := [line for line, cells in rows if len(cells) < named]):
        notes.append(f"Lines with too few values ({listed(short)}) were completed with missing values.")
    columns: dict[str, tuple[str, ...]] = {}
    padded = zip_longest(names, *(cells for _, cells in rows), fillvalue="")
    for number, (heading, *values) in enumerate(padded, 1):
        if heading or any(values):
            name = base = " ".join(heading.split()) or f"column {number}"
            while name in columns:
                name = f"{base} (column {number})" if name == base else name + "'"
                notes.append(f"Two columns are called {base!r}; the later one is now {name!r}.")
            columns[name] = tuple(values)
    return Layout(columns, [line for line, _ in rows], notes)
