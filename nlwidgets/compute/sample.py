"""The complete rows that a model learns from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Integers, Points, Table
from ..base.errors import InputError
from ..base.limits import MAX_CLASSES, one_of
from ..base.notes import counted, listed
from .columns import Column, find_column, read_column


@dataclass(frozen=True, eq=False)
class Sample:
    """Predictors and response with no missing value. For classes, `y` holds positions in `classes`."""

    columns: Mapping[str, Column]
    response: str
    y: Floats
    classes: tuple[Any, ...]
    rows: Integers
    """Where each row stands in the user's table."""
    rows_given: int
    notes: tuple[str, ...] = ()

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def points(self) -> Points:
        return {name: column.values for name, column in self.columns.items()}

    def take(self, rows: Integers) -> "Sample":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return Sample(columns, self.response, self.y[rows], self.classes, self.rows[rows], self.rows_given)

    def read_points(self, new: Table, names: tuple[str, ...]) -> Points:
        """Read new rows as this sample's were read. A lone predictor may come as bare values."""
        if isinstance(new, pd.Series) and all(name in new.index for name in names):
            new = new.to_dict()  # One row of a table.
        elif len(names) == 1 and not isinstance(new, pd.DataFrame | Mapping):
            new = {names[0]: new}
        points = {name: self.columns[name].encode(find_column(new, name)) for name in names}
        for name, values in points.items():
            _refuse_infinite(name, values)
        # One value stands for every row.
        length = _common_length({name: values for name, values in points.items() if len(values) != 1})
        return {name: v if len(v) == length else np.repeat(v, length) for name, v in points.items()}


def read_sample(data: Table, names: Iterable[str], y: Any, family: str | None = None) -> Sample:
    """Read the named predictors and the response, dropping rows with a missing value."""
    one_of("family", family, (None, "gaussian", "binomial"))
    columns = {name: read_column(name, find_column(data, name)) for name in names}
    response = _read_response(data, y)
    used = [*columns.values(), response]
    given = _common_length({c.name: c.values for c in columns.values()} | {"the response": response.values})
    rows, notes = np.arange(given), []
    if gappy := [column for column in used if not np.isfinite(column.values).all()]:
        for column in gappy:
            _refuse_infinite(column.name, column.values)
        rows = np.flatnonzero(~np.any([np.isnan(column.values) for column in gappy], axis=0))
        columns = {name: column.take(rows) for name, column in columns.items()}
        response = response.take(rows)
        where = listed(dict.fromkeys(column.name for column in gappy))
        notes.append(f"Dropped {counted(given - len(rows), 'row')} of {given:,} for a missing value in {where}.")
    if not len(rows):
        raise InputError(" ".join(["There are no rows to fit.", *notes, "Give data with complete rows."]))
    if family == "binomial" or (family is None and response.labels is not None):
        classes, values = _classes(response, family)
    else:
        classes, values = (), response.numbers()
        if family is None and values.min() == 0 and values.max() == 1 and np.isin(values, (0, 1)).all():
            notes.append(
                f"{response.name!r} holds only 0 and 1, and was fitted as a number (least squares). For classes "
                "give family='binomial'; to keep this fit without the note give family='gaussian'."
            )
    return Sample(columns, response.name, values, classes, rows, given, tuple(notes))


def _read_response(data: Table, y: Any) -> Column:
    if isinstance(y, str):
        return read_column(y, find_column(data, y))
    if np.ndim(y) == 0:
        raise InputError(f"y={y!r} will not do. Give the name of the response's column, or its values.")
    if isinstance(y, pd.Series) and isinstance(data, pd.DataFrame) and len(y) == len(data):
        reordered = not y.index.equals(data.index) and y.index.isin(data.index).all()
        if reordered:
            raise InputError(
                "y has the data's index in another order, so its rows could be matched by label or by "
                "position. Give y.loc[data.index] for the first, or y.to_numpy() for the second."
            )
    name = getattr(y, "name", None)
    return read_column(name if isinstance(name, str) else "y", y)


def _classes(response: Column, family: str | None) -> tuple[tuple[Any, ...], Floats]:
    levels = response.levels()
    classes = tuple(response.label(level) for level in levels[: MAX_CLASSES + 1])
    found = f"The response {response.name!r} has {counted(len(levels), 'distinct value')} ({listed(classes[:3])}"
    found += ", …)" if len(levels) > 3 else ")"
    if len(levels) < 2:
        raise InputError(f"{found}. Give rows from at least two classes.")
    if family == "binomial" and len(levels) > 2:
        raise InputError(f"{found}, but family='binomial' needs two. Recode it, or leave family out.")
    if len(levels) > MAX_CLASSES:
        raise InputError(
            f"{found}; the limit is {MAX_CLASSES} classes. If it is a number stored as text, convert it with "
            "pandas.to_numeric."
        )
    return classes, response.positions(levels)


def _common_length(columns: Mapping[str, Floats]) -> int:
    lengths = {len(values) for values in columns.values()}
    if len(lengths) > 1:
        found = ", ".join(f"{name} has {len(values):,}" for name, values in columns.items())
        raise InputError(f"The columns differ in length: {found}. Give one value for each row.")
    return lengths.pop() if lengths else 1


def _refuse_infinite(name: str, values: Floats) -> None:
    if (infinite := np.isinf(values)).any():
        raise InputError(
            f"{name!r} has an infinite value, first in row {infinite.argmax() + 1:,} (counting from 1). "
            "Remove the row, or make the value NaN so that it counts as missing."
        )
