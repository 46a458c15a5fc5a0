"""The arguments of `plot` that say how to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...base.errors import InputError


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
