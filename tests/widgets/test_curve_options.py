"""What all explorers of one curve share: the fit's options, residuals, dates, and data that cannot be fitted."""

import numpy as np
import pandas as pd
import pytest

import nlwidgets as nl
from tests.support.widgets import drawn_lines

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")

WITH_KNOTS = [nl.SplineExplorer, nl.StepsExplorer, nl.ContinuityExplorer]
ANY_FAMILY = [*WITH_KNOTS, nl.PolynomialExplorer, nl.DifferenceExplorer, nl.SmoothingExplorer, nl.MarsExplorer]
OPTIONS = {
    "rates": ("count", {"family": "poisson", "offset": "log_size"}),
    "robust": ("count", {"family": "negative_binomial", "errors": "robust"}),
    "proportions": ("share", {"family": "binomial", "weights": "size"}),
    "weighted": ("count", {"weights": "size", "offset": "log_size"}),
}


@pytest.fixture(scope="module")
def data():
    generator = np.random.default_rng(1)
    x, size = generator.uniform(0, 10, 90), generator.integers(20, 200, 90)
    count = generator.binomial(size, 0.2 + 0.15 * np.sin(x / 2))
    return pd.DataFrame({"x": x, "size": size, "log_size": np.log(size), "count": count, "share": count / size})


def points(cloud):
    return cloud.layers[0].mark.y


@pytest.mark.parametrize(("y", "options"), OPTIONS.values(), ids=OPTIONS)
@pytest.mark.parametrize("explorer", ANY_FAMILY)
def test_the_curve_band_points_and_residuals_are_those_of_the_fit(data, explorer, y, options):
    widget = explorer(data, "x", y, residuals=True, **options)
    fit, median = widget.model.fit(data, y, **options), data["log_size"].median()
    known = ~np.isnan(widget.view.grid)
    expected = fit.interval({"x": widget.view.grid[known], "log_size": median})[["estimate", "lower", "upper"]]
    drawn = widget.view.curves[0][:, known].T
    columns = 3 if fit.has_band else 1
    np.testing.assert_allclose(drawn[:, :columns], expected.iloc[:, :columns], rtol=1e-6)
    shift = median - data["log_size"] if "offset" in options else 0
    heights = data[y] * np.exp(shift) if "family" in options else data[y] + shift
    np.testing.assert_allclose(points(widget.view.cloud), heights)
    np.testing.assert_allclose(points(widget.residual_panel.cloud), fit.diagnostics()["pearson"], atol=1e-6)
    widget.close()


@pytest.mark.parametrize("explorer", [*ANY_FAMILY, nl.LocalExplorer])
def test_residuals_follow_the_fit_and_cost_nothing_while_hidden(data, explorer):
    widget = explorer(data, "x", "count")
    panel = widget.residual_panel
    assert not panel.lines.shown and "nl-hidden" in panel.chart._dom_classes
    panel.switch.value = True
    residuals = data["count"] - widget.model.fit(data, "count").predict(data)
    np.testing.assert_allclose(points(panel.cloud), residuals, atol=1e-8)
    slices = pd.cut(data["x"], 10)
    np.testing.assert_allclose(
        drawn_lines(panel.lines)[1][1], residuals.groupby(slices, observed=True).mean(), atol=1e-8
    )
    assert "nl-hidden" not in panel.chart._dom_classes and panel.chart.y.high >= residuals.abs().max()
    widget.close()


def test_local_regression_and_the_builder_take_weights(data):
    local = nl.LocalExplorer(data, "x", "count", at=5, weights="size")
    assert local.window.estimate == pytest.approx(local.model.fit(data, "count", weights="size").predict([5])[0])
    assert max(local.lit.mark.opacities) == 1
    builder = nl.SplineBuilder(data, "x", "count", knots=[5], weights="size")
    builder.set_to_least_squares()
    rmse = np.sqrt(np.average((data["count"] - builder.curve(data["x"])) ** 2, weights=data["size"]))
    assert builder.readout.value.count(f"<b>{rmse:.5g}</b>") == 2


def test_a_difference_in_counts_is_on_the_log_and_its_chart_on_the_mean(data):
    widget = nl.DifferenceExplorer(data, "x", "count", a=2, b=7, family="poisson")
    low, at_a, high, at_b = widget.fit.predict([1.9999, 2, 2.0001, 7])
    assert widget.difference.estimate == pytest.approx(np.log(at_b / at_a))
    assert widget.slope == pytest.approx((high - low) / 0.0002, rel=1e-6)
    assert f"ratio <b>{at_b / at_a:.4g}</b>" in widget.readout.value


def test_a_difference_along_an_estimator(data):
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(max_depth=2, random_state=0)
    widget = nl.DifferenceExplorer(data, "x", "count", nl.Estimator(tree, ["x", "size"]), a=2, b=7, residuals=True)
    tree.fit(data[["x", "size"]], data["count"])
    at_a, at_b = tree.predict(pd.DataFrame({"x": [2, 7], "size": data["size"].median()}))
    assert widget.difference.estimate == pytest.approx(at_b - at_a)
    assert "no formula for its slope" in widget.readout.value


def test_a_point_moves_from_where_it_is_drawn(data):
    widget = nl.PolynomialExplorer(data, "x", "count", move=True, shift=10, offset="log_size")
    assert widget.moved.handles.mark.y[0] == pytest.approx(points(widget.view.cloud)[widget.moved.row] + 10)
    with pytest.raises(nl.InputError, match="move=True needs least squares"):
        nl.PolynomialExplorer(data, "x", "count", move=True, family="poisson")


@pytest.mark.parametrize("explorer", [*ANY_FAMILY, nl.LocalExplorer, nl.GamExplorer, nl.BackfittingExplorer])
def test_data_that_cannot_be_fitted_are_explained_in_the_widget(data, explorer):
    widget = explorer(data, "x", np.resize(["a", "b", "c"], len(data)))
    assert "classes" in widget.error and widget.fit is None
    for button in (part for part in widget.panel.widgets if hasattr(part, "click") and not part.disabled):
        button.click()
        assert "classes" in widget.error
    assert widget.picture().startswith(b"\x89PNG")
    widget.close()


@pytest.mark.parametrize("explorer", [nl.SplineExplorer, nl.SmoothingExplorer, nl.LocalExplorer, nl.SplineBuilder])
def test_too_few_distinct_values_are_explained_in_the_widget(explorer):
    widget = explorer(
        {"x": [1, 1, 2, 2], "y": [3, 1, 4, 1]}, "x", "y", **({"knots": [1.5]} if explorer is nl.SplineBuilder else {})
    )
    assert "distinct values" in widget.error or "Raise the span" in widget.error
    widget.close()


@pytest.mark.parametrize("explorer", [*ANY_FAMILY, nl.LocalExplorer])
def test_a_constant_predictor_is_explained_in_the_widget(data, explorer):
    widget = explorer(data.assign(x=3.0), "x", "count")
    assert "'x' is constant" in widget.error
    widget.close()


@pytest.mark.parametrize("zone", [None, "America/New_York"])
@pytest.mark.parametrize("explorer", [*WITH_KNOTS, nl.SplineBuilder])
def test_code_gives_date_knots_as_dates(explorer, zone):
    days = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=90, tz=zone), "y": np.arange(90) % 7})
    widget = explorer(days, "day", "y", knots=["2024-03-15"])
    assert "knots=['2024-03-15']" in widget.code
    assert (
        eval(widget.code, {"nl": nl}).fit(days, "y").knots
        == widget.fit.knots
        == (days["day"][74].timestamp() / 86_400,)
    )
    widget.close()
