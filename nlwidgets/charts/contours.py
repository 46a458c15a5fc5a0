"""A number over a plane, as bands of colour between round values, and the colour bar that reads them."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from PIL import Image

from ..base.arrays import Floats
from .markup import show
from .palette import GREY, rgb
from .pictures import Picture, indexed_image
from .span import round_step, snap

_RAMP = np.array([rgb(colour) for colour in ("#5a4fb5", "#2f8fc9", "#35b89a", "#b5d94c", "#ffc933", "#f07f2e")])
"""Low to high."""
_OPACITY = 0.4
_MOST_BANDS = 12
_LABEL_CHARACTERS = 26
_PIXELS = 480


@dataclass(frozen=True)
class ColourBar:
    """A band lies between each two `edges`, and one beyond each end. A value on an edge takes the band above."""

    label: str
    edges: tuple[float, ...]

    @classmethod
    def over(cls, label: str, low: float, high: float) -> Self:
        step = round_step(max(high - low, 1e-9 * abs(high)) or 1, _MOST_BANDS)
        first = math.floor(low / step) + 1
        places = range(first, max(math.ceil(high / step), first + 1))
        return cls(label, tuple(snap(place * step, step) + 0.0 for place in places))

    @property
    def colours(self) -> list[tuple[int, ...]]:
        """Red, green, blue and opacity, from 0 to 255, for each band."""
        places = np.linspace(0, len(_RAMP) - 1, len(self.edges) + 1)
        channels = np.array([np.interp(places, range(len(_RAMP)), channel) for channel in _RAMP.T])
        return [(*colour, round(255 * _OPACITY)) for colour in channels.T.astype(int).tolist()]

    @property
    def ticks(self) -> dict[int, str]:
        """The edges that there is room to name, by the band above each."""
        texts = [f"{edge:.12g}".replace("-", "−") for edge in self.edges]
        stride = math.ceil((max(map(len, texts)) + 1) * (len(texts) + 1) / _LABEL_CHARACTERS)
        roundest = min(range(len(texts)), key=lambda place: len(f"{self.edges[place]:.11e}".split("e")[0].strip("-0.")))
        return {place + 1: texts[place] for place in range(roundest % stride, len(texts), stride)}

    def html(self) -> str:
        count = len(colours := self.colours)
        shares = (f"{100 * place / count:.2f}%" for place in range(count + 1))
        stops = ", ".join(
            f"#{bytes(colour).hex()} {low} {high}"
            for colour, (low, high) in zip(colours, pairwise(shares), strict=True)
        )
        ticks = "".join(f'<i style="left:{100 * band / count:.2f}%">{text}</i>' for band, text in self.ticks.items())
        bar = f'<span style="background-image:linear-gradient(to right, {stops})">{ticks}</span>'
        return f'<span class="nl-colour-bar">{show(self.label)}{bar}</span>'

    def draw(self, axes: Any, font: float) -> None:
        """Stand beside matplotlib `axes`."""
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import ListedColormap, Normalize

        colours = ListedColormap(np.array(self.colours) / 255)
        bar = axes.figure.colorbar(ScalarMappable(Normalize(0, colours.N), colours), ax=axes, pad=0.02, fraction=0.14)
        bar.set_ticks(list(self.ticks), labels=list(self.ticks.values()), size=0.92 * font)
        bar.set_label(self.label, size=font, parse_math=False)
        bar.outline.set_visible(False)


def show_contours(layer: Picture, cells: Floats, bar: ColourBar, is_smooth: bool) -> None:
    """Fill the plot with `cells`, in rows from the bottom up. A smooth surface also gets a line along each edge."""
    edges = np.array(bar.edges)
    # Measured in bands, so that single precision loses nothing. The nudge keeps rounding from speckling a flat part.
    step = edges[1] - edges[0] if len(edges) > 1 else np.nanmax(np.abs(cells - edges[0]), initial=1e-300)
    heights = ((cells - edges[0]) / step + 1 + 1e-5).clip(-100, 100).astype(np.float32)
    if is_smooth:
        heights = np.asarray(Image.fromarray(heights).resize((_PIXELS, _PIXELS), Image.Resampling.BILINEAR))
    codes = np.nan_to_num(heights.clip(0, len(edges)) + 2).astype(np.uint8)
    if is_smooth:
        here = codes[:-1, :-1]
        here[(here > 0) & ((here != codes[1:, :-1]) | (here != codes[:-1, 1:]))] = 1
    layer.show(indexed_image(codes, [(0, 0, 0, 0), (*rgb(GREY), 230), *bar.colours]))
