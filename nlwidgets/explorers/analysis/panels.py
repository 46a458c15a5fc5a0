"""The charts of `DiagnosticsExplorer`. In each, every row has a spot, where it can be clicked and ringed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Integers
from ...charts.chart import SHAPES, Chart
from ...charts.layers import Path, band
from ...charts.palette import DATA, FIT, HANDLE, SECOND_FIT, TRUTH
from ...charts.span import Span
from .row_checks import Bins, RowChecks, normal_scores, share_limits, trend

_CROWD, _STANDING_OUT = 3_000, 15
_COOK_LEVELS = 0.5, 1.0


class Marks:
    """A ring on the picked row and a cross on each that is left out. A click gives the nearest rows to `on_pick`."""

    def __init__(self, chart: Chart, on_pick: Callable[[Integers], None]) -> None:
        self.chart, self._on_pick, self.spots = chart, on_pick, np.empty((2, 0))
        self.crosses = chart.dots(TRUTH, "cross", 90)
        self.ring = chart.dots(HANDLE, size=200, hollow=True)
        self._centre = chart.dots(DATA, size=30)  # In a crowd the row's own point is faint.
        chart.on_click(self._clicked)

    def show(self, picked: int, left_out: Integers) -> None:
        self.ring.show(*self.spots[:, picked])
        self._centre.show(*self.spots[:, [] if picked in left_out else [picked]])
        self.crosses.show(*self.spots[:, left_out])

    def _clicked(self, x: float, y: float) -> None:
        (width, height), chart = SHAPES[self.chart.shape], self.chart
        gaps = np.hypot((self.spots[0] - x) / chart.x.width * width, (self.spots[1] - y) / chart.y.width * height)
        if np.isfinite(gaps).any():
            self._on_pick(np.flatnonzero(gaps == np.nanmin(gaps)))


class Panel:
    """A subclass says where rows stand, and what else is drawn."""

    hint = ""
    """How to read it."""

    def __init__(self, title: str, shape: str, rows: int, on_pick: Callable[[Integers], None]) -> None:
        self.chart = Chart(Span("", 0, 1), Span("", 0, 1), shape, title)
        self.cloud = self.chart.cloud(rows, keep=False)
        self.dots = self.chart.dots(DATA, size=30)
        self.guides, self.lines = self.chart.paths(1.5, "dashed"), self.chart.paths(2)
        self.marks = Marks(self.chart, on_pick)

    def spots(self, checks: RowChecks, across: Floats) -> tuple[Floats, Floats]:
        """Where each row stands. `across` is what the residuals are drawn against."""
        raise NotImplementedError

    def spans(self, spots: Floats, across: Span) -> tuple[Span, Span]:
        return across, Span.around("", np.append(spots[1], 0), 0.08)

    def draw(self, checks: RowChecks, across: Floats, spots: Floats) -> None:
        raise NotImplementedError

    def _scatter(self, spots: Floats) -> None:
        """In a crowd each point is faint, so those at the edges are drawn again."""
        x, y = spots[:, np.isfinite(spots).all(axis=0)]
        self.cloud.show(x, y) if len(x) else self.cloud.clear()
        edges = [] if len(x) <= _CROWD else [np.argpartition(v, _STANDING_OUT)[:_STANDING_OUT] for v in (-x, y, -y)]
        rows = np.unique(np.array(edges, dtype=int))
        self.dots.show(x[rows], y[rows])

    def _level(self, height: float) -> Path:
        return Path([self.chart.x.low, self.chart.x.high], [height, height], DATA)


class Residuals(Panel):
    hint = "In a good fit the blue lines are level."

    def spots(self, checks: RowChecks, across: Floats) -> tuple[Floats, Floats]:
        return across, checks.pearson

    def draw(self, checks: RowChecks, across: Floats, spots: Floats) -> None:
        self._scatter(spots)
        self.guides.show(self._level(0))
        self.lines.show(Path(*trend(*spots)))


class Spread(Panel):
    def spots(self, checks: RowChecks, across: Floats) -> tuple[Floats, Floats]:
        return across, np.sqrt(np.abs(checks.pearson))

    def spans(self, spots: Floats, across: Span) -> tuple[Span, Span]:
        ticks = across.ticks and dict(list(across.ticks.items())[:: 1 + len(across.ticks) // 3])
        return super().spans(spots, replace(across, ticks=ticks))

    def draw(self, checks: RowChecks, across: Floats, spots: Floats) -> None:
        self._scatter(spots)
        self.lines.show(Path(*trend(*spots)))


class Quantiles(Panel):
    hint = "The QQ plot should follow its dashes."

    def spots(self, checks: RowChecks, across: Floats) -> tuple[Floats, Floats]:
        return normal_scores(checks.deviance), checks.deviance

    def spans(self, spots: Floats, across: Span) -> tuple[Span, Span]:
        return Span.around("normal score", spots[0], 0.06), Span.around("", np.append(spots[1], [-2, 2]), 0.08)

    def draw(self, checks: RowChecks, across: Floats, spots: Floats) -> None:
        self._scatter(spots)
        self.guides.show(Path(*checks.expected_quantiles(), SECOND_FIT))


class Leverage(Panel):
    def spots(self, checks: RowChecks, across: Floats) -> tuple[Floats, Floats]:
        # A row that the fit must pass through has no standardised residual, and is the one to see here.
        return checks.leverage, np.nan_to_num(checks.pearson)

    def spans(self, spots: Floats, across: Span) -> tuple[Span, Span]:
        return super().spans(spots, Span.around("leverage", np.append(spots[0], 0), 0.07))

    def draw(self, checks: RowChecks, across: Floats, spots: Floats) -> None:
        self._scatter(spots)
        leverage = np.geomspace(0.01, 1, 40) * min(self.chart.x.high, 1)
        unit = np.sqrt(checks.fit.n_parameters * (1 - leverage) / leverage)
        heights = [side * np.sqrt(level) * unit for level in _COOK_LEVELS for side in (-1, 1)]
        self.guides.show(self._level(0), *(Path(leverage, own, TRUTH) for own in heights))
        is_in_view = any(((own > self.chart.y.low) & (own < self.chart.y.high)).any() for own in heights)
        self.hint = "Pink dashes mark Cook's distances of 0.5 and 1." if is_in_view else ""


class _Binned(Panel):
    """For classes, whose residuals say nothing one by one. A row's spot is its group's."""

    def _bars(self, x: Floats, y: Floats, limits: Sequence[Floats]) -> None:
        self.dots.show(x, y, [FIT] * len(x))
        bars = zip(x, *limits, strict=True)
        self.lines.show(*(Path([at, at], [low, high], FIT, 0.5) for at, low, high in bars))


class Calibration(_Binned):
    hint = "Blue dots are groups of rows."

    def spots(self, checks: RowChecks, across: Floats) -> tuple[Floats, Floats]:
        bins, fitted, shares = self._groups(checks)
        self._top = max(fitted.max(), share_limits(shares, bins.sizes)[1].max())
        return fitted[bins.of_row], shares[bins.of_row]

    def spans(self, spots: Floats, across: Span) -> tuple[Span, Span]:
        span = Span.around("fitted probability", np.array([0, self._top]), 0.05)
        return span, replace(span, label="observed share")

    def draw(self, checks: RowChecks, across: Floats, spots: Floats) -> None:
        bins, fitted, shares = self._groups(checks)
        self.guides.show(Path([0, 1], [0, 1], DATA))
        self._bars(fitted, shares, share_limits(shares, bins.sizes))

    def _groups(self, checks: RowChecks) -> tuple[Bins, Floats, Floats]:
        fit = checks.fit
        bins = Bins(fit.fitted, min(max(fit.n // 15, 2), 10), fit.sample.row_weights)
        return bins, bins.means(fit.fitted), bins.means(fit.sample.y)


class BinnedResiduals(_Binned):
    hint = "In a good fit 19 in 20 lie in the grey band."

    def spots(self, checks: RowChecks, across: Floats) -> tuple[Floats, Floats]:
        bins, x, residuals, self._reach = self._groups(checks, across)
        return x[bins.of_row], residuals[bins.of_row]

    def spans(self, spots: Floats, across: Span) -> tuple[Span, Span]:
        return across, Span.around("", np.r_[spots[1], -self._reach, self._reach], 0.08)

    def draw(self, checks: RowChecks, across: Floats, spots: Floats) -> None:
        _, x, residuals, reach = self._groups(checks, across)
        self.guides.show(self._level(0))
        self.lines.show(*band(x, -reach, reach, DATA))
        self.dots.show(x, residuals, [FIT] * len(x))

    def _groups(self, checks: RowChecks, across: Floats) -> tuple[Bins, Floats, Floats, Floats]:
        fit = checks.fit
        bins = Bins(across, min(max(int(np.sqrt(fit.n) / 1.5), 2), 30), fit.sample.row_weights)
        reach = 2 * np.sqrt(bins.means(fit.fitted * (1 - fit.fitted)) / bins.sizes)
        return bins, bins.means(across), bins.means(fit.residuals), reach
