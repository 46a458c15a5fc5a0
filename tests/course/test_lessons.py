"""Every lesson, as the student's copy and solved: what it prints, with every control moved and every check tried."""

import re
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest

import nlwidgets as nl
from nlwidgets.charts.lifetime import close_all
from nlwidgets.course.copies.cells import code_cells, tags_of
from nlwidgets.course.copies.handed_out import copy_of
from nlwidgets.course.copies.lessons import FIRST_LESSON, TEMPLATE, find_notebooks, lesson_folder
from nlwidgets.course.copies.solved import code_digest
from nlwidgets.exercises.editions.definition import nearly_equal
from nlwidgets.exercises.editions.lesson_file import KEYS_FOLDER, LessonFile, file_of
from nlwidgets.exercises.questions.question import Question
from nlwidgets.explorers.dashboard import Dashboard
from tests.course.lesson_run import run_notebook
from tests.support.widgets import sweep

COURSE = find_notebooks(lesson_folder())
REFRESH = "Run `python -m scripts.refresh_lessons` on this lesson."


def stem(path):
    return path.stem


def made(runs, kind):
    return [widget for run in runs for widget in run.widgets if isinstance(widget, kind)]


@pytest.fixture(scope="module", params=[*COURSE, TEMPLATE], ids=stem)
def lesson(request, tmp_path_factory):
    """The student's copy is run whole and first, so that it can owe nothing to a solution."""
    path, folder = request.param, tmp_path_factory.mktemp("lesson")
    notebook = nbformat.read(path, 4)
    if any(re.search(r"datasets\.(colombia|heart_failure)", cell.source) for cell in code_cells(notebook)):
        request.getfixturevalue("downloaded_data")
    copy = copy_of(path, solutions=False)
    list(copy.write(folder))
    # pandas wraps a wide table in a kernel, but fits it to the window in a terminal.
    with pytest.MonkeyPatch.context() as patch, pd.option_context("display.max_columns", 20):
        patch.chdir(folder)
        student = run_notebook(copy.notebook)
        solved = run_notebook(notebook, done=student)
        own = [run for key, run in solved.items() if key not in student]
        yield SimpleNamespace(
            path=path,
            cells=list(zip(code_cells(notebook), solved.values(), strict=True)),
            copy=copy.notebook,
            student=list(student.values()),
            questions=made(own, Question),
            explorers=made(solved.values(), Dashboard),
        )
        close_all(made([*student.values(), *own], object)[::-1])


def test_the_untouched_student_copy_asks_every_question_with_no_solution_and_no_warning(lesson):
    assert not any("SOLUTION" in cell.source or "solution" in tags_of(cell) for cell in lesson.copy.cells)
    assert [question.id for question in made(lesson.student, Question)] == [own.id for own in lesson.questions]
    assert [str(warning.message) for run in lesson.student for warning in run.warned] == []


def test_the_solved_lesson_prints_what_it_has_stored(lesson):
    for cell, run in lesson.cells:
        if not tags_of(cell) & {"nbval-ignore-output", "nbval-skip"}:
            stored = "".join(output.get("text") or output.data["text/plain"] + "\n" for output in cell.outputs)
            assert run.text == stored, REFRESH


def test_every_control_gives_a_fit_and_going_back_gives_the_first_one(lesson):
    assert lesson.explorers
    for explorer in lesson.explorers:
        assert explorer.error == "", explorer
        first, has_fit = (explorer.model, explorer.readout.value), explorer.fit is not None
        for move in sweep(explorer, count=3):
            assert explorer.error == "", (explorer, move)
            assert not re.search(r"\b(nan|NaN)\b", explorer.readout.value), (explorer, move)
            if has_fit:
                assert np.isfinite(explorer.fit.fitted).all(), (explorer, move)
        explorer.reset()
        assert (explorer.model, explorer.readout.value) == first, explorer


def test_every_check_knows_its_solution_from_a_blank_and_from_each_mistake(lesson):
    assert len(lesson.questions) >= 3
    for question in lesson.questions:
        assert not question.submit(question.blank).correct, question
        if isinstance(question, nl.WrittenQuestion):
            assert question.definition.arguments["solution"], "Its marker needs a model answer."
            continue
        for mistake in question.mistakes:
            verdict = question.judge(mistake.answer)
            assert not verdict.correct, (question, mistake)
            assert verdict.mistake in [known.name for known in question.mistakes], (question, mistake)
        assert question.submit(question.key).correct, question
    if lesson.path != TEMPLATE:
        stored = {entry.id: entry.newest for entry in keys_of(lesson.path).asked}
        for question in (own for own in lesson.questions if not stored[own.id].per_student):
            assert nearly_equal(question.definition.substance, stored[question.id].variants[0].substance), REFRESH


def test_a_student_copy_runs_in_a_kernel_of_its_own_under_nbval(tmp_path):
    list(copy_of(lesson_folder() / FIRST_LESSON, solutions=False).write(tmp_path))
    options = ["--nbval-lax", "--nbval-current-env", "--nbval-cell-timeout=120", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def keys_of(lesson):
    return LessonFile.read(file_of(lesson, KEYS_FOLDER))


@pytest.mark.parametrize("path", COURSE, ids=stem)
def test_the_stored_keys_are_fresh_and_each_exercise_cell_is_one_line(path):
    assert keys_of(path).copying["code"] == code_digest(nbformat.read(path, 4)), REFRESH
    copy = copy_of(path, solutions=False)
    exercises = [cell.source for cell in copy.notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    assert len(exercises) >= 3
    assert not copy.notes
    assert [source for source in exercises if not re.fullmatch(r"nl\.exercises\.ask\(.*\)", source)] == []


@pytest.mark.parametrize("path", [*COURSE, TEMPLATE], ids=stem)
def test_it_stores_no_widget_and_ends_with_r(path):
    text = path.read_text(encoding="utf-8")
    assert "application/vnd.jupyter.widget" not in text
    assert re.search(r"```r\\n", text, re.IGNORECASE)


def test_the_longest_option_is_right_about_as_often_as_chance():
    asked = [entry.newest.variants[0].arguments for path in COURSE for entry in keys_of(path).asked]
    choices = [own for own in asked if own.get("options") and isinstance(own.get("answer"), str)]
    chances = np.array([1 / len(own["options"]) for own in choices])
    longest = [
        own["answer"]
        for own in choices
        if all(len(own["answer"]) > len(option) for option in own["options"] if option != own["answer"])
    ]
    assert len(choices) > len(COURSE)
    assert len(longest) <= chances.sum() + np.sqrt((chances * (1 - chances)).sum()), longest
