"""A few numbers for each column, which tell whether a student's variable still holds the lesson's data."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..editions.definition import digest


def fingerprint_of(tables: dict[str, Any]) -> dict[str, Any]:
    """For tables, columns or single values, by name."""
    prints: dict[str, Any] = {}
    for name, table in tables.items():
        if isinstance(table, pd.DataFrame | dict):
            prints |= {f"{name}.{heading}": _of_column(column) for heading, column in table.items()}
        elif table is not None:
            prints[name] = _of_column(table)
    return prints


def is_same_data(wanted: dict[str, Any], given: dict[str, Any]) -> bool:
    """Columns that were added or dropped do no harm by themselves."""
    shared = wanted.keys() & given.keys()
    return bool(shared) and all(_is_same_column(wanted[name], given[name]) for name in shared)


def _of_column(values: Any) -> str | list[float]:
    column = pd.Series(np.asarray(values, dtype=object).ravel()).dropna().infer_objects()
    if not pd.api.types.is_numeric_dtype(column):
        return digest(list(map(str, column)))
    numbers = np.nan_to_num(column.to_numpy(float), posinf=0, neginf=0)
    # Uneven weights notice a change of order too.
    return [float(np.abs(numbers).sum()), float(numbers @ np.sin(np.arange(1, len(numbers) + 1)))]


def _is_same_column(wanted: Any, given: Any) -> bool:
    if isinstance(wanted, str) or isinstance(given, str):
        return bool(wanted == given)
    return math.dist(wanted, given) <= 1e-9 * wanted[0]
