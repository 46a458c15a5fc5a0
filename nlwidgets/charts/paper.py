"""Charts as a matplotlib figure to adjust and print: real titles, legends and ticks, and a layout that follows them."""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.figure
from matplotlib.ticker import ScalarFormatter
from matplotlib.transforms import ScaledTranslation

from .chart import SHAPES, Chart, in_rows
from .still import add_legend, draw_marks, file_content

_INCHES = 6.8
_FULL_WIDTH = SHAPES["wide"][0]


class Figure(matplotlib.figure.Figure):
    """Shows in a notebook whether or not pyplot has been imported."""

    def _repr_png_(self) -> bytes:
        return file_content(self, "png", 110)


def paper_figure(charts: Sequence[Chart], captions: Sequence[str] = (), is_large: bool = False) -> Figure:
    """One `Axes` for each chart, in rows as on screen, with lines of text beneath."""
    font, rows = 13 if is_large else 9.5, in_rows(charts)
    lines = [line for caption in captions for line in textwrap.wrap(caption, int(150 * _INCHES / font), max_lines=5)]
    heights = [max(SHAPES[chart.shape][1] for chart in row) * _INCHES / _FULL_WIDTH for row in rows]
    figure = Figure((_INCHES, sum(heights) + font / 72 * (3 * len(rows) + 1.2 * len(lines))), layout="constrained")
    grid = figure.add_gridspec(len(rows), 1, height_ratios=heights)
    is_stacked = all(len(row) == 1 and SHAPES[row[0].shape][0] == _FULL_WIDTH for row in rows)
    for number, row in enumerate(rows):
        cells = None if is_stacked else grid[number].subgridspec(1, _FULL_WIDTH // SHAPES[row[0].shape][0])
        for place, chart in enumerate(row):
            _draw(figure.add_subplot(grid[number] if cells is None else cells[place]), chart, font)
    if lines:
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", size=0.9 * font, parse_math=False)
    return figure


def _draw(axes: Any, chart: Chart, font: float) -> None:
    draw_marks(axes, chart, font, is_sharp=True)
    for name, axis, span, side in (("x", axes.xaxis, chart.x, "bottom"), ("y", axes.yaxis, chart.y, "left")):
        axis.set_label_text(span.label, size=font, parse_math=False)
        if not chart.axes[name].visible:
            axis.set_ticks([])
            axes.spines[side].set_visible(False)
        elif span.ticks is not None:
            texts = list(span.ticks.values())
            if span.full_names:
                room = SHAPES[chart.shape][0] / font / len(texts)
                texts = [textwrap.fill(span.full_names[place], max(int(room), 6)) for place in span.ticks]
            axis.set_ticks(list(span.ticks), texts, parse_math=False)
        else:  # Left to matplotlib, so that they follow a change of limits.
            axis.set_major_formatter(ScalarFormatter(useOffset=False))
            axis.get_major_locator().set_params(steps=[1, 2, 5, 10])
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    axes.tick_params(labelsize=0.9 * font)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(chart.title, size=1.1 * font, parse_math=False)
    if chart.legend:
        lines = max((text.get_text().count("\n") for text in axes.get_xticklabels()), default=0)
        drop = font * (2.2 + 1.4 * bool(chart.x.label) + 1.1 * lines) / 72
        below = ScaledTranslation(0, -drop, axes.figure.dpi_scale_trans)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": axes.transAxes + below}
        add_legend(axes, chart, round(1.75 * font), font, **place)
