"""Columns of which only a few are not zero in any row, so that their products cost the same however many there are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ...base.arrays import Floats, Integers

Entries = tuple[Integers, Integers, Floats]
"""A sparse matrix as rows, columns and values. Entries in the same cell add up."""


def sparse_rows(values: Floats, columns: Integers, width: int) -> csr_array:
    """The matrix that has each row of `values` in that row's `columns`."""
    starts = np.arange(0, values.size + 1, values.shape[1], dtype=np.int32)
    return csr_array((values.ravel(), columns.astype(np.int32, copy=False).ravel(), starts), (len(values), width))


def dense(entries: Entries, size: int) -> Floats:
    rows, columns, values = entries
    return np.bincount(rows * size + columns, values, size * size).reshape(size, size)


@dataclass(frozen=True, eq=False)
class LocalColumns:
    """Row i has `values[i]` in the columns `active[piece[i]]`, of `count` in all."""

    values: Floats
    piece: Integers
    active: Integers
    count: int

    @cached_property
    def _columns(self) -> Integers:
        return self.active.astype(np.int32).take(self.piece, axis=0)

    @cached_property
    def matrix(self) -> csr_array:
        return self.with_values(self.values)

    def with_values(self, values: Floats) -> csr_array:
        return sparse_rows(values, self._columns, self.count)

    def combined(self, coefficients: Floats) -> Floats:
        """The sum of the last columns, as many as there are coefficients, each times its own."""
        return self.matrix @ np.concatenate([np.zeros(self.count - len(coefficients)), coefficients])

    def weighted(self, weights: Floats | None) -> Floats:
        return self.values if weights is None else self.values * weights[:, None]

    def own_products(self, weighted: Floats) -> Entries:
        """X'WX, from the `weighted` values."""
        pieces, few = self.active.shape
        slots = np.arange(pieces * few, dtype=np.int32).reshape(pieces, few).take(self.piece, axis=0)
        sums = sparse_rows(weighted, slots, pieces * few).T @ self.values
        return self.active.repeat(few), np.tile(self.active, few).ravel(), sums.ravel()

    def products(self, weighted: Floats, other: "LocalColumns") -> Floats:
        """X'WZ: first summed within each of the other's pieces, then added into its columns."""
        pieces = len(other.active)
        slots = self._columns * pieces + other.piece.astype(np.int32)[:, None]
        sums = sparse_rows(weighted, slots, self.count * pieces).T @ other.values
        cells = other.count * np.arange(self.count)[:, None] + other.active.ravel()
        return np.bincount(cells.ravel(), sums.ravel(), self.count * other.count).reshape(self.count, other.count)

    def times(self, other: "LocalColumns") -> "LocalColumns":
        """Each column times each of the other's."""
        values = self.values[:, :, None] * other.values[:, None]
        active = self.active[:, None, :, None] * other.count + other.active[:, None]
        few, piece = self.active.shape[1] * other.active.shape[1], self.piece * len(other.active) + other.piece
        return LocalColumns(values.reshape(-1, few), piece, active.reshape(-1, few), self.count * other.count)
