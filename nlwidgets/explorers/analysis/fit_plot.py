"""One fit or several, over the data."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.notes import counted
from ...charts.legend import Key
from ...charts.markup import table
from ...charts.palette import DATA, colour_of
from ...charts.span import read_limits
from ...compute.fit import Fit
from ..dashboard import Dashboard
from ..explorer import choose_axes
from ..views.beyond import extrapolation_notes
from ..views.curve_view import band_name, held_notes, response_span
from ..views.readouts import equation, fit_facts
from ..views.region_view import RegionView
from .look import Look
from .scaled_view import ScaledView


class FitPlot(Dashboard):
    """What `plot` returns for fits. `model` and `fit` are the first, whose rows are drawn."""

    def __init__(self, fits: Mapping[str, Fit], look: Look) -> None:
        self._fits, self._look, first = fits, look, next(iter(fits.values()))
        axes, group = shared_axes(fits, look)
        self._others = read_others(fits, look.others, axes)
        if look.scale == "link" and not all(fit.link_name or not fit.classes for fit in fits.values()):
            raise InputError("scale='link' needs a fit with a link, and this one gives only probabilities.")
        sample = first.sample
        spans = [
            read_limits(name, getattr(look, name), sample.columns[x])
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
            is_grouped = len(fits) == 1 and group not in (look.others or ())
            as_levels = any(fit.is_factor(axes[0]) for fit in fits.values())
            self.view = ScaledView(sample, axes[0], group if is_grouped else None, "wide", look.title, as_levels)
            self.view.on_link = look.scale == "link" and bool(first.link_name)
            if as_levels:
                look.refuse(f"the levels of {axes[0]!r}", "xlim")
            elif spans[0]:
                self.view.set_data(sample, axes[0], x_span=spans[0])
        self._ylim = None if len(axes) == 2 else read_limits("ylim", look.ylim)
        self.launch({}, [self.view.chart], look.large)

    def update(self) -> Iterator[str]:
        (name, fit), *rest = self._fits.items()
        self.model, self.fit, view = fit.model, fit, self.view
        self.note(*(() if rest else fit.notes))
        if isinstance(view, RegionView):
            view.show(fit, self._others[name])
            if len(fit.classes) == 2 and np.nanmin(view.values) == np.nanmax(view.values):  # One colour says nothing.
                shares = fit.mean(view.grid(fit, self._others[name]))
                label = response_span(fit.sample).label
                view.show_values(shares, label, np.nanmin(shares), np.nanmax(shares), not fit.is_stepped)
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
        if hidden := int(np.isnan(view.spots[1]).sum()):
            self.note(f"The {sample.family.link.name} is infinite in {counted(hidden, 'row')}, which are not drawn.")

    def _draw_several(self, view: ScaledView) -> None:
        curves, kind, view.notes = [], self._look.band, []
        said: dict[str, list[str]] = defaultdict(list)
        for name, fit in self._fits.items():
            held = fit.held_values(view.x) | self._others[name]
            curves.append(view.curve(fit, held, kind))
            for note in (*fit.notes, *held_notes(fit, held)):
                said[note].append(name)
            if not np.array_equal(fit.sample.y, self.fit.sample.y):
                self.note(f"The points are the {counted(self.fit.n, 'row')} of the first fit. {name} used other rows.")
        self.note(*(note if len(of) == len(curves) else f"{', '.join(of)}: {note}" for note, of in said.items()))
        self._frame_view(view, [rows for _, rows in curves])
        paths = [path for index, curve in enumerate(curves) for path in view.paths(*curve, colour_of(index))]
        view.lines.show(*sorted(paths, key=lambda path: not path.fill))
        kinds = dict.fromkeys(band_name(fit, kind) for fit in self._fits.values() if kind and fit.has_band)
        keys = [Key(name, colour_of(index)) for index, name in enumerate(self._fits)]
        view.chart.set_legend(*keys, *(Key(own, DATA, "band") for own in kinds))


def shared_axes(fits: Mapping[str, Fit], look: Look) -> tuple[Sequence[str], str | None]:
    """The predictors to draw along, and a factor that may get a curve for each level."""
    first, *rest = fits.values()
    shared = [name for name in first.model.predictors if all(name in fit.model.predictors for fit in rest)]
    x = look.x
    if x is None and (rest or look.others or look.scale in ("link", "ratio")):
        x = sorted(shared, key=lambda name: (name in (look.others or ()), first.is_factor(name)))[:1]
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


def read_others(fits: Mapping[str, Fit], others: Any, axes: Sequence[str]) -> dict[str, dict[str, float]]:
    """For each fit, the values of those of `others` that it uses."""
    for name in others or ():
        if name in axes or not any(name in fit.inputs for fit in fits.values()):
            raise InputError(f"others names {name!r}, which is not among the predictors that the chart holds still.")
    found = {}
    for label, fit in fits.items():
        own = {name: value for name, value in (others or {}).items() if name in fit.inputs}
        found[label] = {name: float(values[0]) for name, values in fit.typical_point(own).items() if name in own}
    return found
