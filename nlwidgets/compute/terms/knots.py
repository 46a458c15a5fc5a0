"""Check, place and tidy knots."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import MAX_KNOTS
from ...base.notes import counted, listed
from ..columns import as_number

SAME_KNOT = 1e-10
"""Knots closer than this share of the data's range differ by rounding alone."""


def read_knots(argument: str, value: Any) -> tuple[float, ...]:
    """Knots as a sorted tuple of floats."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"{argument}={value!r} will not do. Give a list of positions, such as [{value!r}].")
    given = list(islice(value, MAX_KNOTS + 1))
    if len(given) > MAX_KNOTS:
        raise InputError(f"{argument} has too many values; the limit is {MAX_KNOTS}. Use fewer knots.")
    knots = [as_number(argument, knot) for knot in given]
    if not np.isfinite(knots).all():
        raise InputError(f"{argument}={knots!r} has a missing or infinite value. Remove it.")
    return tuple(sorted(knots))


def quantile_knots(x: Floats, count: int) -> tuple[float, ...]:
    """`count` knots that cut x into equal shares, by R's default quantiles."""
    return tuple(np.quantile(x, np.arange(1, count + 1) / (count + 1)).tolist()) if count else ()


def beside_quantiles(x: Floats, count: int) -> Floats:
    """The sorted values from which `quantile_knots` can take its knots once one of them is left out."""
    below = np.floor(np.arange(1, count + 1) / (count + 1) * (len(x) - 2)).astype(int)
    return np.unique(np.sort(x).take(below[:, None] + np.arange(-1, 4), mode="clip")) if len(x) else x


def tidy_knots(
    name: str, knots: tuple[float, ...], low: float, high: float, *, may_end: bool = False
) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """Keep the distinct knots inside (low, high), with a note for each kind left out.

    `may_end` keeps a knot at `high`: where the curve may jump, the points there form a piece.
    """
    gap = SAME_KNOT * (high - low)
    kept: list[float] = []
    outside, repeated = [], []
    for knot in knots:
        if not (low + gap < knot < high - gap or (may_end and knot == high)):
            outside.append(knot)
        elif kept and knot - kept[-1] <= gap:
            repeated.append(knot)
        else:
            kept.append(knot)
    notes = []
    if outside:
        notes.append(
            f"Dropped {counted(len(outside), 'knot')} ({listed(outside)}) at or outside the ends of {name!r}, "
            f"{low:.10g} and {high:.10g}."
        )
    if repeated:
        notes.append(f"Merged repeated knots of {name!r} at {listed(dict.fromkeys(repeated))}.")
    return tuple(kept), tuple(notes)


def value_range(name: str, x: Floats) -> tuple[float, float]:
    """The least and greatest x, which must differ by more than rounding."""
    if not len(x):
        raise InputError(f"{name!r} has no values. Give the predictor's column.")
    low, high = float(x.min()), float(x.max())
    if high - low <= 4 * np.finfo(float).eps * max(abs(low), abs(high)):
        raise InputError(
            f"{name!r} is constant ({low:.10g} in every row), so there is nothing to fit. Use a column that varies."
        )
    return low, high
