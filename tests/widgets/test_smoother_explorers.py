"""The explorers of smoothers: what each draws must equal a direct fit."""

import numpy as np
import pytest

import nlwidgets as nl
from tests.support.widgets import drag, drawn_lines, sweep

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")

AUTO, WAGE, HP = nl.datasets.auto(), nl.datasets.wage(), "horsepower"


def assert_draws(line, fit, name=HP):
    x, y = line
    np.testing.assert_allclose(y, fit.predict({name: x}), rtol=1e-6, atol=1e-9)


def test_smoothing_draws_the_df_asked_for_and_both_choices():
    explorer = nl.SmoothingExplorer(AUTO, HP, "mpg", compare=True)
    chosen = [nl.SmoothingSpline(HP, criterion=name).fit(AUTO, "mpg") for name in ("reml", "gcv")]
    for line, fit in zip(drawn_lines(explorer.rivals), chosen, strict=True):
        assert_draws(line, fit)
    for _ in sweep(explorer):
        fit = nl.SmoothingSpline(HP, df=explorer.values["df"]).fit(AUTO, "mpg")
        assert_draws(*drawn_lines(explorer.view.lines), fit)
        assert len(drawn_lines(explorer.rivals)) == 2 * explorer.values["compare"]
    ((log_df, scores),) = drawn_lines(explorer.score_line)
    explorer.buttons["GCV"].click()
    assert explorer.model.df == pytest.approx(np.exp(log_df[scores.argmin()]), abs=0.01)
    drag(explorer.rule.handles, 0, np.log(10))
    assert explorer.model.df == 10


def test_the_local_fit_is_weighted_least_squares_in_the_window():
    data = nl.datasets.simulated_curve(n=120)
    explorer = nl.LocalExplorer(data, "x", "y", at=0.4)
    for _ in sweep(explorer):
        at, span, degree, _ = explorer.values.values()
        distance = np.abs(data["x"] - at).to_numpy()
        weights = (1 - (distance / np.sort(distance)[int(120 * span + 1e-5) - 1]) ** 3).clip(0) ** 3
        polynomial = np.polyfit(data["x"], data["y"], degree, w=np.sqrt(weights))
        ((x, y),) = drawn_lines(explorer.local)
        np.testing.assert_allclose(y, np.polyval(polynomial, x), atol=1e-8)
        np.testing.assert_allclose(explorer.estimate.mark.y, np.polyval(polynomial, at), atol=1e-8)
        np.testing.assert_allclose(explorer.lit.mark.opacities, weights[weights > 0], atol=1e-9)
        assert_draws(*drawn_lines(explorer.view.lines), explorer.model.fit(data, "y"), "x")
        assert ("extrapolation" in explorer.readout.value) == (not data["x"].min() <= at <= data["x"].max())


def test_a_window_with_no_weight_shows_no_estimate():
    data = {"x": [1] * 6 + [2, 3, 4, 5], "y": [1, 2, 3, 4, 5, 6, 4, 5, 6, 7]}
    explorer = nl.LocalExplorer(data, "x", "y", at=1.2, span=0.3)
    assert not len(explorer.estimate.mark.x) and "Raise the span" in explorer.readout.value


def test_mars_draws_each_step_and_the_one_before():
    names = [HP, "weight", "year"]
    explorer = nl.MarsExplorer(AUTO, names, "mpg")
    for _ in sweep(explorer):
        step, degree, along, _ = explorer.values.values()
        search = nl.MARS(names, degree=degree).fit(AUTO, "mpg")
        lines = [*drawn_lines(explorer.view.lines), *drawn_lines(explorer.before)]
        assert len(lines) == 1 + (step > 0)
        for back, (x, y) in enumerate(lines):
            at = {name: AUTO[name].median() for name in names} | {along: x}
            np.testing.assert_allclose(y, search.at_step(step - back).predict(at))
        np.testing.assert_allclose(drawn_lines(explorer.scores)[1][1], search.history["gcv"])


@pytest.mark.parametrize("y", [WAGE["wage"], WAGE["wage"] > 150], ids=["gaussian", "logistic"])
def test_gam_panels_are_the_partial_effects(y):
    explorer = nl.GamExplorer(WAGE, ["age", nl.Linear("year"), "jobclass"], y)
    for _ in sweep(explorer, 3):
        fit = explorer.model.fit(WAGE, y)
        for name, panel in explorer.panels.items():
            lines = drawn_lines(panel.lines)
            if name == explorer.values["without"]:
                assert not lines and name not in fit.model.predictors
            elif name == "jobclass":
                np.testing.assert_allclose([up[0] for _, up in lines], fit.partial_effect(name)["estimate"])
            else:
                effect = fit.partial_effect(name, lines[0][0])
                np.testing.assert_allclose(lines[0][1], effect["estimate"])
                assert panel.lines.mark.y[0].max() == pytest.approx(effect["upper"].max())


def test_moving_df_takes_over_from_reml_and_stops_at_the_distinct_values():
    explorer = nl.GamExplorer(WAGE, ["age", "year"], "wage")
    explorer.controls["df"].value = 9
    assert explorer.model == nl.SmoothingSpline("age", df=9) + nl.SmoothingSpline("year", df=6)
    assert "stops at 6 df" in explorer.readout.value
