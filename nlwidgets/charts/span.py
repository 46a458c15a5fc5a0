"""What an axis shows: a label, fixed limits and, for levels or dates, named ticks."""

import datetime
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError
from ..compute.columns import Column, as_number, date_text

_MOST_NAMED_TICKS = 8
_DAY = 86_400
_ROUND_SECONDS = sorted(
    {
        *(count * unit for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
        *(hours * 3600 for hours in (1, 2, 3, 6, 12)),
        *(days * _DAY for days in (1, 2, 4, 7, 14)),
    }
)


@dataclass(frozen=True)
class Span:
    label: str
    low: float
    high: float
    ticks: Mapping[float, str] | None = None
    is_date: bool = False
    zone: datetime.tzinfo | None = None
    full_names: Mapping[float, str] | None = None
    """The ticks of levels, uncut, for print."""

    @property
    def width(self) -> float:
        return self.high - self.low

    @classmethod
    def around(cls, label: str, values: Floats, margin: float = 0.04) -> Self:
        """Just wide enough for the finite values."""
        finite = np.asarray(values, dtype=float)[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        room = margin * (high - low) if high > low else max(abs(low) * 0.1, 0.5)
        return cls(label, low - room, high + room)

    @classmethod
    def of_levels(cls, label: str, levels: list[object]) -> Self:
        """Levels at 0, 1, 2, …"""
        shown = range(0, len(levels), math.ceil(len(levels) / _MOST_NAMED_TICKS))
        room = 64 // len(shown)
        names = {float(place): str(levels[place]) for place in shown}
        ticks = {place: name if len(name) <= room else name[: room - 1] + "…" for place, name in names.items()}
        return cls(label, -0.5, len(levels) - 0.5, ticks, full_names=names)

    @classmethod
    def of_column(cls, column: Column, margin: float = 0.04) -> Self:
        span = cls.around(column.name, column.values, margin)
        if not column.is_date:
            return span
        return cls(span.label, span.low, span.high, _date_ticks(span, column), is_date=True, zone=column.zone)

    def position(self, value: float) -> float:
        """Where a result of `as_number` stands: a date with no zone is read on the axis's clock."""
        return Column(self.label, np.empty(0), zone=self.zone).position(value)


def read_limits(argument: str, given: Any, column: Column | None = None) -> Span | None:
    """The span between the two ends that a user gives, of numbers or of the column's dates; None for None."""
    if given is None:
        return None
    column = column or Column("", np.empty(0))
    ends = [column.position(as_number(argument, end)) for end in given] if pd.api.types.is_list_like(given) else []
    if len(ends) != 2 or not -1e300 < ends[0] < ends[1] < 1e300:
        raise InputError(f"{argument}={given!r} will not do. Give the low end and the high end, such as (0, 100).")
    return Span.of_column(replace(column, values=np.array(ends)), margin=0)


def _date_ticks(span: Span, column: Column) -> dict[float, str]:
    """A few round times on the column's own clock. A time of day carries its date only where the date changes."""
    low, high = (pd.Timestamp(date_text(end, column.zone)) for end in (span.low, span.high))
    if span.width > 4 * 365:
        step = max(round(round_step(span.width / 365, 6)), 1)
        years = range(-(-(low.year + 1) // step) * step, high.year + 1, step)
        times, length = [pd.Timestamp(year, 1, 1) for year in years], len("2024")
    elif span.width > 70:
        step = next(months for months in (1, 2, 3, 6, 12) if span.width <= 5 * 30.5 * months)
        times = [
            start for start in pd.date_range(low, high, freq="MS", normalize=True) if (start.month - 1) % step == 0
        ]
        length = len("2024-03")
    else:
        step = next((seconds for seconds in _ROUND_SECONDS if span.width * _DAY <= 4 * seconds), 21 * _DAY)
        times = list(pd.date_range(low.ceil(f"{step}s"), high, freq=f"{step}s"))
        length = len("2024-03-31" if step >= _DAY else "2024-03-31 06:00" if step >= 60 else "2024-03-31 06:00:00")
    ticks, last_date = {}, None
    for time in times:
        if span.low <= (place := column.position(as_number("A tick", time))) <= span.high:
            text = time.isoformat(" ")[:length]
            ticks[place], last_date = text[11:] if time.date() == last_date else text, time.date()
    return ticks or {(middle := span.low + span.width / 2): date_text(middle, column.zone)}


def round_step(width: float, steps: int = 200) -> float:
    """The smallest of 1, 2, 5, 10, … times a power of ten that crosses `width` in at most `steps` steps."""
    power = 10.0 ** math.floor(math.log10(width / steps))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= width / steps * (1 - 1e-9))


def snap(value: float, step: float) -> float:
    """The nearest multiple of `step`, without the stray digits of binary arithmetic."""
    return float(round(round(value / step) * step, 1 - math.floor(math.log10(step))))
