"""What an axis shows: a label, fixed limits and, for levels or dates, named ticks."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..base.arrays import Floats
from ..compute.columns import Column

_MOST_NAMED_TICKS = 8


@dataclass(frozen=True)
class Span:
    label: str
    low: float
    high: float
    ticks: Mapping[float, str] | None = None
    is_date: bool = False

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
        return cls(label, -0.5, len(levels) - 0.5, ticks)

    @classmethod
    def of_column(cls, column: Column, margin: float = 0.04) -> Self:
        span = cls.around(column.name, column.values, margin)
        if not column.is_date:
            return span
        places = span.low + span.width * np.array([0.12, 0.37, 0.63, 0.88])
        places = places.round(0 if span.width > 8 else 4)
        ticks = {place: column.label(place).replace("T", " ")[:16] for place in places.tolist()}
        return cls(span.label, span.low, span.high, ticks, is_date=True)


def round_step(width: float, steps: int = 200) -> float:
    """The smallest of 1, 2, 5, 10, … times a power of ten that crosses `width` in at most `steps` steps."""
    power = 10.0 ** math.floor(math.log10(width / steps))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= width / steps * (1 - 1e-9))


def snap(value: float, step: float) -> float:
    """The nearest multiple of `step`, without the stray digits of binary arithmetic."""
    return float(round(round(value / step) * step, 1 - math.floor(math.log10(step))))
