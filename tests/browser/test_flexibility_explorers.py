"""The explorers of flexibility under a real mouse and keyboard."""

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
