"""Layers each own one bqplot mark, made once. `show` changes it in a single message; `clear` hides it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import bqplot
import numpy as np

from ..base.arrays import Floats
from .light import Label, Lines, Scatter
from .palette import DATA, FIT
from .span import Span

Scales = Mapping[str, bqplot.Scale]
NO_STROKE = "transparent"


class Layer:
    mark: Any

    def clear(self) -> None:
        self.mark.visible = False

    def _update(self, **traits: Any) -> None:
        with self.mark.hold_sync():
            for name, value in traits.items():
                setattr(self.mark, name, value)
            self.mark.visible = True


def floats(values: Any) -> Floats:
    """bqplot snaps drags on integer arrays and refuses booleans."""
    return np.array(values, dtype=float, ndmin=1)


@dataclass(frozen=True, eq=False)
class Path:
    """A line through the points, broken at each NaN. With a `fill` opacity it is a filled shape."""

    x: Any
    y: Any
    colour: str = FIT
    opacity: float = 1.0
    fill: float = 0.0
    outline: str = NO_STROKE
    """The colour of a filled shape's edge."""


def runs(*arrays: Floats) -> list[slice]:
    """The stretches over which every array is finite."""
    finite = np.isfinite(sum(arrays))
    if finite.all():
        return [slice(0, len(finite))] if len(finite) else []
    edges = np.flatnonzero(np.diff(finite, prepend=False, append=False)).tolist()
    return list(map(slice, edges[::2], edges[1::2]))


def band(x: Floats, lower: Floats, upper: Floats, colour: str = FIT, fill: float = 0.22) -> list[Path]:
    """The area between two curves, with a gap wherever either is NaN."""
    return [
        Path(np.concatenate([x[run], x[run][::-1]]), np.concatenate([lower[run], upper[run][::-1]]), colour, fill=fill)
        for run in runs(lower, upper)
    ]


def shaded(left: float, right: float, span: Span, colour: str, fill: float) -> Path:
    """The stretch from `left` to `right`, over the whole height of `span`."""
    return Path([left, right, right, left], [span.low, span.low, span.high, span.high], colour, fill=fill)


def histogram(counts: Floats, edges: Floats, span: Span, share: float, fill: float = 0.3) -> Path:
    """Grey bars at the foot of `span`. The tallest takes this `share` of it."""
    heights = np.r_[0, (share * counts / counts.max()).repeat(2), 0]
    return Path(edges.repeat(2), span.low + span.width * heights, DATA, fill=fill)


class Paths(Layer):
    """Any number of lines and filled shapes of one stroke width and style ("solid", "dashed" or "dotted")."""

    def __init__(self, scales: Scales, width: float = 2.5, style: str = "solid", **traits: Any) -> None:
        self.mark = Lines(scales=dict(scales), stroke_width=width, line_style=style, fill="inside", **traits)
        self.shown: list[Path] = []

    def show(self, *paths: Path) -> None:
        self.shown = list(paths)
        whole = [(path, floats(path.x), floats(path.y)) for path in paths]
        parts = [(path, x[run], y[run]) for path, x, y in whole for run in runs(x, y)]
        if not parts:
            self.mark.visible = False
            return
        # The rows of a mark have one length, so a shorter one repeats its last point.
        xs, ys = np.empty((2, len(parts), max(2, *(len(x) for _, x, _ in parts))))
        for row, (_, x, y) in enumerate(parts):
            xs[row, : len(x)], xs[row, len(x) :] = x, x[-1]
            ys[row, : len(y)], ys[row, len(y) :] = y, y[-1]
        scale = self.mark.scales["y"]
        far = 1e3 * (scale.max - scale.min)  # Browsers drop a path whose coordinates are astronomical.
        self._update(
            x=xs[0] if (xs == xs[0]).all() else xs,
            y=ys.clip(scale.min - far, scale.max + far),
            colors=[path.outline if path.fill else path.colour for path, _, _ in parts],
            fill_colors=[path.colour for path, _, _ in parts],
            opacities=[float(path.opacity) for path, _, _ in parts],
            fill_opacities=[float(path.fill) for path, _, _ in parts],
        )

    def clear(self) -> None:
        self.show()


class Dots(Layer):
    """A few points, up to some hundreds. `size` is an area in square pixels; `hollow` draws rings."""

    def __init__(
        self,
        scales: Scales,
        colour: str = DATA,
        marker: str = "circle",
        size: int = 40,
        opacity: float = 1.0,
        hollow: bool = False,
        **traits: Any,
    ) -> None:
        self.mark = Scatter(
            scales=dict(scales),
            colors=[colour],
            marker=marker,
            default_size=size,
            opacities=[opacity],
            fill=not hollow,
            stroke_width=2.0 if hollow else 0.0,
            **traits,
        )

    def show(self, x: Any, y: Any, colours: Sequence[str] | None = None, opacities: Any = None) -> None:
        x, y = np.broadcast_arrays(floats(x), floats(y))
        finite = np.isfinite(x + y)
        traits = {"x": x[finite], "y": y[finite]}
        if colours is not None and finite.any():
            traits["colors"] = np.array(colours)[finite].tolist()
        if opacities is not None and finite.any():
            traits["opacities"] = floats(opacities)[finite]
        self._update(**traits)


class Labels(Layer):
    """Short texts at points. `align` is "start", "middle" or "end"; `offset` is in pixels, right and down."""

    def __init__(
        self, scales: Scales, colour: str = DATA, align: str = "middle", offset: tuple[int, int] = (0, 0), **traits: Any
    ) -> None:
        self.mark = Label(
            scales=dict(scales), colors=[colour], align=align, x_offset=offset[0], y_offset=offset[1], **traits
        )

    def show(self, x: Any, y: Any, texts: Sequence[str]) -> None:
        x, y = np.broadcast_arrays(floats(x), floats(y))
        finite = np.isfinite(x + y)
        self._update(x=x[finite], y=y[finite], text=np.array(texts, dtype=str)[finite])
