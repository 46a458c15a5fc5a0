"""Our predictions for a case's held-out rows, and the loss of any such predictions."""

import numpy as np
from sklearn.metrics import log_loss, mean_gamma_deviance, mean_poisson_deviance, root_mean_squared_error

import nlwidgets as nl

from .cases import Case

_MODELS = {
    "alone": lambda: nl.SmoothingSpline("x"),
    "beside": lambda: nl.SmoothingSpline("x") + nl.SmoothingSpline("z"),
    "gcv": lambda: nl.SmoothingSpline("x", criterion="gcv"),
    "mars": lambda: nl.MARS(["x"]),
    "cyclic": lambda: nl.SmoothingSpline("x", period=1),
    "surface": lambda: nl.SmoothingSpline("x") * nl.SmoothingSpline("z"),
}
_LOSSES = {"gaussian": root_mean_squared_error, "binomial": log_loss, "gamma": mean_gamma_deviance}


def held_out_loss(case: Case, predictions: np.ndarray) -> float:
    """RMSE for least squares, and otherwise the mean deviance: Poisson's for all counts."""
    y = case.rows["y"][case.rows["fold"] >= 0]
    loss = _LOSSES.get(case.family, mean_poisson_deviance)
    return float(loss(y, predictions)) if np.isfinite(predictions).all() else np.nan


def our_predictions(case: Case, model: str) -> np.ndarray:
    rows, predictions = case.rows, np.full(len(case.rows), np.nan)
    for fold in set(rows["fold"]) - {-1}:
        is_held = (rows["fold"] == fold).to_numpy()
        fit = _MODELS[model]().fit(rows[~is_held], "y", case.family)
        predictions[is_held] = fit.mean(fit.read(rows[is_held]))
    return predictions[rows["fold"] >= 0]
