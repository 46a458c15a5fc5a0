"""Runs in a lesson's kernel during an export with solutions."""

from IPython.display import Markdown, display

from ...exercises.questions.question import Question
from ...exercises.questions.short import PredictQuestion
from ...exercises.registry import questions

_shown: set[str] = set()


def _solution(question: Question) -> str:
    """A prediction has no solution button, since committing reveals the answer. On a page nobody can commit."""
    return Question.worked_solution(question) if isinstance(question, PredictQuestion) else question.worked_solution()


def show_new() -> None:
    """Show the worked solution of each question built since the last call."""
    for name, question in questions().items():
        if name not in _shown and (worked := _solution(question)):
            display(Markdown(f"**Solution.**\n\n{worked}"))
        _shown.add(name)
