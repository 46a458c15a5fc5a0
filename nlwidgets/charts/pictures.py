"""Layers drawn as one image, so that a frame costs the same however many points or cells they show."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from ..base.arrays import Floats, Integers
from . import light
from .layers import Dots, Layer, Scales, floats
from .palette import DATA, colour_of, marker_of, rgb

MOST_SVG_POINTS = 320
_SHARPNESS = 1.6


def png(image: Image.Image) -> bytes:
    image.save(buffer := BytesIO(), "png", compress_level=4)
    return buffer.getvalue()


def indexed_image(codes: Integers, colours: Sequence[tuple[int, ...]]) -> Image.Image:
    """Rows from the bottom up, each cell an index into up to 256 RGBA colours."""
    image = Image.fromarray(codes[::-1].astype(np.uint8))
    image.putpalette(bytes(channel for colour in colours for channel in colour), "RGBA")
    return image


class Picture(Layer):
    """An image that fills the plot."""

    def __init__(self, scales: Scales, **traits: Any) -> None:
        blank = png(Image.new("RGBA", (1, 1)))
        # A mark redraws only when it is given another image widget, so two take turns.
        images = [light.Bitmap(value=blank, format="png") for _ in range(2)]
        self.mark = light.Image(scales=dict(scales), image=images[0], pixelated=False, **traits)
        self.mark.offstage = images
        self.cover_plot()

    def cover_plot(self) -> None:
        x, y = self.mark.scales["x"], self.mark.scales["y"]
        if None not in (x.min, x.max):
            self._update(x=floats([x.min, x.max]), y=floats([y.min, y.max]))

    def show(self, image: Image.Image) -> None:
        if (data := png(image)) != self.mark.image.value:
            spare = next(widget for widget in self.mark.offstage if widget is not self.mark.image)
            spare.value = data
            self._update(image=spare)
        self.cover_plot()


class Regions(Picture):
    """A pale colour for each cell of a grid that fills the plot: rows from the bottom up."""

    def show_classes(self, winners: Floats) -> None:
        """`winners` holds each cell's class by position, or NaN."""
        self.cells = winners
        codes = np.nan_to_num(winners + 1)
        self.show(indexed_image(codes, [(0, 0, 0, 0), *((*rgb(colour_of(i)), 64) for i in range(int(codes.max())))]))

    def show_shares(self, shares: Floats, middle: float = 0.5) -> None:
        """Values from 0 to 1: the first class's colour below `middle`, the second's above, paler near it."""
        self.cells = shares
        levels = np.linspace(0, 1, 64)
        colours = [(*rgb(colour_of(side)), int(22 + 80 * level)) for side in (0, 1) for level in levels]
        above = shares > middle
        strength = np.abs(shares - middle) / np.where(above, max(1 - middle, 1e-9), max(middle, 1e-9))
        self.show(indexed_image(np.nan_to_num(1 + 64 * above + 63 * strength.clip(0, 1)), [(0, 0, 0, 0), *colours]))


class Cloud:
    """The data: grey points, or a colour and a shape for each of `groups`. Many points become one image."""

    def __init__(self, scales: Scales, pixels: tuple[int, int], rows: int, groups: int = 0) -> None:
        self.scales, self.pixels = scales, pixels
        self.styles = [(colour_of(index), marker_of(index)) for index in range(groups)] or [(DATA, "circle")]
        self.layers: list[Any] = (
            [Dots(scales, *style, size=34, opacity=0.85 if groups else 0.65) for style in self.styles]
            if rows <= MOST_SVG_POINTS
            else [Picture(scales)]
        )

    def show(self, x: Floats, y: Floats, group: Floats | None = None) -> None:
        """`group` holds each point's group by position."""
        members: list[Any] = [slice(None)] if group is None else [group == index for index in range(len(self.styles))]
        if isinstance(self.layers[0], Picture):
            self.layers[0].show(self._raster(x, y, members))
            styled = zip(members, self.styles, strict=False)
            self.layers[0].mark.cloud = [(x[rows], y[rows], *style) for rows, style in styled]  # For print.
        else:
            nothing = [slice(0)] * len(self.layers)
            for layer, rows in zip(self.layers, members + nothing, strict=False):
                layer.show(x[rows], y[rows])

    def clear(self) -> None:
        for layer in self.layers:
            layer.clear()

    def _raster(self, x: Floats, y: Floats, members: list[Any]) -> Image.Image:
        width, height = (int(_SHARPNESS * side) for side in self.pixels)
        across, up = ((v - s.min) / (s.max - s.min) for v, s in ((x, self.scales["x"]), (y, self.scales["y"])))
        radius = _SHARPNESS * float(np.interp(np.log10(len(x)), [2.5, 3.5, 5], [3.1, 2.2, 1.0]))
        density = float(np.interp(np.log10(len(x)), [2.5, 3.5, 5], [1.0, 0.65, 0.2])) * (1 + (len(members) > 1))
        border = int(2 * radius) + 1
        stride, size = width + 2 * border, (width + 2 * border) * (height + 2 * border)
        visible = (across >= 0) & (across < 1) & (up >= 0) & (up < 1)
        cells = np.where(visible, (np.floor(up * height) + border) * stride + np.floor(across * width) + border, -1)
        most, total, codes = np.zeros(size, np.float32), np.zeros(size, np.float32), np.zeros(size, np.uint8)
        shades = min(24, 256 // len(members))
        for index, (rows, (_, marker)) in enumerate(zip(members, self.styles, strict=False)):
            centres, counts = np.unique(cells[rows][visible[rows]].astype(np.intp), return_counts=True)
            ink = np.zeros(size, np.float32)
            for down, right, cover in _stamp(marker, radius):
                ink[centres + (down * stride + right)] += cover * counts
            codes[ink > most] = index * shades
            np.maximum(most, ink, out=most)
            total += ink
        codes += ((1 - np.exp(-density * total)) * (shades - 0.51) + 0.5).astype(np.uint8)
        colours = [(*rgb(colour), 225 * shade // shades) for colour, _ in self.styles for shade in range(shades)]
        return indexed_image(codes.reshape(-1, stride)[border:-border, border:-border], colours[:256])


def _stamp(marker: str, radius: float) -> list[tuple[int, int, float]]:
    """The pixels of a marker, as offsets with the share of each that it covers."""
    reach = int(1.5 * radius) + 1
    up, right = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    a, b = np.abs(right), np.abs(up)
    outside = {
        "circle": np.hypot(a, b) - radius,
        "square": np.maximum(a, b) - 0.88 * radius,
        "diamond": (1.3 * a + 0.8 * b - 1.25 * radius) / 1.5,
        "cross": np.maximum(np.minimum(a, b) - 0.4 * radius, np.maximum(a, b) - 1.2 * radius),
        "triangle-up": np.maximum(0.866 * a + 0.5 * up, -up) - 0.72 * radius,
        "triangle-down": np.maximum(0.866 * a - 0.5 * up, up) - 0.72 * radius,
    }[marker]
    cover = (0.5 - outside).clip(0, 1)
    return list(zip(up[cover > 0].tolist(), right[cover > 0].tolist(), cover[cover > 0].tolist(), strict=True))
