"""One predictor's partial effect in an additive model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...charts.chart import Chart
from ...charts.layers import Path, histogram
from ...charts.markup import Markup, table
from ...charts.palette import FIT
from ...charts.span import Span
from ...compute.linear.fit import LinearFit
from ...compute.sample import Sample
from ...compute.terms.term import Term
from ..views.curve_view import curve_paths, jitter, level_paths
from ..views.small_axes import with_few_dates

_ROOM_FOR_NAMES = {"wide": 44, "half": 22, "third": 12}
_HISTOGRAM_HEIGHT = 0.1


class Effect(NamedTuple):
    """Along a `grid`, rows of estimates, lower and upper limits; and the standard errors."""

    grid: Floats
    rows: Floats
    errors: Floats


class EffectPanel:
    """A `chart` of the effect and its band, over a histogram of the rows. Levels with long names are numbered.

    A cyclic smooth shows its first period, with the later rows folded onto it.
    """

    def __init__(self, term: Term, sample: Sample, shape: str) -> None:
        self.column = column = sample.columns[term.x]
        self._across, self._ends = column.values, np.array([column.values.min(), column.values.max()])
        if period := getattr(term, "period", None):
            start = self._ends[0]
            self._across, self._ends = start + (column.values - start) % period, np.array([start, start + period])
        self.levels = list(map(column.label, column.levels())) if term.is_factor or column.is_text else None
        span = Span.of_column(replace(column, values=self._ends))
        names = [str(level) for level in self.levels or ()]
        longest = max(map(len, names), default=0)
        self._is_numbered = longest > 2 and len(names) * longest > _ROOM_FOR_NAMES[shape]
        if self.levels is not None:
            span = Span.of_levels(column.name, [*range(1, len(self.levels) + 1)] if self._is_numbered else self.levels)
            self._across = column.positions(column.levels()) + jitter(sample.n, 0.25)
        self.chart = Chart(with_few_dates(span, shape), Span("", 0, 1), shape)
        self.histogram, self.cloud = self.chart.paths(keep=True), self.chart.cloud(sample.n, keep=False)
        self.lines = self.chart.paths()

    def grid(self, fit: LinearFit) -> Floats:
        """Where the effect is drawn, in the column's coding."""
        return self.column.levels() if self.levels else fit.grid(self.column.name, *self._ends)

    def effect(self, fit: LinearFit) -> Effect:
        """`fit.partial_effect` without its table, which would cost a drag more than the fit does."""
        name, grid = self.column.name, self.grid(fit)
        found = fit.centred_effect(name, {name: self.column.values[:1]})({name: np.nan_to_num(grid, nan=grid[0])})
        estimate, errors = np.where(np.isnan(grid), np.nan, found)
        reach = fit.critical_value(0.95) * errors
        return Effect(grid, np.array([estimate, estimate - reach, estimate + reach]), errors)

    def set_height(self, span: Span) -> None:
        self.chart.set_spans(y=span)
        if self.levels:
            counts, edges = np.histogram(self._across, np.arange(len(self.levels) + 1) - 0.5)
        else:
            counts, edges = np.histogram(self._across, min(len(np.unique(self._across)), 20))
        self.histogram.show(histogram(counts, edges, span, _HISTOGRAM_HEIGHT))

    def paths(self, grid: Floats, rows: Floats, colour: str = FIT) -> list[Path]:
        """The line and band of rows of estimates, lower and upper limits."""
        return level_paths(rows, colour) if self.levels else curve_paths(grid, rows, colour)

    def show(self, effect: Effect) -> None:
        self.lines.show(*self.paths(effect.grid, effect.rows))

    def show_points(self, heights: Floats | None) -> None:
        if heights is None:
            self.cloud.clear()
        else:
            self.cloud.show(self._across, heights)

    def level_key(self) -> str:
        """The key to numbered levels, as a line of text."""
        pairs = ", ".join(f"{number} = {level}" for number, level in enumerate(self.levels or (), 1))
        return f"{self.column.name}: {pairs}" if self._is_numbered else ""

    def level_table(self, effect: Effect) -> Markup:
        """The key to numbered levels, with their effects."""
        if not self._is_numbered:
            return Markup()
        rows = zip(self.levels or (), range(1, len(effect.grid) + 1), effect.rows[0], effect.errors, strict=True)
        return table([self.column.name, "at", "effect", "SE"], list(rows), digits=3)


def bulk(heights: Iterable[Floats]) -> Sequence[float]:
    """The ends of each set of points, but for its most extreme one in a hundred."""
    return [end for own in heights for end in np.quantile(own, [0.005, 0.995], method="nearest").tolist()]
