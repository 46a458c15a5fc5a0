"""Reach an additive fit the classic way: refit each term in turn to what the others leave."""

from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ..bases.basis import Basis
from ..bases.penalty import Smoothness
from ..bases.smooth import Curve
from .design import places
from .effects import effect_at_rows
from .engine import solve
from .fit import LinearFit

MOST_SWEEPS = 30
CLOSE_ENOUGH = 1e-3
"""The gap at which backfitting ends, as a share of the response's standard deviation."""


@dataclass(frozen=True, eq=False)
class BackfittingStep:
    """The state once `term`, a predictor's name, has been refitted; at the start that is None."""

    term: str | None
    coefficients: Floats
    """For the joint fit's bases. The intercept's place is left at 0."""
    rss: float
    gap: float
    """The root mean square distance from the joint fit, of the term that is farthest from it."""


def backfit(fit: LinearFit) -> tuple[list[BackfittingStep], bool]:
    """The steps from flat curves towards `fit`, whose terms have one predictor each, and whether they arrive."""
    sample, names = fit.sample, [basis.predictors[0] for basis in fit.bases]
    if not sample.family.is_least_squares:
        raise InputError(
            f"Backfitting needs a numeric response, and {sample.response!r} holds classes. Use GamExplorer."
        )
    goals = np.array([_centred(effect_at_rows(fit, [name])) for name in names])
    effects, coefficients = np.zeros_like(goals), np.zeros(len(fit.solution.coefficients))
    gaps, close = goals.std(axis=1), CLOSE_ENOUGH * sample.y.std() + 1e-12 * np.abs(sample.y).max()
    steps = [BackfittingStep(None, coefficients.copy(), fit.null_deviance, float(gaps.max()))]
    terms = enumerate(zip(_with_fixed_penalties(fit), places(fit.bases), strict=True))
    for index, (basis, place) in islice(cycle(terms), MOST_SWEEPS * len(names)):
        alone = solve([basis], replace(sample, y=sample.y - effects.sum(axis=0) + effects[index]))
        effects[index], coefficients[place] = _centred(alone.linear_predictor), alone.coefficients[1:]
        gaps[index] = (effects[index] - goals[index]).std()
        steps.append(BackfittingStep(names[index], coefficients.copy(), alone.deviance, float(gaps.max())))
        if index == len(names) - 1 and gaps.max() <= close:
            return steps, True
    return steps, False


def _centred(values: Floats) -> Floats:
    return values - values.mean()


def _with_fixed_penalties(fit: LinearFit) -> list[Basis]:
    """A smooth alone would need another λ for the same df, and the steps would then lead somewhere else."""
    lams = iter(fit.solution.smooth_weights)
    return [replace(own, smoothness=Smoothness(lam=next(lams))) if isinstance(own, Curve) else own for own in fit.bases]
