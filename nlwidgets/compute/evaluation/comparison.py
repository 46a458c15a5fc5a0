"""Set fits beside each other: nested tests, a table of coefficients, collinearity, orthogonal polynomials."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import null_space
from scipy.special import chdtrc, fdtrc

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.notes import warn
from ..bases.piecewise import PiecewiseBasis
from ..bases.symbols import Power, evaluate_labels, write_label
from ..linear.design import design_matrix, places, upper_factor
from ..linear.fit import LinearFit
from ..linear.term_tests import term_table, wald


def _linear_fits(function: str, given: tuple[Any, ...]) -> list[LinearFit]:
    fits = list(given[0] if len(given) == 1 and isinstance(given[0], list | tuple) else given)
    for fit in fits:
        if not isinstance(fit, LinearFit):
            raise InputError(
                f"{function}() needs fits that have coefficients, and got {fit!r}. Fit a sum of terms first, or "
                "compare other models with cross_validate()."
            )
    if not fits:
        raise InputError(f"{function}() needs at least one fit.")
    return fits


def anova(*fits: Any) -> pd.DataFrame:
    """Of one fit, test each term as a whole and its non-linear part. Of several, test each against the one before.

    Each of several must contain the one before. The tests are F where the family has a scale, and χ² otherwise.

    >>> auto = nl.datasets.auto()
    >>> line, curve = (nl.Polynomial("horsepower", degree=d).fit(auto, "mpg") for d in (1, 2))
    >>> float(nl.anova(line, curve)["statistic"].iloc[1].round(1))
    101.6
    """
    chain = _linear_fits("anova", fits)
    if len(chain) == 1:
        table, is_fair = term_table(chain[0]), chain[0].tests_terms
    else:
        table, is_fair = _nested_table(chain), not any(fit.is_adaptive for fit in chain)
    if not is_fair:
        remedy = "use anova(fit) for a smooth's own test, or " if all(fit.tests_terms for fit in chain) else "use "
        warn(
            "The data chose the form of a fit, so this test would find noise significant. "
            f"No p-values are given; {remedy}cross_validate()."
        )
        table[[name for name in table if name.endswith("p_value")]] = np.nan
    return table


def _nested_table(chain: list[LinearFit]) -> pd.DataFrame:
    added = [_restrictions(smaller, larger) for smaller, larger in pairwise(chain)]
    largest = chain[-1]
    residual_df, deviance = np.array([(fit.residual_df, fit.deviance) for fit in chain], dtype=float).T
    df, drop = np.r_[np.nan, -np.diff(residual_df)], np.r_[np.nan, -np.diff(deviance)]
    tested = np.where(df > 1e-6, df, np.nan)
    if largest.sample.errors == "robust":
        if any(fit.solution.smooth_df for fit in chain):
            raise InputError("With errors='robust', fits with a smoothing spline are tested one by one: anova(fit).")
        chi_squared = np.r_[np.nan, [wald(fit, beyond)[0] for fit, beyond in zip(chain[1:], added, strict=True)]]
    elif largest.family.figures():  # Each fit has its own theta, so their deviances do not compare.
        chi_squared = drop = np.r_[np.nan, 2 * np.diff([fit.log_likelihood for fit in chain])]
    else:
        chi_squared = drop / (largest.dispersion or np.nan)
    if largest.family.has_scale:
        statistic = chi_squared / tested
        p_value = fdtrc(tested, residual_df[-1], np.maximum(statistic, 0))
    else:
        statistic, p_value = chi_squared, chdtrc(tested, np.maximum(chi_squared, 0))
    columns = {"residual_df": residual_df, "deviance": deviance, "df": df, "drop": drop, "statistic": statistic}
    return pd.DataFrame({"model": [fit.model.label for fit in chain], **columns, "p_value": p_value})


def _restrictions(smaller: LinearFit, larger: LinearFit) -> Floats:
    """The combinations of the larger fit's coefficients that the smaller sets to 0, if it is nested there."""
    first, second = smaller.sample, larger.sample
    shared = [name for name in first.columns if name in second.columns]
    pairs = [(first.y, second.y), *((first.points[name], second.points[name]) for name in shared)]
    if first.classes != second.classes or not all(np.array_equal(*pair) for pair in pairs):
        raise InputError(
            f"The fits use different rows or responses ({first.n:,} rows of {first.response!r}, {second.n:,} of "
            f"{second.response!r}). Drop incomplete rows first, and fit every model to the same table."
        )
    settings = {
        "family": (first.family.name, second.family.name),
        "weights": (first.row_weights, second.row_weights),
        "offset": (first.offset, second.offset),
        "errors": (first.errors, second.errors),
    }
    if unlike := [name for name, pair in settings.items() if not np.array_equal(*pair)]:  # type: ignore[arg-type]
        raise InputError(
            f"The fits differ in {unlike[0]}, so neither is a special case of the other. Give both the same."
        )
    small, large = (design_matrix(fit.bases, fit.sample.points) for fit in (smaller, larger))
    combinations = np.linalg.lstsq(large, small)[0]
    outside = small - large @ combinations
    # Two smooths of one predictor may differ in their knots; the one with more df contains the other in effect.
    for basis, place in zip(smaller.bases, places(smaller.bases), strict=True):
        if basis.penalty() and any(other.penalty() and other.title == basis.title for other in larger.bases):
            outside[:, place] = 0
    is_larger = larger.n_parameters > smaller.n_parameters - 1e-6 or smaller.is_adaptive or larger.is_adaptive
    if np.abs(outside).max() > 1e-6 or not is_larger:
        raise InputError(
            f"{smaller.model.label} is not a special case of {larger.model.label}. Give nested fits, the smallest "
            "first, or compare these with cross_validate()."
        )
    return null_space(combinations.T, rcond=1e-7).T


def compare(*fits: Any) -> pd.DataFrame:
    """Fits side by side: each coefficient with its standard error in brackets, then the measures of fit."""
    chain = _linear_fits("compare", fits)
    columns = []
    terms: dict[str, str] = {}
    measures: dict[str, float] = {}
    for fit in chain:
        cells = {name: f"{row.estimate:.6g} ({row.std_error:.3g})" for name, row in fit.coefficients.iterrows()}
        cells |= {title: f"{df:.2f} df" for title, df in fit.smooths["df"].items()}
        summary = {
            "rows used": fit.n,
            "number of parameters": fit.n_parameters,
            "residual df": fit.residual_df,
        }
        if not fit.family.is_least_squares:
            summary |= fit.quality()
        else:
            summary |= {
                "R²": fit.r_squared,
                "adjusted R²": fit.adjusted_r_squared,
                "σ": fit.sigma,
                "F": fit.f_statistic,
            }
        summary["AIC"] = fit.aic
        terms |= cells
        measures |= summary
        shown = {name: f"{value:.6g}" for name, value in summary.items() if not np.isnan(value)}
        columns.append((cells, shown | {"family": fit.family.name}))
    names = [*measures, "family"] if len({fit.family.name for fit in chain}) > 1 else list(measures)
    rows = [[cells.get(name, "") for cells, _ in columns] for name in terms]
    rows += [[summary.get(name, "") for _, summary in columns] for name in names]
    return pd.DataFrame(rows, index=[*terms, *names], columns=[fit.model.label for fit in chain])


def vif(fit: LinearFit) -> pd.Series:
    """How much the other columns inflate the variance of each textbook coefficient: 1 / (1 − R²).

    A column that the others repeat exactly has an infinite factor.
    """
    (fit,) = _linear_fits("vif", (fit,))
    labels = fit.textbook.labels[1:]
    if not labels:
        raise InputError(f"{fit.model.label} has no coefficient but the intercept, so vif() has nothing to measure.")
    table, weights = evaluate_labels(labels, fit.sample.points), fit.working[1]  # As in R, from the weighted design.
    table = (table - np.average(table, axis=0, weights=weights)) * np.sqrt(weights)[:, None]
    factor = upper_factor(table / np.maximum(np.linalg.norm(table, axis=0), 1e-300))
    inflation = []
    for index, column in enumerate(factor.T):
        others = np.delete(factor, index, axis=1)
        left = np.square(column - others @ np.linalg.lstsq(others, column)[0]).sum()
        inflation.append(1 / left if left > 1e-24 else np.inf)
    return pd.Series(inflation, index=list(map(write_label, labels)), name="vif", dtype=float)


def orthogonal_coefficients(fit: LinearFit) -> pd.DataFrame:
    """The coefficient table with each polynomial in the orthonormal basis of R's `poly`."""
    (fit,) = _linear_fits("orthogonal_coefficients", (fit,))
    labels, matrix = fit.textbook.labels, fit.textbook.matrix.copy()
    if fit.solution.undetermined.size or any(len(label) > 1 for label in labels):
        raise InputError("orthogonal_coefficients() needs a fit of full rank with no interaction. Use .coefficients.")
    names, found = list(map(write_label, labels)), False
    for basis, place in zip(fit.bases, places(fit.bases), strict=True):
        if (
            isinstance(basis, PiecewiseBasis)
            and len(basis.pieces.series) == 1
            and (basis.width > 1 or len(fit.bases) == 1)
        ):
            factor = upper_factor(design_matrix([basis], fit.sample.points))
            factor *= np.sign(np.diag(factor))[:, None]
            matrix[0, place], found = factor[0, 1:] / factor[0, 0], True
            for degree in range(1, basis.width + 1):
                row = labels.index((Power(basis.x, degree),))
                matrix[row, place], names[row] = factor[degree, 1:], f"poly({basis.x}) {degree}"
    if not found:
        raise InputError(f"{fit.model.label} has no Polynomial term. Use .coefficients.")
    return fit.coefficient_table(matrix, names)
