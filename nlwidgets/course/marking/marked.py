"""A student's marks, the judged and the hand-given together, as every sheet and page shows them."""

from collections.abc import Mapping
from dataclasses import dataclass

from .hand_ins import HandIn
from .keys import Keyed
from .results import Result, mark_hand_in
from .written import HandMark, answer_key, is_written


@dataclass(frozen=True)
class Score:
    """One question's. `mark` is None while it waits for the instructor. `key` is that of a written answer."""

    result: Result
    mark: float | None
    outcome: str
    key: str = ""
    comment: str = ""
    earlier: HandMark | None = None
    """What an earlier wording of a written answer was given."""


@dataclass(frozen=True, eq=False)
class Marked:
    hand_in: HandIn
    scores: list[Score]

    @property
    def total(self) -> float:
        return sum(score.mark or 0 for score in self.scores)

    @property
    def out_of(self) -> float:
        return sum(score.result.task.points for score in self.scores)

    @property
    def waiting(self) -> int:
        """How many answers the total still lacks."""
        return sum(score.mark is None for score in self.scores)


def marked(hand_in: HandIn, questions: list[Keyed], free_hints: bool, by_hand: Mapping[str, HandMark]) -> Marked:
    results = mark_hand_in(hand_in, questions, free_hints)
    return Marked(hand_in, [_score(*pair, by_hand) for pair in zip(results, questions, strict=True)])


def _score(result: Result, question: Keyed, by_hand: Mapping[str, HandMark]) -> Score:
    task = result.task
    if not is_written(task) or not result.answer:
        return Score(result, result.mark, result.outcome)
    variant = question.tasks.index(task)
    key, *others = (answer_key(task.id, variant, own) for own in [result.answer, *result.history.attempts[::-1]])
    given = by_hand.get(key, HandMark(None, task.points, "", 0))
    if (mark := given.points(task)) is not None or not task.points:
        return Score(result, mark or 0, "marked by hand" if task.points else "answered", key, given.comment)
    earlier = next((by_hand[other] for other in others if other in by_hand and by_hand[other].mark is not None), None)
    return Score(result, None, "to be marked", key, given.comment, earlier)
