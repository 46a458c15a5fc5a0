"""The explorers of flexibility under a real mouse and keyboard."""

import math

import pytest

AUTO = "auto = nl.datasets.auto()\n"


def press(notebook, name):
    notebook.page.get_by_role("button", name=name).click()
    notebook.settle()


def test_picking_a_fold_and_a_degree_then_opening_the_test_set(run):
    notebook = run(
        AUTO + "check = nl.ValidationExplorer(auto, 'horsepower', 'mpg')\ncheck",
        "redraw = nl.BiasVarianceExplorer()\nredraw",
        height=1700,
    )
    notebook.click(notebook.pixel("check.strip.chart", 0.28, 0.5))
    notebook.click(notebook.pixel("check.scores.chart", 3, 4.4, figure=2))
    assert notebook.eval("[check.values['fold'], check.model.degree]") == [4, 3]
    assert notebook.page.get_by_text("Test RMSE of").count() == 0
    press(notebook, "Commit, and open the test set")
    notebook.page.get_by_text("Test RMSE of degree 3").wait_for()
    press(notebook, "Draw another sample")
    notebook.slider("Sample").press("ArrowRight")
    notebook.until("redraw.values['sample'] == 3")


def test_dragging_the_window_and_the_df_and_stepping_through_mars(run):
    notebook = run(
        AUTO + "local = nl.LocalExplorer(auto, 'horsepower', 'mpg', at=100)\nlocal",
        "smooth = nl.SmoothingExplorer(auto, 'horsepower', 'mpg', df=5)\nsmooth",
        "mars = nl.MarsExplorer(auto, 'horsepower', 'mpg', step=0)\nmars",
        height=2700,
    )
    notebook.drag(notebook.pixel("local.view.chart", 100), notebook.pixel("local.view.chart", 160))
    assert notebook.eval("local.window.centre") == pytest.approx(160, abs=1)
    notebook.drag(*(notebook.pixel("smooth.score_chart", math.log(df), figure=3) for df in (5, 20)))
    assert notebook.eval("smooth.model.df") == pytest.approx(20, abs=0.5)
    press(notebook, "REML's choice")
    assert notebook.eval("smooth.fit.n_parameters - smooth.chosen['REML'].n_parameters") == pytest.approx(0, abs=0.01)
    notebook.slider("Step").press("ArrowRight")
    notebook.until("mars.fit.n_parameters == 3")
    notebook.click(notebook.pixel("mars.score_chart", 3, figure=5))
    assert notebook.eval("mars.fit.chosen") == 3
