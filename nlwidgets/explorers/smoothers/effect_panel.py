"""One predictor's partial effect in an additive model."""

import numpy as np
import pandas as pd

from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.markup import Markup, table
from ...charts.palette import DATA
from ...charts.span import Span
from ...compute.columns import Column
from ...compute.linear.fit import LinearFit
from ..views.curve_view import curve_paths

_ROOM_FOR_NAMES = {"wide": 50, "half": 28, "third": 18}
_HISTOGRAM_HEIGHT = 0.1


class EffectPanel:
    """A `chart` of the effect and its band, over a histogram of the rows. Levels with long names are numbered."""

    def __init__(self, column: Column, is_factor: bool, shape: str) -> None:
        self.column = column
        self.levels = [column.label(level) for level in column.levels()] if is_factor else None
        span = Span.of_column(column)
        names = [str(level) for level in self.levels or ()]
        self._is_numbered = len(names) * max(map(len, names), default=0) > _ROOM_FOR_NAMES[shape]
        if self.levels is not None:
            span = Span.of_levels(column.name, [*range(1, len(self.levels) + 1)] if self._is_numbered else self.levels)
        elif column.is_date and span.ticks:
            span = Span(span.label, span.low, span.high, dict(list(span.ticks.items())[::2]))
        self.chart = Chart(span, Span("", 0, 1), shape)
        self.histogram, self.lines = self.chart.paths(keep=True), self.chart.paths()

    def effect(self, fit: LinearFit) -> pd.DataFrame | None:
        """None if the predictor is not in the model."""
        name, values = self.column.name, self.column.values
        if name not in fit.model.predictors:
            return None
        return fit.partial_effect(name, None if self.levels else fit.grid(name, values.min(), values.max()))

    def set_height(self, span: Span) -> None:
        self.chart.set_spans(y=span)
        values = self.column.values
        if self.levels:
            counts = np.array([np.count_nonzero(values == level) for level in self.column.levels()])
            edges = np.arange(len(counts) + 1) - 0.5
        else:
            counts, edges = np.histogram(values, min(len(self.column.levels()), 20))
        heights = np.r_[0, (_HISTOGRAM_HEIGHT * counts / counts.max()).repeat(2), 0]
        self.histogram.show(Path(edges.repeat(2), span.low + span.width * heights, DATA, fill=0.35))

    def show(self, effect: pd.DataFrame | None, title: str) -> None:
        self.chart.set_legend(title=title)
        if effect is None:
            self.lines.clear()
            return
        x, rows = effect.index.to_numpy(), effect[["estimate", "lower", "upper"]].to_numpy().T
        if self.levels:
            x = (np.arange(len(self.levels))[:, None] + [-0.35, 0.35, np.nan]).ravel()
            rows = rows.repeat(3, axis=1) + 0 * x
        self.lines.show(*curve_paths(x, rows))

    def level_key(self) -> str:
        """The key to numbered levels, as a line of text."""
        pairs = ", ".join(f"{number} = {level}" for number, level in enumerate(self.levels or (), 1))
        return f"{self.column.name}: {pairs}" if self._is_numbered else ""

    def level_table(self, effect: pd.DataFrame | None) -> Markup:
        """The key to numbered levels, with their effects."""
        if effect is None or not self._is_numbered:
            return Markup()
        rows = zip(effect.index, range(1, len(effect) + 1), effect["estimate"], effect["std_error"], strict=True)
        return table([self.column.name, "at", "effect", "SE"], list(rows), digits=3)
