"""Judge a student's stored answers again. Only the answers are believed: no stored verdict, score or seed is."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...base.notes import listed
from ...exercises.answers.record import History
from ...exercises.judging.verdict import BLANK, Unreadable, Verdict
from ...exercises.questions.task import Task
from .hand_ins import HandIn
from .keys import Keyed

_MOST_JUDGED = 30
"""Of one student's attempts at one question, those beyond this many are counted but not searched for mistakes."""


@dataclass(frozen=True)
class Result:
    """`answer` and `verdict` are those of the attempt that counts; `mistakes` has an example of each one made."""

    task: Task
    history: History
    answer: Any
    verdict: Verdict
    mistakes: dict[str, Any]
    change: str = ""
    """Plain text for the sheet, if the question has changed since the answer was given."""

    @property
    def mark(self) -> float:
        return self.task.points * self.verdict.correct

    @property
    def outcome(self) -> str:
        if self.verdict is BLANK:
            return "only after a reveal" if self.history.attempts else "not answered"
        return self.verdict.mistake or "right"


def mark_hand_in(hand_in: HandIn, questions: list[Keyed], free_hints: bool) -> list[Result]:
    """A result for each question. Whatever the instructor should look into is added to the hand-in's notes."""
    answers, results, elsewhere, changed = hand_in.answers, [], [], []
    for question in questions:
        variant = answers.variant(question.id, len(question.tasks)) if question.is_per_student else None
        task, history = question.tasks[variant or 0], History.of(answers, question.id, variant)
        unaided = history.before("solution") if free_hints else history.before("solution", "hint")
        attempts = [event for event in unaided.events if event["type"] == "attempt"]
        answer = attempts[-1]["answer"] if attempts else None
        verdicts = [(own, _judged(task, own)) for own in [*history.attempts[:_MOST_JUDGED], answer]]
        mistakes = {verdict.mistake: own for own, verdict in verdicts if verdict.is_attempt and not verdict.correct}
        results.append(Result(task, history, answer, verdicts[-1][1], mistakes))
        if attempts and attempts[-1].get("edition", task.edition) != task.edition:
            changed.append(question.id)
        if not history.attempts and any(
            e["question"] == question.id and e["type"] == "attempt" for e in answers.events
        ):
            elsewhere.append(question.id)
    if elsewhere:
        hand_in.notes.append(f"Answered {listed(elsewhere)} only in a variant that is not this name's, for no marks.")
    if changed:
        hand_in.notes.append(f"The wording or numbers of {listed(changed)} have changed since they were answered.")
    return results


def _judged(task: Task, answer: Any) -> Verdict:
    try:
        return _judged_once(task, json.dumps(answer))
    except Exception:  # A file edited by hand can hold anything as an answer.
        return Unreadable("This answer cannot be read.").verdict


@lru_cache(maxsize=20_000)
def _judged_once(task: Task, answer: str) -> Verdict:
    """A class gives the same few answers many times over."""
    assert task.judge
    return task.judge(json.loads(answer))


def answer_text(answer: Any, most: int = 300) -> str:
    """A stored answer on one line."""
    if isinstance(answer, dict):
        answer = answer.get("values")
        if isinstance(answer, list):
            answer = " ".join(f"{value:.6g}" if isinstance(value, float) else str(value) for value in answer[:most])
    if isinstance(answer, list):
        rows = [
            " ".join("_" if cell == "" else str(cell) for cell in row) if isinstance(row, list) else str(row)
            for row in answer
        ]
        answer = " | ".join(rows)
    text = "" if answer is None else " ".join(str(answer).split())
    return text if len(text) <= most else text[: most - 1] + "…"
