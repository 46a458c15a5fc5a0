"""Figures with no controls: of fits, of contrasts, or of a cross-validation."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ...base.errors import InputError
from ...base.limits import column_names, one_of
from ...compute.evaluation.validation import CrossValidation
from ...compute.fit import Fit
from ..dashboard import Dashboard
from ..explorer import BANDS
from ..views.curve_view import MOST_CURVES
from .contrast_plot import ContrastPlot
from .fit_plot import FitPlot, read_others, shared_axes
from .look import Look
from .score_plot import ScorePlot


def plot(
    fit: Any,
    x: str | Sequence[str] | None = None,
    band: str | None = "confidence",
    large: bool = False,
    title: str = "",
    others: Mapping[str, Any] | None = None,
    xlim: Any = None,
    ylim: Any = None,
    scale: str | None = None,
) -> Dashboard:
    """Draw a fit over its data, a table from `fit.contrast` or `fit.partial_effect`, or a `cross_validate` result.

    Several fits or contrasts come as a list, or as a dict by the names for the legend. `band` is "confidence",
    "prediction" or None. `others` says where the other predictors stand. `scale` is "response", "link", or "ratio"
    against the typical x.

    >>> nl.plot(nl.Polynomial("horsepower").fit(nl.datasets.auto(), "mpg"))
    <FitPlot of nl.Polynomial('horsepower', degree=2)>
    """
    one_of("band", band, BANDS.values())
    one_of("scale", scale, (None, "response", "link", "ratio"))
    if not isinstance(others, Mapping | None):
        raise InputError(f"others={others!r} will not do. Give each predictor its value, as in {{'year': 2005}}.")
    look = Look(None if x is None else column_names("x", x), band, large, str(title), others, xlim, ylim, scale)
    if isinstance(fit, CrossValidation):
        return ScorePlot(fit, look)
    named = _named(fit)
    if all(isinstance(own, pd.DataFrame) for own in named.values()):
        look.refuse("a table, whose values are fixed", "x", "others")
        return ContrastPlot(named, look)
    if scale == "ratio":
        return ContrastPlot({name: _ratios(own, named, look) for name, own in named.items()}, look)
    return FitPlot(named, look)


def _named(given: Any) -> dict[str, Any]:
    """Fits, or contrasts, by their names in a legend."""
    items = list(
        given.values() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else [given]
    )
    are_contrasts = all(isinstance(own, pd.DataFrame) and "scale" in own.attrs for own in items)
    if not are_contrasts and (strangers := [own for own in items if not isinstance(own, Fit)]):
        raise InputError(
            f"plot() needs a fit, and got a {type(strangers[0]).__name__}. Give it model.fit(data, y), a table from "
            "contrast() or partial_effect(), a list of either kind, or the result of cross_validate()."
        )
    if not 0 < len(items) <= MOST_CURVES:
        raise InputError(f"plot() draws 1 to {MOST_CURVES} curves, and got {len(items)}.")
    if isinstance(given, Mapping):
        return {str(name): own for name, own in given.items()}
    names = ["" if are_contrasts or not items[1:] else own.model.label for own in items]
    if len(set(names)) < len(names):
        names = [f"{number}: {name}" if name else str(number) for number, name in enumerate(names, 1)]
    return dict(zip(names, items, strict=True))


def _ratios(fit: Fit, fits: Mapping[str, Fit], look: Look) -> pd.DataFrame:
    """The fit's contrast with the first fit's typical x."""
    first, (x, *second) = next(iter(fits.values())), shared_axes(fits, look)[0]
    if second:
        raise InputError("scale='ratio' draws along one predictor. Name it with x=.")
    read_others(fits, look.others, [x])
    others = {name: value for name, value in (look.others or {}).items() if name in fit.model.predictors}
    return fit.contrast(x, first.sample.columns[x].label(first.typical(x)), others=others)
