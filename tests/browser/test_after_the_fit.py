"""DiagnosticsExplorer and ContrastExplorer under a real mouse and keyboard, read from the page."""

import numpy as np
import pytest

import nlwidgets as nl


def test_a_row_is_picked_in_any_panel_or_by_keys_and_left_out(run):
    auto, model = nl.datasets.auto(), nl.Polynomial("horsepower", degree=5)
    fit = model.fit(auto, "mpg")
    checks = fit.diagnostics()
    notebook = run(f"widget = nl.DiagnosticsExplorer({model!r}, nl.datasets.auto(), 'mpg')\nwidget")
    box, readout = notebook.page.locator(".nl-row-label input"), notebook.page.locator(".nl-readout")

    def click(figure, x, y):
        notebook.click(notebook.pixel(f"widget.charts[{figure}]", x, y, figure))
        return int(box.input_value())

    best, low, high = auto["mpg"].idxmax(), checks["standardised"].idxmin(), checks["standardised"].idxmax()
    assert click(0, *auto.loc[best, ["horsepower", "mpg"]]) == best
    assert click(1, *checks.loc[low, ["fitted", "standardised"]]) == low
    assert click(2, checks["fitted"][high], checks["standardised"][high] ** 0.5) == high
    assert click(3, -3, checks["standardised"][low]) == low
    assert click(4, *checks.loc[115, ["leverage", "standardised"]]) == 115
    (row,) = [row for row in notebook.table() if row[0] == "115"]
    shown = [float(cell.replace("−", "-")) for cell in row[1:]]
    assert shown == pytest.approx(checks.loc[115, ["standardised", "leverage", "cooks_distance"]].tolist(), rel=5e-3)

    notebook.page.get_by_role("button", name="Leave it out").click()
    notebook.until("widget.fit.n == 391")
    without = model.fit(auto.drop(115), "mpg")
    assert f"fitted {without.predict([230])[0]:.4g}" in readout.inner_text()
    assert notebook.page.get_by_role("button", name="Put it back").is_visible()
    notebook.check_ticks("widget")

    box.fill("9999")
    box.press("Enter")
    notebook.page.locator(".nl-misread").wait_for()
    first, second = without.diagnostics().nlargest(2, "cooks_distance").index
    box.fill(str(first))
    box.press("Enter")
    notebook.until(f"widget.values['row'] == {first}")
    for key in ("Tab", "Tab", "Enter"):
        notebook.page.keyboard.press(key)
    notebook.until(f"widget.values['row'] == {second}")
    assert box.input_value() == str(second)


def test_the_odds_ratio_follows_the_reference_and_a_knot(run):
    setup = "wage = nl.datasets.wage()\nhigh = wage['wage'] > 150"
    notebook = run(f"{setup}\nwidget = nl.ContrastExplorer(wage, 'age', high, adjust='education', at=60)\nwidget")
    # The reference starts on the middle knot's line, and must be the one that moves.
    notebook.drag(notebook.pixel("widget.chart", 42, 0), notebook.pixel("widget.chart", 25, 0))
    notebook.drag(notebook.pixel("widget.chart", 51), notebook.pixel("widget.chart", 65))
    values = notebook.eval("widget.values")
    assert [values["reference"], *values["knots"]] == pytest.approx([25, 33.75, 42, 65], abs=0.6)

    wage = nl.datasets.wage()
    fit = (nl.NaturalSpline("age", values["knots"]) + nl.Factor("education")).fit(wage, wage["wage"] > 150)
    wanted = fit.contrast("age", values["reference"], [60])[["ratio", "ratio_lower", "ratio_upper"]].iloc[0]
    header, adjusted, _ = notebook.table()
    assert header[1] == "odds ratio"
    assert list(map(float, adjusted[1:])) == pytest.approx(wanted.tolist(), rel=1e-3)

    # Read the diamond's height off the page's own axis.
    ticks, plot = notebook.ticks("y"), notebook.page.locator(".plotarea_events").bounding_box()
    diamond = notebook.page.locator(".object_grp").last.bounding_box()
    height = 1 - (diamond["y"] + diamond["height"] / 2 - plot["y"]) / plot["height"]
    line = np.polyfit(list(ticks.values()), np.log(list(map(float, ticks))), 1)
    assert np.exp(np.polyval(line, height)) == pytest.approx(wanted["ratio"], rel=0.05)
