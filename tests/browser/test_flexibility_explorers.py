"""The explorers of flexibility under a real mouse and keyboard."""

import numpy as np
import pytest

import nlwidgets as nl

AUTO = "auto = nl.datasets.auto()\n"


def press(notebook, name):
    notebook.page.get_by_role("button", name=name).click()
    notebook.settle()


def test_picking_a_fold_and_a_degree_then_opening_the_test_set(run):
    notebook = run(
        AUTO + "check = nl.ValidationExplorer(auto, 'horsepower', 'mpg', test=auto.index % 4 == 0)\ncheck",
        "redraw = nl.BiasVarianceExplorer()\nredraw",
        height=1700,
    )
    auto, cubic, first_ticks = nl.datasets.auto(), nl.Polynomial("horsepower", 3), notebook.ticks("y", 2)
    train, test = auto[auto.index % 4 > 0], auto[auto.index % 4 == 0]
    notebook.click(notebook.pixel("check.strip.chart", 0.28, 0.5))
    notebook.click(notebook.pixel("check.scores.chart", 3, 4.4, figure=2))
    result, shown = nl.cross_validate(cubic, train, "mpg"), notebook.facts()
    assert float(shown["RMSE on fold 4"]) == pytest.approx(result.scores[0, 0, 3], abs=1e-3)
    assert float(shown["mean over folds"]) == pytest.approx(result.mean[0], abs=1e-3)
    assert notebook.page.get_by_text("Test RMSE of").count() == 0
    press(notebook, "Commit, and open the test set")
    notebook.page.get_by_text(f"Test RMSE of degree 3: {cubic.fit(train, 'mpg').score(test):.4g}").wait_for()
    notebook.slider("Folds").press("Home")
    notebook.until("check.values['folds'] == 2")
    notebook.check_ticks("check")
    notebook.page.get_by_role("button", name="Reset").first.click()
    notebook.until("check.values['folds'] == 10")
    assert notebook.ticks("y", 2) == pytest.approx(first_ticks)

    press(notebook, "Draw another sample")
    notebook.slider("Sample").press("ArrowRight")
    notebook.until("redraw.values['sample'] == 3")
    x, grid = np.linspace(0, 1, 30), np.linspace(0, 1, 101)
    bias = np.polyval(np.polyfit(x, np.sin(2 * np.pi * x), 1), grid) - np.sin(2 * np.pi * grid)
    assert float(notebook.facts(1)["bias²"]) == pytest.approx(np.mean(bias**2), abs=2e-3)
    notebook.check_ticks("redraw", 1)


def test_the_comparisons_table_follows_a_click_and_the_folds(run):
    models = [nl.Linear("horsepower"), nl.NaturalSpline("horsepower", df=4), nl.KNN(["horsepower"], k=20)]
    notebook = run(AUTO + f"e = nl.ComparisonExplorer(auto, 'horsepower', 'mpg', {models})\ne")
    notebook.click(notebook.pixel("e.scores.chart", 3, 4.5, figure=1))
    notebook.slider("Folds").press("ArrowLeft")
    notebook.until("e.values['folds'] == 9")
    result = nl.cross_validate(models, nl.datasets.auto(), "mpg", folds=9)
    cells = np.array([row[2:] for row in notebook.table()[1:]], dtype=float)
    assert cells == pytest.approx(result.table[["training", "mean", "std_error"]].to_numpy(), abs=5e-3)
    assert "3: KNN" in notebook.page.locator(".nl-lit").inner_text()
    notebook.check_ticks("e")
