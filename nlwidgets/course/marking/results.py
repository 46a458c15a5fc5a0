"""Judge a student's stored answers again. Only the answers are believed: no stored verdict, score or seed is."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...base.notes import listed
from ...exercises.answers.record import Answers, Event, History, is_of_first_release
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
    editions = _Editions(answers, question)
    history, task = editions.history(), editions.task(question.entry.newest)
    if task.judge is None:
        return Result(task, history, history.attempts[-1] if history.attempts else None, BLANK, {})
    counting = (history.before("solution") if free_hints else history.before("solution", "hint")).last_attempt
    attempts = [event for event in history.events if event["type"] == "attempt"][:_MOST_JUDGED]
    judged = [editions.judged(attempt) for attempt in [*attempts, counting] if attempt]
    mistakes = {verdict.mistake: own for own, verdict, _ in judged if verdict.is_attempt and not verdict.correct}
    answer, verdict, change = judged[-1] if counting else (None, BLANK, "")
    return Result(task, history, answer, verdict, mistakes, change)


@dataclass(frozen=True)
class _Editions:
    """The editions of a question, each in one student's variant."""

    answers: Answers
    question: Keyed

    def history(self) -> History:
        own = (event for event in self.answers.events if event["question"] == self.question.id)
        return History(tuple(event for event in own if event["type"] != "attempt" or self._is_own_variant(event)))

    def task(self, edition: Edition) -> Task:
        return self.question.task(edition, self._variant(edition))

    def judged(self, attempt: Event) -> tuple[Any, Verdict, str]:
        """The answer in today's words, its verdict, and what has changed since. Either edition's key earns the mark."""
        given, newest, original = self._given(attempt), self.question.entry.newest, attempt["answer"]
        is_lenient = is_of_first_release(attempt)
        asked = given.variant(self._variant(given)) if given else None
        answer = carried(original, asked, newest.variant(self._variant(newest)))
        verdict = _judged(self.task(newest), original if answer is None else answer, is_lenient)
        if answer is None and original is not None and given is not newest:
            answer, verdict = original, WRONG
        if given is None:
            return answer, verdict, "" if verdict.correct or attempt.get("correct") is False else _UNKNOWN
        if not verdict.correct and _judged(self.task(given), original, is_lenient).correct:
            return answer, RIGHT, _KEPT if given.corrected else ""
        return answer, verdict, (_NOW_RIGHT if verdict.correct else _NEITHER) if given.corrected else ""

    def _given(self, attempt: Event) -> Edition | None:
        entry = self.question.entry
        return entry.edition(attempt.get("edition", entry.newest.name))

    def _variant(self, edition: Edition) -> int | None:
        return self.answers.variant(self.question.id, len(edition.variants)) if edition.per_student else None

    def _is_own_variant(self, attempt: Event) -> bool:
        return bool(attempt.get("variant") == self._variant(self._given(attempt) or self.question.entry.newest))


def _judged(task: Task, answer: Any, is_lenient: bool) -> Verdict:
    try:
        return _judged_once(task, json.dumps(answer), is_lenient)
    except Exception:  # A file edited by hand can hold anything as an answer.
        return Unreadable("This answer cannot be read.").verdict


@lru_cache(maxsize=20_000)
def _judged_once(task: Task, answer: str, is_lenient: bool) -> Verdict:
    """A class gives the same few answers many times over."""
    assert task.judge
    return (task.judge.judge_version_1 if is_lenient else task.judge)(json.loads(answer))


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
