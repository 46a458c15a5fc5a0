"""One smoothing spline alone, in time that grows only as the number of knots.

The usual equations (X'WX + λQ'R⁻¹Q)c = X'Wy lose every digit where knots nearly coincide. These, in which f″ is an
unknown too, do not:

    [ X'WX   √λ Q' ] [ c    ]   [ X'Wy ]
    [ √λ Q   −R    ] [ √λ γ ] = [ 0    ]
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from ...base.arrays import Floats, Integers
from ..bases.local_columns import Entries, LocalColumns
from ..bases.penalty import BandedForm
from ..bases.smooth import Curve
from .criteria import Profile, Scale
from .solver import Solver, Step, semidefinite_factor

_NUDGE = 1e-30


class _Band:
    """The parts of the equations that do not depend on the data, in LAPACK's storage for a banded LU."""

    def __init__(self, form: BandedForm, columns: LocalColumns) -> None:
        self.unpenalised, self.size = form.unpenalised, len(form.order)
        self.of_c, self.of_gamma = form.order[: columns.count], form.order[columns.count :]
        (q_row, q_column, q), (r_row, r_column, r) = form.q, form.r
        gaps = np.ptp(self.of_c[columns.active], axis=1), np.abs(self.of_gamma[q_row] - self.of_c[q_column])
        self.reach = int(max(gap.max() for gap in gaps))
        # Scale γ so that R has a unit diagonal.
        unit = np.bincount(r_row, r * (r_row == r_column)) ** -0.5
        q, r = q * unit[q_row], r * unit[r_row] * unit[r_column]
        self.q = self.stored(self.of_gamma[q_row], self.of_c[q_column], q)
        self.q += self.stored(self.of_c[q_column], self.of_gamma[q_row], q)
        self.r_entries = self.of_gamma[r_row], self.of_gamma[r_column], r
        self.r = self.stored(*self.r_entries)
        self.penalty_diagonal = np.bincount(q_column, q * q)

    def stored(self, rows: Integers, columns: Integers, values: Floats) -> Floats:
        height = 3 * self.reach + 1
        cells = columns * (height - 1) + rows + 2 * self.reach
        return np.bincount(cells, values, self.size * height).reshape(self.size, height).T


def _quadratic_form(matrix: Entries, vector: Floats) -> float:
    rows, columns, values = matrix
    return float(values @ (vector[rows] * vector[columns]))


class _BandedProfile(Profile):
    def __init__(self, band: _Band, columns: LocalColumns, y: Floats, weights: Floats | None, scale: Scale) -> None:
        self.band, self.scale, self.unpenalised, self.size = band, scale, band.unpenalised, columns.count
        weighted_y = y if weights is None else y * weights
        self.n, self.total = len(y), float(y @ weighted_y)
        rows, across, values = self.gram = columns.own_products(columns.weighted(weights))
        self.moments = columns.matrix.T @ weighted_y
        self._unit = values.sum() / self.size  # Pivoting compares sizes, so X'WX is brought to about 1.
        self._stored_gram = band.stored(band.of_c[rows], band.of_c[across], values / self._unit)
        diagonal = np.maximum(self._stored_gram[2 * band.reach, band.of_c], 1e-6) * self._unit
        self.weakest, self.strongest = np.log((diagonal / band.penalty_diagonal).min()), np.log(values.sum() / 500)
        self._target = np.zeros(band.size)
        self._target[band.of_c] = self.moments / self._unit
        self._columns, self._y = columns, y
        self._df: dict[float, float] = {}

    def _matrix(self, log_lam: float) -> Floats:
        return np.sqrt(np.exp(log_lam) / self._unit) * self.band.q + (self._stored_gram - self.band.r)

    def _solve(self, log_lam: float, target: Floats) -> tuple[Floats, float]:
        """The solution, and REML's log determinant."""
        reach = self.band.reach
        factors, _, solution, _ = lapack.dgbsv(reach, reach, self._matrix(log_lam), target, overwrite_ab=True)
        log_determinant = np.log(np.abs(factors[2 * reach])).sum() + self.size * np.log(self._unit)
        return solution, log_determinant - (self.size - self.unpenalised) * log_lam

    def _trace(self, log_lam: float) -> float:
        """The df is the slope of the log determinant in the scale of X'WX, which an imaginary nudge gives exactly."""
        if log_lam not in self._df:
            reach, matrix = self.band.reach, self._matrix(log_lam) + _NUDGE * 1j * self._stored_gram
            pivots = lapack.zgbtrf(matrix, reach, reach, overwrite_ab=True)[0][2 * reach]
            self._df[log_lam] = float((pivots.imag / pivots.real).sum() / _NUDGE)
        return self._df[log_lam]

    def estimates(self, log_lam: float) -> tuple[Floats, float]:
        """c and γ, each in its place; and the log determinant."""
        solution, complexity = self._solve(log_lam, self._target)
        solution[self.band.of_gamma] *= np.sqrt(self._unit / np.exp(log_lam))
        return solution, complexity

    def covariance(self, log_lam: float) -> Floats:
        identity = np.zeros((self.band.size, self.size), order="F")
        identity[self.band.of_c, np.arange(self.size)] = 1 / self._unit
        return self._solve(log_lam, identity)[0][self.band.of_c]

    def model_df(self, log_lam: Floats) -> Floats:
        return np.array([self._trace(each) for each in log_lam.tolist()])

    def row_keys(self) -> NDArray[np.complex128]:
        return self._y + 1j * self._columns.combined(np.arange(self.size, dtype=float))

    def own_df(self, log_lam: Floats) -> Floats:
        return self.model_df(log_lam) - 1

    def residual_squares(self, log_lam: Floats) -> Floats:
        fits = (self._solve(each, self._target)[0][self.band.of_c] for each in log_lam)
        return np.array([self.total - 2 * c @ self.moments + _quadratic_form(self.gram, c) for c in fits])

    def evidence(self, log_lam: Floats) -> tuple[Floats, Floats]:
        solutions, complexities = zip(*(self._solve(each, self._target) for each in log_lam), strict=True)
        return self.total - self._unit * (np.array(solutions) @ self._target), np.array(complexities)


@dataclass(eq=False)
class _BandedStep(Step):
    profile: _BandedProfile
    log_lam: float

    def __post_init__(self) -> None:
        self.estimates, self.complexity = self.profile.estimates(self.log_lam)
        self.lams = np.exp([self.log_lam])
        self.n_parameters = float(self.profile.model_df(np.array([self.log_lam]))[0])
        self.smooth_df = (self.n_parameters - 1,)

    @cached_property
    def root(self) -> Floats:
        return _with_intercept(semidefinite_factor(self.profile.covariance(self.log_lam))[0].T)


def _with_intercept(c: Floats) -> Floats:
    """A spline's functions add up to 1, so the intercept can stand in for the first."""
    return np.concatenate([c[:1], c[1:] - c[0]])


class BandedSolver(Solver):
    def __init__(self, curve: Curve, columns: LocalColumns, scale: Scale) -> None:
        self._band, self._columns, self._scale = _Band(curve.banded_form(), columns), columns, scale
        self.smoothness, self.owners = [curve.smoothness], np.zeros(1, dtype=int)
        self.undetermined = np.empty((columns.count, 0))

    def profile(self, y: Floats, weights: Floats | None) -> _BandedProfile:
        return _BandedProfile(self._band, self._columns, y, weights, self._scale)

    def solve(self, y: Floats, weights: Floats | None, lams: Floats | None = None, rounds: int = 1) -> Step:
        profile, (smoothness,) = self.profile(y, weights), self.smoothness
        lam = smoothness.lam if rounds or lams is None else lams[0]
        return _BandedStep(profile, profile.log_weight(smoothness) if lam is None else float(np.log(lam)))

    def coefficients(self, estimates: Floats) -> Floats:
        return _with_intercept(estimates[self._band.of_c])

    def roughness(self, estimates: Floats) -> Floats:
        return np.array([_quadratic_form(self._band.r_entries, estimates)])
