"""A student's copy in JupyterLab, before and after a correction."""

from pathlib import Path

from playwright.sync_api import expect

from tests.course.classroom import edit, hand_out, marks
from tests.support.cards import card, press, says, type_in
from tests.support.lab import jupyter_lab


def lesson(options, total):
    return [
        "# Week 1",
        "# BEGIN SOLUTION\nfit = 6 * 7\n# END SOLUTION",
        "nl.CodeQuestion('code', 'Set `fit` to six sevens.', fit, 42)",
        f"nl.ChoiceQuestion('shape', 'What holds of a spline?', {options}, {options[0]!r})",
        f"nl.NumberQuestion('sum', 'What is the sum of the data?', {total})",
        "nl.Progress()",
    ]


def test_answers_and_code_follow_a_correction(lab):
    expect.set_options(timeout=60_000)
    hand_out(*lesson(["It is contnuous", "It jumps"], 10))
    edit("work/week.ipynb", "fit = ...", "fit = 42")
    with jupyter_lab(Path("work").resolve(), lab.browser) as lab:
        notebook = lab.open("week.ipynb", height=1900)
        notebook.run_all()
        card(notebook, "shape").get_by_text("It is contnuous").click()
        press(card(notebook, "shape"), "Check")
        says(card(notebook, "shape"), "Right")
        type_in(card(notebook, "sum"), "10")
        says(card(notebook, "sum"), "Right")

        hand_out(*lesson(["It is continuous", "It jumps"], 20))
        notebook = lab.open("week-updated.ipynb", height=1900)
        notebook.run_all()
        says(card(notebook, "code"), "Right")
        says(card(notebook, "shape"), "Right")
        expect(card(notebook, "sum")).to_contain_text("keeps its mark")
        expect(notebook.page.locator(".nl-progress")).to_contain_text("3 of 3")
    assert marks()["total"] == "3"
