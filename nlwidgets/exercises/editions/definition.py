"""A question as plain data: its kind and its arguments. Every later release must be able to build it again."""

import hashlib
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat
from numbers import Integral, Number
from typing import Any, Self

RECORDED = "recorded"
"""The kind of a graded question in a student's copy. Its arguments are those of `Task.public`."""
WRITTEN = "WrittenQuestion"
"""Its solution is the instructor's rubric, so students get it as they do a graded question."""
NOISE = 1e-6
"""The share by which an iterative fit may differ from machine to machine."""
_WORDING = {"prompt", "hints", "solution", "reveal", "mistakes", "points", "unit", "left", "formulas", "shuffle"}


@dataclass(frozen=True)
class Definition:
    kind: str
    arguments: dict[str, Any]

    @classmethod
    def of(cls, kind: str, given: Mapping[str, Any]) -> Self:
        """From a constructor's arguments, before they are checked. A function, such as `show`, is no data."""
        arguments = {name: plain(value) for name, value in given.items() if not callable(value)}
        options, mistakes = given.get("options"), given.get("mistakes")
        # Options are known by their text, and the text of 1.0 or (1, 2) would not survive JSON.
        convert = plain if options is None else _as_options
        if isinstance(options, Iterable) and not isinstance(options, Mapping | str):
            arguments["options"] = list(map(str, options))
        if "answer" in given:
            arguments["answer"] = convert(given["answer"])
        if isinstance(mistakes, Mapping):
            arguments["mistakes"] = {
                name: {"answer": convert(entry[0]), "feedback": entry[1]}
                if isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], str)
                else {"answer": convert(entry)}
                for name, entry in mistakes.items()
            }
        return cls(kind, arguments)

    def keywords(self) -> dict[str, Any]:
        """The arguments as the constructor takes them."""
        mistakes = {
            name: (entry["answer"], entry["feedback"]) if "feedback" in entry else entry["answer"]
            for name, entry in (self.arguments.get("mistakes") or {}).items()
        }
        return self.arguments | ({"mistakes": mistakes} if mistakes else {})

    @property
    def options(self) -> list[str]:
        return list(self.arguments.get("settings", self.arguments).get("options") or ())

    @property
    def substance(self) -> dict[str, Any]:
        """What decides whether an answer is right: all but the wording and the order of the options."""
        kept = {name: value for name, value in self.arguments.items() if name not in _WORDING}
        kept.pop("fingerprint", None)  # Data matter only as far as they move the key.
        if self.options and isinstance(kept.get("answer"), list):
            kept["answer"] = sorted(kept["answer"])
        return kept | {"kind": self.kind, "options": sorted(self.options)}

    @property
    def edition(self) -> str:
        return digest(_rounded(self.substance))


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:8]


def plain(value: Any) -> Any:
    """In JSON's types."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    if isinstance(value, Mapping):
        return {str(name): plain(member) for name, member in value.items()}
    if hasattr(value, "__array__"):
        return plain(value.__array__().tolist())
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    return list(map(plain, value)) if isinstance(value, Iterable) else str(value)


def nearly_equal(first: Any, second: Any, share: float = NOISE) -> bool:
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(nearly_equal(first[name], second[name], share) for name in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(nearly_equal, first, second, repeat(share)))
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=share)
    return bool(first == second)


def _as_options(value: Any) -> Any:
    return list(map(str, value)) if isinstance(value, list | tuple | set | frozenset) else str(value)


def _rounded(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _rounded(member) for name, member in data.items()}
    if isinstance(data, list):
        return list(map(_rounded, data))
    return f"{data:.10g}" if isinstance(data, float) else data
