"""The fit of a sum of terms, by least squares or on the logit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, stdtr

from ...base.arrays import Floats, Points, Table
from ...base.errors import InputError
from ...base.limits import MAX_DEGREE, number_between, whole_number
from ...base.notation import Equation
from ...base.notes import listed
from ..bands import BandedFit
from ..bases.basis import Basis
from ..bases.piecewise import PiecewiseBasis
from ..bases.symbols import evaluate_labels, write_label
from ..difference import Difference
from ..model import Model
from ..sample import Sample
from .design import build_design, design_matrix, places
from .engine import Solution, solve_least_squares, solve_logistic
from .report import check_fittable, notes_on, summary_lines
from .textbook import TextbookForm, column_means, piece_table

_BLOCK_CELLS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(BandedFit):
    """A fit that is linear in its coefficients: polynomials, steps, splines, GAMs and MARS."""

    bases: tuple[Basis, ...]
    solution: Solution

    @classmethod
    def of(cls, model: Model[Any], sample: Sample, bases: Sequence[Basis], **details: Any) -> Self:
        penalties = [(place, own) for b, place in zip(bases, places(bases), strict=True) if (own := b.penalty())]
        check_fittable(model, sample, 1 + sum(1 if basis.penalty() else basis.width for basis in bases))
        solve = solve_logistic if sample.classes else solve_least_squares
        solution = solve(build_design(bases, sample.points), sample.y, penalties)
        notes = [
            *sample.notes,
            *(note for basis in bases for note in basis.notes),
            *notes_on(solution, sample),
        ]
        return cls(model, sample, tuple(dict.fromkeys(notes)), tuple(bases), solution, **details)

    @property
    def n_parameters(self) -> float:
        return self.solution.n_parameters

    @property
    def residual_df(self) -> float:
        return self.n - self.n_parameters

    @property
    def deviance(self) -> float:
        return self.solution.deviance

    @cached_property
    def fitted(self) -> Floats:
        return self._from_link(self.solution.linear_predictor.copy())

    @property
    def log_likelihood(self) -> float:
        if self.classes:
            return -self.deviance / 2
        return -self.n / 2 * float(np.log(2 * np.pi * self.deviance / self.n) + 1) if self.deviance else np.inf

    @property
    def aic(self) -> float:
        """As R's AIC(), which counts sigma as a parameter."""
        return 2 * (self.n_parameters + (not self.classes) - self.log_likelihood)

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.n - 1) / self.residual_df if self.residual_df > 1e-6 else np.nan

    @property
    def f_statistic(self) -> float:
        """F against the intercept alone; NaN where the data chose the model's form."""
        if self.is_adaptive or self.n_parameters <= 1 or not self.sigma > 0:
            return np.nan
        return (float(self.sample.y.var()) * self.n - self.deviance) / (self.n_parameters - 1) / self.sigma**2

    @property
    def is_adaptive(self) -> bool:
        """Whether the response chose the form of the fit, which makes the usual tests too eager."""
        return any(penalty.is_chosen for basis in self.bases if (penalty := basis.penalty()))

    @property
    def knots(self) -> tuple[float, ...]:
        """The interior knots in use, term after term."""
        return tuple(knot for basis in self.bases if isinstance(basis, PiecewiseBasis) for knot in basis.knots)

    @property
    def smooths(self) -> pd.DataFrame:
        """Each smoothing spline's effective df, without the intercept, and its penalty weight."""
        titles = [basis.title for basis in self.bases if basis.penalty()]
        return pd.DataFrame({"df": self.solution.smooth_df, "lam": self.solution.smooth_weights}, index=titles)

    @cached_property
    def textbook(self) -> TextbookForm:
        return TextbookForm(self.bases, self.solution, self.sample)

    @property
    def coefficients(self) -> pd.DataFrame:
        """The intercept, then the textbook's basis in order, with standard errors and tests."""
        return self.coefficient_table(self.textbook.matrix, list(map(write_label, self.textbook.labels)))

    def coefficient_table(self, matrix: Floats, names: list[str]) -> pd.DataFrame:
        """The table for the combinations of the coefficients in the rows of `matrix`."""
        estimate, error = matrix @ self.solution.coefficients, self._errors(matrix)
        if self.solution.separated:  # The curvature at a point on the way to infinity measures nothing.
            error[error > 1e3 * np.linalg.norm(matrix, axis=1)] = np.nan
        statistic = estimate / np.where(error > 0, error, np.nan)
        tail = ndtr(-np.abs(statistic)) if self.classes else stdtr(self.residual_df, -np.abs(statistic))
        columns = {"estimate": estimate, "std_error": error, "statistic": statistic, "p_value": 2 * tail}
        return pd.DataFrame(columns, index=names)

    def equation(self, digits: int | None = None) -> Equation:
        """The fitted equation, which a notebook typesets. Six significant `digits`, or more if its terms cancel."""
        digits = max(self.textbook.digits_needed, 6) if digits is None else whole_number("digits", digits, 1, 17)
        return self.textbook.equation(digits)

    def basis_table(self, new: Table) -> pd.DataFrame:
        """The textbook's columns at the rows of `new`, with the knots that this fit learned."""
        labels = self.textbook.labels[1:]
        return pd.DataFrame(evaluate_labels(labels, self.read(new)), columns=list(map(write_label, labels)))

    def pieces(self, x: str | None = None, others: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """The polynomial on each interval of `x`: its ends, then the coefficient of each power."""
        if x is None:
            numeric = [name for name in self.model.predictors if not self.is_factor(name)]
            if len(numeric) != 1:
                raise InputError(
                    f"Say which numeric predictor to follow, as x. The model has {listed(numeric) or 'none'}."
                )
            x = numeric[0]
        values = self.sample.columns[self.numeric(x)].values
        span = np.array([values.min(), values.max()])
        return piece_table(self.bases, self.solution, x, self.along(x, span[0], others), span)

    def derivative(self, x: str, at: Any, order: int = 1, others: Mapping[str, Any] | None = None) -> Floats:
        """The slope in `x`, or a higher derivative, at each value of `at`; on the logit for a logistic fit.

        At a knot it is that of the piece on the right.
        """
        order = whole_number("order", order, 0, MAX_DEGREE)
        points = self.along(self.numeric(x), at, others)
        return self._at(points, lambda p: self.solution.determined(design_matrix(self.bases, p, x, order)))

    def partial_effect(self, x: str, at: Any = None, level: float = 0.95) -> pd.DataFrame:
        """What the terms in `x` add to the mean or the logit, centred on 0 over the data, with a band."""
        column = self.sample.columns[self.predictor(x)]
        if at is None and self.is_factor(x):
            at = [column.label(value) for value in column.levels()]
        elif at is None:
            at = np.linspace(column.values.min(), column.values.max(), 200)
        rows = design_matrix(self.bases, self.along(x, at))
        rows[:, 0] = 0
        for basis, place in zip(self.bases, places(self.bases), strict=True):
            rows[:, place] = rows[:, place] - column_means(basis, self.sample) if x in basis.predictors else 0
        estimate, error = self._combine(rows)
        reach = self.critical_value(number_between("level", level, 0, 1, ends=False)) * error
        table = {
            "estimate": estimate,
            "std_error": error,
            "lower": estimate - reach,
            "upper": estimate + reach,
        }
        return pd.DataFrame(table, index=pd.Index(np.atleast_1d(at), name=x))

    def link(self, points: Points) -> Floats:
        """The mean, or the logit."""
        return self._by_blocks(points, self.solution.determined)

    def mean(self, points: Points) -> Floats:
        return self._from_link(self.link(points))

    def link_with_error(self, points: Points) -> tuple[Floats, Floats]:
        estimate, error = self._by_blocks(points, lambda rows: np.column_stack(self._combine(rows))).T
        return estimate, error

    def _from_link(self, link: Floats) -> Floats:
        return expit(link) if self.classes else link

    def _by_blocks(self, points: Points, compute: Callable[[Floats], Floats]) -> Floats:
        step, rows = _BLOCK_CELLS // len(self.solution.coefficients), len(next(iter(points.values())))
        blocks = ({name: v[start : start + step] for name, v in points.items()} for start in range(0, rows or 1, step))
        return np.concatenate([compute(design_matrix(self.bases, block)) for block in blocks])

    def _errors(self, rows: Floats) -> Floats:
        spread = rows @ self.solution.root
        return np.sqrt(np.einsum("ij,ij->i", spread, spread)) * (1 if self.classes else self.sigma)

    def _combine(self, rows: Floats) -> tuple[Floats, Floats]:
        estimate = self.solution.determined(rows)
        return estimate, np.where(np.isnan(estimate), np.nan, self._errors(rows))

    def _difference(self, blank: Difference, points: Points) -> Difference:
        ends = design_matrix(self.bases, points)
        (estimate,), (error,) = self._combine(ends[1:] - ends[:1])
        rows = {}
        columns = evaluate_labels(self.textbook.labels, points).T
        for label, beta, (at_a, at_b) in zip(self.textbook.labels, self.textbook.estimates, columns, strict=True):
            if any(symbol.x == blank.x for symbol in label):
                rows[write_label(label)] = beta, at_a, at_b, at_b - at_a, beta * (at_b - at_a)
        for basis, place in zip(self.bases, places(self.bases), strict=True):
            if basis.penalty() and blank.x in basis.predictors:
                change = (ends[1, place] - ends[0, place]) @ self.solution.coefficients[place]
                rows[basis.title] = np.nan, np.nan, np.nan, np.nan, change
        names = ["coefficient", "at_a", "at_b", "change", "contribution"]
        terms = pd.DataFrame(list(rows.values()), index=list(rows), columns=names)
        scale = "logit" if self.classes else "response"
        return blank.measured(estimate, error, self.critical_value(blank.level), scale=scale, terms=terms)

    def _summary_lines(self) -> list[str]:
        return summary_lines(self)
