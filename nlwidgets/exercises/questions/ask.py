"""The one line of an exercise cell in a student's copy."""

from dataclasses import dataclass
from html import escape
from typing import Any

from ...base.errors import InputError
from ..answers.store import Store
from ..editions.defined import Issued, issuing
from ..editions.definition import RECORDED, Definition
from ..editions.lesson_file import STUDENTS_FOLDER, lessons_in, places_to_look
from ..judging.values import Probe
from ..registry import building
from .code import CodeQuestion, Measured, ValueQuestion
from .equation import EquationQuestion
from .per_student import Variants
from .question import Question
from .short import ChoiceQuestion, NumberQuestion, PredictQuestion, SelectAllQuestion, WrittenQuestion
from .spline import BasisTableQuestion, DifferenceQuestion, DrawingQuestion
from .task import Task

# These names are stored in lessons' files, so none may ever leave.
_KINDS: dict[str, Any] = {
    "BasisTableQuestion": BasisTableQuestion,
    "ChoiceQuestion": ChoiceQuestion,
    "DifferenceQuestion": DifferenceQuestion,
    "DrawingQuestion": DrawingQuestion,
    "EquationQuestion": EquationQuestion,
    "NumberQuestion": NumberQuestion,
    "PredictQuestion": PredictQuestion,
    "SelectAllQuestion": SelectAllQuestion,
    "WrittenQuestion": WrittenQuestion,
}


@dataclass(frozen=True)
class Unavailable:
    """Shown in a question's place, so that Run All goes on."""

    message: str

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:

        return f'<p role="alert">⚠ {escape(self.message)}</p>'


def ask(id: str, value: Any = ..., *, edition: str | None = None, **code: Any) -> Any:
    """The question `id` from the lesson's file. `value` is the student's work, and `code` what no file can hold."""
    try:
        issued = _find(id, edition)

        def make(variant: int) -> Question:
            with issuing(issued):
                return build(issued.shown.variants[variant], value, **code)

        return Variants(make, len(issued.shown.variants)) if issued.shown.per_student else make(0)
    except InputError as error:
        return Unavailable(f"The question {id} cannot be shown. {error} Your saved answers are safe.")


def build(definition: Definition, value: Any = ..., **code: Any) -> Question:
    arguments = definition.keywords()
    fingerprint = arguments.pop("fingerprint", None)
    if definition.kind == RECORDED:
        most_rows = arguments.pop("most_rows", Probe.most_rows)
        if (task := Task(**arguments)).form != "code":
            return Question(task)
        return ValueQuestion(task, value, Probe(**code, fingerprint=fingerprint, most_rows=most_rows))
    if definition.kind == "CodeQuestion":
        del arguments["has_function"]
        arguments["expected"] = Measured(**arguments["expected"], fingerprint=fingerprint)
        return CodeQuestion(value=value, **arguments, **code)
    if definition.kind not in _KINDS:
        raise InputError(f"This release has no {definition.kind}. Upgrade nlwidgets.")
    return _KINDS[definition.kind](**arguments, **code)


def task_of(definition: Definition, **code: Any) -> Task:
    """The question without its widgets."""
    with building(Store(None)):
        question = build(definition, **code)
    question.close()
    return question.task


def _find(name: str, edition: str | None) -> Issued:
    found, problems = [], []
    for place in (places := places_to_look()):
        lessons, trouble = lessons_in(place)
        problems += trouble
        own = [(entry, lesson) for lesson in lessons for entry in lesson.questions if entry.id == name]
        # Further away, the id alone could be another course's.
        if place != places[0]:
            own = [(entry, lesson) for entry, lesson in own if edition is None or entry.edition(edition)]
        if found := own:
            break
    if not found:
        advice = (
            f"It is kept in the folder {STUDENTS_FOLDER}, which came with this notebook and must be beside it. Move "
            "the notebook back, or copy that folder here, and restart the kernel."
        )
        raise InputError(" ".join(problems) or advice)
    entry, lesson = min(found, key=lambda pair: (pair[0].edition(edition) is None, pair[0].withdrawn))
    pinned = entry.edition(edition)
    # New wording suits this notebook. A new key may need the new notebook's code and data.
    is_outdated = pinned and (pinned.corrected or pinned.graded != entry.newest.graded)
    return Issued(entry, pinned if pinned and is_outdated else entry.newest, lesson.notebook)
