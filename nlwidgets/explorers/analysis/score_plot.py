"""The scores of a cross-validation."""

from collections.abc import Iterator
from dataclasses import replace

from ...charts.legend import Key
from ...charts.markup import table
from ...charts.palette import HANDLE, colour_of
from ...charts.span import read_limits
from ...compute.evaluation.validation import CrossValidation
from ..dashboard import Dashboard
from ..selection.ladder import Ladder
from ..views.score_chart import ScoreChart, metric_name, notes_of, one_se_choice
from .look import Look


class ScorePlot(Dashboard):
    """What `plot` returns for a cross-validation."""

    def __init__(self, result: CrossValidation, look: Look) -> None:
        look.refuse("a cross-validation", "x", "others", "xlim", "scale")
        self.result, self._ylim = result, read_limits("ylim", look.ylim)
        ladder = Ladder(result.models, 1)
        self.offstage = [ladder.slider]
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
        self.note(*notes_of(result, best))
        places = {"best": best, "simplest within 1 SE": one_se_choice(result)}
        rows = [[why, result.models[at].label, result.mean[at]] for why, at in places.items() if at is not None]
        yield table(["", "model", metric_name(result)], rows, digits=4)
