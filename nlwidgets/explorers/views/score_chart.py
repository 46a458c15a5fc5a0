"""The shared chart of several models' cross-validated scores."""

import numpy as np

from ...base.arrays import Floats
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import Key
from ...charts.palette import DATA, FIT, HANDLE, SECOND_FIT, colour_of
from ...charts.span import Span
from ...compute.evaluation.validation import CrossValidation

_NAMES = {"rmse": "RMSE", "mse": "MSE", "mae": "MAE", "auc": "AUC", "r_squared": "R²", "brier": "Brier score"}
_WORST_SHOWN = 3


def metric_name(result: CrossValidation) -> str:
    return _NAMES.get(result.metric, result.metric.replace("_", " "))


def one_se_choice(result: CrossValidation) -> int | None:
    """The place of the model that the one-standard-error rule picks, if errors and sizes are known."""
    has_error = np.isfinite(result.std_error[result.models.index(result.best)])
    return result.models.index(result.best_one_se) if has_error and np.isfinite(result.n_parameters).all() else None


def notes_of(result: CrossValidation, place: int) -> list[str]:
    """The notes of a cross-validation. Of those on single models' fits, only the selected model's."""
    labels = [f"{model.label}: " for model in result.models]
    others = tuple(label for label in labels if label != labels[place])
    return [note.removeprefix(labels[place]) for note in result.notes if not note.startswith(others)]


class ScoreChart:
    """Models stand at 1, 2, … along `across`, each with its mean score and a bar of one standard error.

    Models `in_order` of flexibility are joined by a line, with their training scores and the
    one-standard-error rule. Otherwise each has its own colour.
    """

    def __init__(self, across: Span, shape: str, in_order: bool) -> None:
        self.chart, self._in_order = Chart(across, Span("", 0, 1), shape), in_order
        self.guides = self.chart.paths(1.5, "dashed")
        self.lines = self.chart.paths(2)
        self.means = self.chart.dots(FIT, size=50)
        self.beyond = self.chart.dots(DATA, "triangle-up", 70)
        self.ring = self.chart.dots(HANDLE, size=230, hollow=True)
        self._result: CrossValidation | None = None

    def show(self, result: CrossValidation, place: int, span: Span | None = None) -> None:
        """Draw the scores, on an axis that fits them unless given, and ring the model at `place`, counted from 0."""
        if self.chart.is_fresh or result is not self._result or not self.means.mark.visible:
            if span:
                self.chart.set_spans(y=span)
            else:
                self._fit_axis(result)
            self._draw(result)
            self._result = result
        self.ring.show(place + 1, self._on_chart(result.mean[place]))

    def _on_chart(self, scores: Floats) -> Floats:
        span = self.chart.y
        return np.clip(scores, span.low + 0.04 * span.width, span.high - 0.04 * span.width)

    def _fit_axis(self, result: CrossValidation) -> None:
        """The axis only ever grows, and a score that has blown up does not flatten the rest."""
        limit = max(_WORST_SHOWN * np.nanmin(result.mean), np.nanquantile(result.mean, 0.3, method="higher"))
        is_sane = result.mean >= -1 if result.higher_is_better else result.mean <= limit
        is_sane[result.models.index(result.best)] = True
        error = np.nan_to_num(result.std_error)
        values = np.array([result.mean - error, result.mean + error, *[result.training] * self._in_order])[:, is_sane]
        span = self.chart.y
        if self.chart.is_fresh or self._result is None:
            self.chart.set_spans(y=Span.around(metric_name(result), values.ravel(), 0.15))
        elif np.nanmin(values) < span.low or np.nanmax(values) > span.high:
            self.chart.set_spans(y=Span.around(span.label, np.r_[values.ravel(), span.low, span.high], 0.08))

    def _draw(self, result: CrossValidation) -> None:
        places = np.arange(1.0, len(result.models) + 1)
        colours = [FIT if self._in_order else colour_of(index) for index in range(len(places))]
        is_above = result.mean > self.chart.y.high
        paths = [
            Path([place, place], [mean - error, mean + error], colour, 0.6)
            for place, mean, error, colour in zip(places, result.mean, result.std_error, colours, strict=True)
        ]
        keys = [Key("cross-validated, ± 1 standard error", FIT if self._in_order else DATA, "circle")]
        guides = []
        if self._in_order:
            paths += [Path(places, result.training, DATA), Path(places, result.mean)]
            keys = [Key("CV ± 1 SE", FIT), Key("training", DATA)]
        if self._in_order and one_se_choice(result) is not None:
            best = result.models.index(result.best)
            limit = result.mean[best] + result.std_error[best] * (-1 if result.higher_is_better else 1)
            guides.append(Path([self.chart.x.low, self.chart.x.high], [limit, limit], SECOND_FIT))
            keys.append(Key("1 SE from the best", SECOND_FIT, "dashed"))
        self.guides.show(*guides)
        self.lines.show(*paths)
        self.means.show(places, result.mean, colours)
        self.beyond.show(places[is_above], self._on_chart(result.mean[is_above]))
        keys += [Key("off the chart", DATA, "triangle-up")] * bool(is_above.any())
        self.chart.set_legend(*keys, Key("selected", HANDLE, "ring"))
