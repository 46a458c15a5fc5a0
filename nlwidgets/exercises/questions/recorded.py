"""Graded questions as a student's copy builds them: they record answers, and hold no key."""

from typing import Any

from ..card import Card
from ..judging.values import Probe
from .code import ValueQuestion
from .per_student import Variants
from .question import Question
from .task import Task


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
        task = Task(**variants[variant])
        return ValueQuestion(task, value, Probe(at, data, y)) if task.form == "code" else Question(task)

    return Variants(make, len(variants)) if per_student else make(0)
