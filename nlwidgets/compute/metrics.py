"""Scores for predictions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.limits import number_between, one_of
from .family import Family
from .outcome import Outcomes, is_unknown, means, probabilities, winners
from .sample import Sample


@dataclass(frozen=True)
class Cost:
    """The mean cost of errors, where the second class is the positive one.

    A row is called positive when its probability exceeds `threshold`. The default is the threshold of least
    expected cost, false_positive / (false_positive + false_negative).
    """

    false_negative: float = 1
    false_positive: float = 1
    threshold: float | None = None

    def __post_init__(self) -> None:
        number_between("false_negative", self.false_negative, 0, np.inf, ends=False)
        number_between("false_positive", self.false_positive, 0, np.inf, ends=False)
        if self.threshold is None:
            object.__setattr__(self, "threshold", self.false_positive / (self.false_positive + self.false_negative))
        number_between("threshold", self.threshold, 0, 1)

    def losses(self, y: Floats, outcome: Outcomes) -> Floats:
        positive = means(outcome) > self.threshold
        return np.where(y == 1, ~positive * self.false_negative, positive * self.false_positive).astype(float)


@dataclass(frozen=True)
class Metric:
    """Either the mean of each row's `losses` (NaN for a row that does not count), or a score of the `whole`."""

    name: str
    classes: int | None
    """0 for a regression, 2 for two classes only, None for any classes."""
    losses: Callable[[Floats, Floats], Floats] | None = None
    whole: Callable[[Floats, Floats, Floats | None], float] | None = None
    is_root: bool = False
    higher_is_better: bool = False
    is_pooled: bool = False
    """Whether cross-validation scores all its predictions at once, since a small fold's own score would mislead."""

    def finish(self, mean_losses: Floats) -> Floats:
        return np.sqrt(mean_losses) if self.is_root else mean_losses

    def score(self, y: Floats, outcome: Outcomes, weights: Floats | None = None) -> float:
        """The score of one set of predictions; NaN if it is undefined or a prediction is missing."""
        if is_unknown(outcome).any():
            return np.nan
        if self.whole:
            return float(self.whole(y, outcome, weights))
        assert self.losses
        losses = self.losses(y, outcome)
        if not (counts := ~np.isnan(losses)).any():
            return np.nan
        return float(self.finish(np.average(losses[counts], weights=None if weights is None else weights[counts])))


def roc_counts(y: Floats, probability: Floats, weights: Floats | None = None) -> tuple[Floats, Floats, Floats]:
    """Falling thresholds, with the negatives and positives at or above each. Rounding does not break ties."""
    thresholds, place = np.unique(-probability.round(13), return_inverse=True)
    mass = 1 if weights is None else weights
    return -thresholds, np.bincount(place, (1 - y) * mass).cumsum(), np.bincount(place, y * mass).cumsum()


def area_under_roc(y: Floats, outcome: Outcomes, weights: Floats | None = None) -> float:
    if not len(y) or np.ptp(y) == 0:
        return np.nan
    _, negatives, positives = roc_counts(y, means(outcome), weights)
    return float(np.trapezoid(np.r_[0, positives], np.r_[0, negatives]) / (negatives[-1] * positives[-1]))


def _squared(y: Floats, outcome: Outcomes) -> Floats:
    return np.square(y - means(outcome))


def _r_squared(y: Floats, outcome: Outcomes, weights: Floats | None) -> float:
    if not len(y) or not np.ptp(y):
        return np.nan
    total = np.average(np.square(y - np.average(y, weights=weights)), weights=weights)
    return float(1 - np.average(_squared(y, outcome), weights=weights) / total)


def _is_right(y: Floats, outcome: Outcomes) -> Floats:
    return (winners(outcome) == y).astype(float)


def _log_loss(y: Floats, outcome: Outcomes) -> Floats:
    return -np.log(np.maximum(probabilities(outcome)[..., np.arange(len(y)), y.astype(int)], np.finfo(float).eps))


def _brier(y: Floats, outcome: Outcomes) -> Floats:
    shares = probabilities(outcome)
    squares = np.square(shares - (y[:, None] == np.arange(classes := shares.shape[-1]))).sum(axis=-1)
    return squares / 2 if classes == 2 else squares


def _recall(of_class: int) -> Callable[[Floats, Floats], Floats]:
    return lambda y, outcome: np.where(y == of_class, _is_right(y, outcome), np.nan)


METRICS = {
    metric.name: metric
    for metric in (
        Metric("rmse", 0, _squared, is_root=True),
        Metric("mse", 0, _squared),
        Metric("mae", 0, lambda y, outcome: np.abs(y - means(outcome))),
        Metric("r_squared", 0, whole=_r_squared, higher_is_better=True, is_pooled=True),
        Metric("error_rate", None, lambda y, outcome: 1 - _is_right(y, outcome)),
        Metric("accuracy", None, _is_right, higher_is_better=True),
        Metric("log_loss", None, _log_loss),
        Metric("brier", None, _brier),
        Metric("auc", 2, whole=area_under_roc, higher_is_better=True),
        Metric("sensitivity", 2, _recall(1), higher_is_better=True),
        Metric("specificity", 2, _recall(0), higher_is_better=True),
    )
}


def _deviance(family: Family, classes: int) -> Metric:
    """The mean of the rows' shares of the deviance."""

    def losses(y: Floats, outcome: Outcomes) -> Floats:
        if not (allowed := family.allows(y)).all():
            raise InputError(f"The {family.name} deviance needs {family.needs}, and got {y[~allowed][0]:.6g}.")
        mean = means(outcome)
        return family.deviances(y, np.maximum(mean, 1e-130) if family.link.name else mean)

    return Metric("deviance", classes, (lambda y, outcome: 2 * _log_loss(y, outcome)) if classes else losses)


def find_metric(metric: Any, sample: Sample, family: Family | None = None) -> Metric:
    """The metric for a name, a `Cost` or None, if it suits the response. `family` is the sample's, once fitted."""
    classes, family = len(sample.classes), family or sample.family
    known = METRICS | {"deviance": _deviance(family, classes)}
    if isinstance(metric, Cost):
        found = Metric("cost", 2, metric.losses)
    else:
        default = "error_rate" if classes else "rmse" if family.is_least_squares else "deviance"
        name = metric.lower() if isinstance(metric, str) else metric or default
        one_of("metric", name, known)
        found = known[name]
    suitable = [m.name for m in (*known.values(), found) if m.classes == classes or (classes and m.classes is None)]
    if found.name not in suitable:
        kind = (
            f"has {classes} classes" if classes else "is fitted as a number (family='binomial' makes 0 and 1 classes)"
        )
        raise InputError(
            f"metric={metric!r} does not suit {sample.response!r}, which {kind}. Use {', '.join(suitable)}."
        )
    return found
