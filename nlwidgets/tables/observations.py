"""Tell a table's observations from the totals, notes and repeated headers among them, and make columns of them."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from ..base.errors import InputError
from ..base.notes import counted, listed
from .grid import Row
from .layout import Shape, filled, is_comment
from .values import ALWAYS_MISSING, is_value, is_word

ASIDE = re.compile(r"#|//|```|.*\b(sub-? ?)?totals?\b|(sum|mean|average|median)\b", re.IGNORECASE)
"""Every label that could start a row which is no observation, and some more."""
_SUBTOTAL = re.compile(r".*\bsub-? ?totals?\b", re.IGNORECASE)
_SUMMARY = re.compile(r"((grand|overall) )?(totals?|sum|mean|average|median):?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(s\.?[de]\.?m?|st(an)?d\w*\.? ?(dev|err)?\w*\.?|var\w*|min\w*|max\w*|n|count):?", re.IGNORECASE
)


def observations(rows: Iterable[Row], names: list[str] | None, shape: Shape, notes: list[str]) -> list[Row]:
    kept, left_out = list[Row](), list[int]()
    for line, cells in rows:
        label = next(filter(None, cells))
        is_total = ASIDE.match(label) and (
            _SUBTOTAL.match(label) or (_SUMMARY.fullmatch(label) and cells.index(label) in shape.numeric)
        )
        is_units = not kept and len(shape.numeric) > 1 and filled(cells) > 1 and _names_units(cells, shape)
        if is_total or is_units or cells == names or is_comment(cells, shape.separator):
            left_out.append(line)
        else:
            kept.append((line, cells))
    end = _end_of_data(kept, shape)
    if left_out := sorted([*left_out, *(line for line, _ in kept[end:])]):
        notes.append(f"Left out {counted(len(left_out), 'line')} of totals, notes or headings ({listed(left_out)}).")
    if not end:
        raise InputError("The file has a header but no rows of data. Choose one with data in it.")
    return kept[:end]


def _names_units(cells: list[str], shape: Shape) -> bool:
    own = [cell for place, cell in enumerate(cells) if place in shape.numeric and cell.lower() not in ALWAYS_MISSING]
    return not any(map(is_value, cells)) and (sum(map(is_word, own)) > 1 or len(own) == filled(cells))


def _end_of_data(rows: Sequence[Row], shape: Shape) -> int:
    """SD and Max are also a state and a name, so such a row goes only beside a mean or a total."""
    end = reached = len(rows)
    has_summary = False
    while reached and shape.usual > 1:
        cells = rows[reached - 1][1]
        label = next(filter(None, cells))
        is_prose = " " in label or label.endswith(":") or cells.index(label) in shape.numeric or shape.separator == " "
        is_note = is_word(label) and is_prose and not (shape.values_in(cells) and len(cells) == shape.width)
        is_note = is_note and (filled(cells) == 1 or (len(cells) != shape.width and bool(shape.numeric)))
        is_summary = _SUMMARY.fullmatch(label) and shape.numeric and sum(label in other for _, other in rows) == 1
        if not (is_note or is_summary or _STATISTIC.fullmatch(label)):
            break
        reached, has_summary = reached - 1, has_summary or bool(is_summary)
        if is_summary or (is_note and end == reached + 1) or (has_summary and cells.index(label) in shape.numeric):
            end = reached
    return end


def as_columns(names: list[str], rows: Sequence[Row], separator: str, notes: list[str]) -> list[Sequence[str]]:
    width, named = len(names), max(place for place, name in enumerate(names, 1) if name)
    for line, cells in rows:
        is_long = separator and len(cells) > width and any(cells[width:])
        if is_long or (separator == " " and len(cells) < width):
            remedy = "Put quotes round values that contain the separator" if is_long else "Write NA for a missing value"
            raise InputError(f"Line {line} has {counted(len(cells), 'value')}, and the header has {width}. {remedy}.")
    if separator and (short := [line for line, cells in rows if len(cells) < named]):
        notes.append(f"Lines with too few values ({listed(short)}) were completed with missing values.")
    return [column[1:] for column in zip_longest(names, *(cells for _, cells in rows), fillvalue="")]
