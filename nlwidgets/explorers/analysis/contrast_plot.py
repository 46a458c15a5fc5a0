"""Tables from `fit.contrast` or `fit.partial_effect`, as curves or as dots with bars."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base.errors import InputError
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.palette import DATA, colour_of
from ...charts.span import Span, read_limits
from ...compute.columns import read_column
from ..dashboard import Dashboard
from ..views.curve_view import GAP_NOTE, curve_paths
from .contrast_view import contrast_label, contrast_rows, ratio_span
from .look import Look
from .scaled_view import worth_showing

_MOST_AS_BARS = 12


class ContrastPlot(Dashboard):
    """What `plot` returns for contrasts. A factor's levels, or a few values, each get a dot and a bar."""

    def __init__(self, contrasts: Mapping[str, pd.DataFrame], look: Look) -> None:
        self.contrasts, self._look, first = contrasts, look, next(iter(contrasts.values()))
        if len({(own.index.name, own.attrs["scale"], "reference" in own.attrs) for own in contrasts.values()}) > 1:
            raise InputError("The tables differ in their kind, predictor or link. Plot them apart.")
        ratio = first.attrs.get("ratio")
        if look.scale == "ratio" and not ratio:
            raise InputError("scale='ratio' needs the contrast of a fit on a log or a logit. Leave it out.")
        if look.band == "prediction" or (look.scale == "response" and first.attrs["scale"] in ("log", "logit")):
            raise InputError("The table is on the scale of the link, with a confidence band. Plot the fit itself.")
        self._is_ratio = bool(ratio) and look.scale != "link"
        across, self._places = _contrast_axis(list(contrasts.values()), look)
        self._rows = [contrast_rows(own) for own in contrasts.values()]
        for rows in self._rows if look.band is None else ():
            rows[1:] = np.nan
        self.chart = Chart(across, self._height(contrast_label(first.attrs, self._is_ratio)), title=look.title)
        self.guides, self.lines = self.chart.paths(1.5, "dashed"), self.chart.paths()
        self.dots = self.chart.dots(size=70)
        self.launch({}, [self.chart], look.large)

    def update(self) -> Iterator[str]:
        paths, dots, keys, chart = [], [], [], self.chart
        for index, (x, rows) in enumerate(zip(self._places, self._rows, strict=True)):
            colour, order = colour_of(index), np.argsort(x)
            if len(x) > _MOST_AS_BARS and (chart.x.is_date or not chart.x.ticks):
                paths += curve_paths(x[order], rows[:, order], colour)
                self.note(*([GAP_NOTE] if np.isnan(rows[0]).any() else []))
                continue
            x = x + chart.x.width / 50 * (index - (len(self._rows) - 1) / 2)
            paths += [Path([at, at], ends, colour) for at, ends in zip(x, rows[1:].T, strict=True)]
            dots += [(at, estimate, colour) for at, estimate in zip(x, rows[0], strict=True)]
        self.guides.show(Path([chart.x.low, chart.x.high], [0, 0], DATA))
        self.lines.show(*sorted(paths, key=lambda path: not path.fill))
        self.dots.show(*zip(*dots, strict=True)) if dots else self.dots.clear()
        for index, (name, own) in enumerate(self.contrasts.items()):
            label = f"against {own.index.name} = {_short(own.attrs['reference'])}" if "reference" in own.attrs else ""
            label = ", ".join(filter(None, (name, label))) or "partial effect"
            keys.append(Key(label, colour_of(index), "circle" if dots else "line"))
        if any(np.isfinite(rows[1]).any() for rows in self._rows):
            levels = " or ".join(dict.fromkeys(f"{100 * own.attrs['level']:g}%" for own in self.contrasts.values()))
            colour = DATA if keys[1:] else colour_of(0)
            keys.append(
                Key(f"{levels} confidence {'interval' if dots else 'band'}", colour, "line" if dots else "band")
            )
        chart.set_legend(*keys)
        return iter(())

    def _height(self, label: str) -> Span:
        span = read_limits("ylim", self._look.ylim) or Span.around("", np.append(worth_showing(self._rows), 0), 0.08)
        if self._is_ratio and self._look.ylim is not None:
            if span.low <= 0:
                raise InputError(f"ylim={self._look.ylim!r} will not do. Ratios are on a log axis: start above 0.")
            span = Span("", np.log(span.low), np.log(span.high))
        span = replace(span, label=label)
        return ratio_span(span) if self._is_ratio else span


def _contrast_axis(contrasts: Sequence[pd.DataFrame], look: Look) -> tuple[Span, list[Any]]:
    """The x axis, and where each contrast's rows stand on it."""
    name, index = str(contrasts[0].index.name), contrasts[0].index.append([own.index for own in contrasts[1:]])
    column = read_column(name, index)
    if column.labels is not None:
        look.refuse(f"the levels of {name!r}", "xlim")
        levels = index.unique()
        return Span.of_levels(name, list(levels)), [levels.get_indexer(own.index) * 1.0 for own in contrasts]
    column = replace(column, is_date=contrasts[0].attrs["is_date"])
    span = read_limits("xlim", look.xlim, column) or Span.of_column(column, 0.02 if len(index) > _MOST_AS_BARS else 0.1)
    return span, np.split(column.values, np.cumsum([len(own) for own in contrasts])[:-1])


def _short(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
