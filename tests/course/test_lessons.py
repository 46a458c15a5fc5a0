"""Every lesson, solved and as the student's copy: under nbval, then with every control moved and check tried."""

import re
import subprocess
import sys
import warnings

import nbformat
import pytest
from ipywidgets.widgets.widget import _instances

import nlwidgets as nl
from nlwidgets.charts.lifetime import close_all
from nlwidgets.course.copies.handed_out import copy_of
from nlwidgets.course.copies.lessons import TEMPLATE, find_notebooks, lesson_folder
from nlwidgets.course.copies.solved import code_digest
from nlwidgets.exercises.editions.definition import nearly_equal
from nlwidgets.exercises.editions.lesson_file import KEYS_FOLDER, LessonFile, file_of
from nlwidgets.explorers.dashboard import Dashboard
from tests.support.widgets import open_widgets, sweep

LESSONS = {path.stem: path for path in (*find_notebooks(lesson_folder()), TEMPLATE) if path.exists()}
REFRESH = "Run `python -m scripts.refresh_lessons --keys` on this lesson."
QUESTIONS = [name for name in nl.__all__ if name.endswith("Question")]


@pytest.fixture(params=LESSONS)
def lesson(request):
    if request.param.startswith("case-"):
        request.getfixturevalue("downloaded_data")
    return LESSONS[request.param]


def nbval(notebook, folder, mode):
    nbformat.write(notebook, folder / "lesson.ipynb")
    options = [mode, "--nbval-current-env", "--nbval-cell-timeout=120", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_solved_lesson_prints_what_it_has_stored(lesson, tmp_path):
    nbval(nbformat.read(lesson, 4), tmp_path, "--nbval")


def keys_of(lesson):
    return LessonFile.read(file_of(lesson, KEYS_FOLDER))


@pytest.mark.parametrize("path", find_notebooks(lesson_folder()), ids=lambda path: path.stem)
def test_the_stored_keys_are_fresh_and_each_exercise_cell_is_one_line(path):
    assert keys_of(path).copying["code"] == code_digest(nbformat.read(path, 4)), REFRESH
    copy = copy_of(path, solutions=False)
    exercises = [cell.source for cell in copy.notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    assert len(exercises) >= 3
    assert not copy.notes
    assert [source for source in exercises if not re.fullmatch(r"nl\.exercises\.ask\(.*\)", source)] == []


def test_the_untouched_student_copy_runs(lesson, tmp_path):
    written = copy_of(lesson, solutions=False)
    list(written.write(tmp_path))
    (tmp_path / lesson.name).unlink()
    copy = written.notebook
    assert not any("SOLUTION" in cell.source or "solution" in cell.metadata.get("tags", []) for cell in copy.cells)
    nbval(copy, tmp_path, "--nbval-lax")


def test_every_control_moves_and_every_check_knows_its_solution_from_a_blank(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, names = open_widgets(), {"__name__": "__main__"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", nl.FitWarning)
        for cell in nbformat.read(lesson, 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    made = [widget for key, widget in _instances.items() if key not in before]
    explorers = [widget for widget in made if isinstance(widget, Dashboard)]
    questions = [widget for widget in made if isinstance(widget, tuple(getattr(nl, name) for name in QUESTIONS))]
    try:
        assert explorers
        for explorer in explorers:
            assert explorer.error == "", explorer
            for move in sweep(explorer, count=3):
                assert "Error" not in explorer.error, (explorer, move)
        assert len(questions) >= 3
        if lesson != TEMPLATE:
            stored = {entry.id: entry.newest for entry in keys_of(lesson).asked}
            for question in (own for own in questions if not stored[own.id].per_student):
                assert nearly_equal(question.definition.substance, stored[question.id].variants[0].substance), REFRESH
        for question in questions:
            assert not question.submit(question.blank).correct, question
            for mistake in question.mistakes:
                verdict = question.judge(mistake.answer)
                assert not verdict.correct, (question, mistake)
                assert verdict.mistake in [known.name for known in question.mistakes], (question, mistake)
            assert question.submit(question.key).correct, question
    finally:
        close_all(made[::-1])


def test_it_stores_no_widget_and_ends_with_r(lesson):
    text = lesson.read_text(encoding="utf-8")
    assert "application/vnd.jupyter.widget" not in text
    assert re.search(r"```r\\n", text, re.IGNORECASE)
