"""A question whose numbers differ from student to student."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...base.errors import InputError
from ...base.limits import whole_number
from ...charts.markup import paragraph
from ..answers.store import Store
from ..card import Card, unseen
from ..frames import NAME_FIELD, RESCUE, part, region
from ..registry import building, current_setting, register
from .question import Question

_INVITATION = "This question's numbers depend on your name. Type it, and press Enter."
_PASSED_ON = {"task", "key", "blank", "mistakes", "history", "verdict", "submit", "judge"}
_PASSED_ON |= {"reveal_hint", "reveal_solution", "worked_solution", "practice"}


class Variants(Card):
    """Shows whichever of `count` questions the student's name picks, and passes on its members."""

    def __init__(self, make: Callable[[int], Question], count: int) -> None:
        self._make, self.count = make, count
        self.id = self._closed(0).id
        self._shown: Question | None = None
        frame = f'{region("invitation")}<div class="nl-buttons">{NAME_FIELD}</div>{part("question")}'
        super().__init__(current_setting().store, RESCUE + frame, "nl-variants")
        register(self)

    @property
    def question(self) -> Question:
        """This student's variant."""
        assert self._shown
        return self._shown

    def variants(self) -> list[Question]:
        """Every variant, closed, for marking and for student copies."""
        return [self._closed(variant) for variant in range(self.count)]

    def answers_changed(self, question: str | None) -> None:
        if question is not None:
            return
        answers, earlier = self.store.read(), self._shown
        variant = answers.variant(self.id, self.count)
        # With no name there is no variant yet, so whatever is done stays out of the file.
        store = self.store if answers.name else Store(None)
        if earlier is None or earlier.variant != variant or earlier.store.path != store.path:
            with building(store, variant):
                self._shown = self._make(variant)
            self._shown.outer, self.offstage = self, [self._shown]
        self.fields, self.parts = {"name": answers.name}, {"question": self.question} if answers.name else {}
        self.show(invitation="" if answers.name else paragraph(_INVITATION))
        self.still_changed()
        if earlier and earlier is not self._shown:
            earlier.close()

    def still(self) -> dict[str, Any]:
        return self.question.still()

    def _closed(self, variant: int) -> Question:
        with building(Store(None)), unseen():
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
