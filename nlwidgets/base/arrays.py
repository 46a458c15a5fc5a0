"""Names for the array types that the package passes around."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]
Integers: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[Any]
Points: TypeAlias = Mapping[str, Floats]
"""Predictor values by column name, as numbers of equal length."""
Table: TypeAlias = Any
"""A DataFrame or a dict of columns."""


def frozen(values: Floats) -> Floats:
    """A view that refuses to be written to."""
    view = values.view()
    view.flags.writeable = False
    return view
