"""Every kind of question, answered with the real mouse and keyboard."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.cards import attempts, card, download, press, says, type_in

EVERY_KIND = [
    'nl.BasisTableQuestion("table", "Fill in $b_j$.", knots=[35], x=[25, 37], hints=["Mind the plus."])',
    'nl.EquationQuestion("equation", "Write it.", knots=[35], degree=3)',
    'drawing = nl.DrawingQuestion("drawing", "Draw.", knots=[35, 65], coefficients=[-0.3, 2, -2, -3], span=(0, 80))\n'
    "drawing",
    'nl.DifferenceQuestion("difference", "Work it out.", coefficients=[5, 2, 1], a=1, b=3)',
    'nl.NumberQuestion("number", "Predict.", answer=1210.97)',
    'nl.ChoiceQuestion("choice", "Which?", {"$x^2$": "Too low.", "$x^3$": "Cubic."}, answer="$x^3$")',
    'nl.SelectAllQuestion("several", "Which are even?", ["Two", "Three", "Four"], answer=["Two", "Four"])',
    'nl.PredictQuestion("predict", "Which way?", ["Up", "Down"], answer="Up", reveal="It rises.")',
    'nl.CodeQuestion("code", "Compute it.", 6, expected=7, mistakes={"df-off-by-one": 6})',
    "panel = nl.Progress()\npanel",
]


@pytest.fixture
def start(run, tmp_path):
    def run_with_own_answers(*cells, file="answers.json"):
        setup = f"import os; os.environ['NLWIDGETS_ANSWERS'] = {str(tmp_path / file)!r}"
        return run(setup, *cells, width=1000, height=4200)

    expect.set_options(timeout=30_000)
    return run_with_own_answers


def test_wrong_then_right_and_back_after_a_restart(start, tmp_path):
    notebook = start(*EVERY_KIND)
    typed = {
        "table": ("25\t-10\t37\t2", "positive part is missing", "25\t0"),
        "equation": ("b0+b1x+b2x^2+b3x^3+b4(x^3-35^3)_+", "before the shift", "b0+b1x+b2x^2+b3x^3+b4(x-35)_+^3"),
        "difference": ("0\t0\t2\t4\t4\t4\t8", "power of the difference", "0\t0\t2\t4\t3^2-1\t8\t12"),
        "number": ("1,210", "mean 1210 or 1.210", "1210,97"),
    }
    for name, (wrong, feedback, right) in typed.items():
        type_in(card(notebook, name), wrong)
        says(card(notebook, name), feedback)
        type_in(card(notebook, name), right)
        says(card(notebook, name), "Right")
    expect(card(notebook, "equation").locator(".nl-preview math")).to_have_count(6)
    press(card(notebook, "table"), "Hint")
    for option in ("Two", "Four"):
        card(notebook, "several").get_by_role("checkbox", name=option).press("Space")
    press(card(notebook, "several"), "Check")
    says(card(notebook, "several"), "Right")

    for x, y in ((35, 69.7), (65, 9.7), (80, -35.3)):
        notebook.drag(notebook.pixel("drawing.form.chart", x, 0), notebook.pixel("drawing.form.chart", x, y))
    press(card(notebook, "drawing"), "Check")
    says(card(notebook, "drawing"), "coefficients as the slopes")
    type_in(card(notebook, "drawing"), "-0.3\t69.7\t69.7\t24.7")
    expect(card(notebook, "drawing")).to_contain_text("the true spline")

    card(notebook, "choice").locator(".nl-option", has_text="2").click()
    press(card(notebook, "choice"), "Check")
    says(card(notebook, "choice"), "Too low")
    card(notebook, "choice").get_by_role("radio", checked=True).press("ArrowDown")
    notebook.page.keyboard.press("Enter")
    says(card(notebook, "choice"), "Cubic")
    card(notebook, "predict").get_by_role("radio", name="Down").click()
    press(card(notebook, "predict"), "Commit")
    says(card(notebook, "predict"), "It rises")
    says(card(notebook, "code"), "Off by one")
    expect(notebook.page.locator(".nl-progress")).to_contain_text("8 of 9 done")

    before = (tmp_path / "answers.json").read_bytes()
    notebook.command("notebook:clear-all-cell-outputs")
    notebook.page.evaluate("async () => { await panel.sessionContext.restartKernel() }")
    notebook.wait_for_kernel()
    notebook.run_all()
    for name in (*typed, "drawing", "choice", "several"):
        says(card(notebook, name), "Right")
    expect(card(notebook, "number").get_by_role("textbox")).to_have_value("1210,97")
    expect(card(notebook, "table")).to_contain_text("Mind the plus")
    assert (tmp_path / "answers.json").read_bytes() == before


def test_a_check_waits_for_the_last_keystroke_when_the_kernel_is_slow(start):
    notebook = start(
        'import time\nslow = nl.NumberQuestion("slow", "Type it.", answer=123456)\n'
        'slow.observe(lambda _: time.sleep(0.2), "entries")\nslow'
    )
    for typed, words in (("123455", "Not yet"), ("123456", "Right")):
        type_in(card(notebook, "slow"), typed)
        says(card(notebook, "slow"), words)
    assert notebook.eval("slow.history.attempts") == ["123455", "123456"]


def test_a_name_a_download_and_a_restore_in_a_new_session(start, tmp_path):
    own = (
        'nl.exercises.PerStudent(lambda random: nl.NumberQuestion("own", f"Type 7, not {random.integers(8, 99)}.", 7))'
    )
    first = start(own, "nl.Progress()")
    type_in(first.page.locator(".nl-variants"), "Test Student")
    type_in(card(first, "own"), "7")
    says(card(first, "own"), "Right")
    first.page.get_by_label("Id or email").fill("t.student@example.org")
    name, content = download(first.page.locator(".nl-progress"))
    assert name == "nlwidgets-answers-test-student.json"
    assert (attempts(content), content["student_id"]) == (["7"], "t.student@example.org")
    (saved := tmp_path / "download.json").write_text(json.dumps(content))

    second = start(own, "nl.Progress()", file="another.json")
    (damaged := tmp_path / "damaged.json").write_text("{")
    for path, words in ((damaged, "was not restored"), (saved, "Restored 1 new record")):
        with second.page.expect_file_chooser() as choosing:
            press(second.page, "Restore from a file")
        choosing.value.set_files(path)
        expect(second.page.locator(".nl-progress")).to_contain_text(words)
    says(card(second, "own"), "Right")


def test_the_screen_and_the_file_never_differ_in_silence(start):
    notebook = start(
        'nl.BasisTableQuestion("table", "Fill it in.", knots=[35], x=[25, 37], hints=["First", "Second"])',
        'nl.exercises.record_only({"id": "graded", "prompt": "How many?", "form": "number", "settings": {}})',
        'nl.WrittenQuestion("written", "Say why.")',
        "nl.Progress()",
    )
    table, graded, panel = card(notebook, "table"), card(notebook, "graded"), notebook.page.locator(".nl-progress")
    type_in(table, "25\t-10\t37\t2")
    says(table, "positive part")
    table.get_by_role("button", name="Hint").dblclick(delay=150)
    expect(table.get_by_role("button", name="Hint 2 of 2")).to_be_enabled()
    cell = table.get_by_role("textbox", name="b2, 25")
    expect(cell).to_have_attribute("aria-invalid", "true")
    cell.fill("zero")
    expect(cell).to_have_attribute("aria-invalid", "false")
    type_in(panel, "A Student")
    notebook.until("nl.exercises.questions()['table'].store.read().name")
    expect(cell).to_have_value("zero")
    expect(table.get_by_text("Not saved yet")).to_be_visible()
    expect(panel).to_contain_text("entered in table has not been checked")

    type_in(graded, "5")
    says(graded, "recorded")
    graded.get_by_role("textbox").fill("6")
    expect(graded.get_by_text("recorded")).to_be_hidden()
    card(notebook, "written").get_by_role("textbox").click()
    notebook.page.keyboard.type("a bad mix\ndd 00")  # Each of these is a command to JupyterLab.
    assert attempts(download(panel)[1])[1:] == ["5", "6", "a bad mix\ndd 00"]
    table.get_by_role("button", name="Check").focus()
    notebook.page.keyboard.type("abxdd")
    assert notebook.page.evaluate("panel.model.cells.length") == 5

    notebook.page.evaluate("async () => { await panel.sessionContext.restartKernel() }")
    expect(table).to_contain_text("The kernel has stopped")
    cell.fill("naught")
    notebook.wait_for_kernel()
    notebook.run_all()
    expect(table.get_by_text("The kernel has stopped")).to_be_hidden()
    expect(cell).to_have_value("naught")
    press(table, "Go back to the saved answer")
    expect(cell).to_have_value("-10")
    expect(panel).not_to_contain_text("has not been checked")
    assert notebook.eval("nl.exercises.questions()['table'].history.count('hint')") == 1


def test_a_card_that_loads_late_still_hears_the_kernel(start):
    notebook = start("pass")
    notebook.page.evaluate(  # anywidget's own time limit, made so short that every module misses it.
        "() => { AbortSignal.timeout = () => { const c = new AbortController(); "
        "queueMicrotask(() => c.abort()); return c.signal } }"
    )
    notebook.page.evaluate(
        """() => { panel.model.cells.get(1).sharedModel.setSource("nl.NumberQuestion('late', '', 7)") }"""
    )
    notebook.run_all()
    type_in(card(notebook, "late"), "7")
    says(card(notebook, "late"), "Right")
