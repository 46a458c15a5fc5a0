"""A question whose numbers differ from student to student."""

from collections.abc import Callable
from typing import Any

import numpy as np
from ipywidgets import HTML, VBox

from ...base.errors import InputError
from ...base.limits import whole_number
from ..answers.store import Store
from ..card import Card
from ..name_box import NameBox
from ..registry import building, current_setting, register
from .question import Question
from .task import Task

_PASSED_ON = {"task", "key", "blank", "mistakes", "history", "verdict", "submit", "judge"}
_PASSED_ON |= {"reveal_hint", "reveal_solution", "worked_solution", "practice"}


class Variants(Card):
    """Shows whichever of `count` questions the student's name picks, and passes on its members."""

    def __init__(self, make: Callable[[int], Question], count: int) -> None:
        self._make, self.count = make, count
        self.id = self._closed(0).id
        self._name, self._place = NameBox(self), VBox()
        self._invitation = HTML("This question's numbers depend on your name. Type it, and press Enter.")
        self._shown: Question | None = None
        super().__init__(current_setting().store, [self._invitation, self._name, self._place], "nl-variants")
        self.answers_changed(None)
        register(self)

    @property
    def question(self) -> Question:
        """This student's variant."""
        assert self._shown
        return self._shown

    def variants(self) -> list[Question]:
        """Every variant, closed, for marking and for student copies."""
        return [self._closed(variant) for variant in range(self.count)]

    def tasks(self) -> list[Task]:
        return [question.task for question in self.variants()]

    def answers_changed(self, question: str | None) -> None:
        if question is not None:
            return
        answers, earlier = self.store.read(), self._shown
        self._name.show(answers.name)
        variant = answers.variant(self.id, self.count)
        if earlier is None or earlier.variant != variant or (answers.name and earlier.store is not self.store):
            # With no name there is no variant yet, so whatever is done stays out of the file.
            with building(self.store if answers.name else Store(None), variant):
                self._shown = self._make(variant)
            self.offstage = [self._shown]
        self._place.children = [self.question] if answers.name else []
        self._invitation.layout.display = "none" if answers.name else None
        if earlier and earlier is not self._shown:
            earlier.close()

    def _closed(self, variant: int) -> Question:
        with building(Store(None)):
            question = self._make(variant)
        if not isinstance(question, Question) or question.id != vars(self).get("id", question.id):
            raise InputError(f"make returned {question!r}. It must return a question, with the same id every time.")
        question.close()
        return question

    def __getattr__(self, name: str) -> Any:
        if name in _PASSED_ON:
            return getattr(self.question, name)
        raise AttributeError(name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.question._repr_mimebundle_(**options), **super()._repr_mimebundle_(**options)}


class PerStudent(Variants):
    """`make` builds a question from a numpy random generator. Each student's seed picks one of its `variants`.

    >>> def count_parameters(random):
    ...     knots = int(random.integers(2, 30))
    ...     return nl.NumberQuestion("count", f"A cubic spline has {knots} knots. Count its parameters.", knots + 4)
    >>> question = nl.exercises.PerStudent(count_parameters)
    >>> question.judge(question.key).correct
    True
    """

    def __init__(self, make: Callable[[np.random.Generator], Question], variants: int = 20) -> None:
        if not callable(make):
            raise InputError(f"make={make!r} will not do. Give a function from a random generator to a question.")
        count = whole_number("variants", variants, 1, 200)
        super().__init__(lambda variant: make(np.random.default_rng(variant)), count)
