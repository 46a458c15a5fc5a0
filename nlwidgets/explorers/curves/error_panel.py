"""The strip beneath a polynomial that gives the error of every degree."""

from functools import cached_property

import numpy as np

from ...base.errors import InputError
from ...charts.span import Span
from ...compute.evaluation.folds import assign_folds
from ...compute.evaluation.validation import CrossValidation, validate_sample
from ...compute.sample import Sample
from ...compute.terms.simple import Polynomial
from ..views.score_chart import ScoreChart, metric_name

_FOLDS = 10


class ErrorPanel:
    """Cross-validation runs once, when the panel is first shown."""

    def __init__(self, sample: Sample, x: str, most: int) -> None:
        self._sample, self._x, self._most = sample, x, most
        ticks = {float(degree): str(degree) for degree in range(1, most + 1)}
        self.scores = ScoreChart(Span("degree", 0.5, most + 0.5, ticks), "strip", in_order=True)
        self.chart = self.scores.chart

    @cached_property
    def validation(self) -> CrossValidation:
        """Of every degree that each fold has enough distinct values to fit."""
        sample, folds = self._sample, min(_FOLDS, self._sample.n)
        x, labels = sample.columns[self._x].values, assign_folds(sample, folds, 1, 0)[0]
        most = min(self._most, *(len(np.unique(x[labels != fold])) - 1 for fold in range(folds)))
        if most < 1:
            raise InputError(f"{self._x!r} has too few distinct values to cross-validate. Turn the errors off.")
        return validate_sample([Polynomial(self._x, degree) for degree in range(1, most + 1)], sample, folds)

    def show(self, degree: int) -> dict[str, object]:
        """Draw, and return the facts to print."""
        result, name = self.validation, metric_name(self.validation)
        best: dict[str, object] = {"lowest CV error at degree": result.models.index(result.best) + 1}
        if not 1 <= degree <= len(result.models):
            self.scores.show(result, 0)
            self.scores.ring.clear()
            return best
        self.scores.show(result, degree - 1)
        return {f"training {name}": result.training[degree - 1], f"CV {name}": result.mean[degree - 1], **best}
