"""Choose a model by cross-validation, then open the test set once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...base.arrays import Flags, Floats, Table
from ...base.errors import InputError
from ...base.limits import column_name, number_between, whole_number
from ...charts.layers import Dots, Path
from ...charts.legend import Key
from ...charts.light import Button
from ...charts.markup import facts, paragraph
from ...charts.palette import FIT, ORANGE, PINK
from ...charts.pictures import MOST_SVG_POINTS
from ...compute.evaluation.folds import train_test_split
from ...compute.evaluation.validation import CrossValidation, validate_sample
from ...compute.fit import Fit
from ...compute.metrics import find_metric
from ...compute.sample import Sample
from ...compute.terms.simple import Polynomial
from ...controls.sliders import IntegerSlider
from ..dashboard import Dashboard
from ..views.curve_view import CurveView, response_span, trace, with_held
from ..views.numeric_axes import read_numeric
from ..views.score_chart import ScoreChart, metric_name, notes_of, one_se_choice
from .comparison import fold_controls
from .fold_strip import FoldStrip
from .ladder import Ladder


class ValidationExplorer(Dashboard):
    """Cross-validate `models`, by default polynomials of degree 1 to 10, with a test set sealed until `commit`.

    `test` is the share of rows to seal, or True or False for each row. `selected` and `fold` count from 1.
    `result` is the cross-validation, and `test_scores` the score of each model committed to.

    >>> explorer = nl.ValidationExplorer(nl.datasets.auto(), x="horsepower", y="mpg", selected=2)
    >>> explorer.test_scores
    {}
    >>> explorer.commit()
    >>> list(explorer.test_scores)
    [nl.Polynomial('horsepower', degree=2)]
    """

    def __init__(
        self,
        data: Table,
        x: str,
        y: Any,
        models: Any = None,
        selected: int = 1,
        fold: int = 1,
        folds: int = 10,
        seed: int = 0,
        repeats: int = 1,
        test: Any = 0.25,
        metric: Any = None,
        family: str | None = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
        weights: Any = None,
        offset: str | None = None,
    ) -> None:
        x = column_name("x", x)
        read = partial(read_numeric, data, [x], y, family, weights=weights, offset=offset)
        self.ladder = Ladder(_polynomials(read(), x) if models is None else models, selected)
        self.sample = read(self.ladder.predictors)
        is_test = _test_rows(self.sample, test)
        self.train, self.test = (self.sample.take(np.flatnonzero(rows)) for rows in (~is_test, is_test))
        self._metric = partial(find_metric, metric, self.sample)
        self._metric()  # Refuses one that does not suit.
        self._validate = lru_cache(16)(partial(validate_sample, self.ladder.models, self.train, metric=metric))
        self.test_scores: dict[Any, float] = {}
        scheme = fold_controls(folds, seed, self.train.n)
        controls = {
            "selected": self.ladder.slider,
            "fold": IntegerSlider(whole_number("fold", fold, 1, scheme["folds"].value), 1, 2, "Held-out fold"),
            **scheme,
            "repeats": IntegerSlider(repeats, 1, 10, "Repeats"),
        }
        self.commit_button = Button(description="Commit, and open the test set", button_style="primary")
        self.commit_button.on_click(lambda _: self.commit())
        self.view = CurveView(self.train, x, shape="half")
        self.view.set_data(self.train, x, y_span=response_span(self.sample))
        self.held_points = self.view.chart.dots(ORANGE, "triangle-up", 60)
        self.test_points = self.view.chart.dots(PINK, "square", 30)
        self.fold_line = self.view.chart.paths(2, "dashed")
        self.scores = ScoreChart(self.ladder.span, "half", in_order=True)
        self.ladder.attach(self.scores.chart)
        self.strip = FoldStrip(lambda number: setattr(controls["fold"], "value", number))
        self.launch(
            controls,
            [self.strip.chart, self.view.chart, self.scores.chart],
            large,
            extras=[self.commit_button],
            visible=visible,
        )
        self.add_class("nl-paired")

    def commit(self) -> None:
        """Score the model on screen, fitted to all training rows, on the test set. Reset does not seal it again."""
        if self.fit is not None:
            self.test_scores[self.model] = self._score(self.fit, self.test)
            self.refresh()

    def extra_state(self) -> list[int]:
        return [self.ladder.models.index(model) for model in self.test_scores]

    def restore_extra_state(self, state: list[int]) -> None:
        for model in (self.ladder.models[place] for place in state):
            self.test_scores[model] = self._score(model.fit_sample(self.train), self.test)

    def _score(self, fit: Fit, rows: Sample) -> float:
        return self._metric(fit.family).score(rows.y, fit.outcome(rows.points), rows.weights)

    def update(self, selected: int, fold: int, folds: int, seed: int, repeats: int) -> Iterator[str]:
        self.controls["fold"].max = max(folds, 1)
        place, fold = self.ladder.place(selected), whole_number("fold", self.controls["fold"].value, 1, max(folds, 1))
        fit = self.use(self.ladder.models[place], self.train)
        self.result: CrossValidation = self._validate(folds, repeats, seed)
        held = self.result.folds[0] == fold - 1
        self.view.show(fit, None)
        self.note(*self.sample.notes, *notes_of(self.result, place), *self.view.notes)
        fold_score = self._draw_fold(held, fold)
        self.scores.show(self.result, place)
        self.strip.show(folds, fold, (int((~held).sum()), int(held.sum()), self.test.n), bool(self.test_scores))
        if self.test_scores:
            self._light(self.test_points, self.test.points[self.view.x], self._test_heights())
        yield from self._readout(place, fold, fold_score)
        yield from self._verdict()

    def _draw_fold(self, held: Flags, fold: int) -> float:
        """Draw the fold and the fit without it, and return that fit's score on it."""
        fit, rows = self.model.fit_sample(self.train.take(np.flatnonzero(~held))), self.train.take(np.flatnonzero(held))
        grid = self.view.grid
        points = with_held({self.view.x: grid}, self.fit.held_values(self.view.x))
        if len(self.sample.classes) <= 2:
            self.fold_line.show(Path(grid, trace(fit, points, None)[0], ORANGE))
            self.view.chart.set_legend(Key("fit to all folds", FIT), Key(f"without fold {fold}", ORANGE, "dashed"))
        self._light(self.held_points, *(values[held] for values in self.view.spots))
        return self._score(fit, rows)

    def _test_heights(self) -> Floats:
        """Like the training rows, they are moved to the offset at which the fit is drawn."""
        test, train = self.test, self.train
        if test.classes:
            return test.y / (len(test.classes) - 1)
        if test.offset is None or train.offset is None:
            return test.y
        return test.family.link.inverse(test.family.link.of(test.y) - test.offset + np.median(train.offset))

    def _light(self, layer: Dots, across: Floats, up: Floats) -> None:
        if len(up) > MOST_SVG_POINTS:
            self.note(f"At most {MOST_SVG_POINTS} rows of a fold or the test set are marked. All are scored.")
        shown = slice(None, None, -(-len(up) // MOST_SVG_POINTS))
        layer.show(across[shown], up[shown])

    def _readout(self, place: int, fold: int, fold_score: float) -> Iterator[str]:
        result, name = self.result, metric_name(self.result)
        of_repeat = " of the first repeat" * (len(result.folds) > 1)
        scores = {f"{name} on fold {fold}{of_repeat}": fold_score, "mean over folds": result.mean[place]}
        yield facts(scores | {"standard error": result.std_error[place], "training": result.training[place]})
        choices = {"best mean:": self.ladder.name(result.models.index(result.best))}
        if (simplest := one_se_choice(result)) is not None:
            choices["simplest within one standard error:"] = self.ladder.name(simplest)
        yield facts(choices)

    def _verdict(self) -> Iterator[str]:
        if not self.test_scores:
            yield paragraph("The test score is hidden. Choose a model, then commit to it.", "hint")
        for number, (model, score) in enumerate(self.test_scores.items()):
            name = self.ladder.name(self.ladder.models.index(model))
            found = "unknown, as the fit is not determined at every test row" if np.isnan(score) else f"{score:.4g}"
            yield paragraph(f"Test {metric_name(self.result)} of {name}: {found}.", "note" if number else "good")
        if len(self.test_scores) > 1:
            yield paragraph("Only the first is a fair test. A model picked by its test score flatters itself.", "note")


def _polynomials(sample: Sample, x: str) -> list[Polynomial]:
    """Up to degree 10, or as high as the training rows of a fold are likely to bear."""
    highest = min(10, max(len(sample.columns[x].levels()) // 3, 1))
    return [Polynomial(x, degree=degree) for degree in range(1, highest + 1)]


def _test_rows(sample: Sample, test: Any) -> Flags:
    if np.ndim(test) == 0:
        share = number_between("test", test, 0, 1, ends=False)
        _, tested = train_test_split({"y": sample.y}, share, stratify="y" if sample.classes else None)
        return np.isin(np.arange(sample.n), tested.index)
    flags = np.asarray(test)
    if flags.dtype != bool or flags.shape != (sample.rows_given,) or len(set(flags[sample.rows])) < 2:
        raise InputError(
            f"test has {flags.size:,} values of type {flags.dtype}, for {sample.rows_given:,} rows. Give a share "
            "such as 0.25, or True for each test row and False for each training row, with some of both."
        )
    return flags[sample.rows]
