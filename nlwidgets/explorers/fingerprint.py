"""A short name for a call, which is the same in every kernel and changes with any argument, its data included."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import Widget

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def fingerprint(*arguments: Any) -> str:
    digest = hashlib.sha256()
    for piece in _pieces(arguments):
        digest.update(piece + b"\0")
    return digest.hexdigest()[:16]


def _pieces(value: Any) -> Iterator[bytes]:
    yield type(value).__name__.encode()
    if isinstance(value, pd.DataFrame):
        yield from _pieces(list(value.items()))
    elif isinstance(value, pd.Series | pd.Index):
        cells = value.map(_text) if value.dtype == object else value
        yield _text(value.name).encode()
        yield pd.util.hash_pandas_object(cells).to_numpy().tobytes()
    elif isinstance(value, np.ndarray):
        yield from _pieces((value.shape, pd.Series(value.ravel()) if value.dtype == object else value.tobytes()))
    elif isinstance(value, Mapping):
        yield from _pieces(list(value.items()))
    elif isinstance(value, set | frozenset):
        yield from _pieces(sorted(map(repr, value)))
    elif isinstance(value, list | tuple):
        yield str(len(value)).encode()
        for member in value:
            yield from _pieces(member)
    elif isinstance(value, FunctionType):
        yield from _pieces(value.__code__)
    elif isinstance(value, CodeType):
        yield value.co_code
        yield from _pieces((value.co_consts, value.co_names))
    elif isinstance(value, Widget):  # Moving a control that was passed in does not change the call.
        yield from _pieces(vars(value).setdefault("_nl_first_value", getattr(value, "value", None)))
    else:
        yield _text(value).encode()


def _text(value: Any) -> str:
    return _ADDRESS.sub("", ascii(value))
