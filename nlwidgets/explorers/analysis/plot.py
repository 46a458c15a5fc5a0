"""Figures with no controls: of fits, of contrasts, or of a cross-validation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.limits import column_names, one_of
from ...base.notes import counted
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.markup import table
from ...charts.palette import DATA, HANDLE, colour_of
from ...charts.span import Span
from ...compute.columns import Column, as_number, read_column
from ...compute.evaluation.validation import CrossValidation
from ...compute.fit import Fit
from ..dashboard import Dashboard
from ..explorer import BANDS, choose_axes
from ..selection.ladder import Ladder
from ..views.beyond import extrapolation_notes
from ..views.curve_view import GAP_NOTE, MOST_CURVES, band_name, curve_paths, held_notes
from ..views.readouts import equation, fit_facts
from ..views.region_view import RegionView
from ..views.score_chart import ScoreChart, metric_name, one_se_choice
from .contrast_view import contrast_label, contrast_rows, ratio_span
from .scaled_view import ScaledView, worth_showing

_MOST_AS_BARS = 12


@dataclass(frozen=True)
class _Look:
    """The arguments of `plot` that say how to draw."""

    x: Sequence[str] | None
    band: str | None
    large: bool
    title: str
    others: Mapping[str, Any] | None
    xlim: Any
    ylim: Any
    scale: str | None

    def refuse(self, what: str, *names: str) -> None:
        for name in names:
            if getattr(self, name) is not None:
                raise InputError(f"{name}= does not apply to {what}. Leave it out.")


def plot(
    fit: Any,
    x: str | Sequence[str] | None = None,
    band: str | None = "confidence",
    large: bool = False,
    title: str = "",
    others: Mapping[str, Any] | None = None,
    xlim: Any = None,
    ylim: Any = None,
    scale: str | None = None,
) -> Dashboard:
    """Draw a fit over its data, a table from `fit.contrast`, or a `cross_validate` result.

    Several fits or contrasts come as a list, or as a dict by the names for the legend. `band` is "confidence",
    "prediction" or None. `others` says where the other predictors stand. `scale` is "response", "link", or "ratio"
    against the typical x.

    >>> nl.plot(nl.Polynomial("horsepower").fit(nl.datasets.auto(), "mpg"))
    <FitPlot of nl.Polynomial('horsepower', degree=2)>
    """
    one_of("band", band, BANDS.values())
    one_of("scale", scale, (None, "response", "link", "ratio"))
    look = _Look(None if x is None else column_names("x", x), band, large, str(title), others, xlim, ylim, scale)
    if isinstance(fit, CrossValidation):
        return ScorePlot(fit, look)
    named = _named(fit)
    if all(isinstance(own, pd.DataFrame) for own in named.values()):
        look.refuse("a contrast, which contrast() has placed already", "x", "others")
        return ContrastPlot(named, look)
    if scale == "ratio":
        return ContrastPlot({name: _ratios(own, named, look) for name, own in named.items()}, look)
    return FitPlot(named, look)


class FitPlot(Dashboard):
    """What `plot` returns for fits. `model` and `fit` are the first, whose rows are drawn."""

    def __init__(self, fits: Mapping[str, Fit], look: _Look) -> None:
        self._fits, self._look, first = fits, look, next(iter(fits.values()))
        axes, group = _shared_axes(fits, look)
        self._others = _read_others(fits, look.others, axes)
        if look.scale == "link" and not all(fit.link_name or not fit.classes for fit in fits.values()):
            raise InputError("scale='link' needs a fit with a link, and this one gives only probabilities.")
        sample = first.sample
        spans = [
            _limits(name, getattr(look, name), sample.columns[x])
            for name, x in zip(("xlim", "ylim"), axes, strict=False)
        ]
        self.view: RegionView | ScaledView
        if len(axes) == 2:
            if len(fits) > 1 or look.scale == "link":
                raise InputError("Over two predictors, plot() draws one fit, as its response. Name one, with x=.")
            self.view = RegionView(sample, axes[0], axes[1], title=look.title)
            if any(spans):
                self.view.set_data(sample, axes[0], axes[1], *spans)
        else:
            is_grouped = len(fits) == 1 and group not in (look.others or {})
            as_levels = first.is_factor(axes[0])
            self.view = ScaledView(sample, axes[0], group if is_grouped else None, "wide", look.title, as_levels)
            self.view.on_link = look.scale == "link" and bool(first.link_name)
            if as_levels:
                look.refuse(f"the levels of {axes[0]!r}", "xlim")
            elif spans[0]:
                self.view.set_data(sample, axes[0], x_span=spans[0])
        self._ylim = None if len(axes) == 2 else _limits("ylim", look.ylim)
        self.launch({}, [self.view.chart], look.large)

    def update(self) -> Iterator[str]:
        (name, self.fit), *rest = self._fits.items()
        fit, view = self.use(self.fit.model, self.fit.sample), self.view
        if isinstance(view, RegionView):
            view.show(fit, self._others[name])
        elif rest:
            self._draw_several(view)
        else:
            others = {key: np.array([value]) for key, value in self._others[name].items()}
            view.show(fit, self._look.band, others=others)
            self._frame_view(view, view.curves)
            view.show(fit, self._look.band, others=others)  # A line is cut to suit its axis.
        self.note(*view.notes)
        if not rest:
            yield equation(fit)
            yield fit_facts(fit)
            return
        figures = [{"rows": own.n, "parameters": own.n_parameters, **own.quality()} for own in self._fits.values()]
        shared = [key for key in figures[0] if all(key in own for own in figures)]
        rows = [[name, *(own[key] for key in shared)] for name, own in zip(self._fits, figures, strict=True)]
        yield table(["", *shared], rows, digits=4)

    @property
    def code(self) -> str:
        return super().code if len(self._fits) == 1 else f"[{', '.join(repr(f.model) for f in self._fits.values())}]"

    def _frame_view(self, view: ScaledView, curves: Sequence[Floats]) -> None:
        sample, others = self.fit.sample, next(iter(self._others.values()))
        view.frame(curves, self._ylim, others.get(sample.offset_name or ""))
        if view.x_levels is None:
            self.note(*extrapolation_notes(sample.columns[view.x], view.low, view.high))
        if hidden := np.count_nonzero(np.isnan(view.spots[1])):
            self.note(f"The {sample.family.link.name} is infinite in {counted(hidden, 'row')}, which are not drawn.")

    def _draw_several(self, view: ScaledView) -> None:
        curves, kind, view.notes = [], self._look.band, []
        for name, fit in self._fits.items():
            held = fit.held_values(view.x) | self._others[name]
            curves.append(view.curve(fit, held, kind))
            self.note(*(f"{name}: {note}" for note in (*fit.notes, *held_notes(fit, held)) if note not in self.notes))
            if fit.n != self.fit.n:
                self.note(f"The points are the {counted(self.fit.n, 'row')} of the first fit; {name} has {fit.n:,}.")
        self._frame_view(view, [rows for _, rows in curves])
        paths = [path for index, curve in enumerate(curves) for path in view.paths(*curve, colour_of(index))]
        view.lines.show(*paths)
        kinds = dict.fromkeys(band_name(fit, kind) for fit in self._fits.values() if kind and fit.has_band)
        keys = [Key(name, colour_of(index)) for index, name in enumerate(self._fits)]
        view.chart.set_legend(*keys, *(Key(own, DATA, "band") for own in kinds))


class ContrastPlot(Dashboard):
    """What `plot` returns for contrasts. A factor's levels, or a few values, each get a dot and a bar."""

    def __init__(self, contrasts: Mapping[str, pd.DataFrame], look: _Look) -> None:
        self.contrasts, self._look, first = contrasts, look, next(iter(contrasts.values()))
        if len({(own.index.name, own.attrs["ratio"]) for own in contrasts.values()}) > 1:
            raise InputError("The contrasts differ in their predictor or their link. Plot them apart.")
        ratio = first.attrs["ratio"]
        if look.scale == ("response" if ratio else "ratio") or look.band == "prediction":
            scales = "'ratio' or 'link'" if ratio else "'response', as its fit has no log or logit"
            raise InputError(f"This contrast has a confidence band, and its scale is {scales}.")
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
            paths += [Path([at, at], limits, colour) for at, limits in zip(x, rows[1:].T, strict=True)]
            dots += [(at, estimate, colour) for at, estimate in zip(x, rows[0], strict=True)]
        self.guides.show(Path([chart.x.low, chart.x.high], [0, 0], DATA))
        self.lines.show(*paths)
        self.dots.show(*zip(*dots, strict=True)) if dots else self.dots.clear()
        for index, (name, own) in enumerate(self.contrasts.items()):
            against = f"against {own.index.name} = {_short(own.attrs['reference'])}"
            keys.append(Key(f"{name}, {against}" if name else against, colour_of(index), "circle" if dots else "line"))
        if any(np.isfinite(rows[1]).any() for rows in self._rows):
            levels = " or ".join(dict.fromkeys(f"{100 * own.attrs['level']:g}%" for own in self.contrasts.values()))
            colour = DATA if keys[1:] else colour_of(0)
            keys.append(
                Key(f"{levels} confidence {'interval' if dots else 'band'}", colour, "line" if dots else "band")
            )
        chart.set_legend(*keys)
        return iter(())

    def _height(self, label: str) -> Span:
        span = _limits("ylim", self._look.ylim) or Span.around("", np.append(worth_showing(self._rows), 0), 0.08)
        if self._is_ratio and self._look.ylim is not None:
            if span.low <= 0:
                raise InputError(f"ylim={self._look.ylim!r} will not do. Ratios are on a log axis: start above 0.")
            span = Span("", np.log(span.low), np.log(span.high))
        span = replace(span, label=label)
        return ratio_span(span) if self._is_ratio else span


class ScorePlot(Dashboard):
    """What `plot` returns for a cross-validation."""

    def __init__(self, result: CrossValidation, look: _Look) -> None:
        look.refuse("a cross-validation", "x", "others", "xlim", "scale")
        self.result, self._ylim = result, _limits("ylim", look.ylim)
        ladder = Ladder(result.models, 1)
        ladder.slider.close()
        self._in_order = ladder.setting != "model"
        self.scores = ScoreChart(ladder.span, "wide", self._in_order)
        self.scores.chart.set_legend(title=look.title)
        self.launch({}, [self.scores.chart], look.large)

    def update(self) -> Iterator[str]:
        result, chart = self.result, self.scores.chart
        best, self.model = result.models.index(result.best), result.best
        self.scores.show(result, best, self._ylim and replace(self._ylim, label=metric_name(result)))
        names = [f"{number}: {model.label}" for number, model in enumerate(result.models, 1)]
        keys = [] if self._in_order else [Key(name, colour_of(index), "circle") for index, name in enumerate(names)]
        chart.set_legend(*keys, *(key for key in chart.legend if key.shape != "ring"), Key("best", HANDLE, "ring"))
        self.note(*result.notes)
        places = {"best": best, "simplest within 1 SE": one_se_choice(result)}
        rows = [[why, result.models[at].label, result.mean[at]] for why, at in places.items() if at is not None]
        yield table(["", "model", metric_name(result)], rows, digits=4)


def _named(given: Any) -> dict[str, Any]:
    """Fits, or contrasts, by their names in a legend."""
    items = list(
        given.values() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else [given]
    )
    are_contrasts = all(isinstance(own, pd.DataFrame) and "reference" in own.attrs for own in items)
    if not are_contrasts and (strangers := [own for own in items if not isinstance(own, Fit)]):
        raise InputError(
            f"plot() needs a fit, and got a {type(strangers[0]).__name__}. Give it model.fit(data, y), a table from "
            "fit.contrast(), a list of either kind, or the result of cross_validate()."
        )
    if not 0 < len(items) <= MOST_CURVES:
        raise InputError(f"plot() draws 1 to {MOST_CURVES} curves, and got {len(items)}.")
    if isinstance(given, Mapping):
        return {str(name): own for name, own in given.items()}
    names = ["" if are_contrasts or not items[1:] else own.model.label for own in items]
    if len(set(names)) < len(names):
        names = [f"{number}: {name}" if name else str(number) for number, name in enumerate(names, 1)]
    return dict(zip(names, items, strict=True))


def _shared_axes(fits: Mapping[str, Fit], look: _Look) -> tuple[Sequence[str], str | None]:
    """The predictors to draw along, and a factor that may get a curve for each level."""
    first, *rest = fits.values()
    shared = [name for name in first.model.predictors if all(name in fit.model.predictors for fit in rest)]
    x = look.x
    if x is None and (rest or look.others or look.scale in ("link", "ratio")):
        x = sorted(shared, key=lambda name: (name in dict(look.others or {}), first.is_factor(name)))[:1]
    if rest and not (x and set(x) <= set(shared)):
        raise InputError(
            f"x must be a predictor of every fit, and they share {', '.join(map(repr, shared)) or 'none'}."
        )
    for fit in rest:
        columns = first.sample.columns[x[0]], fit.sample.columns[x[0]]  # type: ignore[index]
        if (fit.sample.response, fit.classes) != (first.sample.response, first.classes) or len(fit.classes) > 2:
            raise InputError("To share a chart, fits need the same response: a number, or two classes.")
        if len({(column.is_date, str(column.labels)) for column in columns}) > 1:
            raise InputError(f"{columns[0].name!r} has different levels or types in these fits. Plot them apart.")
        if look.scale == "link" and fit.link_name != first.link_name:
            raise InputError("scale='link' needs fits with the same link. Leave it out.")
    return choose_axes(first.model, first.sample, x)


def _read_others(fits: Mapping[str, Fit], others: Any, axes: Sequence[str]) -> dict[str, dict[str, float]]:
    """For each fit, the values of those of `others` that it uses."""
    if not isinstance(others, Mapping | None):
        raise InputError(f"others={others!r} will not do. Give each predictor its value, as in {{'year': 2005}}.")
    for name in others or ():
        if name in axes or not any(name in fit.inputs for fit in fits.values()):
            raise InputError(f"others names {name!r}, which is not among the predictors that the chart holds still.")
    found = {}
    for label, fit in fits.items():
        own = {name: value for name, value in (others or {}).items() if name in fit.inputs}
        found[label] = {name: float(values[0]) for name, values in fit.typical_point(own).items() if name in own}
    return found


def _ratios(fit: Fit, fits: Mapping[str, Fit], look: _Look) -> pd.DataFrame:
    """The fit's contrast with the first fit's typical x."""
    first, (x, *second) = next(iter(fits.values())), _shared_axes(fits, look)[0]
    if second:
        raise InputError("scale='ratio' draws along one predictor. Name it with x=.")
    _read_others(fits, look.others, [x])
    others = {name: value for name, value in (look.others or {}).items() if name in fit.model.predictors}
    return fit.contrast(x, first.sample.columns[x].label(first.typical(x)), others=others)


def _contrast_axis(contrasts: Sequence[pd.DataFrame], look: _Look) -> tuple[Span, list[Any]]:
    """The x axis, and where each contrast's rows stand on it."""
    name, index = str(contrasts[0].index.name), contrasts[0].index.append([own.index for own in contrasts[1:]])
    column = read_column(name, index)
    if column.labels is not None:
        look.refuse(f"the levels of {name!r}", "xlim")
        levels = index.unique()
        return Span.of_levels(name, list(levels)), [levels.get_indexer(own.index) * 1.0 for own in contrasts]
    # By default a contrast is labelled with numbers, even of days. Its reference is then a date, as text.
    column = replace(column, is_date=isinstance(contrasts[0].attrs["reference"], str))
    span = _limits("xlim", look.xlim, column) or Span.of_column(column, 0.02 if len(index) > _MOST_AS_BARS else 0.1)
    return span, np.split(column.values, np.cumsum([len(own) for own in contrasts])[:-1])


def _limits(argument: str, given: Any, column: Column | None = None) -> Span | None:
    if given is None:
        return None
    column = column or Column("", np.empty(0))
    ends = [column.position(as_number(argument, end)) for end in given] if pd.api.types.is_list_like(given) else []
    if len(ends) != 2 or not -1e300 < ends[0] < ends[1] < 1e300:
        raise InputError(f"{argument}={given!r} will not do. Give the low end and the high end, such as (0, 100).")
    return Span.of_column(replace(column, values=np.array(ends)), margin=0)


def _short(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
