"""The methods that a Workbench offers."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import nlwidgets

from ..compute.local.regression import LocalRegression
from ..compute.sample import FitOptions
from ..compute.terms.simple import Linear, Polynomial
from ..compute.terms.smoothing_spline import SmoothingSpline
from ..compute.terms.splines import NaturalSpline


def _along(x: list[str], _: bool) -> dict[str, Any]:
    return {"x": x if x[1:] else x[0]}


def _rivals(x: list[str], is_least_squares: bool) -> dict[str, Any]:
    (name,) = x
    models = [Linear(name), Polynomial(name, 2), NaturalSpline(name, df=4), SmoothingSpline(name)]
    return {"x": name, "models": [*models, LocalRegression(name)] if is_least_squares else models}


@dataclass(frozen=True)
class Method:
    name: str
    counts: tuple[int, ...] = (1,)
    """The numbers of predictors that it takes."""
    arguments: Callable[[list[str], bool], dict[str, Any]] = _along
    """From the predictors, and whether the fit is by least squares with no offset, to the explorer's arguments."""

    @property
    def explorer(self) -> Any:
        return getattr(nlwidgets, self.name)

    @property
    def options(self) -> set[str]:
        """The `FitOptions` that the explorer takes."""
        parameters = inspect.signature(self.explorer).parameters
        return {name for name in FitOptions.__annotations__ if name in parameters or "options" in parameters}


METHODS = {
    "Spline": Method("SplineExplorer"),
    "Polynomial": Method("PolynomialExplorer"),
    "Steps": Method("StepsExplorer"),
    "Pieces and continuity": Method("ContinuityExplorer"),
    "Finite difference": Method("DifferenceExplorer"),
    "Smoothing spline": Method("SmoothingExplorer"),
    "Local regression": Method("LocalExplorer"),
    "Cross-validation": Method("ValidationExplorer"),
    "Compare methods": Method("ComparisonExplorer", (1,), _rivals),
    "Differences and ratios": Method(
        "ContrastExplorer", (1, 2), lambda x, _: {"x": x[0]} | ({"adjust": x[1]} if x[1:] else {})
    ),
    "Diagnostics": Method("DiagnosticsExplorer", (1,), lambda x, _: {"fit": NaturalSpline(x[0], df=4)}),
    "Nearest neighbours": Method("NeighbourExplorer", (1, 2)),
    "MARS": Method("MarsExplorer", (1, 2)),
    "GAM": Method("GamExplorer", (1, 2)),
    "Backfitting": Method("BackfittingExplorer", (2,)),
    "Decision boundary": Method("BoundaryExplorer", (2,)),
    "3-D surface": Method("SurfaceExplorer", (2,)),
    "Smooth surface": Method(
        "SurfaceExplorer", (2,), lambda x, _: {"x": x, "model": SmoothingSpline(x[0]) * SmoothingSpline(x[1])}
    ),
}
