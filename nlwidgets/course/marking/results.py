"""Judge a student's stored answers again. Only the answers are believed: no stored verdict, score or seed is."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...base.notes import listed
from ...exercises.answers.record import Answers, Event, History
from ...exercises.editions.changes import carried
from ...exercises.editions.lesson_file import Edition
from ...exercises.judging.verdict import BLANK, RIGHT, WRONG, Unreadable, Verdict
from ...exercises.questions.task import Task
from .hand_ins import HandIn
from .keys import Keyed

_MOST_JUDGED = 30
"""Of one student's attempts at one question, those beyond this many are counted but not searched for mistakes."""
_KEPT = "The key or the data changed after this was answered. It was right then, and keeps its mark."
_NOW_RIGHT = "The key or the data changed after this was answered. It is right by the new key."
_NEITHER = "The key or the data changed after this was answered. It is right by neither key."
_UNKNOWN = "This was answered in an edition that is not on record, so it is judged by the present key alone."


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
    answers = hand_in.answers
    results = [_result(answers, question, free_hints) for question in questions]
    attempted = {event["question"] for event in answers.events if event["type"] == "attempt"}
    if elsewhere := [own.task.id for own in results if own.task.id in attempted and not own.history.attempts]:
        hand_in.notes.append(f"Answered {listed(elsewhere)} only in a variant that is not this name's, for no marks.")
    if changed := [own.task.id for own in results if own.change]:
        hand_in.notes.append(f"Answered {listed(changed)} in another edition than the present one.")
    return results


def _result(answers: Answers, question: Keyed, free_hints: bool) -> Result:
    entry, newest = question.entry, question.entry.newest

    def variant_in(edition: Edition) -> int | None:
        return answers.variant(entry.id, len(edition.variants)) if edition.per_student else None

    def edition_of(attempt: Event) -> Edition | None:
        return entry.edition(attempt.get("edition", newest.name))

    def reworded(attempt: Event) -> Any:
        given = edition_of(attempt)
        return carried(
            attempt["answer"], given and given.variant(variant_in(given)), newest.variant(variant_in(newest))
        )

    own = (event for event in answers.events if event["question"] == entry.id)
    history = History(
        tuple(e for e in own if e["type"] != "attempt" or e.get("variant") == variant_in(edition_of(e) or newest))
    )
    task = question.task(newest, variant_in(newest))
    tried = [reworded(event) for event in history.events if event["type"] == "attempt"][:_MOST_JUDGED]
    attempt = (history.before("solution") if free_hints else history.before("solution", "hint")).last_attempt
    if task.judge is None:
        attempt = history.last_attempt
        return Result(task, history, attempt and attempt["answer"], BLANK, {})
    answer = attempt and reworded(attempt)
    verdict, change = _judged(task, answer), ""
    mistakes = {v.mistake: a for a in [*tried, answer] if (v := _judged(task, a)).is_attempt and not v.correct}
    if attempt and (given := edition_of(attempt)) is not newest:
        if answer is None:
            answer, verdict = attempt["answer"], WRONG
        if given is None:
            is_in_doubt = not verdict.correct and attempt.get("correct") is not False
            change = _UNKNOWN if is_in_doubt else ""
        elif not verdict.correct and _judged(question.task(given, variant_in(given)), attempt["answer"]).correct:
            mistakes.pop(verdict.mistake, None)
            verdict, change = RIGHT, _KEPT if given.corrected else ""
        elif given.corrected:
            change = _NOW_RIGHT if verdict.correct else _NEITHER
    return Result(task, history, answer, verdict, mistakes, change)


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
