"""The curve explorers under a real mouse and keyboard."""

import pytest

DATA = "auto, wage = nl.datasets.auto(), nl.datasets.wage()"


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_degree_slider_and_a_dragged_point_on_auto(run):
    notebook = run(f"{DATA}\nw = nl.PolynomialExplorer(auto, x='horsepower', y='mpg', degree=1)\nw")
    page, chart = notebook.page, "w.view.chart"
    line = page.locator(".nl-wide path.line").last
    straight = line.get_attribute("d")
    notebook.slider("Degree").press("ArrowRight")
    notebook.until("w.model.degree == 2")
    assert "56.9 − 0.46619·horsepower" in page.locator(".nl-equation").inner_text()
    assert line.get_attribute("d") != straight
    x, y = centre(notebook.slider("Degree"))
    notebook.drag((x, y), (x + 400, y))
    notebook.until("w.model.degree == 12")

    page.get_by_label("Error by degree").check()
    page.get_by_label("Move a point").check()
    notebook.until("w.values['move']")
    assert page.locator(".nl-strip:visible").count() == 1
    notebook.click(notebook.pixel(chart, 132, 32.7))
    notebook.until("w.sample.y[w.moved.row] == 32.7")
    notebook.drag(notebook.pixel(chart, 132, 32.7), notebook.pixel(chart, 132, 45))
    assert notebook.eval("w.fit.sample.y[w.moved.row]") == pytest.approx(45, abs=0.6)
    shift = notebook.eval("w.values['shift']")
    notebook.slider("Move it by").press("ArrowLeft")
    notebook.until(f"w.values['shift'] < {shift}")
    assert notebook.eval("auto.equals(nl.datasets.auto())")
    page.get_by_role("button", name="Reset").click()
    notebook.until("w.model.degree == 1 and w.fit.sample is w.sample")


def test_handles_ride_on_a_curve_and_on_steps(run):
    notebook = run(
        f"{DATA}\nd = nl.DifferenceExplorer(wage, 'age', 'wage', nl.Polynomial('age', 4))\nd",
        "s = nl.StepsExplorer(wage, 'age', 'wage', knots=[35, 65], at=25)\ns",
        height=1700,
    )
    assert notebook.eval("d.values") == {"a": 33.75, "b": 51, "zoom": False, "residuals": False}
    start = notebook.pixel("d.view.chart", 51, notebook.eval("d.fit.predict([51])[0]"))
    notebook.drag(start, notebook.pixel("d.view.chart", 70, 200))
    assert notebook.eval("d.difference.b") == 70
    assert notebook.eval("d.ends.handles.mark.y[1]") == pytest.approx(notebook.eval("d.fit.predict([70])[0]"))
    for halvings in range(1, 9):
        notebook.page.get_by_role("button", name="Halve the gap").click()
        notebook.until(f"d.values['b'] == 33.75 + 36.25 / 2**{halvings}")
    notebook.page.get_by_role("button", name="Reset").first.click()
    notebook.until("d.values['b'] == 51")

    def on_steps(*place):
        return notebook.pixel("s.view.chart", *place, figure=2)

    box = notebook.page.get_by_role("spinbutton", name="Predict at")
    box.fill("34.9")
    box.press("Enter")
    notebook.until("s.values['at'] == 34.9 and s.prediction < 100")
    notebook.slider("Predict at").press("ArrowRight")
    notebook.until("s.values['at'] == 35.5 and s.prediction > 100")
    notebook.drag(on_steps(35), on_steps(22))
    assert notebook.eval("s.fit.knots") == [22, 65]
    notebook.drag(on_steps(35.5, notebook.eval("s.prediction")), on_steps(70, 100))
    assert notebook.eval("s.values['at']") == 70
    assert notebook.eval("s.prediction") == pytest.approx(notebook.eval("wage.query('age >= 65')['wage'].mean()"))


def test_stages_coefficients_and_groups_by_keyboard(run):
    notebook = run(
        f"{DATA}\nc = nl.ContinuityExplorer(wage, 'age', 'wage', knots=[50])\nc",
        "b = nl.SplineBuilder(wage, 'age', 'wage', knots=[35, 65], degree=3)\nb",
        "m = nl.ScatterMatrix(auto, ['mpg', 'weight'], group='origin')\nm",
        height=2200,
    )
    for parameters in (7, 6, 5, 3):
        notebook.slider("Continuity").press("ArrowRight")
        notebook.until(f"c.fit.n_parameters == {parameters}")
    notebook.slider("β₁").press("ArrowRight")
    notebook.until("b.values['coefficients'][1] > 0")
    notebook.page.get_by_role("button", name="Set to least squares").click()
    notebook.settle()
    assert notebook.eval("b.curve([20, 70])") == pytest.approx(notebook.eval("b.fit.predict([20, 70])"))
    notebook.page.get_by_label("Show", exact=True).select_option(label="Japan only")
    notebook.until("'79 rows' in m.readout.value")
