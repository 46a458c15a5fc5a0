"""Read the data for a chart whose axes have to be numbers."""

from collections.abc import Sequence
from typing import Any

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import column_names
from ...compute.sample import Sample, read_sample


def two_columns(x: Any) -> tuple[str, str]:
    if len(names := column_names("x", x)) != 2:
        raise InputError(f"x={x!r} will not do. Give a list of two columns.")
    return names[0], names[1]


def read_numeric(
    data: Table, axes: Sequence[str], y: Any, family: str | None, others: Sequence[str] = (), **options: Any
) -> Sample:
    """The sample, refusing text in the `axes`. `others` are further predictors, of any kind.

    `options` are the other `FitOptions`.
    """
    sample = read_sample(data, dict.fromkeys((*axes, *others)), y, family, **options)
    for name in axes:
        sample.columns[name].numbers()
    return sample
