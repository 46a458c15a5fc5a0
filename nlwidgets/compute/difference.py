"""The change in a fit between two values of one predictor."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..base.notation import as_plain_html


@dataclass(frozen=True, eq=False, repr=False)
class Difference:
    """f(b) − f(a), with its interval. `terms` splits it over the textbook's columns, where there are any."""

    x: str
    a: Any
    b: Any
    response: str
    level: float
    others: Mapping[str, Any]
    estimate: float = np.nan
    std_error: float = np.nan
    lower: float = np.nan
    upper: float = np.nan
    scale: str = "response"
    """What is differenced: "response", "logit", "log" or "probability"."""
    terms: pd.DataFrame | None = None

    def _sentences(self) -> list[str]:
        what = self.response if self.scale == "response" else f"the {self.scale} of {self.response}"
        held = "".join(f", at {name} = {_short(value)}" for name, value in self.others.items())
        lines = [
            f"Change in {what} as {self.x} goes from {_short(self.a)} to {_short(self.b)}{held}: {self.estimate:.6g}"
        ]
        if not np.isnan(self.std_error):
            interval = f"{100 * self.level:g}% interval {self.lower:.6g} to {self.upper:.6g}"
            lines.append(f"Standard error {self.std_error:.4g}; {interval}")
        return lines

    def __repr__(self) -> str:
        table = [] if self.terms is None else [self.terms.to_string(float_format=_short, na_rep="")]
        return "\n".join(self._sentences() + table)

    def _repr_html_(self) -> str:
        table = "" if self.terms is None else self.terms.to_html(float_format=_short, na_rep="")
        return as_plain_html(self._sentences(), table)


def _short(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float) else str(value)
