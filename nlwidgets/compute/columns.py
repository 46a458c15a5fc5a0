"""Turn the columns of a user's table into numbers, whatever their dtype."""

import datetime
import difflib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Integers, Table, frozen
from ..base.errors import InputError
from ..base.notes import listed, warn

_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"date", "datetime", "datetime64"}
_DAY = pd.Timedelta(days=1)


class ClockTime(float):
    """A date or time given with no zone, in days since 1970. It is read on the clock of the column that it meets."""


@dataclass(frozen=True, eq=False)
class Column:
    """One column as floats, with NaN where a value is missing.

    Text is coded 0, 1, … and dates are days since 1970, as in R. `labels` maps the numbers of a text,
    boolean or categorical column to its levels, in their order.
    """

    name: str
    values: Floats
    labels: Mapping[float, Any] | None = None
    is_text: bool = False
    is_date: bool = False
    zone: datetime.tzinfo | None = None
    precision: float = 0.0
    """The relative rounding error of values that were stored with fewer digits than a float has."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", frozen(self.values))

    def take(self, rows: Integers) -> "Column":
        return replace(self, values=self.values[rows])

    def position(self, value: float) -> float:
        """Where a result of `as_number` stands among the values."""
        if self.zone is None or not isinstance(value, ClockTime):
            return float(value)
        return float(_from_clock(np.array([value]), self.zone)[0])

    def numbers(self) -> Floats:
        """The values of a column that has to be numeric."""
        if self.is_text:
            raise _not_numeric(self)
        return self.values

    def levels(self) -> Floats:
        """The distinct values, in the order of their labels."""
        present = np.unique(self.values)
        if self.labels is None:
            return present
        ordered = np.fromiter(self.labels, float)
        return ordered[np.isin(ordered, present)]

    def positions(self, levels: Floats) -> Floats:
        """Where each row's value stands among the levels."""
        order = np.argsort(levels)
        return order[np.searchsorted(levels[order], self.values).clip(0, len(levels) - 1)].astype(float)

    def label(self, value: float) -> Any:
        """What the user calls one of the values."""
        if self.labels is not None and value in self.labels:
            return self.labels[value]
        if self.is_date:
            return date_text(value, self.zone)
        return int(value) if float(value).is_integer() else float(value)

    def typical(self) -> float:
        """The median, or the commonest level."""
        if self.labels is None:
            return float(np.median(self.values))
        return self.commonest()

    def commonest(self) -> float:
        levels = self.levels()
        return float(levels[np.argmax([np.count_nonzero(self.values == level) for level in levels])])

    def encode(self, raw: Any) -> Floats:
        """Read new values in the coding of this column."""
        new = read_column(self.name, raw)
        if self.is_date and new.is_text:
            texts = [None if np.isnan(value) else new.label(value) for value in new.values]
            return np.array([np.nan if text is None else self.position(as_number(self.name, text)) for text in texts])
        if self.zone is not None and new.is_date and new.zone is None:
            return _from_clock(new.values, self.zone)
        if not self.is_text:
            if new.is_date and not self.is_date:
                raise InputError(f"{self.name!r} holds dates here but held numbers in the fit. Give numbers.")
            return new.numbers()
        codes = {label: code for code, label in (self.labels or {}).items()}
        present, position = np.unique(new.values, return_inverse=True)
        names = [None if np.isnan(value) else new.label(value) for value in present]
        if unseen := [name for name in names if name is not None and name not in codes]:
            warn(
                f"The fit has not seen the level {listed(unseen)} of {self.name!r}, so those rows give NaN. "
                f"It knows {listed(codes)}."
            )
        return np.array([codes.get(name, np.nan) for name in names], dtype=float)[position]


def date_text(days: float, zone: datetime.tzinfo | None = None) -> str:
    """Days since 1970 in ISO spelling, on the zone's clock, with the time unless it is midnight."""
    if zone is not None:
        days += pd.Timestamp(round(days * 86_400), unit="s", tz=zone).utcoffset() / _DAY
    return str(np.datetime64(round(days * 86_400), "s")).removesuffix("T00:00:00")


def as_number(argument: str, value: Any) -> float:
    """One position on an axis: a number, or a date as days since 1970."""
    if isinstance(value, Real) and not isinstance(value, bool):
        if isinstance(value, np.float32 | np.float16):
            return float(read_column(argument, np.array([value])).values[0])
        return value if isinstance(value, ClockTime) else float(value)
    try:
        if isinstance(value, str):
            value = datetime.datetime.fromisoformat(value)
        if isinstance(value, datetime.date | np.datetime64):
            days = float(_days(pd.Series([value]))[0])
            return days if getattr(value, "tzinfo", None) else ClockTime(days)
    except ValueError:
        pass
    raise InputError(f"{argument} has the value {value!r}. Give a number, or a date such as '2024-03-31'.")


def find_column(data: Table, name: str) -> Any:
    """Look a column up, and suggest the near name if it is misspelt."""
    if not isinstance(data, pd.DataFrame | Mapping):
        raise InputError(f"The data are a {type(data).__name__}. Give a DataFrame or a dict of columns.")
    if name in data:
        found = data[name]
        if isinstance(found, pd.DataFrame):
            raise InputError(f"The data have {found.shape[1]} columns called {name!r}. Rename all but one.")
        return pd.Series(found) if isinstance(found, Mapping) else found
    keys = {str(key): key for key in data}
    if name in keys:
        return data[keys[name]]
    folded = {key.strip().lower(): key for key in keys}
    near = difflib.get_close_matches(name.strip().lower(), folded, n=1)
    advice = f"Did you mean {folded[near[0]]!r}?" if near else f"The columns are {listed(keys, most=15)}."
    raise InputError(f"The data have no column {name!r}. {advice}")


def as_index(name: str, raw: Any) -> pd.Index:
    """The user's own values as the labels of a result's rows."""
    values = np.atleast_1d(raw)
    return pd.Index(read_column(name, values).values if values.dtype == np.float16 else values, name=name)


def read_column(name: str, raw: Any) -> Column:
    """Copy any one-dimensional values into a `Column`."""
    dtype = getattr(raw, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "fiu" and raw.ndim == 1 and not np.ma.isMA(raw):
        return _numeric(name, np.array(raw.values if isinstance(raw, pd.Series) else raw, dtype=float), dtype)
    if isinstance(raw, set | frozenset):
        raise InputError(f"{name!r} is a set, which has no order. Give a list.")
    if getattr(raw, "ndim", 1) > 1:
        raise InputError(f"{name!r} has the shape {np.shape(raw)}. Give one value for each row.")
    series = pd.Series(raw if pd.api.types.is_list_like(raw) else [raw[()] if isinstance(raw, np.ndarray) else raw])
    if hasattr(getattr(series.dtype, "pyarrow_dtype", None), "index_type"):  # A dictionary column.
        series = series.array.__arrow_array__().to_pandas()
        series = series if series.cat.ordered else pd.Series(series.astype(object).tolist())
    if isinstance(series.dtype, pd.CategoricalDtype):
        return _categorical(name, series.array)
    kind = pd.api.types.infer_dtype(series, skipna=True)
    if kind in _DATES or series.dtype.kind == "M":
        zone = getattr(next(iter(series.dropna()[:1]), None), "tzinfo", None)
        return Column(name, _days(series), is_date=True, zone=zone)
    if kind.startswith("timedelta") or series.dtype.kind == "m":
        return Column(name, _floats(pd.to_timedelta(series) / _DAY))
    if kind == "period":
        return Column(name, _days(series.dt.to_timestamp()), is_date=True)
    if kind == "boolean":
        return Column(name, _floats(series), {0.0: False, 1.0: True})
    if kind in _NUMERIC:
        return _numeric(name, _floats(series), getattr(series.dtype, "numpy_dtype", series.dtype))
    if kind == "complex":
        raise InputError(f"{name!r} holds complex numbers. Give real ones.")
    if kind.startswith("mixed") and any(map(pd.api.types.is_list_like, series)):
        raise InputError(f"{name!r} holds lists or tables in its cells. Give one value for each row.")
    codes, found = pd.factorize(series)
    levels = sorted(found.tolist(), key=_alphabetical)
    return _categorical(name, pd.Categorical.from_codes(codes, found).reorder_categories(levels))


def _alphabetical(level: Any) -> tuple[str, str]:
    """As a dictionary orders words, and R does: case and accents only break ties."""
    letters = unicodedata.normalize("NFKD", str(level).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), str(level).swapcase()


def _numeric(name: str, values: Floats, dtype: np.dtype[Any]) -> Column:
    """A float32 or float16 is read as the short decimal that it stands for, so that its 0.1 is 0.1."""
    if dtype.kind != "f" or dtype.itemsize >= 8:
        return Column(name, values)
    limits, stored = np.finfo(dtype), values.copy()
    is_exact = ~np.isfinite(stored) | (stored == np.round(stored))
    exponent = np.floor(np.log10(np.abs(np.where(is_exact, 1, stored))))
    for digits in (limits.precision + 1, limits.precision):
        shift = 10.0 ** np.maximum(digits - 1 - exponent, 0)
        short = np.round(stored * shift) / shift
        is_same = short.astype(dtype) == stored
        values[is_same] = short[is_same]
    return Column(name, values, precision=0.0 if (is_exact | is_same).all() else float(limits.eps))


def _from_clock(days: Floats, zone: datetime.tzinfo) -> Floats:
    """The instants at which the zone's clock shows these times. An hour that it shows twice is the first."""
    clock = pd.DatetimeIndex(pd.to_datetime(np.round(days * 86_400_000), unit="ms"))
    return _days(pd.Series(clock.tz_localize(zone, np.ones(len(clock), dtype=bool), "shift_forward")))


def _categorical(name: str, categorical: Any) -> Column:
    levels = categorical.categories.tolist()
    is_text = not all(isinstance(level, Real) for level in levels)
    numbers = [float(value) for value in (range(len(levels)) if is_text else levels)]
    values = np.array([*numbers, np.nan])[categorical.codes]
    return Column(name, values, dict(zip(numbers, levels, strict=True)), is_text)


def _floats(series: Any) -> Floats:
    return np.array(series.to_numpy(dtype=float, na_value=np.nan))


def _days(series: Any) -> Floats:
    moments = pd.to_datetime(series.astype(object) if isinstance(series.dtype, pd.ArrowDtype) else series, utc=True)
    return _floats((moments - pd.Timestamp(0, unit="s", tz="UTC")) / _DAY)


def _not_numeric(column: Column) -> InputError:
    words = pd.Series(list((column.labels or {}).values()), dtype=object)
    odd = words[pd.to_numeric(words.astype(str), errors="coerce").isna()]
    return InputError(
        f"{column.name!r} holds text ({listed(odd if len(odd) else words, most=3)}) where numbers are needed. "
        f"If these are groups, use Factor({column.name!r}) or pandas.get_dummies; otherwise convert the "
        "column with pandas.to_numeric or pandas.to_datetime."
    )
