"""A basis is what a term learns from the training rows: the columns that the engine fits."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import comb
from typing import TypeAlias

import numpy as np

from ...base.arrays import Floats, Points
from .penalty import Smoothness
from .symbols import Label, Level

Textbook: TypeAlias = tuple[list[Label], Floats]
"""Textbook columns, and the matrix that turns a basis's coefficients into theirs."""


class Basis(ABC):
    """Columns of about unit size that are stable to fit in, without the intercept."""

    title: str
    predictors: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @property
    @abstractmethod
    def width(self) -> int:
        """The number of columns."""

    @abstractmethod
    def columns(self, points: Points) -> Floats:
        """Points × columns."""

    @abstractmethod
    def textbook(self) -> Textbook: ...

    def derivatives(self, points: Points, x: str, order: int) -> Floats:
        """The columns differentiated `order` times in `x`."""
        if order == 0:
            return self.columns(points)
        if x not in self.predictors:
            return np.zeros((len(points[x]), self.width))
        return self._differentiate(points, x, order)

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        raise TypeError(f"{self.title} has no slope in {x!r}")

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        """The knots and the degree of the columns, seen as piecewise polynomials in `x`."""
        return (), 0

    def jumps(self, x: str) -> tuple[float, ...]:
        """The values of `x` at which the columns may be discontinuous."""
        return ()

    def penalty(self) -> Smoothness | None:
        return None


@dataclass(eq=False)
class Indicators(Basis):
    """A column for each level but the first."""

    title: str
    levels: list[Level]

    def __post_init__(self) -> None:
        self.predictors = (self.levels[0].x,)

    @property
    def width(self) -> int:
        return len(self.levels) - 1

    def columns(self, points: Points) -> Floats:
        matches = np.array([level.code for level in self.levels])[:, None] == points[self.predictors[0]]
        table = matches[1:].astype(float).T
        table[~matches.any(axis=0)] = np.nan
        return table

    def textbook(self) -> Textbook:
        return [(level,) for level in self.levels[1:]], np.eye(self.width)


@dataclass(eq=False)
class Product(Basis):
    """Each column of one basis times each column of another."""

    left: Basis
    right: Basis

    def __post_init__(self) -> None:
        self.title = f"{self.left.title}:{self.right.title}"
        self.predictors = tuple(dict.fromkeys(self.left.predictors + self.right.predictors))

    @property
    def width(self) -> int:
        return self.left.width * self.right.width

    def columns(self, points: Points) -> Floats:
        return _row_products(self.left.columns(points), self.right.columns(points))

    def _differentiate(self, points: Points, x: str, order: int) -> Floats:
        parts = [
            comb(order, k)
            * _row_products(self.left.derivatives(points, x, k), self.right.derivatives(points, x, order - k))
            for k in range(order + 1)
        ]
        return np.sum(parts, axis=0)

    def textbook(self) -> Textbook:
        (left_labels, left), (right_labels, right) = self.left.textbook(), self.right.textbook()
        return [first + second for second in right_labels for first in left_labels], np.kron(right, left)

    def polynomial_form(self, x: str) -> tuple[tuple[float, ...], int]:
        (left_knots, left), (right_knots, right) = self.left.polynomial_form(x), self.right.polynomial_form(x)
        return left_knots + right_knots, left + right

    def jumps(self, x: str) -> tuple[float, ...]:
        return self.left.jumps(x) + self.right.jumps(x)


def _row_products(left: Floats, right: Floats) -> Floats:
    return (right[:, :, None] * left[:, None, :]).reshape(len(left), left.shape[1] * right.shape[1])
