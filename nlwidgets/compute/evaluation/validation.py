"""Cross-validation of any mix of models on the same folds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Flags, Floats, Integers, Table, frozen
from ...base.errors import InputError
from ...base.limits import MAX_CELLS
from ...base.notation import as_plain_html
from ...base.notes import counted, warn
from ...base.progress import progress_bar
from ..metrics import Metric, find_metric
from ..model import Model, Trained
from ..outcome import means
from ..sample import Sample, read_sample
from .batches import Batches
from .folds import assign_folds


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """The result of `cross_validate`."""

    models: tuple[Model[Any], ...]
    metric: str
    higher_is_better: bool
    mean: Floats
    std_error: Floats
    training: Floats
    n_parameters: Floats
    scores: Floats
    """Models × repeats × folds; one score for each repeat where the predictions were pooled."""
    folds: Integers
    """Repeats × rows used: each row's fold, from 0."""
    notes: tuple[str, ...]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each model, in order: its CV score and standard error, training score and size."""
        columns = {name: getattr(self, name) for name in ("mean", "std_error", "training", "n_parameters")}
        return pd.DataFrame({"model": [model.label for model in self.models], **columns})

    @property
    def best(self) -> Model[Any]:
        """The model with the best mean score; of equals, the simplest."""
        return self.models[self._simplest_within(0)]

    @property
    def best_one_se(self) -> Model[Any]:
        """The model with the fewest parameters among those within one standard error of the best."""
        if np.isnan(margin := self.std_error[self._simplest_within(0)]):
            raise InputError(f"Pooled {self.metric} has no standard error. Use fewer, larger folds, or .best.")
        return self.models[self._simplest_within(margin)]

    def _simplest_within(self, margin: float) -> int:
        loss = -self.mean if self.higher_is_better else self.mean
        lowest = np.nanmin(loss)
        close = np.flatnonzero(loss <= lowest + margin + 1e-12 * abs(lowest))
        return int(close[np.lexsort((loss[close], self.n_parameters[close].round(6)))[0]])

    def _heading(self) -> str:
        repeats, count = len(self.folds), self.folds.max() + 1
        scheme = "leave-one-out" if count == self.folds.shape[1] else f"{count} folds"
        if repeats > 1:
            scheme += f" × {repeats} repeats"
        return f"Cross-validated {self.metric}, {scheme}. Best: {self.best.label}"

    def __repr__(self) -> str:
        return f"{self._heading()}\n{self.table.to_string(float_format='{:.5g}'.format)}"

    def _repr_html_(self) -> str:
        return as_plain_html([self._heading()], self.table.to_html(float_format="{:.5g}".format, max_rows=60))


def cross_validate(
    models: Model[Any] | Iterable[Model[Any]],
    data: Table,
    y: Any,
    folds: Any = 10,
    repeats: int = 1,
    seed: int = 0,
    metric: Any = None,
    family: str | None = None,
    progress: bool = True,
    weights: Any = None,
    offset: str | None = None,
) -> CrossValidation:
    """Score every model on the same folds, which are stratified for classes.

    `folds` is a count, "loo" for leave-one-out, or a label for each row. `metric` is a name or a `Cost`; by
    default RMSE, the error rate for classes, or the deviance in another family. Each fold learns its own knots,
    scaling and smoothness. `weights` count in the scores as in the fits.

    >>> degrees = [nl.Polynomial("horsepower", degree=d) for d in range(1, 6)]
    >>> nl.cross_validate(degrees, nl.datasets.auto(), "mpg", folds="loo").best_one_se
    nl.Polynomial('horsepower', degree=2)
    """
    models = read_models(models)
    names = dict.fromkeys(name for model in models for name in model.predictors)
    sample = read_sample(data, names, y, family, weights, offset)
    result = validate_sample(models, sample, folds, repeats, seed, metric, progress)
    warn(*result.notes)
    return result


def read_models(models: Any) -> tuple[Model[Any], ...]:
    """One model or several, as a tuple."""
    found = tuple(models) if isinstance(models, Iterable) else (models,)
    if strangers := [model for model in found if not isinstance(model, Model)] or not found:
        what = f"holds a {type(strangers[0]).__name__}" if isinstance(strangers, list) else "is empty"
        raise InputError(f"models {what}. Give a list of unfitted models, such as [nl.Polynomial('x', degree=2)].")
    return found


def validate_sample(
    models: Sequence[Model[Any]],
    sample: Sample,
    folds: Any = 10,
    repeats: int = 1,
    seed: int = 0,
    metric: Any = None,
    progress: bool = False,
) -> CrossValidation:
    """`cross_validate` for rows that are already read, without warning of the notes."""
    scorer = find_metric(metric, sample)
    if isinstance(repeats, int) and len(models) * repeats * sample.n * (len(sample.classes) + 1) > MAX_CELLS:
        raise InputError(
            f"{len(models):,} models × {repeats:,} repeats × {sample.n:,} rows is past the limit of "
            f"{MAX_CELLS:,} predictions. Use fewer models or repeats."
        )
    labels = assign_folds(sample, folds, repeats, seed)
    batches = Batches(models, sample, labels)
    scorer, training, sizes, notes = _training_scores(batches, scorer, metric)
    with progress_bar(batches.steps, progress) as tick:
        scores, errors, missed = batches.held_out_scores(scorer, np.ones(sample.n, dtype=bool), tick)
    usable, failed, gap_notes = _gaps(models, missed)
    if not usable.all():
        scores, errors, _ = batches.held_out_scores(scorer, usable, lambda _: None)
    scores[failed], errors[failed] = np.nan, np.nan
    mean = scores.mean(axis=(1, 2))
    if np.isnan(mean).all():
        raise InputError(
            " ".join([f"No model has a {scorer.name} score.", *gap_notes, "Try simpler models or another metric."])
        )
    all_notes = tuple(dict.fromkeys(notes + gap_notes))
    return CrossValidation(
        tuple(models),
        scorer.name,
        scorer.higher_is_better,
        frozen(mean),
        frozen(errors),
        frozen(training),
        frozen(sizes),
        frozen(scores),
        frozen(labels),
        all_notes,
    )


def _training_scores(batches: Batches, scorer: Metric, metric: Any) -> tuple[Metric, Floats, Floats, list[str]]:
    """The metric to use, and each model's score and number of parameters on all the rows, with their notes."""
    sample, notes = batches.sample, list(batches.sample.notes)
    training, sizes = np.empty((2, len(batches.models)))

    def score(outcome: Floats) -> float:
        return scorer.score(sample.y, outcome, sample.weights)

    fitted: Iterable[tuple[list[int], Trained]] = batches.trained()
    if sample.family.figures():
        # Deviances compare only under one theta. As Mallows does with σ, take that of the closest fit.
        fitted = list(fitted)
        closest = means(min((outcome for _, (outcomes, *_) in fitted for outcome in outcomes), key=score))
        scorer = find_metric(metric, sample, sample.family.refitted(sample.y, closest, sample.row_weights))
    for members, (outcomes, own_sizes, own_notes) in fitted:
        training[members], sizes[members] = list(map(score, outcomes)), own_sizes
        notes += own_notes
    return scorer, training, sizes, notes


def _gaps(models: Sequence[Model[Any]], missed: Flags) -> tuple[Floats, Floats, list[str]]:
    """The rows that some model can predict, the models that miss one of those, and notes on both."""
    usable = np.logical_not(missed.all(axis=0))
    failures = (missed & usable).sum(axis=1)
    why = "when held out (a level, piece or window with no training rows)"
    notes = []
    if not usable.all():
        notes.append(f"Left {counted((~usable).sum(), 'row')} out of the scores: no model determines them {why}.")
    notes += [
        f"{model.label} has no score: it does not determine {counted(count, 'row')} {why}."
        for model, count in zip(models, failures, strict=True)
        if count
    ]
    return usable, failures > 0, notes
