"""Cut a cross-validation into parts whose predictions fit in memory together. Relatives share their work."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from ...base.arrays import Flags, Floats, Integers
from ..metrics import Metric
from ..model import Model, Trained
from ..outcome import blank, is_unknown
from ..sample import Sample
from .fold_scores import score_folds

CELLS_AT_ONCE = 5_000_000


class Batches:
    def __init__(self, models: Sequence[Model[Any]], sample: Sample, labels: Integers) -> None:
        self.models, self.sample, self.labels = models, sample, labels
        relatives: dict[Hashable, list[int]] = {}
        for index, model in enumerate(models):
            relatives.setdefault(model.sharing_key(), []).append(index)
        room = max(CELLS_AT_ONCE // (sample.n * (len(sample.classes) + 1)), 1)
        self._groups = [own[start : start + room] for own in relatives.values() for start in range(0, len(own), room)]
        step = room // max(map(len, self._groups))
        self._spans = [slice(start, start + step) for start in range(0, len(labels), step)]
        self._kept: dict[tuple[int, int], Floats] = {}
        self._can_keep_all = len(models) * len(labels) <= room
        self.steps = len(self._groups) * len(labels) * (int(labels.max()) + 1)

    def trained(self) -> Iterator[tuple[list[int], Trained]]:
        """The positions of some models, and what they give when fitted to all the rows."""
        for members in self._groups:
            group = [self.models[index] for index in members]
            yield members, group[0].training_outcomes(group, self.sample)

    def held_out_scores(
        self, metric: Metric, usable: Flags, tick: Callable[[int], None]
    ) -> tuple[Floats, Floats, Flags]:
        """Over the usable rows, the scores (models × repeats × folds) and standard errors; and the rows each misses."""
        sample, rows = self.sample, slice(None) if usable.all() else usable
        y, weights = sample.y[rows], None if sample.weights is None else sample.weights[rows]
        is_pooled = metric.is_pooled or self.labels.max() + 1 == sample.n

        def score(outcomes: Floats, span: slice) -> tuple[Floats, Floats]:
            return score_folds(metric, y, weights, outcomes[:, :, rows], self._folds(span)[:, rows], is_pooled)

        if len(self._spans) > 1:  # One repeat that has to be pooled decides for all.
            shapes = ((1, *self.labels[span].shape) for span in self._spans)
            trials = map(score, (np.zeros_like(blank(shape, len(sample.classes))) for shape in shapes), self._spans)
            is_pooled = any(scores.shape[2] == 1 for scores, _ in trials)
        parts: list[list[Floats]] = [[] for _ in self.models]
        errors, missed = np.zeros(len(self.models)), np.zeros((len(self.models), sample.n), dtype=bool)
        for members, span in product(self._groups, self._spans):
            scores, own_errors = score(outcomes := self._held_out(members, span, tick), span)
            missed[members] |= is_unknown(outcomes).any(axis=1)
            errors[members] += own_errors * (scores.shape[1] / len(self.labels))
            for index, own in zip(members, scores, strict=True):
                parts[index].append(own)
        return np.array([np.concatenate(own) for own in parts]), errors, missed

    def _folds(self, span: slice) -> Integers:
        return self.labels[span].astype(int)

    def _held_out(self, members: list[int], span: slice, tick: Callable[[int], None]) -> Floats:
        if (key := (members[0], span.start)) in self._kept:
            return self._kept[key]
        group = [self.models[index] for index in members]
        outcomes = group[0].held_out_outcomes(group, self.sample, self._folds(span), tick)
        if self._can_keep_all:
            self._kept[key] = outcomes
        return outcomes
