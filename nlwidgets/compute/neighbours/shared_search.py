"""Cross-validate KNN from one neighbour search: in each fold, the held-out rows simply do not count."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ...base.arrays import Floats, Integers
from ..sample import Sample
from .places import Places
from .votes import count_votes, pooled, row_totals

_MAX_CELLS = 10_000_000
_BATCH_ROWS = 5_000


class SharedSearch:
    def __init__(self, sample: Sample, places: Places, ks: Sequence[int], folds: Integers) -> None:
        self.sample, self.places, self.ks, self.folds = sample, places, np.array(ks), folds
        self.fold_count = int(folds.max()) + 1
        self.leaves_one_out = self.fold_count == sample.n
        self.fewest_trained = sample.n - np.bincount(folds[0]).max()
        self.depth = min(int(1.15 * max(ks) * len(places) / self.fewest_trained) + 6, len(places))
        self.by_row = row_totals(sample)
        self.by_place = pooled(self.by_row, places.of_row, len(places))

    @cached_property
    def _nearest(self) -> tuple[Floats, Integers]:
        return self.places.nearest(self.places.coordinates, self.depth)

    def is_worthwhile(self) -> bool:
        if self.ks.max() > self.fewest_trained:
            return False
        if self.leaves_one_out:
            return True
        if max(self.depth, self.fold_count) * len(self.places) > _MAX_CELLS:
            return False
        # Where rows share their fold with their neighbours, the search would have to cross whole folds.
        fold_of_place = np.empty(len(self.places), dtype=self.folds.dtype)
        fold_of_place[self.places.of_row] = self.folds[0]
        return bool(np.mean(fold_of_place[self._nearest[1][-1]] == fold_of_place) < 0.7)

    def held_out_outcomes(self, tick: Callable[[int], None]) -> Floats:
        """As `Model.held_out_outcomes`. Small samples take several repeats at a time."""
        n, places, parts = self.sample.n, self.places, []
        for start in range(0, len(self.folds), step := _BATCH_ROWS // n + 1):
            repeats = len(labels := self.folds[start : start + step])
            own = np.tile(places.of_row, repeats)
            if self.leaves_one_out:
                surroundings = self._without_own_row
            else:
                offset = (labels + self.fold_count * np.arange(repeats)[:, None]).ravel() * len(places)
                tables = repeats * self.fold_count
                held = pooled(np.tile(self.by_row, repeats), offset + own, tables * len(places))
                surroundings = partial(self._without_fold, own, offset, np.tile(self.by_place, tables) - held)
            magnitudes = places.magnitudes(places.coordinates)[own]
            outcomes = count_votes(surroundings, magnitudes, self.ks, len(self.sample.classes), self.depth, len(places))
            parts.append(outcomes.reshape(len(self.ks), repeats, n, -1))
            tick(repeats * self.fold_count)
        return np.concatenate(parts, axis=1)

    def _around(self, own: Integers, depth: int) -> tuple[Floats, Integers]:
        if depth == self.depth and not self.leaves_one_out:
            return self._nearest[0].take(own, axis=1), self._nearest[1].take(own, axis=1)
        return self.places.nearest(self.places.coordinates[own], depth)

    def _without_fold(
        self, own: Integers, offset: Integers, trainable: Floats, rows: Integers, depth: int
    ) -> tuple[Floats, Floats]:
        distance, place = self._around(own[rows], depth)
        return distance, trainable.take(offset[rows] + place, axis=1)

    def _without_own_row(self, rows: Integers, depth: int) -> tuple[Floats, Floats]:
        distance, place = self._around(own := self.places.of_row[rows], depth)
        return distance, self.by_place.take(place, axis=1) - self.by_row[:, None, rows] * (place == own)
