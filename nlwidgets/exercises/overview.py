"""The state of every question of the lesson and of the course, whether its cell has been run or not."""

from dataclasses import dataclass
from typing import Any

from .answers.record import Answers, History
from .answers.store import Store
from .editions.changes import Saved, saved
from .editions.definition import RECORDED, WRITTEN
from .editions.lesson_file import Entry, LessonFile, lessons_in, places_to_look
from .registry import questions


@dataclass(frozen=True)
class Standing:
    """`state` is "not started", "not yet right", "right", "predicted", "recorded" or "changed"."""

    id: str
    state: str
    attempts: int
    hints: int
    solution_seen: bool
    notice: str
    """Plain text on a change to the question, if there was one."""

    @property
    def is_done(self) -> bool:
        return self.state in ("right", "predicted", "recorded")


@dataclass(frozen=True)
class LessonStanding:
    title: str
    is_open: bool
    """Whether it is this notebook's."""
    questions: list[Standing]

    @property
    def done(self) -> int:
        return sum(question.is_done for question in self.questions)


def overview(store: Store, lesson: str | None = None) -> list[LessonStanding]:
    """The course's lessons in order. The open one is that named `lesson`, or else that of the questions on screen."""
    answers = store.read()
    live = {name: question for name, question in questions().items() if question.store is store}
    course, opened = _course_and_lesson(lesson, set(live))
    standings = []
    for own in course:
        rows = [
            _live(live.pop(entry.id), answers) if own is opened and entry.id in live else _unopened(entry, answers)
            for entry in own.asked
        ]
        standings.append(LessonStanding(own.title, own is opened, rows))
    unlisted = [_live(question, answers) for question in live.values()]
    if opened is None:
        return [LessonStanding("This notebook", True, unlisted), *standings]
    standings[course.index(opened)].questions.extend(unlisted)
    return standings


def _course_and_lesson(name: str | None, live: set[str]) -> tuple[list[LessonFile], LessonFile | None]:
    courses = [lessons_in(place)[0] for place in places_to_look()]
    for course in courses:
        for own in course:
            if own.lesson == name or (name is None and live & {entry.id for entry in own.asked}):
                return course, own
    return courses[0], None


def _live(question: Any, answers: Answers) -> Standing:
    question = getattr(question, "question", question)
    history = History.of(answers, question.id, question.variant)
    last = question.saved(history)
    is_right = bool(last and (last.was_right if last.changed or not last.verdict else last.verdict.correct))
    return _standing(question.id, question.issued.shown.variants[0].kind, history, last, is_right)


def _unopened(entry: Entry, answers: Answers) -> Standing:
    """With no judge at hand, the verdict that the student saw will do for their own panel."""
    newest = entry.newest
    history = History.of(
        answers, entry.id, answers.variant(entry.id, len(newest.variants)) if newest.per_student else None
    )
    last = history.last_attempt and saved(history.last_attempt, entry, newest)
    return _standing(entry.id, newest.variants[0].kind, history, last or None, bool(last and last.was_right))


def _standing(name: str, kind: str, history: History, last: Saved | None, is_right: bool) -> Standing:
    is_prediction = kind == "PredictQuestion"
    if last is None:
        state = "not started"
    elif is_prediction:
        state = "predicted"
    elif kind in (RECORDED, WRITTEN):
        state = "changed" if last.changed else "recorded"
    else:
        state = "right" if is_right else "not yet right"
    solution_seen = bool(history.count("solution")) and not is_prediction
    return Standing(
        name, state, len(history.attempts), history.count("hint"), solution_seen, last.notice if last else ""
    )
