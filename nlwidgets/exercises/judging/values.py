"""Turn what a student made in code into plain data: values or predictions, never code."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...base.errors import InputError
from ...compute.fit import Fit
from ...compute.model import Model
from .verdict import Unreadable, quoted

_MOST_ROWS, _MOST_COLUMNS = 100, 60
OTHER_PREDICTORS = {"shape": [0], "values": []}
"""Stands for a fit that needs a column which the question does not use."""


@dataclass(frozen=True, eq=False)
class Probe:
    """Fits and functions are evaluated `at` these rows or values. Models are first fitted to `data` and `y`."""

    at: Any = None
    data: Any = None
    y: Any = None

    def measure(self, value: Any) -> dict[str, Any] | None:
        """`{"shape", "values"}` in JSON's types, or None for a placeholder."""
        if _is_placeholder(value):
            return None
        if isinstance(value, dict) and set(value) == {"shape", "values"}:
            return value
        try:
            return _as_data(self._evaluate(value))
        except Unreadable:
            raise
        except Exception as error:  # The student's own code may raise anything.
            if isinstance(error, InputError) and isinstance(value, Fit) and self._lacks_column_of(value):
                return OTHER_PREDICTORS
            message = " ".join(str(error).replace("`", "'").split())[:200]
            raise Unreadable(f"Trying your answer raised `{type(error).__name__}: {message}`") from None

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


def training_rows(fit: Fit) -> pd.DataFrame:
    """Some of the distinct rows that `fit` was trained on, across their range."""
    distinct = spread_rows(pd.DataFrame(fit.sample.points).drop_duplicates().sort_values(list(fit.sample.points)))
    columns = fit.sample.columns
    return pd.DataFrame({name: list(map(columns[name].label, distinct[name])) for name in distinct})


def spread_rows(table: Any) -> Any:
    rows = np.linspace(0, len(table) - 1, min(len(table), _MOST_ROWS)).round().astype(int)
    return table.iloc[rows] if isinstance(table, pd.DataFrame) else table[rows]


def _is_placeholder(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(item is ... for item in value)
    return value is ... or value is None


def _as_data(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        value = pd.DataFrame(value) if any(map(np.ndim, value.values())) else list(value.values())
    array = np.asarray(sorted(value) if isinstance(value, set | frozenset) else value).squeeze()
    if array.size and all(isinstance(item, str) for item in array.flat):
        return {"shape": list(array.shape), "values": [item[:200] for item in spread_rows(array.ravel()).tolist()]}
    try:
        numbers = array.astype(float)
    except (TypeError, ValueError):
        raise Unreadable(f"A {quoted(type(value).__name__)} cannot be checked. Give numbers, names or a fit.") from None
    if numbers.ndim > 2 or (numbers.ndim == 2 and numbers.shape[1] > _MOST_COLUMNS) or not numbers.size:
        raise Unreadable(f"An array of shape {numbers.shape} cannot be checked. Look again at what is asked for.")
    rows = np.atleast_1d(numbers)
    if len(rows) > _MOST_ROWS:  # The mean stands for the rows that are left out.
        rows = np.concatenate([spread_rows(rows), np.nan_to_num(rows, posinf=0, neginf=0).mean(axis=0)[None]])
    values = [float(f"{number:.12g}") if np.isfinite(number) else None for number in rows.flat]
    return {"shape": list(numbers.shape), "values": values}
