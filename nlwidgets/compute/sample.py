"""The complete rows that a model learns from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Integers, Points, Table, frozen
from ..base.errors import InputError
from ..base.limits import MAX_CLASSES, one_of
from ..base.notes import counted, listed
from .columns import Column, find_column, read_column
from .family import BINOMIAL, FAMILIES, GAUSSIAN, Family


class FitOptions(TypedDict, total=False):
    """The arguments of `Model.fit` after the response, for whatever passes them on."""

    family: str | None
    weights: Any
    offset: str | None
    errors: str


@dataclass(frozen=True, eq=False)
class Sample:
    """Predictors and response with no missing value. For classes, `y` holds positions in `classes`."""

    columns: Mapping[str, Column]
    """The predictors, and the offset if there is one."""
    response: str
    y: Floats
    classes: tuple[Any, ...]
    rows: Integers
    """Where each row stands in the user's table."""
    rows_given: int
    notes: tuple[str, ...] = ()
    family: Family = GAUSSIAN
    weights: Floats | None = None
    """All above 0: a row of no weight is dropped."""
    weights_name: str | None = None
    offset_name: str | None = None
    errors: str = "model"
    index: pd.Index | None = None
    """The labels of all the rows given, if they had any."""

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def points(self) -> Points:
        return {name: column.values for name, column in self.columns.items()}

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(name for name in self.columns if name != self.offset_name)

    @property
    def row_weights(self) -> Floats:
        """The weights, or ones."""
        return np.ones(self.n) if self.weights is None else self.weights

    @property
    def offset(self) -> Floats | None:
        return None if self.offset_name is None else self.columns[self.offset_name].values

    @property
    def heights(self) -> Floats:
        """The response moved to the median offset, so that it can be drawn beside one curve."""
        if self.offset is None or self.classes:
            return self.y
        link = self.family.link
        return link.inverse(link.of(self.y) - self.offset + np.median(self.offset))

    @property
    def is_plain(self) -> bool:
        """Whether fitting is ordinary least squares, as some shortcuts assume."""
        return self.family.is_least_squares and self.weights is None and self.offset_name is None

    @property
    def options(self) -> dict[str, Any]:
        """The `FitOptions` in force, but for those that go without saying. Weights with no name are their values."""
        given = {
            "family": None if self.classes or self.family.is_least_squares else self.family.name,
            "weights": self.weights_name or self.weights,
            "offset": self.offset_name,
            "errors": None if self.errors == "model" else self.errors,
        }
        return {name: value for name, value in given.items() if value is not None}

    def take(self, rows: Integers) -> "Sample":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, columns=columns, y=self.y[rows], rows=self.rows[rows], notes=(), weights=weights)

    def read_points(self, new: Table, names: tuple[str, ...]) -> Points:
        """Read new rows as this sample's were read. A lone predictor may come as bare values."""
        if isinstance(new, pd.Series) and all(name in new.index for name in names):
            new = new.to_dict()  # One row of a table.
        elif len(names) == 1 and not isinstance(new, pd.DataFrame | Mapping):
            new = {names[0]: new}
        raw = {name: find_column(new, name) for name in names}
        if len(raw) > 1 and not isinstance(new, pd.DataFrame):
            require_same_order(new, {repr(name): values for name, values in raw.items()})
        points = {name: self.columns[name].encode(values) for name, values in raw.items()}
        for name, values in points.items():
            _refuse_infinite(name, values)
        # One value stands for every row.
        length = _common_length({name: values for name, values in points.items() if len(values) != 1})
        return {name: v if len(v) == length else np.repeat(v, length) for name, v in points.items()}


def read_sample(
    data: Table,
    names: Iterable[str],
    y: Any,
    family: str | None = None,
    weights: Any = None,
    offset: str | None = None,
    errors: str = "model",
) -> Sample:
    """Read the named predictors and the response, dropping rows with a missing value or no weight."""
    one_of("family", family, (None, *FAMILIES))
    one_of("errors", errors, ("model", "robust"))
    if not isinstance(offset, str | None):
        raise InputError(
            f"offset is a {type(offset).__name__}. Put it in a column and give that column's name, since new rows "
            "need an offset too."
        )
    raw = {name: find_column(data, name) for name in (*names, *([] if offset is None else [offset]))}
    beside = {"y": per_row("y", y, data)} | ({} if weights is None else {"weights": per_row("weights", weights, data)})
    require_same_order(data, {**{repr(name): values for name, values in raw.items()}, **beside})
    columns = {name: read_column(name, values) for name, values in raw.items()}
    response = read_column(_name_of(y) or "y", beside["y"])
    weighting = None if weights is None else read_weights(beside["weights"])
    if offset is not None and (columns[offset].is_text or columns[offset].is_date):
        raise InputError(f"offset={offset!r} does not hold numbers. Give a column on the scale of the link.")
    rows, notes = _usable_rows(list(columns.values()), response, weighting)
    if len(rows) < (given := len(response.values)):
        columns = {name: column.take(rows) for name, column in columns.items()}
        response, weighting = response.take(rows), weighting and weighting.take(rows)
    found, classes, values = _read_response(response, family, is_weighted=weighting is not None)
    if family is None and not classes and values.min() == 0 and values.max() == 1 and np.isin(values, (0, 1)).all():
        notes.append(
            f"{response.name!r} holds only 0 and 1, and was fitted as a number (least squares). For classes "
            "give family='binomial'; to keep this fit without the note give family='gaussian'."
        )
    indexes = (own.index for own in (data, *raw.values()) if isinstance(own, pd.DataFrame | pd.Series))
    return Sample(
        columns,
        response.name,
        frozen(values),
        classes,
        rows,
        given,
        tuple(notes),
        found,
        weights=None if weighting is None else weighting.values,
        weights_name=weights if isinstance(weights, str) else None,
        offset_name=offset,
        errors=errors,
        index=next(indexes, None),
    )


def per_row(argument: str, given: Any, data: Table) -> Any:
    """The values of an argument that is a column's name, or else the values themselves."""
    if isinstance(given, str):
        return find_column(data, given)
    if not pd.api.types.is_list_like(given):
        raise InputError(f"{argument}={given!r} will not do. Give the name of a column, or a value for each row.")
    return given


def read_weights(raw: Any) -> Column:
    column = read_column("weights", raw)
    if column.is_text or column.is_date or (column.values < 0).any() or np.isinf(column.values).any():
        found = "text or dates" if column.is_text or column.is_date else "a negative or infinite value"
        raise InputError(f"weights holds {found}. Give finite numbers of 0 or more.")
    return column


def require_same_order(data: Table, columns: Mapping[str, Any]) -> None:
    """Refuse Series with the same labels in different orders, whose rows could be paired in two ways."""
    indexed = {name: values.index for name, values in columns.items() if isinstance(values, pd.Series)}
    if isinstance(data, pd.DataFrame):
        indexed = {"the data": data.index} | indexed
    first, index = next(iter(indexed.items()), ("", ()))
    for name, other in indexed.items():
        if other is not index and len(other) == len(index) and not other.equals(index) and other.isin(index).all():
            raise InputError(
                f"{name} has the index of {first} in another order, so its rows could be matched by label or by "
                "position. Reorder it with .loc[…] for the first, or give its .to_numpy() for the second."
            )


def _name_of(given: Any) -> str | None:
    name = given if isinstance(given, str) else getattr(given, "name", None)
    return name if isinstance(name, str) else None


def _usable_rows(columns: list[Column], response: Column, weights: Column | None) -> tuple[Integers, list[str]]:
    used = [*columns, *([weights] if weights else [])]
    given = _common_length({column.name: column.values for column in used} | {"the response": response.values})
    rows, notes = np.arange(given), []
    if gappy := [column for column in (*used, response) if not np.isfinite(column.values).all()]:
        for column in gappy:
            _refuse_infinite(column.name, column.values)
        rows = np.flatnonzero(~np.any([np.isnan(column.values) for column in gappy], axis=0))
        where = listed(dict.fromkeys(column.name for column in gappy))
        notes.append(f"Dropped {counted(given - len(rows), 'row')} of {given:,} for a missing value in {where}.")
    if weights and (weightless := weights.values[rows] == 0).any():
        rows = rows[~weightless]
        notes.append(f"Dropped {counted(weightless.sum(), 'row')} of {given:,} for a weight of 0.")
    if not len(rows):
        raise InputError(" ".join(["There are no rows to fit.", *notes, "Give data with complete rows."]))
    return rows, notes


def _read_response(response: Column, name: str | None, is_weighted: bool) -> tuple[Family, tuple[Any, ...], Floats]:
    """The family, the classes if the response has any, and its values."""
    family = FAMILIES[name] if name else GAUSSIAN if response.labels is None else BINOMIAL
    y = response.values
    is_proportion = is_weighted and response.labels is None and bool(((y > 0) & (y < 1)).any())
    if family.takes_classes and not is_proportion:
        return family, *_classes(response, name)
    if response.is_text:
        raise InputError(
            f"family={name!r} needs {family.needs}, and the response {response.name!r} holds text. For classes, give "
            "family='binomial' or leave family out; otherwise convert the column with pandas.to_numeric."
        )
    if not (allowed := family.allows(response.numbers())).all():
        raise InputError(
            f"family={name!r} needs {family.needs}, and {response.name!r} has the value {y[~allowed][0]:.6g}. "
            "Mend the data, or choose another family."
        )
    if family.link.name and not y.any():
        raise InputError(f"{response.name!r} is 0 in every row, so its {family.link.name} has no finite estimate.")
    return family, (), y


def _classes(response: Column, family: str | None) -> tuple[tuple[Any, ...], Floats]:
    levels = response.levels()
    classes = tuple(response.label(level) for level in levels[: MAX_CLASSES + 1])
    found = f"The response {response.name!r} has {counted(len(levels), 'distinct value')} ({listed(classes[:3])}"
    found += ", …)" if len(levels) > 3 else ")"
    if len(levels) < 2:
        raise InputError(f"{found}. Give rows from at least two classes.")
    if family == "binomial" and len(levels) > 2:
        raise InputError(
            f"{found}, but family='binomial' needs two. Recode it, or leave family out. For proportions, give the "
            "numbers of trials as weights."
        )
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
