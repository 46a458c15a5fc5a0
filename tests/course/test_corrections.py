"""An instructor changes a lesson that students have begun."""

import json
from pathlib import Path

import nbformat
import pytest

from tests.course.classroom import edit, hand_out, marks, working
from tests.course.test_cli import nlwidgets, sources
from tests.support.cards import shown

pytestmark = pytest.mark.usefixtures("quick_keys")
both = pytest.mark.parametrize("tag", ["exercise", "graded"])
OPTIONS = ["The variance increses", "The variance decreases", "Nothing happens"]
TYPO_MENDED = ["Nothing happens", "The variance increases", "The variance decreases"]


def choice(tag, options, answer, prompt="Which?"):
    return f"nl.ChoiceQuestion('q', {prompt!r}, {options}, {answer!r}, points=3)", [tag]


def newest():
    return max(Path("work").glob("week*.ipynb"), key=lambda path: len(path.name))


@both
@pytest.mark.parametrize(("chosen", "mark"), [(OPTIONS[0], "3"), (OPTIONS[1], "0")])
def test_new_wording_and_order_keep_the_answer_and_its_mark(tag, chosen, mark):
    hand_out(choice(tag, OPTIONS, OPTIONS[0]))
    with working() as own:
        own["q"].submit(chosen)
    hand_out(choice(tag, TYPO_MENDED, TYPO_MENDED[1], "Which one?"))
    for path in {Path("work/week.ipynb"), newest()}:
        with working(path) as own:
            question = own["q"]
            assert (question.task.prompt, question.verdict.is_attempt) == ("Which one?", True)
            assert question.form.answer_of(question.entries) == chosen.replace("increses", "increases")
    row = marks()
    assert (row["total"], "edition" in row["notes"]) == (mark, False)


@both
@pytest.mark.parametrize(("chosen", "mark"), [(OPTIONS[0], "3"), (OPTIONS[1], "0")])
def test_options_written_afresh_keep_the_mark(tag, chosen, mark):
    hand_out(choice(tag, OPTIONS, OPTIONS[0]))
    with working() as own:
        own["q"].submit(chosen)
    hand_out(choice(tag, ["Less spread", "More spread"], "More spread"))
    with working(newest()) as own:
        assert chosen in shown(own["q"], "notices")
    assert marks()["total"] == mark


@pytest.mark.parametrize(("old", "new"), [("It has 12 knots", "It has 13 knots"), ("It is smooth", "It is not smooth")])
def test_a_wrong_option_is_not_taken_for_a_right_one_that_looks_like_it(old, new):
    hand_out(choice("graded", [old, "Neither"], "Neither"))
    with working() as own:
        own["q"].submit(old)
    hand_out(choice("graded", [new, "Neither"], new))
    assert marks()["total"] == "0"


@both
@pytest.mark.parametrize(("answer", "mark"), [("10", "1"), ("20", "1"), ("30", "0")])
def test_a_change_of_data_is_told_and_an_answer_that_was_right_keeps_its_mark(tag, answer, mark):
    question = "nl.NumberQuestion('q', 'The sum?', total)", [tag]
    hand_out("total = 10", question)
    with working() as own:
        own["q"].submit(answer)
    hand_out("total = 20", question)
    with working() as own:
        assert "The new one is in week-updated.ipynb" in shown(own["q"], "notices")
    with working(newest()) as own:
        assert "key or data have changed" in shown(own["q"], "notices")
    row = marks()
    assert (row["total"], "'q'" in row["notes"]) == (mark, True)


def test_the_old_key_earns_nothing_in_the_new_edition_and_no_stored_verdict_is_believed():
    for key in (10, 20):
        hand_out((f"nl.NumberQuestion('q', '', {key})", ["graded"]))
    with working(newest()) as own:
        own["q"].submit("10")
    answers = json.loads((path := Path("work/nlwidgets-answers.json")).read_bytes())
    for edition in (answers["events"][0]["edition"], "unknown", ["odd"]):
        answers["events"][0] |= {"correct": True, "edition": edition}
        path.write_text(json.dumps(answers))
        assert marks()["total"] == "0"


def test_a_key_that_was_changed_but_not_handed_out_and_a_renamed_notebook_lose_no_mark():
    hand_out(("nl.NumberQuestion('q', '', 10)", ["graded"]))
    with working() as own:
        own["q"].submit("10")
    edit(Path("mine/week.ipynb").rename("mine/week-1.ipynb"), "10", "20")
    assert marks()["total"] == "1"


def test_a_withdrawn_question_still_opens_in_the_old_copy():
    hand_out("nl.NumberQuestion('q', '', 1)", "nl.NumberQuestion('r', '', 2)")
    hand_out("nl.NumberQuestion('q', '', 1)")
    with working() as own:
        assert "withdrawn" in shown(own["r"], "notices")


def lesson(degree, text="# Fit a curve"):
    return text, f"degree = {degree}\n# BEGIN SOLUTION\nfit = degree\n# END SOLUTION", "print(fit)"


def test_a_correction_carries_the_students_work_and_says_what_changed():
    hand_out(*lesson(2))
    edit("work/week.ipynb", "fit = ...  # your code here", "mine = 1\nfit = mine")
    edit("work/week.ipynb", "print(fit)", "print(fit, 'mine')")
    notebook = nbformat.read("work/week.ipynb", 4)
    notebook.cells.insert(2, nbformat.v4.new_markdown_cell("My note"))
    nbformat.write(notebook, "work/week.ipynb")
    before = Path("work/week.ipynb").read_bytes()
    hand_out(*lesson(3))
    notice, *cells = sources("work/week-updated.ipynb")
    assert cells[1:] == ["# Fit a curve", "My note", "degree = 3\nmine = 1\nfit = mine", "print(fit, 'mine')"]
    assert notice.endswith("\n\n- Changed code, under “Fit a curve”")
    nbformat.validate(nbformat.read("work/week-updated.ipynb", 4))

    edit("work/week-updated.ipynb", "mine = 1", "mine = 5")
    for _ in range(2):  # The correction is withdrawn.
        hand_out(*lesson(2))
    notice, *cells = sources("work/week-updated-2.ipynb")
    assert cells[1:] == ["# Fit a curve", "My note", "degree = 2\nmine = 5\nfit = mine", "print(fit, 'mine')"]
    assert "Changed code" in notice
    assert (len(list(Path("work").glob("*.ipynb"))), Path("work/week.ipynb").read_bytes()) == (3, before)


def test_where_both_changed_a_line_the_correction_runs_and_the_students_version_stays():
    hand_out("degree = 2")
    edit("work/week.ipynb", "degree = 2", "degree = 9")
    hand_out("degree = 3")
    new, mine = nbformat.read("work/week-updated.ipynb", 4).cells[-2:]
    assert (new.source, mine.cell_type, "degree = 9" in mine.source) == ("degree = 3", "markdown", True)
    assert "kept" in nlwidgets("lessons work --source mine")
