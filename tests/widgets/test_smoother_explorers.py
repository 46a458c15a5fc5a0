"""The explorers of smoothers: what each draws must equal a direct fit."""

import numpy as np
import pandas as pd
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


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_partial_residuals_are_the_effect_plus_the_working_residual(family):
    cars = AUTO.head(200).assign(mpg=AUTO["mpg"].round())
    explorer = nl.GamExplorer(
        cars, [HP, nl.Linear("weight"), nl.Factor("origin")], "mpg", family=family, residuals=True
    )
    fit = explorer.model.fit(cars, "mpg", family)
    working = fit.residuals / (fit.fitted if family == "poisson" else 1)
    for name, panel in explorer.panels.items():
        expected = fit.partial_effect(name, cars[name])["estimate"].to_numpy() + working
        np.testing.assert_allclose(panel.cloud.layers[0].mark.y, expected, atol=1e-6)
    explorer.controls["residuals"].value = False
    assert not panel.cloud.layers[0].mark.visible


def test_a_gam_takes_the_fits_options_and_a_drag_back_refits_nothing():
    options = {"family": "gamma", "weights": "cylinders", "offset": "log_weight", "errors": "robust"}
    cars = AUTO.assign(log_weight=-np.log(AUTO["weight"]))
    explorer = nl.GamExplorer(cars, [HP, "year"], "mpg", df=3, **options)
    first, (band, line) = explorer.fit, explorer.panels[HP].lines.shown
    effect = explorer.model.fit(cars, "mpg", **options).partial_effect(HP, line.x)
    np.testing.assert_allclose(band.y, np.r_[effect["lower"], effect["upper"][::-1]])
    assert explorer.panels[HP].chart.y.label == "effect on log"
    for df in (*np.arange(3.5, 9, 0.5), 3):
        explorer.controls["df"].value = df
    assert explorer.fit is first


def test_a_cycle_shows_one_period_with_every_row_folded_onto_it():
    month = np.arange(1, 121)
    data = {"month": month, "y": np.sin(np.pi * month / 6) + np.random.default_rng(0).normal(0, 0.1, 120)}
    explorer = nl.GamExplorer(data, nl.SmoothingSpline("month", period=12), "y", residuals=True)
    panel = explorer.panels["month"]
    ((x, y),) = drawn_lines(panel.lines)
    assert (x[0], x[-1]) == (1, 13) and y[0] == pytest.approx(y[-1])
    np.testing.assert_allclose(y, np.sin(np.pi * x / 6), atol=0.1)
    np.testing.assert_allclose(panel.cloud.layers[0].mark.x, (month - 1) % 12 + 1)
    explorer.controls["df"].value = 12
    assert explorer.model.df == 11 and explorer.error == ""


def test_a_surface_is_the_fit_less_its_mean_and_its_bar_spans_it():
    surface = nl.SmoothingSpline(HP) * nl.SmoothingSpline("weight")
    explorer = nl.GamExplorer(AUTO, [surface, nl.Linear("year")], "mpg")
    panel, fit = explorer.surfaces[f"{HP} and weight"], explorer.model.fit(AUTO, "mpg")
    expected = fit.predict(panel.points | {"year": 75}) - fit.predict(AUTO.assign(year=75)).mean()
    np.testing.assert_allclose(panel.effect(explorer.fit), expected, atol=1e-6)
    edges = panel.chart.colour_bar.edges
    assert expected.min() < edges[1] and edges[-2] < expected.max()
    explorer.controls["without"].value = f"{HP} and weight"
    assert explorer.model == nl.Linear("year") and not panel.regions.mark.visible


@pytest.mark.parametrize("weights", [None, "cylinders"])
def test_each_backfitting_step_is_least_squares_on_the_partial_residuals(weights):
    degrees, y = {HP: 2, "weight": 3}, AUTO["mpg"].to_numpy()
    explorer = nl.BackfittingExplorer(AUTO, [nl.Polynomial(*own) for own in degrees.items()], "mpg", weights=weights)
    effects, mass = dict.fromkeys(degrees, 0 * y), AUTO[weights] if weights else 1 + 0 * y
    for step, name in enumerate([HP, "weight"] * 3, 1):
        partial = y - sum(effect for other, effect in effects.items() if other != name)
        curve = np.polynomial.Polynomial.fit(AUTO[name], partial, degrees[name], w=np.sqrt(mass))
        fitted = curve(AUTO[name].to_numpy())
        effects[name] = fitted - fitted.mean()
        explorer.controls["step"].value = step
        ((x, drawn),) = drawn_lines(explorer.panels[name].lines)
        np.testing.assert_allclose(drawn, curve(x) - fitted.mean(), atol=1e-7)
        np.testing.assert_allclose(explorer.effects[name], effects[name], atol=1e-7)
        assert explorer.rss == pytest.approx(mass @ (partial - fitted) ** 2)


@pytest.mark.parametrize("weights", [None, "year"])
def test_backfitting_smooths_ends_at_the_joint_fit(weights):
    terms = ["age", nl.SmoothingSpline("year", period=5), "education"]
    explorer = nl.BackfittingExplorer(WAGE, terms, "wage", df=3, step=999, weights=weights)
    fit = explorer.model.fit(WAGE, "wage", weights=weights)
    for name, effect in explorer.effects.items():
        distance = effect - fit.partial_effect(name, WAGE[name])["estimate"]
        assert np.sqrt(np.mean(distance**2)) < 1e-3 * WAGE["wage"].std()
    assert len(explorer.steps) < 15 and not explorer.notes


def test_backfitting_says_when_it_does_not_arrive():
    twins = AUTO.assign(twin=AUTO["weight"] + np.random.default_rng(0).normal(0, 30, len(AUTO)))
    assert "still moving" in nl.BackfittingExplorer(twins, ["weight", "twin"], "mpg").readout.value


@pytest.mark.parametrize(
    "explorer", [nl.SmoothingExplorer, nl.LocalExplorer, nl.MarsExplorer, nl.GamExplorer, nl.BackfittingExplorer]
)
@pytest.mark.parametrize("rows", [12, 60])
def test_dates_gaps_ties_and_odd_names(explorer, rows):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(rows) * 3 // 4, "D")
    data = pd.DataFrame({"<i>day</i>": days, "$y$": np.r_[np.nan, np.random.default_rng(0).normal(size=rows - 1)]})
    widget = explorer(data, "<i>day</i>", "$y$")
    assert "Dropped 1 row" in widget.readout.value
    for move in sweep(widget, 3):
        if move == ("span", 0.05):
            assert "Raise the span" in widget.error
        else:
            assert widget.fit.n == rows - 1 and np.isfinite(widget.fit.fitted).any(), move
        assert "<i>day" not in widget.readout.value
    assert widget.picture().startswith(b"\x89PNG")


@pytest.mark.parametrize("explorer", [nl.SmoothingExplorer, nl.MarsExplorer, nl.GamExplorer])
def test_two_classes(explorer):
    widget, thrifty = explorer(AUTO, HP, AUTO["mpg"] > 25, residuals=True), AUTO["mpg"] > 25
    np.testing.assert_allclose(widget.fit.fitted, widget.model.fit(AUTO, thrifty).predict(AUTO))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nl.GamExplorer(AUTO, nl.Linear(HP) * nl.Factor("origin"), "mpg"), "use Explorer"),
        (lambda: nl.BackfittingExplorer(AUTO, nl.SmoothingSpline(HP) * nl.SmoothingSpline("year"), "mpg"), "surface"),
        (lambda: nl.MarsExplorer(AUTO, HP, "mpg", step=99), "step=99"),
        (lambda: nl.MarsExplorer(AUTO, HP, "mpg", along="year"), "along='year'"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(nl.InputError, match=message):
        call()
