"""Translate live charts to a matplotlib figure, quickly, for notebooks opened without a kernel."""

import textwrap
import warnings
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from PIL import Image

from . import light
from .chart import SHAPES, Chart, in_rows
from .layers import NO_STROKE
from .legend import Key

_POINTS_PER_PIXEL = 0.72
_MARKERS = {
    "circle": "o",
    "ring": "o",
    "square": "s",
    "diamond": "d",
    "cross": "P",
    "triangle-up": "^",
    "triangle-down": "v",
}
_DASHES = {"solid": "-", "dashed": "--", "dotted": ":", "dash_dotted": "-."}
_WIDTH = 780
_MOST_VECTOR_POINTS = 5_000


def still_picture(charts: Sequence[Chart], captions: Sequence[str] = (), is_large: bool = False) -> bytes:
    """`still_figure` as a PNG."""
    return file_content(still_figure(charts, captions, is_large), "png", 100)


def file_content(figure: Figure, kind: str, dpi: int) -> bytes:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer := BytesIO(), format=kind, dpi=dpi)
    return buffer.getvalue()


def still_figure(charts: Sequence[Chart], captions: Sequence[str] = (), is_large: bool = False) -> Figure:
    """The charts in rows as on screen, with lines of text beneath.

    Places are computed from the charts' own margins, which is several times quicker than a layout engine.
    """
    size = 19 if is_large else 13
    font = size * _POINTS_PER_PIXEL * 0.92
    rows = in_rows(charts)
    lines = [line for caption in captions for line in textwrap.wrap(caption, int(_WIDTH / size * 1.75), max_lines=5)]
    headings = [max(_heading_lines(chart, size) for chart in row) * 1.55 * size for row in rows]
    heights = [
        heading + max(SHAPES[chart.shape][1] for chart in row) for row, heading in zip(rows, headings, strict=True)
    ]
    total = sum(heights) + 1.45 * size * len(lines) + 12
    figure = Figure(figsize=(_WIDTH / 100, total / 100), dpi=100)
    top = total - 4
    for row, heading, height in zip(rows, headings, heights, strict=True):
        left = 0
        for chart in row:
            width, margin = SHAPES[chart.shape][0], chart.margin
            inner = width - margin["left"] - margin["right"], height - heading - margin["top"] - margin["bottom"]
            corner = (left + margin["left"]) / _WIDTH, (top - height + margin["bottom"]) / total
            axes = figure.add_axes((*corner, inner[0] / _WIDTH, inner[1] / total))
            _draw_chart(axes, chart, font)
            _draw_heading(figure, chart, ((left + 8) / _WIDTH, top / total), size, font)
            left += width
        top -= height
    figure.text(0.015, top / total, "\n".join(lines), va="top", size=font, linespacing=1.4, parse_math=False)
    return figure


def _legend_columns(chart: Chart, size: int) -> int:
    widest = max((len(key.label) for key in chart.legend), default=0)
    all_together = sum(len(key.label) + 7 for key in chart.legend) * 0.53 * size
    room = SHAPES[chart.shape][0] - 16
    return max(len(chart.legend) if all_together < room else int(room / ((widest + 7) * 0.53 * size)), 1)


def _heading_lines(chart: Chart, size: int) -> int:
    return bool(chart.title) + -(-len(chart.legend) // _legend_columns(chart, size))


def _draw_heading(figure: Figure, chart: Chart, corner: tuple[float, float], size: int, font: float) -> None:
    left, top = corner
    if chart.title:
        figure.text(left, top, chart.title, va="top", size=font, weight="bold", parse_math=False)
        top -= 1.55 * size / (100 * figure.get_figheight())
    if chart.legend:
        add_legend(figure, chart, size, font, loc="upper left", bbox_to_anchor=(left, top))


def add_legend(owner: Any, chart: Chart, size: int, font: float, **place: Any) -> None:
    """Give a figure or its axes the chart's keys, in as many columns as type of `size` pixels allows."""
    spacing = {"borderpad": 0, "borderaxespad": 0, "columnspacing": 1.0, "handlelength": 1.4, "handletextpad": 0.5}
    swatches, labels = list(map(_swatch, chart.legend)), [key.label for key in chart.legend]
    columns = _legend_columns(chart, size)
    legend = owner.legend(swatches, labels, frameon=False, ncols=columns, fontsize=font, **spacing, **place)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _swatch(key: Key) -> Any:
    if key.shape == "band":
        return Patch(color=key.colour, alpha=0.3, linewidth=0)
    if key.shape in _MARKERS:
        face = "none" if key.shape == "ring" else key.colour
        return Line2D([], [], color=key.colour, marker=_MARKERS[key.shape], markerfacecolor=face, linestyle="")
    return Line2D([], [], color=key.colour, linestyle="--" if key.shape == "dashed" else "-", linewidth=2)


def draw_marks(axes: Any, chart: Chart, font: float, is_sharp: bool = False) -> None:
    """With `is_sharp`, a cloud that the screen shows as an image is drawn again, point by point."""
    for order, mark in enumerate(chart.figure.marks):
        if mark.visible and np.size(mark.x):
            # Marks on a scale of their own, such as knots, run from 0 to 1 up the plot.
            on_data = mark.scales["y"] is chart.scales["y"]
            place = {"transform": axes.transData if on_data else axes.get_xaxis_transform(), "zorder": 2 + order}
            (_draw_cloud if is_sharp and hasattr(mark, "cloud") else _DRAW[type(mark)])(axes, mark, place, font)
    if chart.colour_bar:
        chart.colour_bar.draw(axes, font)


def _draw_chart(axes: Any, chart: Chart, font: float) -> None:
    draw_marks(axes, chart, font)
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high), axisbelow=True)
    for name, axis, span in (("x", axes.xaxis, chart.x), ("y", axes.yaxis, chart.y)):
        ticks = chart.ticks(name) if chart.axes[name].visible else {}
        axis.set_ticks(list(ticks), list(ticks.values()), size=0.92 * font, parse_math=False)
        axis.set_label_text(span.label, size=font, parse_math=False)
    axes.grid(color="#ececec")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _draw_lines(axes: Any, mark: Any, place: dict[str, Any], font: float) -> None:
    paths = np.stack(np.broadcast_arrays(np.atleast_2d(mark.x), np.atleast_2d(mark.y)), axis=-1)
    width, filled = mark.stroke_width * _POINTS_PER_PIXEL, np.array(mark.fill_opacities) > 0
    edges = np.array(
        [(0, 0, 0, 0) if c == NO_STROKE else to_rgba(c, a) for c, a in zip(mark.colors, mark.opacities, strict=True)]
    )
    faces = np.array([to_rgba(*pair) for pair in zip(mark.fill_colors, mark.fill_opacities, strict=True)])
    shapes = PolyCollection(
        list(paths[filled]), facecolors=faces[filled], edgecolors=edges[filled], linewidths=width, **place
    )
    lines = LineCollection(
        list(paths[~filled]), colors=edges[~filled], linewidths=width, linestyles=_DASHES[mark.line_style], **place
    )
    for collection, rows in ((shapes, filled), (lines, ~filled)):
        if rows.any():
            axes.add_collection(collection, autolim=False)


def _draw_points(axes: Any, mark: Any, place: dict[str, Any], font: float) -> None:
    colours = np.resize([to_rgba(colour) for colour in mark.colors], (len(mark.x), 4))
    colours[:, 3] = np.resize(mark.opacities, len(mark.x))
    look = {"facecolors": colours, "linewidths": 0} if mark.fill else {"facecolors": "none", "edgecolors": colours}
    axes.scatter(mark.x, mark.y, s=mark.default_size * 0.66, marker=_MARKERS[mark.marker], **look, **place)


def _draw_cloud(axes: Any, mark: Any, place: dict[str, Any], font: float) -> None:
    rows = sum(len(x) for x, *_ in mark.cloud)
    for x, y, colour, marker in mark.cloud:
        crowding = np.log10(max(len(x), 1))  # A rare group stands out.
        size, opacity = (np.interp(crowding, [2.5, 3.5, 5], steps) for steps in ([14, 7, 1.5], [0.55, 0.35, 0.15]))
        look = {"color": colour, "marker": _MARKERS[marker], "alpha": opacity, "linewidths": 0}
        axes.scatter(x, y, size, rasterized=rows > _MOST_VECTOR_POINTS, **look, **place)


def _draw_image(axes: Any, mark: Any, place: dict[str, Any], font: float) -> None:
    image = Image.open(BytesIO(mark.image.value)).convert("RGBA")
    if image.size != (1, 1):
        axes.imshow(np.asarray(image), extent=(*mark.x, *mark.y), aspect="auto", interpolation="none", **place)


def _draw_labels(axes: Any, mark: Any, place: dict[str, Any], font: float) -> None:
    align = {"start": "left", "middle": "center", "end": "right"}[mark.align]
    offset = mark.x_offset * _POINTS_PER_PIXEL, -mark.y_offset * _POINTS_PER_PIXEL
    for x, y, text in zip(mark.x, mark.y, mark.text, strict=True):
        axes.annotate(
            text,
            (x, y),
            offset,
            xycoords=place["transform"],
            textcoords="offset points",
            ha=align,
            va="center",
            size=font,
            weight="bold",
            color=mark.colors[0],
            zorder=place["zorder"],
            parse_math=False,
        )


_DRAW = {light.Lines: _draw_lines, light.Scatter: _draw_points, light.Image: _draw_image, light.Label: _draw_labels}
