"""The fit of a sum of terms, in any family."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import fdtrc, ndtr, stdtr

from ...base.arrays import Floats, Points, Table, frozen
from ...base.errors import InputError
from ...base.limits import MAX_DEGREE, number_between, whole_number
from ...base.notation import Equation, Notation
from ...base.notes import counted, listed
from ..bands import FULL_LEVERAGE, BandedFit
from ..bases.basis import Basis
from ..bases.piecewise import PiecewiseBasis
from ..bases.smooth import Curve
from ..bases.symbols import evaluate_labels, write_label
from ..family import Family
from ..model import Model
from ..sample import Sample
from .design import build_design, design_matrix, places
from .engine import Solution, solve
from .report import check_fittable, format_table, format_tests, notes_on
from .sandwich import robust_root
from .term_tests import term_table, wald
from .textbook import TextbookForm, piece_table

_BLOCK_CELLS = 1_000_000
_LONGEST_EQUATION = 40


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(BandedFit):
    """A fit that is linear in its coefficients: polynomials, steps, splines, GAMs and MARS."""

    bases: tuple[Basis, ...]
    solution: Solution

    @classmethod
    def of(cls, model: Model[Any], sample: Sample, bases: Sequence[Basis], **details: Any) -> Self:
        fewest = sum((own.df or 1) if (own := basis.penalty()) else basis.width for basis in bases)
        check_fittable(model, sample, 1 + int(np.ceil(fewest)))
        solution = solve(bases, sample)
        for values in (solution.coefficients, solution.linear_predictor):
            values.flags.writeable = False
        fit = cls(model, sample, (), tuple(bases), solution, **details)
        notes = [*sample.notes, *(note for basis in bases for note in basis.notes), *notes_on(solution, sample)]
        if sample.errors == "model":
            notes += solution.family.notes(sample.y, lambda: fit.pearson_chi_squared, fit.residual_df)
        elif alone := int(np.count_nonzero(fit.leverage > FULL_LEVERAGE)):
            notes.append(
                f"The fit must pass through {counted(alone, 'row')}, whose residuals therefore say nothing. The "
                "robust errors take the model's own variance there."
            )
        object.__setattr__(fit, "notes", tuple(dict.fromkeys(notes)))
        return fit

    @property
    def family(self) -> Family:
        return self.solution.family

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
        return frozen(self.family.link.inverse(self.solution.linear_predictor))

    @cached_property
    def null_deviance(self) -> float:
        if self.sample.offset is None and not self.family.figures():
            return super().null_deviance
        held = replace(self.sample, family=self.family.held())
        return solve((), held).deviance

    @cached_property
    def working(self) -> tuple[Floats, Floats]:
        """Each row's score and information (its working weight) at the fit."""
        return self.family.scorer(self.sample.y, self.sample.weights)(self.solution.linear_predictor)[1:]

    @cached_property
    def pearson_chi_squared(self) -> float:
        if self.family.is_least_squares:
            return self.deviance
        scores, information = self.working
        return float(scores @ (scores / np.maximum(information, 1e-300)))

    @cached_property
    def leverage(self) -> Floats:
        variances = self._by_blocks(self.sample.points, lambda rows: np.square(rows @ self.solution.root).sum(axis=1))
        return frozen(variances * self.working[1])

    @cached_property
    def information(self) -> Floats:
        """X′WX at the fit."""
        return build_design(self.bases, self.sample.points).cross_products(*self.working)[0]

    @cached_property
    def covariance_root(self) -> Floats:
        """Times its transpose, the covariance of the solution's coefficients."""
        root = self.solution.root
        if self.sample.errors == "model":
            return root * np.sqrt(self.dispersion)
        blocks = (design_matrix(self.bases, block) for block in self._blocks(self.sample.points))
        return robust_root(root, blocks, *self.working, self.leverage, self.dispersion)

    @property
    def log_likelihood(self) -> float:
        return self.family.log_likelihood(self.sample.y, self.fitted, self.sample.row_weights, self.deviance)

    @property
    def aic(self) -> float:
        """As R's AIC(), which counts sigma, a gamma's shape or theta as a parameter."""
        return 2 * (self.n_parameters + self.family.own_parameters - self.log_likelihood)

    def selection_score(self) -> tuple[str, float]:
        """The name and value of what `criterion="gcv"` minimises. With a known scale it ranks fits as AIC does."""
        if not self.family.has_scale:
            return "AIC", self.aic
        return "GCV", self.n * self.dispersion / max(self.residual_df, 1e-6)

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.n - 1) / self.residual_df if self.residual_df > 1e-6 else np.nan

    @property
    def f_statistic(self) -> float:
        """F against the intercept alone; NaN where the data chose the model's form."""
        if self.is_adaptive or self.n_parameters <= 1 or not self.sigma > 0:
            return np.nan
        if self.sample.errors == "model":
            return (self.null_deviance - self.deviance) / (self.n_parameters - 1) / self.dispersion
        statistic, df = wald(self, np.eye(len(self.solution.coefficients))[1:])
        return statistic / df

    @property
    def is_adaptive(self) -> bool:
        """Whether the response chose the form of the fit, which makes the usual tests too eager."""
        return any(penalty.is_chosen for basis in self.bases if (penalty := basis.penalty()))

    @property
    def knots(self) -> tuple[float, ...]:
        """The interior knots in use, term after term."""
        return tuple(knot for basis in self.bases if isinstance(basis, PiecewiseBasis | Curve) for knot in basis.knots)

    @property
    def smooths(self) -> pd.DataFrame:
        """Each smoothing spline's effective df, without the intercept, and its penalty weight; a surface has two."""
        titles = [basis.title for basis in self.bases if basis.penalty()]
        rows = [(df, *lams) for df, lams in zip(self.solution.smooth_df, self.solution.smooth_lams, strict=True)]
        return pd.DataFrame(rows, titles, ["df", "lam", "lam_2"][: max(map(len, rows), default=2)], dtype=float)

    @cached_property
    def textbook(self) -> TextbookForm:
        return TextbookForm(self.bases, self.solution, self.sample)

    @property
    def coefficients(self) -> pd.DataFrame:
        """The intercept, then the textbook's basis in order, with standard errors and tests."""
        return self.coefficient_table(self.textbook.matrix, list(map(write_label, self.textbook.labels)))

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance of the estimates in `coefficients`, as R's `vcov`."""
        spread, names = self._spread_of(self.textbook.matrix), list(map(write_label, self.textbook.labels))
        return pd.DataFrame(spread @ spread.T, index=names, columns=names)

    @property
    def tests_terms(self) -> bool:
        """Whether terms can be tested. Wood's test allows for a chosen smoothness; none does for chosen columns."""
        return bool(self.solution.smooth_df) or not self.is_adaptive

    def _spread_of(self, matrix: Floats) -> Floats:
        spread = matrix @ self.covariance_root
        if self.solution.separated:  # The curvature at a point on the way to infinity measures nothing.
            y, family = self.sample.y, self.family
            one_row = family.scorer(y, self.sample.weights)(family.link.of(family.start(y)))[2].min() ** -0.5
            directions, sizes, _ = np.linalg.svd(self.solution.root, full_matrices=False)
            doubts = np.square(matrix @ directions * sizes)
            spread[doubts[:, sizes > 500 * one_row].sum(axis=1) > doubts.sum(axis=1) / 2] = np.nan
        return spread

    def coefficient_table(self, matrix: Floats, names: list[str]) -> pd.DataFrame:
        """The table for the combinations of the coefficients in the rows of `matrix`."""
        estimate, error = matrix @ self.solution.coefficients, np.linalg.norm(self._spread_of(matrix), axis=1)
        statistic = estimate / np.where(error > 0, error, np.nan)
        tail = stdtr(self.residual_df, -np.abs(statistic)) if self.family.has_scale else ndtr(-np.abs(statistic))
        columns = {"estimate": estimate, "std_error": error, "statistic": statistic, "p_value": 2 * tail}
        return pd.DataFrame(columns, index=names)

    def equation(self, digits: int | None = None) -> Equation:
        """The fitted equation, which a notebook typesets. Six significant `digits`, or more if its terms cancel."""
        digits = max(self.textbook.digits_needed, 6) if digits is None else whole_number("digits", digits, 1, 17)
        return self.textbook.equation(digits)

    def short_equation(self, style: Notation) -> str:
        is_short = len(self.textbook.labels) <= _LONGEST_EQUATION
        return self.textbook.write(style, max(self.textbook.digits_needed, 5)) if is_short else ""

    def figures(self) -> dict[str, float]:
        size = "effective parameters" if self.solution.smooth_df else "parameters, with the intercept"
        aic = {} if self.family.is_least_squares or np.isnan(self.aic) else {"AIC": self.aic}
        return {"rows": self.n, size: self.n_parameters, **self.quality(), **aic}

    def jumps(self, x: str) -> tuple[float, ...]:
        return tuple(sorted({knot for basis in self.bases for knot in basis.jumps(x)}))

    def grid(self, x: str, low: float, high: float) -> Floats:
        try:
            knots = np.unique([k for basis in self.bases for k in basis.polynomial_form(x)[0] if low < k <= high])
        except InputError:  # A basis of the user's own may have any shape.
            return np.linspace(low, high, 400)
        grid = np.linspace(low, high, min(90 + 4 * int(self.n_parameters), 400 + 2 * len(knots)))
        jumps = np.array([knot for knot in self.jumps(x) if low < knot <= high])
        corners = jumps if len(knots) > 40 and self.solution.smooth_df else knots
        grid = np.unique(np.concatenate([grid, corners, jumps - 1e-9 * (high - low)]))
        return np.insert(grid, np.searchsorted(grid, jumps), np.nan)

    def basis_table(self, new: Table) -> pd.DataFrame:
        """The textbook's columns at the rows of `new`, with the knots that this fit learned."""
        labels = self.textbook.labels[1:]
        points = self.sample.read_points(new, self.model.predictors)
        return pd.DataFrame(evaluate_labels(labels, points), columns=list(map(write_label, labels)))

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
        return piece_table(self.bases, self.solution, x, self.typical_point(others), span)

    def derivative(self, x: str, at: Any, order: int = 1, others: Mapping[str, Any] | None = None) -> Floats:
        """The slope in `x`, or a higher derivative, at each value of `at`; on the scale of the link.

        At a knot it is that of the piece on the right.
        """
        order = whole_number("order", order, 0, MAX_DEGREE)
        points = self.along(self.numeric(x), at, others)
        found = self._at(points, lambda p: self.solution.determined(design_matrix(self.bases, p, x, order)))
        if order == 1 and x == self.sample.offset_name:
            return found + 1
        return found if order else self._with_offset(found, points)

    def partial_effect(
        self, x: str, at: Any = None, level: float = 0.95, others: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """What the terms in `x` add on the scale of the link, centred on 0 over the data, with a band.

        A predictor that interacts with `x` is typical unless given in `others`, and gets a column that says where.
        """
        level = number_between("level", level, 0, 1, ends=False)
        held = self.typical_point(others)
        table = self._curve_table(x, at, level, others, self.centred_effect(self.predictor(x), held))
        partners = self._partners(x)
        for name, label in self._labels(held, but=x).items():
            if name in partners:
                table.insert(table.shape[1], name, label, allow_duplicates=True)
        return table

    def centred_effect(self, x: str, held: Points) -> Callable[[Points], tuple[Floats, Floats]]:
        """A function from points that are already read to their `partial_effect` and its standard error."""
        origin = self._rows_in(x, held)
        values, counts = np.unique(self.sample.points[x], return_counts=True)
        centre, rows_counted = np.zeros(len(self.solution.coefficients)), 0
        for block in self._blocks({name: np.broadcast_to(v, len(values)) for name, v in held.items()} | {x: values}):
            rows = self._rows_in(x, block) - origin
            own, counts = counts[: len(rows)], counts[len(rows) :]
            own = own * ~np.isnan(self.solution.determined(rows))
            centre, rows_counted = centre + own @ np.nan_to_num(rows), rows_counted + own.sum()
        centre = centre / max(rows_counted, 1) + origin
        return lambda points: self._combine(self._rows_in(x, points) - centre)

    def _rows_in(self, x: str, points: Points) -> Floats:
        """The design, with zeros for the intercept and the terms that lack `x`."""
        rows = np.zeros((len(points[x]), len(self.solution.coefficients)))
        for basis, place in zip(self.bases, places(self.bases), strict=True):
            if x in basis.predictors:
                rows[:, place] = basis.columns(points)
        return rows

    def _partners(self, x: str) -> set[str]:
        """The predictors that share a column with `x`."""
        groups = [{symbol.x for symbol in label} for label in self.textbook.labels]
        groups += [set(basis.predictors) for basis in self.bases if basis.penalty()]
        return {name for group in groups if x in group for name in group}

    def changes(self, start: Points, ends: Points) -> tuple[Floats, Floats]:
        first = design_matrix(self.bases, start)
        estimate, error = self._by_blocks(ends, lambda rows: np.column_stack(self._combine(rows - first))).T
        return self._with_offset(estimate, ends) - self._with_offset(np.zeros(1), start), error

    def link(self, points: Points) -> Floats:
        """The mean on the scale of the link."""
        return self._with_offset(self._by_blocks(points, self.solution.determined), points)

    def mean(self, points: Points) -> Floats:
        return self.family.link.inverse(self.link(points))

    def link_with_error(self, points: Points) -> tuple[Floats, Floats]:
        estimate, error = self._by_blocks(points, lambda rows: np.column_stack(self._combine(rows))).T
        return self._with_offset(estimate, points), error

    def _with_offset(self, link: Floats, points: Points) -> Floats:
        """A chart's points may leave the offset out, which then stands at its median."""
        if (name := self.sample.offset_name) is None:
            return link
        return link + (points[name] if name in points else self.typical(name))

    def _blocks(self, points: Points) -> Iterator[Points]:
        step, rows = _BLOCK_CELLS // len(self.solution.coefficients), len(next(iter(points.values())))
        return ({name: v[start : start + step] for name, v in points.items()} for start in range(0, rows or 1, step))

    def _by_blocks(self, points: Points, compute: Callable[[Floats], Floats]) -> Floats:
        return np.concatenate([compute(design_matrix(self.bases, block)) for block in self._blocks(points)])

    def _errors(self, rows: Floats) -> Floats:
        spread = rows @ self.covariance_root
        return np.sqrt(np.einsum("ij,ij->i", spread, spread))

    def _combine(self, rows: Floats) -> tuple[Floats, Floats]:
        estimate = self.solution.determined(rows)
        return estimate, np.where(np.isnan(estimate), np.nan, self._errors(rows))

    def _change_by_term(self, x: str, start: Points, end: Points) -> pd.DataFrame:
        points = {name: np.r_[start[name], end[name]] for name in start}
        rows = {}
        columns = evaluate_labels(self.textbook.labels, points).T
        for label, beta, (at_a, at_b) in zip(self.textbook.labels, self.textbook.estimates, columns, strict=True):
            if any(symbol.x == x for symbol in label):
                rows[write_label(label)] = beta, at_a, at_b, at_b - at_a, beta * (at_b - at_a)
        for basis, place in zip(self.bases, places(self.bases), strict=True):
            if basis.penalty() and x in basis.predictors:
                change = np.diff(basis.columns(points), axis=0)[0] @ self.solution.coefficients[place]
                rows[basis.title] = np.nan, np.nan, np.nan, np.nan, change
        names = ["coefficient", "at_a", "at_b", "change", "contribution"]
        return pd.DataFrame(list(rows.values()), index=list(rows), columns=names)

    def _summary_lines(self) -> list[str]:
        lines = [""]
        if self.tests_terms and not self.is_exact and len(tests := term_table(self)):
            lines += [format_tests(tests), ""]
        lines += [format_table(self.coefficients), ""]
        lines += [f"{title}: {df:.2f} effective df" for title, df in self.smooths["df"].items()]
        if self.sample.errors == "robust":
            lines.append("Standard errors are robust (HC3).")
        left = f"on {self.residual_df:.6g} degrees of freedom"
        if not self.family.is_least_squares:
            what = repr(self.classes[1]) if self.classes else f"the mean ({self.family.name})"
            figures = {name: value for name, value in self.quality().items() if name != "deviance"} | {"AIC": self.aic}
            rest = "".join(f"; {name} {value:.6g}" for name, value in figures.items() if not np.isnan(value))
            return [*lines, f"{self.link_name.capitalize()} of {what}. Deviance {self.deviance:.6g} {left}{rest}"]
        lines.append(f"Residual standard error {self.sigma:.4g} {left}")
        lines.append(f"R² {self.r_squared:.4f}, adjusted {self.adjusted_r_squared:.4f}; AIC {self.aic:.6g}")
        if not np.isnan(statistic := self.f_statistic):
            df = self.n_parameters - 1, self.residual_df
            lines.append(f"F {statistic:.6g} on {df[0]:.4g} and {df[1]:.6g} df, p-value {fdtrc(*df, statistic):.3g}")
        return lines
