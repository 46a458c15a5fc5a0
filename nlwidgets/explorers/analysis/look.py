"""The arguments of `plot` that say how to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...base.errors import InputError
from ...charts.span import Span
from ...compute.columns import Column, as_number


@dataclass(frozen=True)
class Look:
    x: Sequence[str] | None
    band: str | None
    large: bool
    title: str
    others: Mapping[str, Any] | None
    xlim: Any
    ylim: Any
    scale: str | None

    def refuse(self, what: str, *names: str) -> None:
        for name in names:
            if getattr(self, name) is not None:
                raise InputError(f"{name}= does not apply to {what}. Leave it out.")


def limits(argument: str, given: Any, column: Column | None = None) -> Span | None:
    if given is None:
        return None
    column = column or Column("", np.empty(0))
    ends = [column.position(as_number(argument, end)) for end in given] if pd.api.types.is_list_like(given) else []
    if len(ends) != 2 or not -1e300 < ends[0] < ends[1] < 1e300:
        raise InputError(f"{argument}={given!r} will not do. Give the low end and the high end, such as (0, 100).")
    return Span.of_column(replace(column, values=np.array(ends)), margin=0)
