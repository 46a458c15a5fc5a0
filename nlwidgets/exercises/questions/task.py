"""A question without its widgets: what is asked, and how it is judged."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from ...base.errors import InputError
from ...base.limits import number_between
from ..judging.verdict import Judge


@dataclass(frozen=True, eq=False)
class Task:
    """`form` names the inputs and `settings`, in JSON's types, lays them out. Neither holds the key."""

    id: str
    prompt: str
    form: str
    settings: dict[str, Any]
    judge: Judge | None = None
    """None if answers are only recorded."""
    hints: Sequence[str] = ()
    solution: str = ""
    points: float = 1

    @classmethod
    def of(cls, *parts: Any, **common: Any) -> Self:
        """`common` are the arguments that every question takes."""
        if unknown := sorted(set(common) - {"hints", "solution", "points"}):
            raise InputError(
                f"This question has no argument {unknown[0]}=. Besides its own it takes hints, solution, mistakes "
                "and points."
            )
        return cls(*parts, **common)

    def __post_init__(self) -> None:
        if not (isinstance(self.id, str) and re.fullmatch(r"\w[\w.-]{0,79}", self.id)):
            raise InputError(f"id={self.id!r} will not do. Give a short name with no spaces, such as '05-basis-table'.")
        if isinstance(self.hints, str) or not all(isinstance(hint, str) for hint in self.hints):
            raise InputError(f"hints={self.hints!r} will not do. Give a list of texts.")
        for argument, text in (("prompt", self.prompt), ("solution", self.solution)):
            if not isinstance(text, str):
                raise InputError(f"{argument}={text!r} will not do. Give text.")
        number_between("points", self.points, 0, 1000)

    @property
    def edition(self) -> str:
        """Changes with the question's wording or numbers, so that marking can tell that it is not the one answered."""
        return hashlib.sha256(json.dumps(self.public(), sort_keys=True).encode()).hexdigest()[:8]

    def public(self) -> dict[str, Any]:
        """All that a student needs in order to answer, and no more."""
        return {"id": self.id, "prompt": self.prompt, "form": self.form, "settings": self.settings}
