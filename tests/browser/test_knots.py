"""Knots with the real mouse and keyboard."""

import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.lab import Notebook, free_port, private_jupyter, serving

SPLINE = "wage = nl.datasets.wage()\ne = nl.SplineExplorer(wage, x='age', y='wage', knots=[25, 40, 60])\n"
CHART = "e.view.chart"


def knots(notebook):
    return notebook.eval("e.controls['knots'].value")


def test_drag_past_another_add_remove_and_type(run):
    notebook = run(SPLINE + "e")
    page = notebook.page
    lines = page.locator(".bqplot").first.locator("path.line")
    band, curve = (lines.nth(index).get_attribute("d") for index in (0, 1))
    notebook.drag(notebook.pixel(CHART, 25), notebook.pixel(CHART, 50))
    assert knots(notebook) == [40, 50, 60]
    assert lines.nth(0).get_attribute("d") != band
    assert lines.nth(1).get_attribute("d") != curve
    expect(page.locator(".nl-equation")).to_contain_text("(age − 50)")

    page.mouse.dblclick(*notebook.pixel(CHART, 30, 103))
    notebook.settle()
    assert knots(notebook) == [30, 40, 50, 60]
    notebook.click(notebook.pixel(CHART, 40))
    assert knots(notebook) == [30, 50, 60]
    right_of_the_plot = notebook.pixel(CHART, 95)
    notebook.drag(notebook.pixel(CHART, 60), right_of_the_plot)
    assert knots(notebook) == [30, 50, 79.5]

    page.get_by_label("Position of knot 1").fill("55.25")
    page.keyboard.press("Enter")
    notebook.until("e.model.knots == (50, 55.25, 79.5)")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    notebook.until("e.model.knots == (50, 79.5)")
    page.get_by_role("button", name="Place K at quantiles").click()
    notebook.until("e.model.knots == (33.75, 42, 51)")
    notebook.slider("Degree").press("ArrowLeft")
    notebook.until("e.model.degree == 2")
    page.get_by_role("button", name="Reset").click()
    notebook.until("e.model == nl.Spline('age', [25, 40, 60])")


def test_cuts_along_dates_are_read_and_typed_as_dates(run):
    notebook = run(
        """import numpy as np, pandas as pd
days = pd.DataFrame({'day': pd.date_range('2024-01-01', periods=91), 'sales': np.arange(91.0)})
e = nl.StepsExplorer(days, x='day', y='sales', knots=['2024-02-01'], at='2024-03-15')
e"""
    )
    at, cut = notebook.page.locator(".nl-date input"), notebook.page.get_by_label("Position of knot 1")
    expect(at).to_have_value("2024-03-15")
    notebook.drag(notebook.pixel(CHART, 19754), notebook.pixel(CHART, 19763.4))
    expect(cut).to_have_value("2024-02-10")
    cut.fill("2024-03-01")
    cut.press("Enter")
    notebook.until("e.prediction == 75")
    cut.fill("1/2/24")
    cut.press("Enter")
    expect(cut).to_have_value("2024-03-01")
    expect(notebook.page.locator(".nl-refusal")).to_contain_text("YYYY-MM-DD")


def test_a_slow_fit_settles_within_two_updates_of_letting_go(run):
    notebook = run(
        """import time
wage, fitted = nl.datasets.wage(), []
def slow(knots):
    fitted.append(time.time())
    time.sleep(0.25)
    return nl.Spline('age', knots)
e = nl.Explorer(slow, wage, 'wage', knots=nl.KnotPicker(wage['age'], [25]))
e"""
    )
    start, end = notebook.pixel(CHART, 25), notebook.pixel(CHART, 70)
    notebook.page.mouse.move(*start)
    notebook.page.mouse.down()
    notebook.page.mouse.move(*end, steps=120)
    notebook.page.mouse.up()
    released = time.time()
    notebook.settle()
    assert knots(notebook) == [70]
    assert sum(moment > released for moment in notebook.eval("fitted")) <= 2
    handle = notebook.page.locator(".object_grp .dot").bounding_box()
    assert handle["x"] + handle["width"] / 2 == pytest.approx(end[0], abs=2)


def test_the_last_of_many_key_presses_lands_after_few_slow_fits(run):
    notebook = run(
        """import time
fitted = []
def slow(k):
    fitted.append(k)
    time.sleep(1)
    return nl.KNN('age', k)
e = nl.Explorer(slow, nl.datasets.wage(), 'wage', k=nl.KSlider(1))
e"""
    )
    notebook.slider("K").evaluate(
        """async handle => {
            for (let press = 0; press < 20; press++) {
                handle.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight', bubbles: true }));
                await new Promise(done => setTimeout(done, 70));
            }
        }"""
    )
    notebook.until("e.model.k == 21")
    assert len(set(notebook.eval("fitted"))) <= 8


def test_a_chart_that_ran_off_screen_in_a_hidden_tab(run):
    notebook = run(
        "import ipywidgets\nipywidgets.HTML('<div style=\"height: 2500px\"></div>')",
        SPLINE + "ipywidgets.Tab([ipywidgets.Label('other'), e], titles=['Other', 'Spline'])",
    )
    notebook.page.evaluate("async () => { await panel.content.scrollToItem(1) }")
    notebook.page.locator(".widget-tab").get_by_text("Spline", exact=True).click()
    notebook.page.locator(".bqplot").first.scroll_into_view_if_needed()
    notebook.page.wait_for_function("document.querySelector('.plotarea_events').getBBox().width > 400")
    notebook.settle()
    notebook.drag(notebook.pixel(CHART, 60), notebook.pixel(CHART, 32))
    assert knots(notebook) == [25, 32, 40]


def test_a_picker_with_interact_and_on_a_figure_of_ones_own(run):
    notebook = run(
        """import bqplot, ipywidgets, types
from nlwidgets.charts.span import Span
seen, alone = [], nl.KnotPicker(range(101), [20])
ipywidgets.interact(lambda knots: seen.append(knots), knots=alone);""",
        """scales = {'x': bqplot.LinearScale(min=0, max=100, allow_padding=False), 'y': bqplot.LinearScale()}
figure = bqplot.Figure(marks=[bqplot.Scatter(x=[10, 70, 90], y=[0, 1, 2], scales=scales)], layout={'height': '300px'})
own, frame = nl.KnotPicker(range(101), [50]), types.SimpleNamespace(x=Span('', 0, 100), y=Span('', 0, 1))
own.attach(figure)
figure""",
    )
    notebook.drag(notebook.pixel("alone._ruler", 20), notebook.pixel("alone._ruler", 65))
    assert notebook.eval("seen[-1]") == [65]
    notebook.drag(notebook.pixel("frame", 50, figure=1), notebook.pixel("frame", 30, figure=1))
    notebook.click(notebook.pixel("frame", 70, 0.5, figure=1))
    assert notebook.eval("own.value") == pytest.approx([30, 70], abs=0.5)


@pytest.mark.parametrize(("module", "page_path"), [("voila", "voila/render"), ("notebook", "notebooks")])
def test_an_explorer_under_voila_and_notebook_7(lab, tmp_path, module, page_path):
    cell = nbformat.v4.new_code_cell(f"import nlwidgets as nl\n{SPLINE}e")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}), tmp_path / "spline.ipynb")
    port = free_port()
    options = (
        ["--Voila.ip=127.0.0.1"]
        if module == "voila"
        else ["--allow-root", "--IdentityProvider.token=test", "--expose-app-in-browser"]
    )
    command = [sys.executable, "-m", module, "--no-browser", f"--port={port}", *options]
    ready = f"http://127.0.0.1:{port}/{'' if module == 'voila' else 'api'}"
    with serving(command, ready, cwd=tmp_path, env=private_jupyter(tmp_path / "home")):
        notebook = Notebook(page := lab.browser.new_page(viewport={"width": 1400, "height": 1000}))
        page.goto(f"http://127.0.0.1:{port}/{page_path}/spline.ipynb?token=test")
        if module == "notebook":
            notebook.wait_for_kernel()
            notebook.run_all()
        page.wait_for_function("document.querySelector('.plotarea_events')?.getBBox().width > 400")
        page.locator(".object_grp .dot").first.hover()
        page.mouse.down()
        area = page.locator(".plotarea_events").first.bounding_box()
        page.mouse.move(area["x"] + area["width"] / 2, area["y"] + area["height"], steps=10)
        page.mouse.up()
        expect(page.locator(".nl-readout code")).to_contain_text("[40, 49, 60]", timeout=30_000)
        page.context.close()


def test_a_knot_drags_by_its_line_shows_its_value_and_comes_back_with_undo(run):
    notebook = run(SPLINE + "e")
    page = notebook.page
    page.mouse.move(*notebook.pixel(CHART, 40, 230), steps=2)
    page.mouse.down()
    page.mouse.move(*notebook.pixel(CHART, 48, 200), steps=6)
    notebook.until("e.model.knots == (25, 48, 60)")
    expect(page.locator("text.label:visible")).to_have_text("48")
    page.mouse.up()
    expect(page.locator("text.label:visible")).to_have_count(0)
    header, *rows = notebook.table()
    assert [float(cell) for cell in rows[4][1:]] == [max(float(age) - 48, 0) ** 3 for age in header[1:]]

    notebook.click(notebook.pixel(CHART, 48, 230))
    assert knots(notebook) == [25, 48, 60]
    page.mouse.dblclick(*notebook.pixel(CHART, 48))
    notebook.settle()
    assert knots(notebook) == [25, 60]
    for earlier in ((25, 48, 60), (25, 40, 60)):
        page.get_by_role("button", name="Undo").click()
        notebook.until(f"e.model.knots == {earlier}")

    page.get_by_label("Remove knot 3").press("Enter")
    expect(page.get_by_label("Remove knot 2")).to_be_focused()
    page.locator(".nl select").press("ArrowDown")
    notebook.until("e.values['basis'] == 'bspline'")
    page.keyboard.press("b")
    assert page.evaluate("panel.model.cells.length") == 1
    page.get_by_role("slider", name="Degree").press("End")
    notebook.until("e.model.degree == 5")


def test_no_frame_of_a_drag_shows_a_line_and_an_equation_that_disagree(run):
    notebook = run(SPLINE + "e")
    notebook.page.evaluate(
        """() => {
            const probe = document.body.appendChild(document.createElement('div'));
            window.frames_seen = [];
            // A resize is reported after the animation callbacks, just before the paint.
            new ResizeObserver(() => {
                const line = [...document.querySelectorAll('.line')].find(l => l.style.strokeDasharray !== 'none');
                const share = line.getBBox().x / document.querySelector('.plotarea_events').getBBox().width;
                const equation = document.querySelector('.nl-equation').textContent;
                frames_seen.push([share, +equation.match(/− ([\\d.]+)\\)/)[1]]);
            }).observe(probe);
            const tick = time => { probe.style.width = `${time % 97}px`; requestAnimationFrame(tick) };
            requestAnimationFrame(tick);
        }"""
    )
    notebook.drag(notebook.pixel(CHART, 25), notebook.pixel(CHART, 38), steps=40)
    low, width = notebook.eval(f"{CHART}.x.low, {CHART}.x.width")
    shares, written = zip(*notebook.page.evaluate("frames_seen"), strict=True)
    assert len(set(written)) > 3
    assert [low + share * width for share in shares] == pytest.approx(written, abs=0.05)
