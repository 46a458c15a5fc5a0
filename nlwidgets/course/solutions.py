"""Runs in a lesson's kernel during an export with solutions."""

from IPython.display import Markdown, display

from ..exercises.registry import questions

_shown: set[str] = set()


def show_new() -> None:
    """Show the worked solution of each question built since the last call."""
    for name, question in questions().items():
        if name not in _shown and (worked := question.worked_solution()):
            display(Markdown(f"**Solution.**\n\n{worked}"))
        _shown.add(name)
