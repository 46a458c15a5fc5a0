"""Any models, overlaid and scored on the same folds."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...base.arrays import Table
from ...base.errors import InputError
from ...base.limits import column_names, whole_number
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.markup import Markup, paragraph, show, table
from ...charts.palette import colour_of
from ...compute.evaluation.validation import CrossValidation, validate_sample
from ...compute.fit import Fit
from ...compute.sample import read_sample
from ...controls.sliders import IntegerSlider
from ..dashboard import Dashboard
from ..views.curve_view import GAP_NOTE, MOST_CURVES, CurveView, held_notes, trace, with_held
from ..views.region_view import RegionView
from ..views.score_chart import ScoreChart, metric_name, notes_of
from .ladder import Ladder

_MOST_MODELS = 2 * MOST_CURVES


class ComparisonExplorer(Dashboard):
    """Draw `models`, a list or a mapping from name to model, along `x`, and score them on the same folds.

    `selected` is the number, from 1, of the model in bold. With two names in `x` its regions are drawn instead.
    `fits` holds every fit, and `result` the cross-validation.

    >>> models = {"line": nl.Linear("horsepower"), "spline": nl.NaturalSpline("horsepower", df=4)}
    >>> nl.ComparisonExplorer(nl.datasets.auto(), x="horsepower", y="mpg", models=models).result.best
    nl.NaturalSpline('horsepower', df=4)
    """

    def __init__(
        self,
        data: Table,
        x: str | Sequence[str],
        y: Any,
        models: Any,
        selected: int = 1,
        folds: int = 10,
        seed: int = 0,
        repeats: int = 1,
        metric: Any = None,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        weights: Any = None,
        offset: str | None = None,
        errors: str = "model",
    ) -> None:
        self.ladder = Ladder(models.values() if isinstance(models, Mapping) else models, selected, named=False)
        self.models, axes = self.ladder.models, column_names("x", x)
        if len(self.models) > _MOST_MODELS:
            raise InputError(
                f"models holds {len(self.models)}. Give at most {_MOST_MODELS}, or use ValidationExplorer."
            )
        if len(axes) > 2:
            raise InputError(f"x={list(axes)!r} will not do. Name one column to draw along, or two for regions.")
        self.names = list(map(str, models)) if isinstance(models, Mapping) else [model.label for model in self.models]
        names = dict.fromkeys((*axes, *self.ladder.predictors))
        self.sample = sample = read_sample(data, names, y, family, weights, offset, errors)
        self._validate = lru_cache(16)(
            lambda folds, seed: validate_sample(self.models, sample, folds, repeats, seed, metric)
        )
        self.view = CurveView(sample, axes[0]) if len(axes) == 1 else RegionView(sample, axes[0], axes[1])
        self.solid, self.dashed = self.view.chart.paths(1.5), self.view.chart.paths(1.5, "dashed")
        self.bold = self.view.chart.paths(4)
        self.scores = ScoreChart(self.ladder.span, "strip", in_order=False)
        self.ladder.attach(self.scores.chart)
        controls = {"selected": self.ladder.slider, **fold_controls(folds, seed, sample.n)}
        self.launch(controls, [self.view.chart, self.scores.chart], large, visible=visible)

    @cached_property
    def fits(self) -> list[Fit]:
        return [model.fit_sample(self.sample) for model in self.models]

    def update(self, selected: int, folds: int, seed: int) -> Iterator[str]:
        place = self.ladder.place(selected)
        self.model, self.fit = self.models[place], self.fits[place]
        self.result: CrossValidation = self._validate(folds, seed)
        self.note(*notes_of(self.result, place))
        if isinstance(self.view, CurveView) and len(self.sample.classes) <= 2 and self.view.x_levels is None:
            self._overlay(place)
        else:
            self.view.show(self.fit)
            self.view.chart.set_legend(*self.view.chart.legend, title=self._short_name(place))
            self.note(*self.view.notes)
        self.scores.show(self.result, place)
        yield self._table(place)
        yield paragraph(self._verdict(place))

    @cached_property
    def _curves(self) -> list[Path]:
        assert isinstance(self.view, CurveView)
        curves = []
        for index, fit in enumerate(self.fits):
            grid = fit.grid(self.view.x, self.view.low, self.view.high)
            points = with_held({self.view.x: grid}, self._held[index])
            curves.append(Path(grid, trace(fit, points, None)[0], colour_of(index)))
        return curves

    @cached_property
    def _held(self) -> list[dict[str, float]]:
        return [fit.held_values(self.view.x) for fit in self.fits]

    def _overlay(self, place: int) -> None:
        self.solid.show(*self._curves[:MOST_CURVES])
        self.dashed.show(*self._curves[MOST_CURVES:])
        self.bold.show(self._curves[place])
        keys = [
            Key(self._short_name(index), colour_of(index), "line" if index < MOST_CURVES else "dashed")
            for index in range(len(self.models))
        ]
        self.view.chart.set_legend(*keys)
        held = {name: value for own in self._held for name, value in own.items()}
        self.note(*(note.replace("The fit is", "The fits are") for note in held_notes(self.fit, held)))
        if any((np.isnan(curve.y) & ~np.isnan(curve.x)).any() for curve in self._curves):
            self.note(GAP_NOTE)

    def _short_name(self, place: int) -> str:
        return textwrap.wrap(f"{place + 1}: {self.names[place]}", 44, max_lines=1, placeholder="…")[0]

    def _table(self, place: int) -> Markup:
        result = self.result
        name = '<div style="white-space:normal"><span style="color:{}">▬</span>&nbsp;{}: {}</div>'
        numbers = np.array([result.n_parameters.round(1), result.training, result.mean, result.std_error]).T.tolist()
        rows = [
            [Markup(name.format(colour_of(index), index + 1, show(self.names[index]))), *own, show(error, 2)]
            for index, (*own, error) in enumerate(numbers)
        ]
        caption = f"{metric_name(result)}; p counts the parameters"
        return table(["model", "p", "training", "CV", "SE"], rows, caption, place, digits=4)

    def _verdict(self, place: int) -> str:
        """Shared folds allow a paired comparison, which is sharper than the overlap of two bars."""
        best = self.models.index(self.result.best)
        if place == best:
            return f"Model {best + 1} scores best on these folds."
        gaps = (self.result.scores[place] - self.result.scores[best]) * (-1 if self.result.higher_is_better else 1)
        if np.isnan(gaps).any() or gaps.shape[1] == 1:
            return f"Model {best + 1} scores best."
        worse = (gaps > 1e-12 * abs(self.result.mean[best])).sum()
        return (
            f"Model {best + 1} scores best on these folds. Model {place + 1} trails it by {gaps.mean():.3g} "
            f"on average, and is worse in {worse} of the {gaps.size} folds."
        )


def fold_controls(folds: int, seed: int, rows: int) -> dict[str, IntegerSlider]:
    """Sliders for the number of folds, at most one for each row, and for the shuffle that deals them."""
    most = max(rows, 2)
    return {
        "folds": IntegerSlider(min(whole_number("folds", folds, 2, 10**6), most), 2, min(most, 20), "Folds"),
        "seed": IntegerSlider(whole_number("seed", seed, 0, 2**31), 0, 20, "Shuffle"),
    }
