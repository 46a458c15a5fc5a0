"""Cross-validation of any mix of models on the same folds."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Floats, Integers, Table
from ...base.errors import InputError
from ...base.limits import MAX_CELLS
from ...base.notation import as_plain_html
from ...base.notes import counted, warn
from ...base.progress import progress_bar
from ..metrics import find_metric
from ..model import Model
from ..sample import Sample, read_sample
from .fold_scores import score_folds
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
        scheme = (
            "leave-one-out"
            if count == self.folds.shape[1]
            else f"{count} folds" + f" × {repeats} repeats" * (repeats > 1)
        )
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
) -> CrossValidation:
    """Score every model on the same folds, which are stratified for classes.

    `folds` is a count, "loo" for leave-one-out, or a label for each row. `metric` is a name or a `Cost`; by
    default RMSE, or the error rate for classes. Each fold learns its own knots, scaling and smoothness.

    >>> degrees = [nl.Polynomial("horsepower", degree=d) for d in range(1, 6)]
    >>> nl.cross_validate(degrees, nl.datasets.auto(), "mpg", folds="loo").best_one_se
    nl.Polynomial('horsepower', degree=2)
    """
    models = read_models(models)
    sample = read_sample(data, dict.fromkeys(name for model in models for name in model.predictors), y, family)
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
    families: dict[Hashable, list[int]] = {}
    for index, model in enumerate(models):
        families.setdefault(model.kin(), []).append(index)
    held_out = np.empty((len(models), *labels.shape, len(sample.classes) + 1))
    training, sizes, notes = np.empty(len(models)), np.empty(len(models)), list(sample.notes)
    with progress_bar(len(families) * len(labels) * int(labels.max() + 1), progress) as tick:
        for members in families.values():
            family = [models[index] for index in members]
            outcomes, sizes[members], own_notes = family[0].training_outcomes(family, sample)
            training[members] = [scorer.score(sample.y, outcome) for outcome in outcomes]
            held_out[members] = family[0].held_out_outcomes(family, sample, labels, tick)
            notes += own_notes
    usable, failed, gap_notes = _gaps(models, np.isnan(held_out[..., 0]))
    if not usable.all():
        held_out = held_out[:, :, usable]
    scores, errors = score_folds(scorer, sample.y[usable], held_out, labels[:, usable], labels.max() + 1 == sample.n)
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
        mean,
        errors,
        training,
        sizes,
        scores,
        labels,
        all_notes,
    )


def _gaps(models: Sequence[Model[Any]], unknown: Floats) -> tuple[Floats, Floats, list[str]]:
    """The rows that some model can predict, the models that miss one of those, and notes on both."""
    missed = unknown.any(axis=1)
    usable = np.logical_not(missed.all(axis=0))
    failures = (missed & usable).sum(axis=1)
    why = "when held out (a level, piece or window with no training rows)"
    notes = [f"Left {counted((~usable).sum(), 'row')} out of the scores: no model determines them {why}."] * (
        not usable.all()
    )
    notes += [
        f"{model.label} has no score: it does not determine {counted(count, 'row')} {why}."
        for model, count in zip(models, failures, strict=True)
        if count
    ]
    return usable, failures > 0, notes
