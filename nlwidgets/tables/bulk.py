"""Read a long and regular text file with pandas, which is several times quicker than going row by row."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import islice
from typing import Any

import pandas as pd

from .grid import Grid, check_cells
from .observations import ASIDE


def bulk_columns(
    grid: Grid, line: int, names: Sequence[str], width: int, plain: Mapping[int, Sequence[str]], decimal: str | None
) -> list[Any] | None:
    """The columns from `line` on, or None if any row might need a closer look.

    `plain` gives the columns of plain numbers, each with its words for missing. They come as numbers, the rest as text.
    """
    source, text = BytesIO(grid.text), grid.text
    start = sum(map(len, islice(source, line - 1)))
    rows = text.count(b"\n", start) + 1
    check_cells(rows * width)
    try:
        table = pd.read_csv(
            source,
            sep=r"\s+" if grid.separator == " " else grid.separator,
            names=range(width),
            dtype={place: float if place in plain else object for place in range(width)},
            decimal=decimal or "\1",
            na_values=plain,
            keep_default_na=False,
            skipinitialspace=True,
        )
    except ValueError:
        return None
    if len(table) != rows or not isinstance(table.index, pd.RangeIndex):
        return None
    is_empty = pd.DataFrame({place: table[place].isna() if place in plain else table[place] == "" for place in table})
    counts = {place: table[place].value_counts(sort=False) for place in table if place not in plain}
    quoted = (cell.count(grid.separator) * count for own in counts.values() for cell, count in own.items())
    could_be_short = is_empty[width - 1].any() and (
        text.count(grid.separator.encode(), start) != rows * (width - 1) + sum(quoted)
    )
    first = next((place for place in table if not is_empty[place].any()), width)
    labels = (label for place, own in counts.items() if place <= first for label in own.index)
    if could_be_short or is_empty.all(axis=1).any() or any(ASIDE.match(s) or (s and s in names) for s in labels):
        return None
    return [table[place].to_numpy() for place in table]
