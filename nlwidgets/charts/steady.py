"""An axis for curves whose size cannot be known beforehand."""

import math
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..base.notation import TEXT
from .chart import Chart
from .span import Span, round_step


def keep_in_view(chart: Chart, values: Floats) -> None:
    """Move the y axis only when the values outgrow it or shrink to a sliver of it. Zero stays in view."""
    needed = Span.around("", np.append(values, 0), margin=0)
    is_outgrown = needed.low < chart.y.low or needed.high > chart.y.high
    if chart.is_fresh or is_outgrown or needed.width < chart.y.width / 6:
        chart.set_spans(y=Span.around(chart.y.label, np.append(values, 0), margin=0.25))


def shorten_ticks(chart: Chart, title: str) -> None:
    """Move the y axis's power of ten into the title, so that charts in a row keep the same size."""
    exponent = math.floor(math.log10(round_step(chart.y.width, 5)))
    ticks = {place: f"{round(place / 10.0**exponent)}".replace("-", "−") for place in chart.ticks("y")}
    chart.set_spans(y=replace(chart.y, ticks=ticks))
    unit = TEXT.power("10⁻" if exponent < 0 else "10", abs(exponent)) if exponent != -1 else "0.1"
    chart.set_legend(*chart.legend, title=f"{title} (× {unit})" if exponent else title)
