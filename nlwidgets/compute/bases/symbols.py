"""The columns of the textbook bases: each can be evaluated and written out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ...base.arrays import Floats, Points
from ...base.notation import TEXT, Notation


@dataclass(frozen=True)
class Symbol(ABC):
    """One function of the predictor `x`."""

    x: str

    @abstractmethod
    def at(self, values: Floats) -> Floats: ...

    @abstractmethod
    def write(self, style: Notation) -> str: ...


@dataclass(frozen=True)
class Power(Symbol):
    exponent: int

    def at(self, values: Floats) -> Floats:
        return values**self.exponent

    def write(self, style: Notation) -> str:
        return style.power(style.name(self.x), self.exponent)


@dataclass(frozen=True)
class Truncated(Symbol):
    """(x − knot)₊ to a power, or (knot − x)₊ if `mirrored`. The power 0 is a step."""

    knot: float
    exponent: int
    mirrored: bool = False

    def at(self, values: Floats) -> Floats:
        if self.exponent == 0:
            return (values >= self.knot).astype(float)
        return np.maximum(self.knot - values if self.mirrored else values - self.knot, 0) ** self.exponent

    def write(self, style: Notation) -> str:
        name, knot = style.name(self.x), style.number(self.knot)
        if self.exponent == 0:
            return f"I({name} {style.at_least} {knot})"
        if self.mirrored:
            return style.positive_part(f"{knot} {style.minus} {name}", self.exponent)
        return style.positive_part(_write_shift(self.x, self.knot, style), self.exponent)


@dataclass(frozen=True)
class Shifted(Symbol):
    origin: float

    def at(self, values: Floats) -> Floats:
        return values - self.origin

    def write(self, style: Notation) -> str:
        return f"({_write_shift(self.x, self.origin, style)})"


@dataclass(frozen=True)
class Between(Symbol):
    lower: float
    upper: float

    def at(self, values: Floats) -> Floats:
        return ((values >= self.lower) & (values < self.upper)).astype(float)

    def write(self, style: Notation) -> str:
        lower, upper = style.number(self.lower), style.number(self.upper)
        return f"I({lower} {style.at_most} {style.name(self.x)} {style.less} {upper})"


@dataclass(frozen=True)
class NaturalCubic(Symbol):
    """d(x, knot) − d(x, next_to_last), where d(x, k) = [(x − k)₊³ − (x − last)₊³] / (last − k)."""

    knot: float
    next_to_last: float
    last: float

    def at(self, values: Floats) -> Floats:
        def d(knot: float) -> Floats:
            cubes = np.maximum(values - knot, 0) ** 3 - np.maximum(values - self.last, 0) ** 3
            return cubes / (self.last - knot)

        return d(self.knot) - d(self.next_to_last)

    def write(self, style: Notation) -> str:
        first, second = (f"d({style.name(self.x)}, {style.number(k)})" for k in (self.knot, self.next_to_last))
        return f"[{first} {style.minus} {second}]"

    def definition(self, style: Notation) -> str:
        name, last = style.name(self.x), Truncated(self.x, self.last, 3).write(style)
        cube = style.positive_part(f"{name} {style.minus} k", 3)
        return f"d({name}, k) = [{cube} {style.minus} {last}] / ({style.number(self.last)} {style.minus} k)"


@dataclass(frozen=True)
class Level(Symbol):
    code: float
    level: Any

    def at(self, values: Floats) -> Floats:
        return (values == self.code).astype(float)

    def write(self, style: Notation) -> str:
        return f"I({style.name(self.x)} = {style.name(self.level)})"


def _write_shift(x: str, by: float, style: Notation) -> str:
    return f"{style.name(x)} {style.minus if by >= 0 else '+'} {style.number(abs(by))}"


Label: TypeAlias = tuple[Symbol, ...]
"""A textbook column: the product of its symbols. With none it is the intercept."""


def write_label(label: Label, style: Notation = TEXT) -> str:
    return style.times.join(symbol.write(style) for symbol in label) or "intercept"


def evaluate_labels(labels: list[Label], points: Points) -> Floats:
    """The textbook columns at the points, NaN where a value they use is missing."""
    table = np.ones((len(next(iter(points.values()))), len(labels)))
    for column, label in zip(table.T, labels, strict=True):
        for symbol in label:
            column *= np.where(np.isnan(points[symbol.x]), np.nan, symbol.at(points[symbol.x]))
    return table
