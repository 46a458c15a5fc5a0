"""The shared chart of a fit along one predictor: the data, the curve or curves, and their bands."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from ...base.arrays import Floats, Points
from ...charts.chart import Chart
from ...charts.layers import Path, band
from ...charts.legend import Key, class_keys
from ...charts.palette import DATA, FIT, colour_of
from ...charts.span import Span
from ...compute.bands import BandedFit
from ...compute.fit import Fit
from ...compute.outcome import probabilities
from ...compute.sample import Sample

MOST_CURVES = 7
GAP_NOTE = "The curve has a gap where the data do not determine the fit."


def band_kind(fit: Fit, wanted: str | None) -> str:
    """The kind of band asked for, if the fit has it."""
    return wanted if wanted in fit.band_kinds else "confidence"


def band_name(fit: Fit, wanted: str | None = "confidence") -> str:
    kind = band_kind(fit, wanted)
    return f"95% robust {kind} band" if fit.sample.errors == "robust" and kind == "confidence" else f"95% {kind} band"


def data_key(sample: Sample) -> Key:
    weighting = "" if sample.weights is None else f", weighted by {sample.weights_name or 'row'}"
    return Key(f"data{weighting}", DATA, "circle")


def trace(fit: Fit, points: Points, kind: str | None = "confidence") -> Floats:
    """Rows of estimate, lower and upper limit at the points; NaN at a NaN point and where there is no band."""
    known = ~np.isnan(sum(points.values()))
    points = {name: values[known] for name, values in points.items()}
    rows = np.full((3, len(known)), np.nan)
    if kind and fit.has_band:
        rows[:, known] = cast(BandedFit, fit).band(points, kind=band_kind(fit, kind)).T[[0, 2, 3]]
    else:
        rows[0, known] = fit.mean(points)
    return rows


def curve_paths(x: Floats, rows: Floats, colour: str = FIT) -> list[Path]:
    """The band and the line of a `trace`."""
    return [*band(x, rows[1], rows[2], colour), Path(x, rows[0], colour)]


def level_paths(rows: Floats, colour: str = FIT) -> list[Path]:
    """A `trace` over a factor: a bar for each level, at 0, 1, 2, …"""
    bars = (np.arange(rows.shape[1])[:, None] + [-0.35, 0.35, np.nan]).ravel()
    return curve_paths(bars, rows.repeat(3, axis=1) + 0 * bars, colour)


def with_held(varying: Points, held: Mapping[str, float]) -> dict[str, Floats]:
    """The points, with the predictors that are `held` at one value each."""
    rows = len(next(iter(varying.values())))
    return {name: np.full(rows, value) for name, value in held.items()} | dict(varying)


def response_span(sample: Sample) -> Span:
    if not sample.classes:
        return Span.around(sample.response, sample.heights, 0.08)
    label = f"P({sample.response} = {sample.classes[1]})" if len(sample.classes) == 2 else f"P({sample.response})"
    return Span(label, -0.12, 1.12, {0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"})


def jitter(rows: int, reach: float) -> Floats:
    return np.random.default_rng(0).uniform(-reach, reach, rows)


class CurveView:
    """A `chart` of the response against `x`. With `group`, a factor, each level has its own colour and curve.

    After `show`, `grid` and `curves` (a `trace` for each line) hold what was drawn, and `notes` what to say of it.
    """

    def __init__(
        self,
        sample: Sample,
        x: str,
        group: str | None = None,
        shape: str = "wide",
        title: str = "",
        as_levels: bool = False,
    ) -> None:
        self.chart = Chart(Span(x, 0, 1), response_span(sample), shape, title)
        self.group = group
        self.levels = sample.columns[group].levels() if group else np.empty(0)
        self.cloud = self.chart.cloud(sample.n, len(self.levels) or (len(sample.classes) if sample.classes[2:] else 0))
        self.lines = self.chart.paths()
        self.grid, self.curves = np.empty(0), [np.empty((3, 0))]
        self.notes: list[str] = []
        self.set_data(sample, x, as_levels)

    def set_data(
        self, sample: Sample, x: str, as_levels: bool = False, x_span: Span | None = None, y_span: Span | None = None
    ) -> None:
        """Draw the points, on axes that fit them unless given. The curve then runs across a given `x_span`."""
        self.sample, self.x, column = sample, x, sample.columns[x]
        self.x_levels = column.levels() if as_levels or column.is_text else None
        across, up = column.values, sample.heights
        self.low, self.high = (x_span.low, x_span.high) if x_span else (float(across.min()), float(across.max()))
        if self.low == self.high:  # The fit will say that x is constant, and the controls need a range meanwhile.
            self.low, self.high = (span := Span.of_column(column)).low, span.high
        if self.x_levels is not None:
            x_span = Span.of_levels(x, list(map(column.label, self.x_levels)))
            across = column.positions(self.x_levels) + jitter(sample.n, 0.25)
        self.chart.set_spans(x_span or Span.of_column(column), y_span or response_span(sample))
        groups = (
            sample.columns[self.group].positions(self.levels) if self.group in sample.columns and self.group else None
        )
        if len(sample.classes) > 2:
            up, groups = -0.1 + 0.08 * sample.y / len(sample.classes), sample.y
        elif sample.classes:  # Points sit just outside 0 and 1, spread out so that they can be counted.
            up = -0.055 + 1.11 * sample.y + jitter(sample.n, 0.035)
        self.spots = across, up
        self.cloud.show(across, up, groups)

    def show(
        self,
        fit: Fit,
        kind: str | None = "confidence",
        extra: Sequence[Path] = (),
        keys: Sequence[Key] = (),
        others: Points | None = None,
    ) -> None:
        """Draw the fit, with a band of this `kind` if it has one, and any `extra` paths with their `keys`.

        The other predictors are typical, or at the one point `others`. A group that it names gets one curve.
        """
        self.grid = fit.grid(self.x, self.low, self.high) if self.x_levels is None else self.x_levels
        given = {name: float(values[0]) for name, values in (others or {}).items() if name != self.x}
        held = fit.held_values(self.x, *given) | given
        points = with_held({self.x: self.grid}, held)
        lines = [points]
        own_keys = [data_key(self.sample), Key("fit", FIT)]
        if self.group and self.group in held and self.group not in given:
            lines = [points | {self.group: self._within(self.group, level)} for level in self.levels]
            own_keys = class_keys(self.group, list(map(self.sample.columns[self.group].label, self.levels)))
            del held[self.group]
        if len(fit.classes) > 2:
            blank = np.full((2, len(self.grid)), np.nan)
            self.curves = [np.vstack([shares, blank]) for shares in probabilities(fit.outcome(points)).T]
            own_keys = class_keys(self.sample.response, fit.classes)
        else:
            self.curves = [trace(fit, line, kind) for line in lines]
        paths = [path for i, rows in enumerate(self.curves) for path in self.paths(self.grid, rows, colour_of(i))]
        self.lines.show(*extra, *paths)
        if any(path.fill for path in paths):
            own_keys.append(Key(band_name(fit, kind), FIT if len(self.curves) == 1 else DATA, "band"))
        self.chart.set_legend(*own_keys, *keys)
        has_gap = any(
            (np.isnan(rows[0]) & ~np.isnan(sum(line.values()))).any()
            for rows, line in zip(self.curves, lines, strict=False)
        )
        self.notes = [*([GAP_NOTE] if has_gap else []), *held_notes(fit, held)]
        if self.sample.offset_name in held and not fit.classes:
            self.notes[-1] += f" Each point is moved to that {self.sample.offset_name}."
        if band_kind(fit, kind) == "prediction":
            self.notes += cast(BandedFit, fit).prediction_notes

    def _within(self, group: str, level: float) -> Floats:
        """The level along the grid, and NaN beyond that group's own data, where its curve would only mislead."""
        own = self.sample.columns[self.x].values[self.sample.columns[group].values == level]
        reach = (self.high - self.low) / 200
        is_inside = (self.grid >= own.min(initial=np.inf) - reach) & (self.grid <= own.max(initial=-np.inf) + reach)
        return np.where(is_inside | (self.x_levels is not None), level, np.nan)

    def paths(self, grid: Floats, rows: Floats, colour: str) -> list[Path]:
        """The band and line of one `trace`."""
        return curve_paths(grid, rows, colour) if self.x_levels is None else level_paths(rows, colour)


def held_notes(fit: Fit, held: Mapping[str, Any]) -> list[str]:
    """A sentence on the predictors that a picture holds still."""
    labels = {name: fit.sample.columns[name].label(value) for name, value in held.items()}
    places = [
        f"{name} = {label:.5g}" if isinstance(label, float) else f"{name} = {label}" for name, label in labels.items()
    ]
    return [f"The fit is drawn at {', '.join(places)}."] if places else []
