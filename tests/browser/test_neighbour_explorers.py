import numpy as np
import pytest

import nlwidgets as nl

MEN = "men = nl.datasets.prostate().query('train')\n"


def test_the_query_is_dragged_clicked_typed_and_played_on_prostate(run):
    notebook = run(MEN + "e = nl.NeighbourExplorer(men, 'age', 'lpsa', k=3, query=50, max_k=6)\ne")
    page, chart = notebook.page, "e.charts[0]"
    notebook.drag(notebook.pixel(chart, 50), notebook.pixel(chart, 65))
    assert notebook.eval("e.values['query']") == 65
    assert "K = 3 uses 5 neighbours" in page.locator(".nl-readout").inner_text()
    assert "2.174" in page.locator(".nl-readout").inner_text()
    men = nl.datasets.prostate().query("train")
    listed = sorted(float(row[3]) for row in notebook.table()[1:])
    assert listed == pytest.approx(sorted(men.query("age == 65")["lpsa"]), abs=1e-3)
    page.locator(".widget-readout").first.fill("5")
    page.keyboard.press("Enter")
    notebook.until("e.model.k == 5")
    page.get_by_role("button", name="Reset").click()
    notebook.until("e.model.k == 3")
    assert page.locator(".widget-readout").first.inner_text() == "3"

    notebook.click(notebook.pixel(chart, 74, 1))
    notebook.slider("Query age").press("ArrowRight")
    notebook.until("e.values['query'] == 74.5")

    page.get_by_role("button", name="Sweep the query").click()
    notebook.until("e.values['query'] == e.controls['query'].max and not e.players['query'].button.value")
    page.get_by_role("button", name="Sweep K").click()
    notebook.until("e.model.k == 6")

    page.get_by_role("button", name="Sweep the query").click()
    page.get_by_text("Extrapolation").wait_for(state="detached")
    page.get_by_role("button", name="Sweep the query").click()
    notebook.until("not e.players['query'].clock.playing")
    paused = notebook.eval("e.values['query']")
    notebook.settle()
    assert notebook.eval("e.values['query']") == paused < 79


def test_a_query_in_the_plane_is_dragged_on_either_chart(run):
    notebook = run(MEN + "e = nl.NeighbourExplorer(men, ['age', 'lbph'], 'lpsa', second_k=10, query=(60, 0))\ne")
    notebook.drag(notebook.pixel("e.charts[1]", 60, 0, figure=1), notebook.pixel("e.charts[1]", 70, 1, figure=1))
    assert notebook.eval("e.values['query']") == pytest.approx([70, 1], abs=0.3)
    notebook.page.get_by_label("Scale the predictors").check()
    notebook.page.get_by_label("Distance").select_option("Manhattan, p = 1")
    notebook.until("e.model == nl.KNN(['age', 'lbph'], k=5, p=1, scale=True)")
    query = dict(zip(["age", "lbph"], notebook.eval("e.values['query']"), strict=True))
    fit = nl.KNN(list(query), k=10, p=1, scale=True).fit(nl.datasets.prostate().query("train"), "lpsa")
    assert float(notebook.facts()["predicted lpsa"]) == pytest.approx(fit.predict(query)[0], abs=1e-4)
    bar = notebook.eval("list(e.charts[0].colour_bar.ticks.values())")
    assert notebook.page.locator(".nl-colour-bar").first.locator("i").all_inner_texts() == bar
    notebook.check_ticks("e")


def test_the_surface_turns_with_the_mouse_and_the_keyboard(run):
    notebook = run(MEN + "e = nl.SurfaceExplorer(men, ['age', 'lbph'], 'lpsa', turn=0, tilt=30)\ne")
    picture = notebook.page.locator(".nl-explorer svg image")
    before = picture.get_attribute("href")
    notebook.drag(notebook.pixel("e.chart", 0.5, 0.5), notebook.pixel("e.chart", 0.75, 0.25))
    assert notebook.eval("[e.values['turn'], e.values['tilt']]") == pytest.approx([60, 60], abs=2)
    assert picture.get_attribute("href") != before
    turn = notebook.eval("e.values['turn']")
    notebook.slider("Turn").press("ArrowRight")
    notebook.until(f"e.values['turn'] == {turn + 1}")
    labels = notebook.page.locator(".nl-explorer text.label").all_text_contents()
    assert {"age", "lbph", "lpsa"} < set(labels) and len(labels) == 9
    assert notebook.page.locator(".nl-explorer .svg-figure *").count() < 60


def test_the_costs_button_and_the_noise_slider(run):
    notebook = run(
        "moons = nl.datasets.simulated_classes()\nb = nl.BoundaryExplorer(moons, ['x1', 'x2'], 'group', cost=4)\nb",
        "d = nl.DimensionExplorer(moons, ['x1', 'x2'], 'group', noise=5)\nd",
    )
    notebook.page.get_by_role("button", name="Threshold from costs").click()
    notebook.until("b.values['threshold'] == 0.2")
    notebook.slider("Noise columns").press("ArrowRight")
    notebook.until("len(d.model.x) == 12")
    moons = nl.datasets.simulated_classes()
    called = (nl.Linear("x1") + nl.Linear("x2")).fit(moons, "group").fitted > 0.2
    counts = [np.bincount(called[moons["group"] == group], minlength=2).astype(str).tolist() for group in "AB"]
    assert [row[1:] for row in notebook.table()[1:]] == counts
    table, query = notebook.eval("dict(d.sample.points), d.neighbourhood.query")
    shares = nl.KNN(list(query), k=10, scale=True).fit(table, moons["group"]).probabilities(query).iloc[0]
    assert [row[2] for row in notebook.table(1)[1:]] == [f"{share:.0%}" for share in shares]
    for index, name in enumerate("bd"):
        notebook.check_ticks(name, index)
