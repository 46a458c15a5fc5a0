"""What the terms in some predictors add to a fit, and the residuals that belong with it."""

from collections.abc import Collection, Sequence

import numpy as np

from ...base.arrays import Floats, Points
from ..bases.basis import Basis
from ..bases.smooth import Smooth
from .design import places
from .fit import LinearFit


def contribution(bases: Sequence[Basis], coefficients: Floats, points: Points) -> Floats:
    """The sum, not centred, of the terms that use only the predictors in `points`."""
    total = np.zeros(len(next(iter(points.values()))))
    for basis, place in zip(bases, places(bases), strict=True):
        if set(basis.predictors) <= points.keys():
            own = coefficients[place]
            total += (
                basis.local_columns(points).combined(own) if isinstance(basis, Smooth) else basis.columns(points) @ own
            )
    return total


def effect_at_rows(fit: LinearFit, names: Collection[str]) -> Floats:
    """The `contribution` of these predictors to each row."""
    return contribution(fit.bases, fit.solution.coefficients, {name: fit.sample.points[name] for name in names})


def partial_residuals(fit: LinearFit, x: str) -> Floats:
    """The centred effect of `x` plus the working residual, as R's `residuals(type = "partial")`."""
    effect, (scores, information) = effect_at_rows(fit, [x]), fit.working
    return effect - effect.mean() + scores / np.maximum(information, 1e-300)


def smooth_df(fit: LinearFit, names: Collection[str]) -> float:
    """The effective df of the smooths in these predictors."""
    smooths = (basis for basis in fit.bases if isinstance(basis, Smooth))
    return sum(df for own, df in zip(smooths, fit.solution.smooth_df, strict=True) if set(own.predictors) <= set(names))
