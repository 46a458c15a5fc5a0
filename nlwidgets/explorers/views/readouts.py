"""Pieces of readout that several explorers share."""

from ...base.notation import HTML
from ...charts.markup import Markup, facts, paragraph
from ...compute.bands import BandedFit
from ...compute.fit import Fit
from ...compute.linear.fit import LinearFit
from ...compute.neighbours.knn import KNNFit

_LONGEST_EQUATION = 40
_QUICK_ROWS = 20_000


def equation(fit: Fit) -> Markup:
    """The fitted equation, if the fit has one of readable length."""
    if not isinstance(fit, LinearFit) or len(fit.textbook.labels) > _LONGEST_EQUATION:
        return Markup()
    return paragraph(Markup(fit.textbook.write(HTML, max(fit.textbook.digits_needed, 5))), "equation")


def quality(fit: LinearFit) -> dict[str, float]:
    """How well a fit follows its rows, for a readout that counts the parameters its own way."""
    return {"deviance": fit.deviance} if fit.classes else {"R²": fit.r_squared, "σ": fit.sigma}


def fit_facts(fit: Fit) -> Markup:
    """The size of a fit and how well it follows its training rows."""
    values: dict[str, object] = {"rows": fit.n}
    # Other fits would have to predict every row again at each move.
    if isinstance(fit, LinearFit | KNNFit) or fit.n <= _QUICK_ROWS:
        is_plain = isinstance(fit, LinearFit) and not fit.solution.smooth_df
        values["parameters, with the intercept" if is_plain else "effective parameters"] = fit.n_parameters
    if isinstance(fit, LinearFit) and fit.classes:
        values |= {"deviance": fit.deviance, "AIC": fit.aic}
    elif isinstance(fit, LinearFit) or (isinstance(fit, BandedFit) and fit.n <= _QUICK_ROWS):
        values |= {"R²": fit.r_squared, "σ": fit.sigma}
    elif fit.n <= _QUICK_ROWS:
        values["training error rate" if fit.classes else "training RMSE"] = fit.score()
    return facts(values)
