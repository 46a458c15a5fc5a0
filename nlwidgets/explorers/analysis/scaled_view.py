"""A `CurveView` whose axes suit fits that are known beforehand, on the scale of the response or of the link."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...charts.layers import Path
from ...charts.span import Span
from ...compute.fit import Fit
from ..views.curve_view import CurveView, response_span, trace, with_held

_RUG = 0.12
"""The room for the rows of each class, below and above the curve's, as a share of that."""


class ScaledView(CurveView):
    on_link = False

    def set_data(self, *arguments: Any, **options: Any) -> None:
        super().set_data(*arguments, **options)
        self._plain_spots = self.spots

    def paths(self, grid: Floats, rows: Floats, colour: str) -> list[Path]:
        return super().paths(grid, self._scaled(rows), colour)

    def curve(self, fit: Fit, held: Mapping[str, float], kind: str | None) -> tuple[Floats, Floats]:
        """A grid and the fit's `trace` along it, where the other predictors are `held`."""
        grid = fit.grid(self.x, self.low, self.high) if self.x_levels is None else self.x_levels
        return grid, trace(fit, with_held({self.x: grid}, held), kind)

    def frame(self, curves: Sequence[Floats], limits: Span | None = None, offset: float | None = None) -> None:
        """After `set_data`, fit the y axis to these traces or to `limits`, and move the points to match.

        `offset` is that of the traces, if it is not the median.
        """
        sample, (across, up) = self.sample, self._plain_spots
        span, values = response_span(sample), worth_showing([self._scaled(rows) for rows in curves])
        label = f"{sample.family.link.name} of {span.label}" if self.on_link else span.label
        if not sample.classes:
            if offset is not None and sample.offset is not None:
                link = sample.family.link
                up = link.inverse(link.of(sample.y) - sample.offset + offset)
            up = self._scaled(up)
            span = Span.around(label, np.r_[up, values], 0.06)
        elif self.on_link:
            span = Span.around(label, values, _RUG)
        elif len(values) and (values.max() < 0.5 or values.min() > 0.5):  # A rare outcome, or a near certain one.
            span = Span.around(label, np.append(values, values.max() > 0.5), _RUG)
        span = limits or span
        if sample.classes:
            up = span.low + span.width * (up + _RUG) / (1 + 2 * _RUG)
        self.chart.set_spans(y=replace(span, label=label))
        self.spots = across, up
        groups = sample.columns[self.group].positions(self.levels) if self.group else None
        self.cloud.show(across, up, sample.y if sample.classes[2:] else groups)

    def _scaled(self, values: Floats) -> Floats:
        if not self.on_link:
            return values
        with np.errstate(all="ignore"):
            scaled = self.sample.family.link.of(values)
        return np.where(np.isfinite(scaled), scaled, np.nan)


def worth_showing(curves: Sequence[Floats]) -> Floats:
    """The estimates, and their limits as far as those leave the curves a fair share of the axis."""
    rows = np.hstack(curves)
    estimates, limits = rows[0][np.isfinite(rows[0])], rows[1:][np.isfinite(rows[1:])]
    if not len(estimates) or not len(limits):
        return estimates
    reach = max(0.75 * np.ptp(estimates), 1.5 * np.nanmedian(rows[2] - rows[1]))
    return np.r_[estimates, limits.clip(estimates.min() - reach, estimates.max() + reach)]
