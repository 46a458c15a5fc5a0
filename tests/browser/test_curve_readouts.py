"""After a real move, each explorer's ticks and numbers on the page against a computation of their own."""

import math
import re

import numpy as np
import pytest
from numpy.polynomial import Polynomial

import nlwidgets as nl

AUTO = nl.datasets.auto()
HP, MPG = AUTO["horsepower"].to_numpy(), AUTO["mpg"].to_numpy()


@pytest.fixture
def notebook(run):
    return run("import ipywidgets\nauto, shown = nl.datasets.auto(), ipywidgets.VBox()\nshown")


def display(notebook, name, arguments="", x="'horsepower'"):
    code = f"e = nl.{name}(auto, {x}, 'mpg', {arguments})\nshown.children = [e]"
    notebook.eval(f"[old.close() for old in shown.children], exec({code!r})")
    notebook.page.locator(".plotarea_events").first.wait_for(state="attached")
    notebook.settle()


def press(notebook, slider, key, until):
    notebook.slider(slider).press(key)
    notebook.until(until)
    notebook.check_ticks("e")


def numbers(cells):
    return [float(cell.replace("−", "-")) for cell in cells]


def rows(notebook, index=0):
    return {name: cells for name, *cells in notebook.table(index)}


def fact(notebook, label):
    text = notebook.page.locator(".nl-facts span").filter(has_text=re.compile(f"^{label}")).first.locator("b")
    return numbers([text.inner_text()])[0]


def near(expected):
    return pytest.approx(expected, rel=6e-3, abs=1e-9)


def rss(fitted):
    return np.sum((MPG - fitted) ** 2)


def test_polynomials_steps_and_splines(notebook):
    display(notebook, "PolynomialExplorer", "compare=1, residuals=True, errors=True")
    press(notebook, "Degree", "ArrowRight", "e.model.degree == 3")
    shares = [1 - rss(Polynomial.fit(HP, MPG, degree)(HP)) / rss(MPG.mean()) for degree in (3, 1)]
    assert numbers(rows(notebook)["R²"]) == near(shares)

    display(notebook, "DifferenceExplorer", "a=80, b=120")
    press(notebook, "b", "ArrowRight", "e.values['b'] == 121")
    parabola = Polynomial.fit(HP, MPG, 2)
    assert numbers(rows(notebook)["sum"][-1:]) == near([parabola(121) - parabola(80)])
    assert fact(notebook, "slope at a") == near(parabola.deriv()(80))

    display(notebook, "StepsExplorer", "knots=[100], at=60")
    notebook.drag(*(notebook.pixel("e.view.chart", x) for x in (100, 140)))
    notebook.page.get_by_label("Residuals").check()
    notebook.until("e.values['residuals']")
    notebook.check_ticks("e")
    (cut,) = notebook.eval("e.fit.knots")
    assert cut == pytest.approx(140, abs=1)
    for cells, inside in zip(notebook.table()[1:], (cut > HP, cut <= HP), strict=True):
        assert numbers(cells[1:]) == near([inside.sum(), MPG[inside].mean()])

    display(notebook, "ContinuityExplorer", "knots=[120]")
    press(notebook, "Continuity", "ArrowRight", "e.fit.n_parameters == 7")
    beyond = (HP / 100 - 1.2).clip(0)
    betas = np.linalg.lstsq(np.column_stack([np.vander(HP / 100, 4), beyond, beyond**2, beyond**3]), MPG)[0]
    assert numbers(rows(notebook, 1)["120"][:2]) == near([0, betas[4] / 100])

    display(notebook, "SplineExplorer", "knots=[100], degree=1")
    press(notebook, "Degree", "ArrowRight", "e.model.degree == 2")
    (_, *places), *_, (_, *truncated) = notebook.table()
    assert numbers(truncated) == near([max(x - 100, 0) ** 2 for x in numbers(places)])

    display(notebook, "SplineBuilder", "knots=[100], coefficients=[50, -0.3, 0.2]")
    press(notebook, "β₂", "ArrowRight", "e.values['coefficients'][2] > 0.2")
    bend = notebook.eval("e.values['coefficients'][2]")
    assert numbers(rows(notebook)["from 100"]) == near([50 - 100 * bend, bend - 0.3])
    assert fact(notebook, "your RMSE") == near(np.sqrt(rss(50 - 0.3 * HP + bend * (HP - 100).clip(0)) / len(HP)))


def test_smoothers(notebook):
    display(notebook, "LocalExplorer", "at=100")
    notebook.drag(*(notebook.pixel("e.view.chart", x) for x in (100, 160)))
    notebook.check_ticks("e")
    centre = notebook.eval("e.window.centre")
    assert centre == pytest.approx(160, abs=1)
    weights = (1 - (np.abs(HP - centre) / np.sort(np.abs(HP - centre))[int(0.4 * len(HP)) - 1]) ** 3).clip(0) ** 3
    assert fact(notebook, "estimate at") == near(Polynomial.fit(HP, MPG, 1, w=np.sqrt(weights))(centre))

    display(notebook, "SmoothingExplorer", "df=5")
    notebook.drag(*(notebook.pixel("e.score_chart", math.log(df), figure=1) for df in (5, 20)))
    notebook.check_ticks("e")
    df = numbers(rows(notebook)["df"])[0]
    assert df == pytest.approx(20, abs=1)
    assert numbers(rows(notebook)["RSS"])[0] == near(rss(nl.SmoothingSpline("horsepower", df).fit(AUTO, "mpg").fitted))
    notebook.page.get_by_role("button", name="REML's choice").click()
    notebook.until("abs(e.fit.n_parameters - e.chosen['REML'].n_parameters) < 0.01")

    names = ["horsepower", "weight", "year"]
    display(notebook, "MarsExplorer", "step=0", names)
    for degree in (1, 2):
        if degree == 2:
            press(notebook, "Hinges in a product", "ArrowRight", "e.model.degree == 2")
        history = nl.MARS(names, degree).fit(AUTO, "mpg").history
        press(notebook, "Step", "End", f"e.fit.chosen == {len(history) - 1}")
        assert fact(notebook, "RSS") == near(history["rss"].iloc[-1])
        notebook.click(notebook.pixel("e.score_chart", 3, figure=1))
        assert fact(notebook, "GCV") == near(history["gcv"][3])


def test_additive_models(notebook):
    display(notebook, "GamExplorer", "df=3, residuals=True", ["horsepower", "weight", "origin"])
    press(notebook, "df of a smooth", "ArrowRight", "e.values['df'] == 3.5")
    model = nl.SmoothingSpline("horsepower", 3.5) + nl.SmoothingSpline("weight", 3.5) + nl.Factor("origin")
    assert fact(notebook, "R²") == near(1 - rss(model.fit(AUTO, "mpg").fitted) / rss(MPG.mean()))
    assert list(notebook.ticks("x", 2)) == ["US", "Europe", "Japan"]

    display(notebook, "BackfittingExplorer", x="[nl.Linear('horsepower'), nl.Linear('weight')]")
    left, expected = MPG - MPG.mean(), []
    for step, name in enumerate(["horsepower", "weight"], 1):
        notebook.page.get_by_role("button", name="Next step").click()
        notebook.until(f"e.values['step'] == {step}")
        left = left - Polynomial.fit(AUTO[name], left, 1)(AUTO[name].to_numpy())
        expected.append(left @ left)
    assert numbers(cells[2] for cells in notebook.table()[2:]) == near(expected)
    press(notebook, "Step", "End", "e.rss < 1.0001 * e.fit.deviance")
