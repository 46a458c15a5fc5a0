"""Files that release 0.1.0 made: its answers keep their marks, and its student copies run."""

import shutil
from pathlib import Path

import pytest

from nlwidgets.course.copies.lessons import lesson_folder
from tests.course.classroom import edit, marks, working
from tests.course.test_cli import nlwidgets, sources
from tests.support.cards import shown

MADE = Path(__file__).with_name("release-0.1.0")


def place(name, target):
    Path(target).parent.mkdir(exist_ok=True)
    return Path(shutil.copyfile(MADE / name, target))


def test_right_answers_to_the_whole_course_keep_their_marks():
    row = marks(MADE / "course-answers.json", source="")
    outcomes = [outcome for heading, outcome in row.items() if heading.endswith(" outcome")]
    assert (outcomes.count("right"), set(outcomes) - {"not answered"}) == (118, {"right"})


def test_they_keep_them_when_a_lesson_is_reworded_and_its_keys_change(quick_keys):
    Path("mine").mkdir()
    lesson = shutil.copy(lesson_folder() / "05-linear-splines.ipynb", "mine")
    before = marks(MADE / "course-answers.json")
    edit(lesson, "It moves a little", "A small shift")
    edit(lesson, "[35, 65]", "[30, 60]")
    after = marks(MADE / "course-answers.json")
    assert after["total"] == before["total"] != "0"
    assert (after["05-predict outcome"], "05-basis-table" in after["notes"]) == ("right", True)


@pytest.mark.parametrize("is_reworded", [False, True])
def test_graded_answers_keep_their_marks(quick_keys, is_reworded):
    lesson = place("graded-solved.ipynb", "mine/week.ipynb")
    if is_reworded:
        edit(lesson, '"Which?", ["It is contnuous", "It jumps"]', '"Which one?", ["It jumps", "It is contnuous"]')
        edit(lesson, "contnuous", "continuous")
        edit(lesson, "Write it.", "Write the model.")
    row = marks(MADE / "graded-answers.json")
    assert (row["total"], row["out of"], row["notes"]) == ("9", "9", "")


def test_a_graded_copy_runs_shows_its_answers_and_takes_new_ones(quick_keys):
    place("graded-solved.ipynb", "mine/week.ipynb"), place("graded-answers.json", "work/nlwidgets-answers.json")
    with working(place("graded-copy.ipynb", "work/week.ipynb"), fit="nl.Linear('weight').fit(auto, 'mpg')") as own:
        assert [question.verdict.mistake for question in own.values()] == ["recorded"] * 7
        own["shape"].submit("It jumps")
    assert marks()["total"] == "6"


def test_a_copy_of_the_course_runs_and_its_code_moves_to_the_new_copy():
    old = place("05-linear-splines.ipynb", "work/05-linear-splines.ipynb")
    place("course-answers.json", "work/nlwidgets-answers.json")
    edit(old, "basis = ...", "basis = nl.Spline('age', knots=[35, 65], degree=1).table(age)")
    with working(old) as own:
        assert all(question.verdict.correct for question in own.values())
    nlwidgets("lessons work")
    new = "work/05-linear-splines-updated.ipynb"
    assert "degree=1).table(age)" in "".join(sources(new))
    with working(new) as own:
        answered = [question for question in own.values() if question.history.attempts]
        assert len(answered) >= 5
        assert all(q.verdict.correct or "keeps its mark" in shown(q, "notices") for q in answered)
