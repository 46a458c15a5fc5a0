import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import nlwidgets as nl
from nlwidgets.explorers.analysis.row_checks import RowChecks
from tests.support.widgets import drawn_lines, receive, sweep

AUTO = nl.datasets.auto()
QUADRATIC = nl.Polynomial("horsepower", degree=2)
pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")


def simulated(family, rows=200, level=1.0):
    rng = np.random.default_rng(3)
    data = pd.DataFrame({"x": rng.uniform(0, 2, rows), "g": rng.choice(list("abc"), rows)})
    mean = level * np.exp(0.5 * data["x"])
    draws = {
        "gaussian": rng.normal(mean),
        "binomial": rng.random(rows) < mean / (1 + mean),
        "gamma": rng.gamma(4, mean / 4),
        "negative_binomial": rng.negative_binomial(2, 2 / (2 + mean)),
    }
    return data.assign(y=draws.get(family, rng.poisson(mean)))


def rings(explorer):
    marks = [explorer.marks, *(panel.marks for panel in explorer.panels)]
    return [(own.ring.mark.x[0], own.ring.mark.y[0]) for own in marks]


def click(chart, x, y):
    receive(chart.figure.marks[-1], {"event": "element_click", "data": {"click_x": x, "click_y": y}})


def test_the_ring_is_where_statsmodels_puts_the_most_influential_row():
    explorer = nl.DiagnosticsExplorer(QUADRATIC, AUTO, "mpg")
    theirs = sm.OLS(AUTO["mpg"].to_numpy(), np.vander(AUTO["horsepower"] / 100, 3)).fit()
    influence = theirs.get_influence()
    row, residuals = influence.cooks_distance[0].argmax(), influence.resid_studentized_internal
    score = stats.norm.ppf((stats.rankdata(residuals, "ordinal")[row] - 0.5) / len(AUTO))
    residual, fitted = residuals[row], theirs.fittedvalues[row]
    assert explorer.values["row"] == row
    wanted = [AUTO.loc[row, ["horsepower", "mpg"]], (fitted, residual), (fitted, abs(residual) ** 0.5)]
    wanted += [(score, residual), (influence.hat_matrix_diag[row], residual)]
    np.testing.assert_allclose(rings(explorer), np.array(wanted, dtype=float), rtol=1e-6)


def test_a_click_in_any_panel_picks_that_row_by_its_label():
    data = simulated("gaussian").set_axis([f"car {number}" for number in range(200)])
    data.loc["car 3", "x"] = np.nan
    explorer = nl.DiagnosticsExplorer(nl.Linear("x").fit(data, "y"), row="car 40")
    for chart, spot in zip(explorer.charts, rings(explorer), strict=True):
        explorer.controls["row"].value = "car 7"
        click(chart, *spot)
        assert explorer.values["row"] == "car 40"
    assert rings(explorer)[0] == tuple(data.loc["car 40", ["x", "y"]])


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson", "quasipoisson", "gamma", "negative_binomial"])
def test_leaving_rows_out_is_fitting_without_them(family):
    data, model = simulated(family).assign(w=np.tile([1, 2], 100)), nl.NaturalSpline("x", df=3) + nl.Factor("g")
    explorer = nl.DiagnosticsExplorer(model, data, "y", family=family, weights="w", left_out=[9])
    row = explorer.values["row"]
    explorer.controls["left_out"].button.click()
    wanted = model.fit(data.drop([9, row]), "y", family, "w")
    ((x, curve),) = drawn_lines(explorer.view.lines)
    np.testing.assert_allclose(curve, wanted.predict({"x": x, "g": data["g"][row]}), rtol=1e-6)
    kept = np.delete(explorer.panels[-1].marks.spots, [9, row], axis=1)
    leverage, cooks = wanted.diagnostics()[["leverage", "cooks_distance"]].to_numpy().T
    np.testing.assert_allclose(kept[1] ** 2 * kept[0] / (1 - leverage) / wanted.n_parameters, cooks, rtol=1e-6)
    assert explorer.controls["left_out"].button.description == "Put it back"
    explorer.controls["left_out"].value = ()
    assert explorer.fit is explorer.full_fit
    assert not any(explorer.error for _ in sweep(explorer, 2))


def test_next_walks_down_the_order_and_a_typed_label_picks_a_row():
    fit = QUADRATIC.fit(AUTO, "mpg")
    explorer = nl.DiagnosticsExplorer(fit)
    picker, wanted = explorer.controls["row"], fit.diagnostics().nlargest(3, "cooks_distance").index
    for button, place in ((picker.previous, 0), (picker.next, 1), (picker.next, 2), (picker.previous, 1)):
        button.click()
        assert picker.value == wanted[place]
    explorer.controls["order"].value = "leverage"
    assert picker.value == fit.diagnostics()["leverage"].idxmax()
    picker.box.value = " 12 "
    picker.box.value = "no such"
    assert (picker.value, picker.box.value) == (12, "12")


def test_calibration_has_each_tenths_share_in_wilsons_interval():
    fit = nl.Linear("x").fit(data := simulated("binomial", 1000), "y")
    panel = nl.DiagnosticsExplorer(fit).panels[0]
    tenths = data.assign(p=fit.fitted).groupby(pd.qcut(fit.fitted, 10), observed=True)
    np.testing.assert_allclose([panel.dots.mark.x, panel.dots.mark.y], tenths[["p", "y"]].mean().T)
    limits = proportion_confint(tenths["y"].sum(), tenths.size(), method="wilson")
    np.testing.assert_allclose([y for _, y in drawn_lines(panel.lines)], np.transpose(limits))


@pytest.mark.parametrize("family", ["gaussian", "poisson", "gamma", "negative_binomial"])
def test_a_right_model_follows_the_qq_plots_dashes_even_with_small_counts(family):
    checks = RowChecks.of(nl.Linear("x").fit(simulated(family, 20_000, 0.3), "y", family))
    scores, expected = checks.expected_quantiles()
    gaps = np.abs(np.quantile(checks.deviance, stats.norm.cdf(scores)) - expected)
    assert np.median(gaps) < 0.03


def test_picking_among_100000_rows_fits_nothing_and_redraws_no_image():
    explorer = nl.DiagnosticsExplorer(nl.Linear("x"), simulated("poisson", 100_000), "y", family="poisson")

    def images():
        return [chart.figure.marks[0].image for chart in explorer.charts]

    before, fit = images(), explorer.fit
    explorer.controls["row"].value = 99_999
    assert (explorer.error, explorer.fit, images()) == ("", fit, before)


@pytest.mark.parametrize("model", [nl.KNN("x"), nl.MARS(["x"]), nl.LocalRegression("x"), nl.Factor("g")], ids=repr)
@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_any_model_will_do(model, family):
    data = simulated(family)
    if family == "binomial" and isinstance(model, nl.LocalRegression):
        data = data.astype({"y": float})
    explorer = nl.DiagnosticsExplorer(model, data, "y")
    assert not any(explorer.error for _ in sweep(explorer, 2))
    assert len(rings(explorer)) == len(explorer.charts)


@pytest.mark.parametrize(
    "index",
    [[0, 1] * 100, pd.date_range("2020", periods=200), pd.MultiIndex.from_product([range(20), list("abcdefghij")])],
    ids=["repeated", "dates", "pairs"],
)
def test_any_index_names_rows(index):
    explorer = nl.DiagnosticsExplorer(nl.Linear("x"), simulated("gaussian").set_axis(index), "y")
    picker = explorer.controls["row"]
    picker.box.value = str(picker.label(5))
    explorer.controls["left_out"].button.click()
    assert (explorer.error, explorer.fit.n, 5 in explorer.fit.sample.rows) == ("", 199, False)


def test_a_levels_only_row_comes_first_and_without_it_the_curve_is_not_determined():
    data = simulated("gaussian")
    data.loc[17, "g"] = "alone"
    explorer = nl.DiagnosticsExplorer(nl.Linear("x") + nl.Factor("g"), data, "y")
    assert explorer.values["row"] == 17
    explorer.controls["left_out"].button.click()
    assert (explorer.error, drawn_lines(explorer.view.lines)) == ("", [])
    assert any("do not determine" in note for note in explorer.notes)


def test_too_few_rows_are_explained_and_can_be_put_back():
    explorer = nl.DiagnosticsExplorer(nl.Polynomial("x"), {"x": [0, 1, 2, 3], "y": [0, 2, 3, 9]}, "y", left_out=0)
    assert any("passes through every row" in note for note in explorer.notes)
    explorer.controls["left_out"].value = (0, 1)
    assert "3 parameters" in explorer.error
    explorer.controls["left_out"].value = ()
    assert (explorer.error, len(rings(explorer))) == ("", 5)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ([QUADRATIC], {}, "followed by the data"),
        ([QUADRATIC.fit(AUTO, "mpg"), AUTO, "mpg"], {}, "a fit alone"),
        ([QUADRATIC, AUTO, "mpg"], {"row": 5000}, "no row 5000"),
        ([QUADRATIC, AUTO, "mpg"], {"x": "weight"}, "not in the model"),
        ([nl.KNN("weight"), AUTO, AUTO["origin"].astype(str)], {}, "3 classes"),
    ],
)
def test_refusals_name_their_cause(arguments, options, cause):
    with pytest.raises(nl.InputError, match=cause):
        nl.DiagnosticsExplorer(*arguments, **options)
