"""Test each term of a fit as a whole, and its non-linear part."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
from scipy.linalg import block_diag, null_space
from scipy.special import chdtrc, fdtrc

from ...base.arrays import Floats
from ..bases.basis import Basis, Indicators, Product
from ..bases.smooth import WithinGroup
from ..sample import Sample
from .design import places
from .engine import Solution
from .textbook import TextbookForm

_COLUMNS = ["df", "statistic", "p_value", "nonlinear_df", "nonlinear_statistic", "nonlinear_p_value"]
_NODES, _MASSES = np.polynomial.legendre.leggauss(40)


class Tested(Protocol):
    """What the tests read of a `LinearFit`."""

    @property
    def sample(self) -> Sample: ...
    @property
    def bases(self) -> tuple[Basis, ...]: ...
    @property
    def solution(self) -> Solution: ...
    @property
    def covariance_root(self) -> Floats: ...
    @property
    def information(self) -> Floats: ...
    @property
    def is_exact(self) -> bool: ...
    @property
    def textbook(self) -> TextbookForm: ...
    @property
    def residual_df(self) -> float: ...


class Test(NamedTuple):
    df: float = np.nan
    statistic: float = np.nan
    p_value: float = np.nan


def uses_f(fit: Tested) -> bool:
    """F under least squares and χ² otherwise, as in rms; but beside a smooth, F for any estimated scale, as in mgcv."""
    family = fit.sample.family
    return family.is_least_squares or (family.has_scale and bool(fit.solution.smooth_df))


def term_table(fit: Tested) -> pd.DataFrame:
    """A row for each smooth, and for each predictor or interaction of the other terms."""
    rows = {}
    for index, basis in enumerate(fit.bases):
        if basis.penalty():
            rows[basis.title] = _smooth_row(fit, index)
        elif basis.width and (title := ":".join(basis.predictors)) not in rows:
            rows[title] = _parametric_row(fit, basis.predictors)
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="term"), _COLUMNS, dtype=float)
    if fit.is_exact:  # The tests would compare one rounding error with another.
        table[[name for name in table if not name.endswith("df")]] = np.nan
    table.attrs["test"] = "F" if uses_f(fit) else "χ²"
    return table


def wald(fit: Tested, contrasts: Floats) -> tuple[float, int]:
    """Wald's χ² and its df, for the hypothesis that these rows times the coefficients are 0, where determined."""
    if fit.solution.undetermined.size:
        mixtures, overlaps, _ = np.linalg.svd(contrasts @ fit.solution.undetermined)
        contrasts = mixtures[:, np.count_nonzero(overlaps > 1e-7) :].T @ contrasts
    spread = contrasts @ fit.covariance_root
    if not len(contrasts) or not np.isfinite(spread).all() or not spread.any():
        return np.nan, len(contrasts)
    whitened = np.linalg.lstsq(spread, contrasts @ fit.solution.coefficients)[0]
    return float(whitened @ whitened), len(contrasts)


def _tail(fit: Tested, chi_squared: Floats | float, df: float) -> Floats:
    return fdtrc(df, fit.residual_df, chi_squared / df) if uses_f(fit) else chdtrc(df, chi_squared)


def _parametric_row(fit: Tested, names: tuple[str, ...]) -> tuple[float, ...]:
    """As in rms, a term is tested together with the interactions that contain it."""
    placed = zip(fit.bases, places(fit.bases), strict=True)
    tested = [(basis, place) for basis, place in placed if set(names) <= set(basis.predictors) and basis.width]
    tested = [(basis, place) for basis, place in tested if not basis.penalty()]

    def test(blocks: list[Floats]) -> Test:
        contrasts = np.zeros((sum(map(len, blocks)), len(fit.solution.coefficients)))
        contrasts[:, np.r_[tuple(place for _, place in tested)]] = block_diag(*blocks)
        if fit.solution.smooth_df:  # Where each group has its own curve, groups are compared in those curves' means.
            contrasts += contrasts @ fit.textbook.centring
        chi_squared, df = wald(fit, contrasts)
        if not df:
            return Test()
        return Test(df, chi_squared / df if uses_f(fit) else chi_squared, float(_tail(fit, chi_squared, df)))

    lines = [line for basis, _ in tested if (line := _straight(basis, names, fit.sample)) is not None]
    curved = test([null_space(line.T).T for line in lines]) if len(lines) == len(tested) else Test()
    return *test([np.eye(basis.width) for basis, _ in tested]), *curved


def _straight(basis: Basis, names: Collection[str], sample: Sample) -> Floats | None:
    """The coefficients that make the basis a line in each of the named predictors; None if none do, as for steps."""
    if isinstance(basis, Indicators) or not set(names) & set(basis.predictors):
        return np.eye(basis.width)
    if isinstance(basis, Product):
        left, right = _straight(basis.left, names, sample), _straight(basis.right, names, sample)
        return None if left is None or right is None else np.kron(right, left)
    if len(basis.predictors) > 1:
        return None
    distinct = np.unique(sample.points[basis.predictors[0]])
    x = np.r_[distinct[:: len(distinct) // 2_000 + 1], np.linspace(distinct[0], distinct[-1], 200)]
    columns, line = basis.columns({basis.predictors[0]: x}), (x - x.mean()) / x.std()
    columns = np.nan_to_num(columns - columns.mean(axis=0))
    coefficients = np.linalg.lstsq(columns, line)[0]
    if np.abs(columns @ coefficients - line).max() > 1e-6:
        return None
    return coefficients[:, None] / np.linalg.norm(coefficients)


def _smooth_row(fit: Tested, index: int) -> tuple[float, ...]:
    basis, spans, information = fit.bases[index], places(fit.bases), fit.information
    place, identity = spans[index], np.eye(len(information))
    # The term is measured apart from the intercept, and from its own group or margins.
    margins = [own for other, own in zip(fit.bases, spans, strict=True) if {*other.predictors} < {*basis.predictors}]
    apart_from = np.hstack([identity[:, own] for own in (slice(1), *margins)])
    influence = fit.solution.root @ (fit.solution.root.T @ information)
    df = float(np.trace(2 * influence[place, place] - influence[place] @ influence[:, place]))
    whole = _wood(fit, place, apart_from, df)
    curve = basis.smooth if isinstance(basis, WithinGroup) else basis
    if (line := _straight(curve, curve.predictors, fit.sample)) is None:
        return *whole, *Test()
    return *whole, *_wood(fit, place, np.hstack([apart_from, identity[:, place] @ line]), df - 1)


def _wood(fit: Tested, place: slice, apart_from: Floats, df: float) -> Test:
    """Wood's (2013) test of a penalised term: Wald's, along only as many directions as the penalty leaves it.

    A fractional df takes in part of the next direction. Its sign is arbitrary, so the two signs' p-values are averaged.
    """
    overlap = apart_from.T @ fit.information
    shared = np.linalg.lstsq(overlap @ apart_from, overlap[:, place], rcond=1e-12)[0]
    sizes, axes = np.linalg.eigh(fit.information[place, place] - overlap[:, place].T @ shared)
    to_curve = (axes * np.sqrt(np.maximum(sizes, 0))).T
    if not np.isfinite(spread := to_curve @ fit.covariance_root[place]).all() or not spread.any():
        return Test()
    directions, errors, _ = np.linalg.svd(spread, full_matrices=False)
    rank = int(np.count_nonzero(errors > 1e-7 * errors[0]))
    df = min(max(df, 1), rank)
    whole, part = int(df), df % 1
    z = np.append((to_curve @ fit.solution.coefficients[place] @ directions)[:rank] / errors[:rank], 0)
    middle = z[:whole] @ z[:whole] + part * z[whole] ** 2
    cross = np.sqrt(2 * part * (1 - part)) * z[whole - 1] * z[whole]
    # Under the null that is a χ² on whole + 1 df, times a factor that depends only on the direction of z.
    nodes, masses = (_NODES + 1) / 2, _MASSES / 2
    last_two = (1 + part + np.sqrt(1 - part**2) * np.cos(np.pi * nodes)) / 2
    rest = nodes[:, None] ** 2 if whole > 1 else np.zeros((1, 1))
    rest_masses = masses * nodes ** (whole - 2) if whole > 1 else np.ones(1)
    factors = rest + (1 - rest) * last_two
    tails = sum(_tail(fit, max(middle + sign * cross, 0) / factors, whole + 1) for sign in (1, -1)) / 2
    return Test(df, middle / df if uses_f(fit) else middle, float(rest_masses @ tails @ masses / rest_masses.sum()))
