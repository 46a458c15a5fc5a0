"""Save, reopen and restart in a real JupyterLab."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.lab import PATIENCE_MS

SPLINE = "e = nl.SplineExplorer(nl.datasets.wage(), x='age', y='wage', knots=[25, 40, 60])\ne"
QUESTION = "nl.NumberQuestion('reopened', 'What is $6 \\\\times 7$?', answer=42)"
THEIRS = "import ipywidgets\nipywidgets.IntSlider(description='Theirs')"
PATIENT = {"timeout": PATIENCE_MS}


def work_and_save(lab, *cells):
    notebook = lab.run(SPLINE, QUESTION, *cells, height=1500)
    notebook.drag(notebook.pixel("e.view.chart", 25), notebook.pixel("e.view.chart", 50))
    notebook.until("e.model.knots == (40, 50, 60)")
    notebook.page.locator(".nl-card input[type=text]").first.fill("40 + 2")
    notebook.page.get_by_role("button", name="Check", exact=True).click()
    expect(notebook.page.locator(".nl-feedback")).to_contain_text("Right", **PATIENT)
    stills = lab.folder / ".home" / "runtime" / "nlwidgets-stills"
    notebook.until(f"not any(__import__('pathlib').Path({str(stills)!r}).glob(e.model_id + '.stale'))")  # However slow.
    notebook.command("docmanager:save")
    return notebook, notebook.page.evaluate("panel.context.path")


@pytest.mark.parametrize("kernel", ["alive", "gone"])
def test_a_saved_lesson_reopens_as_it_stood_and_one_button_brings_it_to_life(lab, kernel):
    notebook, name = work_and_save(lab)
    page, picture = notebook.page, notebook.eval("e.still()['image/png']")
    expect(page.locator(".nl-explorer")).to_be_visible()
    if kernel == "gone":
        page.evaluate("async () => { await panel.sessionContext.shutdown() }")
    page.reload()
    notebook.wait_for_kernel()
    outputs = page.locator(".jp-OutputArea")
    expect(outputs.nth(0).locator("img")).to_have_attribute("src", f"data:image/png;base64,{picture}", **PATIENT)
    expect(outputs.nth(1)).to_contain_text("40 + 2")
    assert "widget-view" not in (lab.folder / name).read_text()

    page.get_by_role("button", name="Bring this lesson to life").first.click()
    expect(page.locator(".nl-explorer")).to_contain_text("where you left it", **PATIENT)
    expect(page.locator(".nl-equation")).to_contain_text("(age − 50)")
    expect(page.locator(".nl-card input[type=text]").first).to_have_value("40 + 2", **PATIENT)
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(page.locator(".nl-equation")).to_contain_text("(age − 25)", **PATIENT)
    expect(page.locator(".nl-explorer")).not_to_contain_text("where you left it")
    notebook.close()


def test_after_a_restart_our_widgets_say_so_and_still_save(lab):
    notebook, name = work_and_save(lab, THEIRS)
    notices = notebook.page.locator(".nl-gone-notice")
    expect(notices).to_have_count(0)
    notebook.page.evaluate("async () => { await panel.sessionContext.restartKernel() }")
    expect(notices).to_contain_text(["stopped or restarted"] * 2, **PATIENT)
    notebook.command("docmanager:save")
    kinds = [set(cell["outputs"][0]["data"]) for cell in json.loads((lab.folder / name).read_text())["cells"]]
    assert ["application/vnd.jupyter.widget-view+json" in found for found in kinds] == [False, False, True]
    assert "image/png" in kinds[0]
    notebook.run_all()
    expect(notices).to_have_count(0)
    notebook.close()
