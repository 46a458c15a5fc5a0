"""The explorers of polynomials, differences, steps and pieces, each against a direct computation."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import nlwidgets as nl
from tests.support.widgets import drag, drawn_lines, sweep

HOSTILE = "<b>x</b> $"
CURVE_EXPLORERS = [
    nl.PolynomialExplorer,
    nl.DifferenceExplorer,
    nl.StepsExplorer,
    nl.ContinuityExplorer,
    nl.SplineBuilder,
]


def assert_draws(layer, function, lines=slice(-1, None)):
    drawn = drawn_lines(layer)[lines]
    assert drawn
    for x, y in drawn:
        np.testing.assert_allclose(y, function(x), rtol=1e-6, atol=1e-7)


def least_squares(x, y, degree):
    return np.polynomial.Polynomial.fit(x, y, degree)


def test_polynomial_follows_every_control(auto):
    explorer = nl.PolynomialExplorer(auto, "horsepower", "mpg", degree=3, move=True, shift=5)
    for _ in sweep(explorer):
        values, y = explorer.values, auto["mpg"].to_numpy().copy()
        y[auto.sort_values(["horsepower", "mpg"]).index[values["point"] - 1]] += values["shift"] * values["move"]
        curve = least_squares(auto["horsepower"], y, values["degree"])
        assert_draws(explorer.view.lines, curve)
        if values["compare"] is not None:
            assert_draws(explorer.view.lines, least_squares(auto["horsepower"], y, values["compare"]), slice(1))
        assert (explorer.view.grid.max() > 230) == values["beyond"] == ("extrapolation" in explorer.readout.value)
        assert any(explorer.view.lines.mark.fill_opacities) == (values["band"] is not None)


def test_polynomial_residuals_and_errors_are_those_of_direct_fits(auto):
    cars = auto.head(100)
    explorer = nl.PolynomialExplorer(cars, "horsepower", "mpg", degree=3, residuals=True, errors=True)
    expected = cars["mpg"] - least_squares(cars["horsepower"], cars["mpg"], 3)(cars["horsepower"])
    np.testing.assert_allclose(explorer.residual_panel.cloud.layers[0].mark.y, expected, atol=1e-8)
    direct = nl.cross_validate([nl.Polynomial("horsepower", d) for d in range(1, 13)], cars, "mpg")
    (_, training), (_, held_out) = drawn_lines(explorer.error_panel.scores.lines)[-2:]
    np.testing.assert_allclose(training, direct.training)
    np.testing.assert_allclose(held_out, direct.mean)
    assert explorer.error_panel.scores.ring.mark.x.tolist() == [3]


def test_dragging_a_point_refits_and_leaves_the_table_alone():
    data = nl.datasets.simulated_curve(n=20)
    original, last = data.copy(), data["x"].idxmax()
    explorer = nl.PolynomialExplorer(data, "x", "y", degree=6, move=True)
    drag(explorer.moved.handles, 0, (data["x"][last], 1.0))
    assert explorer.fit.sample.y[last] == pytest.approx(1.0, abs=explorer.controls["shift"].step)
    assert "in this widget only" in explorer.readout.value
    pd.testing.assert_frame_equal(data, original)
    explorer.reset()
    assert_draws(explorer.view.lines, least_squares(data["x"], data["y"], 6))


def test_polynomial_explains_too_high_a_degree_and_recovers():
    explorer = nl.PolynomialExplorer({"x": [0, 1, 2, 3, 4], "y": [0, 1, 4, 2, 5]}, "x", "y", errors=True)
    explorer.controls["degree"].value = 7
    assert "only 5 distinct values" in explorer.error
    assert drawn_lines(explorer.view.lines) == []
    explorer.controls["degree"].value = 4
    assert explorer.error == ""
    assert drawn_lines(explorer.error_panel.scores.lines)


def test_difference_follows_a_and_b(wage):
    explorer = nl.DifferenceExplorer(wage, "age", "wage", nl.Polynomial("age", 4))
    f = least_squares(wage["age"], wage["wage"], 4)
    assert explorer.values == {"a": 33.75, "b": 51, "zoom": False, "residuals": False}
    for _ in sweep(explorer):
        a, b = explorer.values["a"], explorer.values["b"]
        assert explorer.difference.estimate == pytest.approx(f(b) - f(a))
        assert explorer.slope == pytest.approx(f.deriv()(a))
        assert_draws(explorer.lines, f)
        assert_draws(explorer.strip_lines, lambda x, a=a: (f(x) - f(a)) / (x - a))
        assert explorer.strip_dot.mark.y == pytest.approx([(f(b) - f(a)) / (b - a)])


def test_the_quotient_closes_on_the_slope_and_never_reaches_rounding_error(wage):
    explorer = nl.DifferenceExplorer(wage, "age", "wage", nl.Polynomial("age", 4), a=25, b=60)
    for _ in range(80):
        explorer.halve_the_gap()
    assert explorer.quotient == pytest.approx(explorer.slope, rel=1e-5)
    explorer.controls["b"].value = 25
    assert "0 / 0" in explorer.readout.value
    explorer.controls["b"].value = 95
    assert "Extrapolation" in explorer.readout.value


@pytest.mark.parametrize(
    "model",
    [
        nl.KNN(["horsepower"], k=20),
        nl.LocalRegression("horsepower"),
        nl.SmoothingSpline("horsepower", df=5),
        nl.MARS(["horsepower", "weight"]),
        nl.Steps("horsepower", [100]),
        nl.Spline("horsepower", [100]) * nl.Factor("origin") + nl.Linear("year"),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
def test_difference_works_along_any_fit(auto, model):
    explorer = nl.DifferenceExplorer(auto, "horsepower", "mpg", model, a=90, b=120)
    expected = model.fit(auto, "mpg").difference("horsepower", 90, 120).estimate
    assert explorer.error == ""
    assert explorer.quotient * 30 == pytest.approx(expected)


def test_a_logistic_difference_is_on_the_logit_and_its_chart_on_the_probability(wage):
    explorer = nl.DifferenceExplorer(wage, "age", wage["wage"] > 120, a=25, b=45)
    logit = np.polynomial.Polynomial(explorer.fit.coefficients["estimate"].to_numpy())
    assert explorer.difference.estimate == pytest.approx(logit(45) - logit(25))
    assert explorer.slope == pytest.approx((expit(logit(25.001)) - expit(logit(24.999))) / 0.002, rel=1e-5)
    assert "in the logit" in explorer.readout.value


def test_steps_predict_the_mean_of_the_interval(wage):
    explorer = nl.StepsExplorer(wage, "age", "wage", knots=[35, 65], at=35)
    assert "on a cut" in explorer.readout.value
    for _ in sweep(explorer):
        cuts, at = explorer.values["knots"], explorer.values["at"]
        means = wage["wage"].groupby(np.digitize(wage["age"], cuts)).mean().to_numpy()
        assert explorer.prediction == pytest.approx(means[np.digitize(at, cuts)])
        assert [y[0] for _, y in drawn_lines(explorer.view.lines)] == pytest.approx(means)
        assert explorer.query.handles.mark.y == pytest.approx([explorer.prediction])


def test_a_step_with_no_rows_has_no_prediction(wage):
    explorer = nl.StepsExplorer(wage, "age", "wage", knots=[40.2, 40.8], at=40.5)
    assert np.isnan(explorer.prediction)
    assert "Rank lost" in explorer.readout.value


@pytest.mark.parametrize(
    ("stage", "parameters", "joined"),
    [("broken", 12, 0), ("continuous", 10, 1), ("smooth", 8, 2), ("spline", 6, 3), ("natural", 4, 3)],
)
def test_continuity_counts_parameters_and_measures_jumps(auto, stage, parameters, joined):
    explorer = nl.ContinuityExplorer(auto, "horsepower", "mpg", knots=[100, 150])
    explorer.controls["continuity"].value = stage
    fit, readout = explorer.model.fit(auto, "mpg"), explorer.readout.value
    assert fit.n_parameters == parameters
    assert readout.split("nl-lit")[1].split("</tr>")[0].endswith(f"<td>{parameters}</td>")
    assert readout.split("Jump at each knot")[1].count("nl-zero") == 2 * joined
    for order, (panel, lines) in enumerate(zip(explorer.panels, explorer.panel_lines, strict=True), 1):
        assert_draws(lines, lambda x, order=order: fit.derivative("horsepower", x, order), slice(2, None))
        assert all(panel.y.low <= y.min() and y.max() <= panel.y.high for _, y in drawn_lines(lines))


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_builder_draws_the_sum_of_its_terms(degree):
    builder = nl.SplineBuilder(knots=[35, 65], degree=degree)

    def direct(x):
        columns = [x**power for power in range(degree + 1)] + [np.maximum(x - k, 0) ** degree for k in (35, 65)]
        return np.dot(builder.values["coefficients"], columns)

    for slider in builder.controls["coefficients"].sliders:
        for value in (slider.min, slider.max, 3 * slider.step):
            slider.value = value
            assert value in builder.values["coefficients"]
            assert_draws(builder.lines, direct)


def test_the_builder_gives_each_piece_its_slope():
    readout = nl.SplineBuilder(knots=[35, 65], coefficients=[-0.3, 2, -2, -3]).readout.value
    assert '<td>69.7</td><td class="nl-zero">0</td>' in readout
    assert "<td>264.7</td><td>−3</td>" in readout


def test_the_builder_can_reach_least_squares(wage):
    builder = nl.SplineBuilder(wage, "age", "wage", knots=[35, 65], degree=3)
    builder.set_to_least_squares()
    assert_draws(builder.lines, nl.Spline("age", [35, 65]).fit(wage, "wage").predict)


def test_the_scatter_matrix_puts_each_pair_in_its_panel(auto):
    cars, names = auto.iloc[::8], ["mpg", "weight", "year"]
    matrix = nl.ScatterMatrix(cars, names, group="origin")
    for level, layer in zip(("US", "Europe", "Japan"), matrix.cloud.layers, strict=True):
        matrix.controls["only"].value = level
        own = cars[cars["origin"] == level]
        np.testing.assert_allclose(matrix.correlations, own[names].corr())
        top_middle = (layer.mark.x // 1 == 1) & (layer.mark.y // 1 == 2)
        assert np.corrcoef(layer.mark.x[top_middle], own["weight"])[0, 1] == pytest.approx(1)
        assert np.corrcoef(layer.mark.y[top_middle], own["mpg"])[0, 1] == pytest.approx(1)
        assert sum(len(other.mark.x) for other in matrix.cloud.layers) == 6 * len(own)


def awkward_tables():
    generator = np.random.default_rng(0)
    y = generator.normal(size=60)
    yield pytest.param(pd.date_range("2020-01-01", periods=60, freq="W"), y, id="dates")
    yield pytest.param(np.r_[np.nan, np.arange(59.0) // 4], y, id="missing and tied")
    yield pytest.param(2e6 + generator.random(60), 1e-9 * y, id="odd units")
    yield pytest.param(np.arange(60), np.ones(60), id="constant response")


@pytest.mark.parametrize(("x", "y"), list(awkward_tables()))
@pytest.mark.parametrize("explorer", [*CURVE_EXPLORERS, lambda data, x, y: nl.ScatterMatrix(data)])
def test_awkward_tables_give_no_crash_and_names_stay_text(explorer, x, y):
    widget = explorer(pd.DataFrame({HOSTILE: x, "y": y}), HOSTILE, "y")
    assert widget.error == ""
    assert ("Dropped 1 row" in widget.readout.value) == pd.isna(x).any()
    for move in sweep(widget, 2):
        assert widget.error == "" or "has only 15 distinct values" in widget.error, move
        fit = getattr(widget, "fit", None)
        assert fit is None or fit.n == 60 - pd.isna(x).sum()
        assert HOSTILE not in widget.readout.value
    widget.close()


@pytest.mark.parametrize("explorer", CURVE_EXPLORERS[:4])
def test_a_yes_no_response_is_fitted_on_the_logit(auto, explorer):
    widget = explorer(auto, "acceleration", (auto["mpg"] > 25).astype(int), family="binomial")
    for move in sweep(widget, 2):
        assert widget.error == "", move
        assert widget.fit.classes == (0, 1)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda auto: nl.PolynomialExplorer(auto, "horsepower", "mpg", compare=-1), "compare=-1"),
        (lambda auto: nl.PolynomialExplorer(auto, "horsepower", "mpg", point=500), "point=500"),
        (lambda auto: nl.DifferenceExplorer(auto, "weight", "mpg", nl.Linear("year")), "not a numeric predictor"),
        (lambda auto: nl.DifferenceExplorer(auto, "year", "mpg", nl.Linear("year").fit(auto, "mpg")), "unfitted"),
        (lambda auto: nl.ContinuityExplorer(auto, "year", "mpg", continuity=2), "'broken'"),
        (lambda auto: nl.StepsExplorer(auto, "origin", "mpg"), "holds text"),
        (lambda auto: nl.SplineBuilder(knots=[35], coefficients=[1, 2]), "Give 3 numbers"),
        (lambda auto: nl.SplineBuilder(knots=[95]), "between 0 and 80"),
        (lambda auto: nl.ScatterMatrix(auto, ["mpg"]), "from 2 to 6"),
        (lambda auto: nl.ScatterMatrix(auto, group="year"), "13 levels"),
    ],
)
def test_bad_arguments_are_refused_by_name(auto, build, message):
    with pytest.raises(nl.InputError, match=message):
        build(auto)
