"""The code that rebuilds an explorer as it stands."""

import inspect
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from .dashboard import Dashboard


def rebuilding_code(explorer: Dashboard, arguments: Mapping[str, Any], start: Mapping[str, Any]) -> str:
    """`explorer` was built from `data` and the `arguments`, and its controls then had the values in `start`."""
    parameters, values = inspect.signature(type(explorer)).parameters, explorer.values
    named, later = dict(arguments), []
    # One setting's default may depend on another, so after any move none is left to be worked out.
    for name, value in values.items() if values != start else ():
        if name in parameters and (value != start[name] or value != parameters[name].default):
            named[name] = value
        elif value != start[name]:
            later.append(f"explorer.controls[{name!r}].value = {_literal(value)}")
    if explorer.large:
        named["large"] = True
    if state := explorer.extra_state():
        later += [f"explorer.restore_extra_state({_literal(state)})", "explorer.refresh()"]
    data = "data" if next(iter(parameters)) == "data" else "data=data"
    written = [data, *(f"{name}={_literal(value)}" for name, value in named.items())]
    call = f"nl.{type(explorer).__name__}({', '.join(written)})"
    return "\n".join([f"explorer = {call}", *later, "explorer"]) if later else call


def _literal(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, float):
        return f"float('{value}')" if math.isinf(value) else repr(float(value)).removesuffix(".0")
    return repr(value)
