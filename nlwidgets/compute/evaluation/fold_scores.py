"""Score held-out predictions fold by fold, or pooled where folds will not do."""

import numpy as np

from ...base.arrays import Floats, Integers
from ..metrics import Metric


def score_folds(metric: Metric, y: Floats, outcomes: Floats, labels: Integers, pooled: bool) -> tuple[Floats, Floats]:
    """Scores (models × repeats × folds), and each model's standard error."""
    models, repeats, _, _ = outcomes.shape
    if not len(y):
        return np.full((models, repeats, 1), np.nan), np.full(models, np.nan)
    if not pooled:
        scores = _fold_scores(metric, y, outcomes, labels)
        if scores is not None:
            return scores, scores.std(axis=2, ddof=1).mean(axis=1) / np.sqrt(scores.shape[2])
    scores = np.array([[metric.score(y, outcome) for outcome in by_repeat] for by_repeat in outcomes])
    errors = np.full(models, np.nan)
    if metric.losses:
        losses = metric.losses(y, np.nan_to_num(outcomes))
        losses = losses[..., ~np.isnan(losses[0, 0])]
        if losses.shape[-1] > 1:
            spread = losses.std(axis=2, ddof=1) / np.sqrt(losses.shape[-1])
            errors = (spread / (2 * np.maximum(scores, 1e-300)) if metric.is_root else spread).mean(axis=1)
    return scores[..., None], errors


def _fold_scores(metric: Metric, y: Floats, outcomes: Floats, labels: Integers) -> Floats | None:
    """None if a fold leaves the metric undefined."""
    count = labels.max() + 1
    if metric.losses is None:
        members = [[labels[repeat] == fold for fold in range(count)] for repeat in range(len(labels))]
        # Whether a score is defined depends on y alone, so predictions of zero show it.
        if count < 2 or any(
            np.isnan(metric.score(y[rows], np.zeros((rows.sum(), 3)))) for own in members for rows in own
        ):
            return None
        return np.array(
            [
                [
                    [metric.score(y[rows], outcome[rows]) for rows in own]
                    for own, outcome in zip(members, by_repeat, strict=True)
                ]
                for by_repeat in outcomes
            ]
        )
    counts = ~np.isnan(metric.losses(y, np.zeros(outcomes.shape[2:])))
    cells = (labels + count * np.arange(len(labels))[:, None])[:, counts].ravel()
    sizes = np.bincount(cells, minlength=len(labels) * count)
    if count < 2 or not sizes.all():
        return None
    losses = metric.losses(y, outcomes)
    sums = np.array([np.bincount(cells, own.ravel()) for own in (losses if counts.all() else losses[..., counts])])
    return metric.finish(sums / sizes).reshape(len(outcomes), len(labels), count)
