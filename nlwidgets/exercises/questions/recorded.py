"""Graded questions as the student copies of release 0.1.0 build them."""

from typing import Any

from ..card import Card
from ..editions.definition import RECORDED, Definition
from .ask import build
from .per_student import Variants
from .question import Question


def record_only(
    *variants: dict[str, Any],
    value: Any = ...,
    at: Any = None,
    data: Any = None,
    y: Any = None,
    per_student: bool = False,
) -> Card:
    """The question that `Task.public` describes, or one of several by the student's seed.

    >>> public = {"id": "count", "prompt": "How many?", "form": "number", "settings": {}}
    >>> nl.exercises.record_only(public).judge("7").mistake
    'recorded'
    """

    def make(variant: int) -> Question:
        return build(Definition(RECORDED, variants[variant]), value, at=at, data=data, y=y)

    return Variants(make, len(variants)) if per_student else make(0)
