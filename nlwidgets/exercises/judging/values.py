"""Turn what a student made in code into plain data: values or predictions, never code."""

from dataclasses import dataclass, is_dataclass
from inspect import ismethod
from typing import Any

import numpy as np
import pandas as pd

from ...base.errors import InputError
from ...compute.fit import Fit
from ...compute.model import Model
from ..editions.definition import plain
from .fingerprint import fingerprint_of, is_same_data
from .verdict import Unreadable, quoted

_MOST_ROWS, _MOST_COLUMNS = 100, 60
_USEFUL_PARTS = ("estimate", "best", "best_one_se", "mean")
OTHER_PREDICTORS = {"shape": [0], "values": []}
"""Stands for a fit that needs a column which the question does not use."""


@dataclass(frozen=True, eq=False)
class Probe:
    """Fits and functions are evaluated `at` these rows or values. Models are first fitted to `data` and `y`."""

    at: Any = None
    data: Any = None
    y: Any = None
    fingerprint: dict[str, Any] | None = None
    """That of the instructor's rows, where a student's variables supply them."""
    most_rows: int = _MOST_ROWS

    def measure(self, value: Any) -> dict[str, Any] | None:
        """`{"shape", "values"}` in JSON's types, or None for a placeholder."""
        if _is_placeholder(value):
            return None
        if isinstance(value, dict) and set(value) == {"shape", "values"}:
            return value
        if self.fingerprint and not is_same_data(self.fingerprint, self.taken_fingerprint()):
            raise Unreadable(
                "The data given to this question are no longer the lesson's. Run again the cells that make them, "
                "as they were, and give your own versions other names."
            )
        try:
            return _as_data(self._evaluate(value), self.most_rows)
        except Unreadable:
            raise
        except Exception as error:  # The student's own code may raise anything.
            if isinstance(error, InputError) and isinstance(value, Fit) and self._lacks_column_of(value):
                return OTHER_PREDICTORS
            raise Unreadable(f"Trying your answer raised {described_error(error)}") from None

    def taken_fingerprint(self) -> dict[str, Any]:
        return fingerprint_of({"at": self.at, "data": self.data, "y": self.y})

    @property
    def _rows(self) -> Any:
        return spread_rows(pd.DataFrame(self.data)) if self.at is None and self.data is not None else self.at

    def _lacks_column_of(self, fit: Fit) -> bool:
        rows = self._rows
        return isinstance(rows, dict | pd.DataFrame) and not set(fit.model.predictors) <= set(rows)

    def _evaluate(self, value: Any) -> Any:
        if isinstance(value, Model):
            if self.data is None:
                raise Unreadable("That is a model, not yet fitted. Call its `fit` with the data and the response.")
            value = value.fit(self.data, self.y)
        if not (hasattr(value, "predict") or callable(value)):
            return value
        if ismethod(value) and self._rows is None:
            raise Unreadable(f"That is the method {quoted(value.__name__)}, not its result. Call it, with brackets.")
        if (rows := self._rows) is None:
            raise Unreadable(f"That is a {quoted(type(value).__name__)}. This question asks for a value.")
        if isinstance(value, Fit):
            return value.probabilities(rows) if len(value.classes) > 2 else value.predict(rows)
        if hasattr(value, "feature_names_in_"):
            rows = pd.DataFrame(rows)[value.feature_names_in_]
        if hasattr(value, "predict_proba"):
            shares = value.predict_proba(rows)
            return shares if shares.shape[1] > 2 else shares[:, 1]
        return value.predict(rows) if hasattr(value, "predict") else value(rows)


def described_error(error: Exception) -> str:
    message = " ".join(str(error).replace("`", "'").split())[:200]
    return f"`{type(error).__name__}: {message}`"


def training_rows(fit: Fit) -> pd.DataFrame:
    """Some of the distinct rows that `fit` was trained on, across their range."""
    distinct = spread_rows(pd.DataFrame(fit.sample.points).drop_duplicates().sort_values(list(fit.sample.points)))
    columns = fit.sample.columns
    return pd.DataFrame({name: list(map(columns[name].label, distinct[name])) for name in distinct})


def stored_rows(table: pd.DataFrame) -> dict[str, Any]:
    """Each column's type and values, for `restored_rows`."""
    return {str(name): {"type": str(column.dtype), "values": plain(column.tolist())} for name, column in table.items()}


def restored_rows(stored: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(own["values"], dtype=own["type"]) for name, own in stored.items()})


def spread_rows(table: Any, most: int = _MOST_ROWS) -> Any:
    rows = np.linspace(0, len(table) - 1, min(len(table), most)).round().astype(int)
    return table.iloc[rows] if isinstance(table, pd.DataFrame) else table[rows]


def _is_placeholder(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(item is ... for item in value)
    return value is ... or value is None


def _as_data(value: Any, most_rows: int) -> dict[str, Any]:
    for part in value if isinstance(value, list | tuple) else [value]:
        if is_dataclass(part) and not isinstance(part, Model | Fit):
            useful = [f"`.{name}`" for name in _USEFUL_PARTS if name in dir(part)]
            such = f", such as {' or '.join(useful)}" if useful else ""
            raise Unreadable(f"That is a whole {quoted(type(part).__name__)}. Give the part that is asked for{such}.")
    if isinstance(value, dict):
        value = pd.DataFrame(value) if any(map(np.ndim, value.values())) else list(value.values())
    array = np.asarray(sorted(value) if isinstance(value, set | frozenset) else value).squeeze()
    if array.size and all(isinstance(item, str) for item in array.flat):
        return {
            "shape": list(array.shape),
            "values": [item[:200] for item in spread_rows(array.ravel(), most_rows).tolist()],
        }
    try:
        numbers = array.astype(float)
    except (TypeError, ValueError):
        raise Unreadable(f"A {quoted(type(value).__name__)} cannot be checked. Give numbers, names or a fit.") from None
    if numbers.ndim > 2 or (numbers.ndim == 2 and numbers.shape[1] > _MOST_COLUMNS) or not numbers.size:
        raise Unreadable(f"An array of shape {numbers.shape} cannot be checked. Look again at what is asked for.")
    rows = np.atleast_1d(numbers)
    if len(rows) > most_rows:  # The mean stands for the rows that are left out.
        rows = np.concatenate(
            [spread_rows(rows, most_rows), np.nan_to_num(rows, posinf=0, neginf=0).mean(axis=0)[None]]
        )
    values = [float(f"{number:.12g}") if np.isfinite(number) else None for number in rows.flat]
    return {"shape": list(numbers.shape), "values": values}
