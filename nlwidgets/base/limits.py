"""The sizes that models accept, and the checks on their arguments."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

from .errors import InputError
from .notes import listed

MAX_DEGREE = 25
MAX_SPLINE_DEGREE = 10
MAX_KNOTS = 200
MAX_NEIGHBOURS = 10_000
MAX_LEVELS = 200
MAX_CLASSES = 50
MAX_COLUMNS = 1_000
MAX_CELLS = 100_000_000
MAX_REPEATS = 1_000


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def whole_number(argument: str, value: Any, lowest: int, highest: int) -> int:
    """Return `value` as an int, or refuse it by the argument's name."""
    if not (_is_number(value) and lowest <= value <= highest and value == int(value)):
        raise InputError(f"{argument}={value!r} will not do. Give a whole number from {lowest} to {highest:,}.")
    return int(value)


def number_between(argument: str, value: Any, lowest: float, highest: float, *, ends: bool = True) -> float:
    """Return `value` as a float, or refuse it. `ends` says whether the bounds themselves are allowed."""
    if not (_is_number(value) and (lowest <= value <= highest if ends else lowest < value < highest)):
        if math.isinf(highest):
            wanted = f"of at least {lowest:g}" if ends else f"above {lowest:g}"
        else:
            wanted = f"from {lowest:g} to {highest:g}" if ends else f"between {lowest:g} and {highest:g}"
        raise InputError(f"{argument}={value!r} will not do. Give a number {wanted}.")
    return float(value)


def one_of(argument: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not among the choices."""
    if value not in list(choices):
        raise InputError(f"{argument}={value!r} is not known. Choose from {listed(choices, most=20)}.")


def column_name(argument: str, value: Any) -> str:
    """Return the name of a column, refusing the column itself."""
    if not isinstance(value, str):
        raise InputError(
            f"{argument} is a {type(value).__name__}. Give the column's name in quotes, such as 'age'; "
            "the data come later, in fit()."
        )
    return str(value)


def column_names(argument: str, value: Any) -> tuple[str, ...]:
    """Return one name, or several different ones, as a tuple."""
    several = isinstance(value, Collection) and not isinstance(value, str)
    names = tuple(column_name(argument, name) for name in (value if several else [value]))
    if not names or len(set(names)) < len(names):
        raise InputError(f"{argument}={list(names)!r} will not do. Name at least one column, and each once.")
    return names


def check_size(rows: int, columns: int) -> None:
    """Refuse a design too large to hold, before building it."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"The model needs {rows:,} rows × {columns:,} columns; the limits are {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells. Use fewer knots, levels or terms, or a sample of the rows."
        )
