"""A table's first rows, under each column's type."""

from typing import Any

import pandas as pd

from ..base.notes import counted
from ..charts.markup import Markup, table

_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 4, 300, 24
_TYPES = {"b": "yes/no", "i": "whole number", "u": "whole number", "f": "number", "M": "date", "m": "duration"}


def preview(data: pd.DataFrame) -> Markup:
    columns = [column for _, column in data.iloc[:, :_MOST_COLUMNS].items()]
    rows = [["type", *map(_type_of, columns)]]
    if any(missing := [int(column.isna().sum()) for column in columns]):
        rows.append(["missing", *(f"{count:,}" if count else "" for count in missing)])
    rows += [[f"row {row + 1}", *(_cell(own.iloc[row]) for own in columns)] for row in range(min(_ROWS, len(data)))]
    size = f"{counted(len(data), 'row')}, {counted(data.shape[1], 'column')}"
    if data.shape[1] > _MOST_COLUMNS:
        size += f", of which {_MOST_COLUMNS} are shown"
    cells = table(["", *(str(column.name) for column in columns)], rows, lit=0)
    return Markup(f"<details open><summary>{size}</summary>{cells}</details>")


def _type_of(column: pd.Series) -> str:
    kind = column.dtype.kind if column.dtype.kind != "O" else column.dropna().infer_objects().dtype.kind
    return _TYPES.get(kind) or f"text, {counted(column.astype('string').nunique(), 'level')}"


def _cell(value: Any) -> str:
    if pd.isna(value) is True:
        return "–"
    if isinstance(value, pd.Timestamp):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return text if len(text) <= _MOST_CHARACTERS else text[: _MOST_CHARACTERS - 1] + "…"
