"""Every pair of columns, coloured and shaped by group."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import Any

import numpy as np

from ...base.arrays import Flags, Floats, Table
from ...base.errors import InputError
from ...base.limits import column_name, column_names
from ...charts.chart import Chart
from ...charts.layers import Path
from ...charts.legend import class_keys
from ...charts.markup import Markup, table
from ...charts.palette import DATA, colour_of
from ...charts.span import Span, round_step, snap
from ...compute.columns import Column, find_column, read_column
from ...compute.sample import read_sample
from ...controls.sliders import Choice
from ..dashboard import Dashboard
from ..views.curve_view import MOST_CURVES

_USUAL_COLUMNS, _MOST_COLUMNS, _MOST_ROWS = 4, 6, 5_000
_GAP, _BINS = 0.025, 14


class ScatterMatrix(Dashboard):
    """A scatter plot for each pair of `columns`, by default the first four numeric ones, and their histograms.

    `group` names the column that sets colour and shape, and `only` one of its levels to show alone.

    >>> matrix = nl.ScatterMatrix(nl.datasets.auto(), ["mpg", "horsepower", "weight"], group="origin")
    >>> float(matrix.correlations[0, 1].round(2))
    -0.78
    """

    def __init__(
        self,
        data: Table,
        columns: Sequence[str] | None = None,
        group: str | None = None,
        only: Any = None,
        large: bool = False,
        visible: Sequence[str] | None = None,
    ) -> None:
        grouping = [] if group is None else [column_name("group", group)]
        names = _numeric_names(data, group) if columns is None else column_names("columns", columns)
        if not 2 <= len(names) <= _MOST_COLUMNS:
            raise InputError(f"columns={list(names)!r} will not do. Name from 2 to {_MOST_COLUMNS} numeric columns.")
        self.sample = sample = read_sample(data, [*names, *grouping], names[0], "gaussian")
        self._columns = [sample.columns[name] for name in names]
        levels, groups = _read_groups(sample.columns[group]) if group else ([], np.zeros(sample.n))
        self._levels, self._groups = levels, np.asarray(groups)
        controls = {"only": Choice({"every group": None} | {f"{v} only": v for v in levels}, only, "Show")}
        spans = [Span.around("", column.numbers(), 0.1) for column in self._columns]
        # All panels share one chart, in which each is a unit square: far fewer widgets than a chart for each.
        self._places = np.array([(c.values - s.low) / s.width for c, s in zip(self._columns, spans, strict=True)])
        self._drawn = np.random.default_rng(0).permutation(sample.n) < _MOST_ROWS
        self.chart = self._make_chart(spans)
        self.histograms = self.chart.paths(1.5)
        self.cloud = self.chart.cloud(int(self._drawn.sum()) * len(names) * (len(names) - 1), len(levels))
        self.chart.set_legend(*class_keys(group or "", levels))
        self.offstage = list(controls.values())
        self.launch(controls if levels else {}, [self.chart], large, visible=visible)

    def update(self, only: Any = None) -> Iterator[str]:
        chosen = self._groups >= 0 if only is None else self._groups == self._levels.index(only)
        self.note(*self.sample.notes)
        if not self._drawn.all():
            self.note(f"A random {_MOST_ROWS:,} rows are drawn as points. The histograms and correlations use all.")
        rows, count = chosen & self._drawn, len(self._columns)
        pairs = list(permutations(range(count), 2))
        across = np.concatenate([column + self._places[column, rows] for _, column in pairs])
        up = np.concatenate([count - 1 - row + self._places[row, rows] for row, _ in pairs])
        self.cloud.show(across, up, np.tile(self._groups[rows], len(pairs)) if self._levels else None)
        self.histograms.show(*(path for index in range(count) for path in self._histogram(index, chosen)))
        yield self._correlation_table(chosen)

    def _make_chart(self, spans: Sequence[Span]) -> Chart:
        count = len(spans)
        ticks = [_ticks(column, span) for column, span in zip(self._columns, spans, strict=True)]
        across = {round(i + place, 4): text for i, own in enumerate(ticks) for place, text in own.items()}
        up = {round(count - 1 - i + place, 4): text for i, own in enumerate(ticks) for place, text in own.items()}
        chart = Chart(Span("", 0, count, across), Span("", 0, count, up), "square")
        sides = np.array([_GAP, 1 - _GAP])
        panels = [
            Path(column + sides[[0, 1, 1, 0]], row + sides[[0, 0, 1, 1]], DATA, fill=0.08)
            for column, row in product(range(count), repeat=2)
        ]
        chart.paths(keep=True).show(*panels)
        room = 64 // count
        names = [c.name if len(c.name) <= room else c.name[: room - 1] + "…" for c in self._columns]
        chart.labels(keep=True).show(np.arange(count) + 0.5, count - np.arange(count) - 0.17, names)
        return chart

    def _histogram(self, index: int, chosen: Flags) -> Iterator[Path]:
        """An outline for each group, on a scale that does not change with the choice of group."""
        edges = np.linspace(0.08, 0.92, _BINS + 1)
        members = [self._groups == group for group in range(len(self._levels) or 1)]
        counts = np.array([np.histogram(self._places[index, rows], edges)[0] for rows in members])
        floor = len(self._columns) - 1 - index + _GAP
        for group, (rows, heights) in enumerate(zip(members, 0.65 * counts / counts.max(), strict=True)):
            if (rows & chosen).any():
                colour = colour_of(group) if self._levels else DATA
                outline = floor + np.r_[0, heights.repeat(2), 0]
                yield Path(index + edges.repeat(2), outline, colour, fill=0.15, outline=colour)

    def _correlation_table(self, chosen: Flags) -> Markup:
        values = self._places[:, chosen]
        centred = values - values.mean(axis=1, keepdims=True)
        lengths = np.where(np.ptp(values, axis=1) > 0, np.linalg.norm(centred, axis=1), np.nan)
        self.correlations: Floats = centred @ centred.T / np.outer(lengths, lengths)
        names = [column.name for column in self._columns]
        rows = [
            [name, *("–" if np.isnan(r) else f"{r:.2f}".replace("-", "−") for r in self.correlations[row, :row])]
            for row, name in enumerate(names)
        ]
        return table(["", *names[:-1]], rows[1:], f"Correlations in {chosen.sum():,} rows")


def _numeric_names(data: Table, group: str | None) -> tuple[str, ...]:
    columns = (read_column(str(name), find_column(data, str(name))) for name in data if name != group)
    return tuple(column.name for column in columns if column.labels is None)[:_USUAL_COLUMNS]


def _read_groups(column: Column) -> tuple[list[Any], Floats]:
    """The levels, and each row's position among them."""
    levels = column.levels()
    if len(levels) > MOST_CURVES:
        raise InputError(
            f"group={column.name!r} has {len(levels):,} levels, and there are {MOST_CURVES} colours. Merge its rare "
            "levels, or cut it into bands with pandas.cut."
        )
    return list(map(column.label, levels)), (column.values[:, None] == levels).argmax(axis=1).astype(float)


def _ticks(column: Column, span: Span) -> dict[float, str]:
    """Two round values in a panel, by their share of its side. A date takes the room of both."""
    step = round_step(span.width, 10)
    values = [snap(span.low + share * span.width, step) for share in ([0.5] if column.is_date else [0.27, 0.73])]
    texts = [column.label(value)[:10] if column.is_date else f"{value:.8g}".replace("-", "−") for value in values]
    return {(value - span.low) / span.width: text for value, text in zip(values, texts, strict=True)}
