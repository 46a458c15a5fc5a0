"""What every chart of a `fit.contrast` needs: its rows, its name, and a log axis of ratios."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...charts.span import Span, round_step

_MOST_TICKS = 8
_LARGEST_LOG = 25


def contrast_rows(contrast: pd.DataFrame) -> Floats:
    """Estimate, lower and upper limit on the scale of the link, as a `trace` has them."""
    return contrast[["estimate", "lower", "upper"]].to_numpy(dtype=float).T


def contrast_label(attrs: Mapping[Any, Any], as_ratio: bool) -> str:
    """The name of the y axis, for a contrast or a partial effect."""
    if as_ratio:
        return f"{attrs['ratio']} for {attrs['response']}"
    what = attrs["response"] if attrs["scale"] == "response" else f"the {attrs['scale']} of {attrs['response']}"
    return f"difference in {what}" if "reference" in attrs else f"effect on {what}"


def ratio_span(span: Span) -> Span:
    """Name round ratios along an axis of their logarithms."""
    low, high = max(span.low, -_LARGEST_LOG), min(span.high, _LARGEST_LOG)
    if high - low < math.log(5):
        step = round_step(math.exp(high) - math.exp(low), _MOST_TICKS - 1)
        ladders = [step * np.arange(math.ceil(math.exp(low) / step), math.exp(high) / step + 1)]
    else:
        rungs = [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3]
        ladders = [np.outer(10.0 ** np.arange(-11, 12), own).ravel() for own in rungs]
        ladders += [10.0 ** (np.arange(-11, 12) * decades) for decades in (1, 2, 3, 4)]
    inside = ([ratio for ratio in ladder.tolist() if low <= math.log(ratio) <= high] for ladder in ladders)
    ratios = next(ratios for ratios in inside if len(ratios) <= _MOST_TICKS)
    return Span(span.label, low, high, {round(math.log(ratio), 12): f"{ratio:.6g}" for ratio in ratios})
