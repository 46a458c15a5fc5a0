"""Marking's web pages: the class's mistakes, the written answers to be marked, and each student's feedback."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ...exercises.judging.mistakes import FEEDBACK
from ...exercises.judging.verdict import WRONG
from ...exercises.prose import dedented
from ...exercises.questions.task import Task
from ..templating import render
from . import outputs, written
from .hand_ins import HandIn
from .marked import Marked, Score
from .results import Result, answer_text
from .roster import Person

# A card's reply to these asks for another try, which is out of place after marking.
_PLAIN_REPLIES = {
    "wrong": "Not right.",
    "close": "Close, but with too few digits.",
    "incomplete": "Right as far as it went.",
    "unreadable": "This answer could not be read.",
}


@dataclass(frozen=True)
class _MistakeRow:
    name: str
    feedback: str
    count: int
    at_the_end: int = 0
    example: str = ""


def _page(template: str, **values: object) -> bytes:
    return render(f"marking/{template}", dedented=dedented, **values)


def _by_question(students: Sequence[Marked]) -> list[tuple[Score, ...]]:
    return list(zip(*(student.scores for student in students), strict=True))


def mistakes_page(students: Sequence[Marked], remarks: Sequence[str]) -> bytes:
    """Names appear only among the `remarks`, which are folded away so that the page can be shown in class."""
    sections = [_section(own) for own in sorted(_by_question(students), key=_ease)]
    return _page(
        "mistakes.html", size=len(students), remarks=remarks, commonest=_commonest(students), sections=sections
    )


def _ease(own: Sequence[Score]) -> tuple[bool, bool, int]:
    is_untouched = not any(score.result.history.attempts for score in own)
    is_unranked = own[0].result.task.points == 0 or any(score.mark is None for score in own)
    return is_untouched, is_unranked, sum(_standing(score) == "right" for score in own)


def _standing(score: Score) -> str:
    if score.key:
        if score.mark is None or not score.result.task.points:
            return score.outcome
        return "right" if score.mark == score.result.task.points else "partly right" if score.mark else "wrong"
    verdict = score.result.verdict
    return "right" if verdict.correct else "wrong" if verdict.is_attempt else "with no answer that counts"


def _named(task: Task) -> dict[str, str]:
    """The feedback on each mistake that the question knows by name."""
    return {mistake.name: mistake.feedback for mistake in task.judge.mistakes} if task.judge else {}


def _commonest(students: Sequence[Marked]) -> list[_MistakeRow]:
    """The subject's own mistakes add up over the questions, as do an instructor's that have one name and reply."""
    made: Counter[tuple[str, str]] = Counter()
    for student in students:
        replies = (
            (name, FEEDBACK.get(name) or _named(score.result.task).get(name, ""))
            for score in student.scores
            for name in score.result.mistakes
            if not re.fullmatch(r"option-[a-z]", name)
        )
        made.update({(name, reply) for name, reply in replies if reply})
    return [_MistakeRow(*mistake, count) for mistake, count in sorted(made.items(), key=lambda m: (-m[1], m[0]))[:5]]


def _section(own: Sequence[Score]) -> dict[str, Any]:
    results = [score.result for score in own]
    makers = {name: score.result for score in reversed(own) for name in score.result.mistakes}
    at_the_end = Counter(result.verdict.mistake for result in results)
    rows = [
        _MistakeRow(
            name, _reply(makers[name], name), count, at_the_end[name], answer_text(makers[name].mistakes[name], 90)
        )
        for name, count in Counter(name for score in own for name in score.result.mistakes).most_common()
    ]
    standings = Counter(map(_standing, own))
    order = dict.fromkeys(["right", "partly right", "wrong", *sorted(standings)])
    return {
        "task": results[0].task,
        "varies": len({id(result.task) for result in results}) > 1,
        "shares": {standing: standings[standing] for standing in order if standings[standing]},
        "hints": sum(bool(result.history.count("hint")) for result in results),
        "solutions": sum(bool(result.history.count("solution")) for result in results),
        "rows": rows,
    }


def _reply(result: Result, name: str) -> str:
    assert result.task.judge
    return (
        _named(result.task).get(name) or _PLAIN_REPLIES.get(name) or result.task.judge(result.mistakes[name]).feedback
    )


def written_page(students: Sequence[Marked], by_hand: Mapping[str, written.HandMark]) -> bytes:
    """It names nobody, and gives the answers in an order that is no clue. Answers in the same words are one."""
    questions: dict[Task, dict[str, list[Score]]] = {}
    for own in _by_question(students):
        for score in sorted((score for score in own if score.key), key=lambda score: score.key):
            questions.setdefault(score.result.task, {}).setdefault(score.key, []).append(score)
    saved = {key: asdict(mark) for key, mark in by_hand.items()}
    return _page("written.html", questions=questions, saved=saved, format=written.FORMAT, stem=written.FILE_STEM)


def feedback_page(student: Marked, name: str, title: str) -> bytes:
    """It is given one student's scores and none of the notes, which may name a classmate."""
    totals = {"total": student.total, "out_of": student.out_of, "waiting": student.waiting}
    scores = [
        (score, _standing(score), _own_reply(score), answer_text(score.result.answer)) for score in student.scores
    ]
    return _page("feedback.html", name=name, title=title, scores=scores, **totals)


def _own_reply(score: Score) -> str:
    verdict = score.result.verdict
    if score.key or score.result.answer is None:
        return "Answered only after a hint or the solution." if score.outcome == "only after a reveal" else ""
    if verdict.feedback != WRONG.feedback and verdict.mistake not in _PLAIN_REPLIES:
        return verdict.feedback
    return _PLAIN_REPLIES.get(verdict.mistake, _PLAIN_REPLIES["wrong"])


def feedback_names(students: Sequence[Marked], people: Mapping[HandIn, Person] | None) -> dict[HandIn, str]:
    """A file's name for each, safe on every system. With a class list, an unmatched one says that it is."""
    names, seen = {}, Counter[str]()
    for hand_in in (student.hand_in for student in students):
        own = f"{hand_in.answers.name or hand_in.files[0]} {hand_in.answers.student_id}"
        label = own if people is None else people[hand_in].label if hand_in in people else f"unmatched {own}"
        stem = "-".join(re.findall(r"[^\W_]+", label.casefold()))[:60] or "no-name"
        seen[stem] += 1
        names[hand_in] = f"{outputs.FEEDBACK}/{stem}_{'' if seen[stem] == 1 else f'{seen[stem]}_'}feedback.html"
    return names
