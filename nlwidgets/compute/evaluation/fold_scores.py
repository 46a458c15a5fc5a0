"""Score held-out predictions fold by fold, or pooled where folds will not do."""

import numpy as np

from ...base.arrays import Floats, Integers
from ..metrics import Metric


def score_folds(
    metric: Metric, y: Floats, weights: Floats | None, outcomes: Floats, labels: Integers, pooled: bool
) -> tuple[Floats, Floats]:
    """Scores (models × repeats × folds), and each model's standard error."""
    models, repeats, _, _ = outcomes.shape
    if not len(y):
        return np.full((models, repeats, 1), np.nan), np.full(models, np.nan)
    by_fold = _fold_means if metric.losses else _fold_wholes
    if not pooled and labels.max() and (scores := by_fold(metric, y, weights, outcomes, labels)) is not None:
        return scores, scores.std(axis=2, ddof=1).mean(axis=1) / np.sqrt(scores.shape[2])
    scores = np.array([[metric.score(y, outcome, weights) for outcome in by_repeat] for by_repeat in outcomes])
    errors = np.full(models, np.nan)
    if metric.losses:
        losses = metric.losses(y, np.nan_to_num(outcomes))
        counts = ~np.isnan(losses[0, 0])
        if (rows := counts.sum()) > 1:
            shares = np.full(rows, 1 / rows) if weights is None else weights[counts] / weights[counts].sum()
            losses = losses[..., counts]
            gaps = (losses - (losses @ shares)[..., None]) * shares
            spread = np.linalg.norm(gaps, axis=2) * np.sqrt(rows / (rows - 1))
            errors = (spread / (2 * np.maximum(scores, 1e-300)) if metric.is_root else spread).mean(axis=1)
    return scores[..., None], errors


def _fold_wholes(
    metric: Metric, y: Floats, weights: Floats | None, outcomes: Floats, labels: Integers
) -> Floats | None:
    """Each fold's score by a metric that is no mean of losses; None if a fold leaves it undefined."""
    scores = np.empty((*outcomes.shape[:2], labels.max() + 1))
    for repeat, fold in np.ndindex(scores.shape[1:]):
        rows = labels[repeat] == fold
        own = None if weights is None else weights[rows]
        # Whether a score is defined depends on y alone, so predictions of zero show it.
        if np.isnan(metric.score(y[rows], np.zeros_like(outcomes[0, 0, rows]))):
            return None
        scores[:, repeat, fold] = [metric.score(y[rows], outcome[rows], own) for outcome in outcomes[:, repeat]]
    return scores


def _fold_means(metric: Metric, y: Floats, weights: Floats | None, outcomes: Floats, labels: Integers) -> Floats | None:
    """Each fold's mean loss; None if a fold has no row that counts."""
    assert metric.losses
    repeats, count = len(labels), labels.max() + 1
    counts = ~np.isnan(metric.losses(y, np.zeros(outcomes.shape[2:])))
    cells = (labels + count * np.arange(repeats)[:, None])[:, counts].ravel()
    sizes = np.bincount(cells, None if weights is None else np.tile(weights[counts], repeats), repeats * count)
    if not sizes.all():
        return None
    losses = metric.losses(y, outcomes) if weights is None else metric.losses(y, outcomes) * weights
    sums = np.array([np.bincount(cells, own.ravel()) for own in (losses if counts.all() else losses[..., counts])])
    return metric.finish(sums / sizes).reshape(len(outcomes), repeats, count)
