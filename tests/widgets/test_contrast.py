import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import nlwidgets as nl
from nlwidgets.charts.span import Span
from nlwidgets.explorers.analysis.contrast_view import ratio_span
from tests.support.widgets import drag, drawn_lines, sweep

WAGE = nl.datasets.wage().assign(high=lambda data: data["wage"] > 150)


def test_a_line_gives_statsmodels_adjusted_odds_ratio_and_its_interval():
    explorer = nl.ContrastExplorer(WAGE, "age", "high", 30, knots=[], adjust=["year", "jobclass"], at=40)
    design = pd.get_dummies(WAGE[["age", "year", "jobclass"]], drop_first=True).astype(float)
    theirs = sm.Logit(WAGE["high"], sm.add_constant(design)).fit(disp=False)
    (x, curve), (_, limits) = drawn_lines(explorer.lines)
    np.testing.assert_allclose(curve, theirs.params["age"] * (x - 30), atol=1e-6)
    np.testing.assert_allclose(limits[:2], 10 * theirs.conf_int().loc["age"], rtol=1e-5)
    assert f"<td>{np.exp(10 * theirs.params['age']):.4g}</td>" in explorer.readout.value


def test_dragging_the_reference_moves_the_curve_and_its_band_without_a_new_fit():
    explorer = nl.ContrastExplorer(WAGE, "age", "high", adjust=nl.Factor("education"))
    fit = explorer.fit
    drag(explorer.ends.handles, 0, 35, 60)
    assert explorer.fit is fit
    assert explorer.contrast.loc[60, ["ratio", "ratio_lower", "ratio_upper"]].tolist() == [1, 1, 1]
    pd.testing.assert_frame_equal(explorer.contrast, fit.contrast("age", 60, explorer.contrast.index))


def test_a_boundary_makes_it_a_restricted_cubic_spline():
    explorer = nl.ContrastExplorer(WAGE, "age", "high", knots=[37, 48], boundary=[24, 61])
    assert explorer.model == nl.NaturalSpline("age", [37, 48], boundary=[24, 61])


def test_the_switch_swaps_the_solid_and_the_dashed_curve_which_share_their_rows():
    data = WAGE.assign(year=WAGE["year"].mask(WAGE.index < 50))
    explorer = nl.ContrastExplorer(data, "age", "wage", knots=[40], adjust="year")

    def heights():
        curves = drawn_lines(explorer.lines)[0], drawn_lines(explorer.guides)[1]
        return [np.interp(60, *curve) for curve in curves]

    before = heights()
    explorer.controls["adjusted"].value = False
    assert (explorer.model, explorer.fit.n) == (nl.NaturalSpline("age", [40]), 2950)
    assert heights() == pytest.approx(before[::-1], abs=0.01)
    assert heights() != pytest.approx(before, abs=0.01)


@pytest.mark.parametrize("family", ["poisson", "quasipoisson", "negative_binomial"])
def test_counts_over_an_exposure_give_rate_ratios(family):
    rng = np.random.default_rng(0)
    days, exposure = np.arange(300), rng.uniform(1, 9, 300)
    data = {"day": pd.date_range("2020", periods=300), "log_time": np.log(exposure)}
    data["n"] = rng.poisson(exposure * np.exp(days / 150) * rng.gamma(20, 1 / 20, 300))
    explorer = nl.ContrastExplorer(data, "day", "n", "2020-01-01", at="2020-05-30", family=family, offset="log_time")
    assert explorer.chart.y.label == "rate ratio for n"
    assert explorer.ends.handles.mark.y[1] == pytest.approx(1, abs=0.3)
    assert not any(explorer.error for _ in sweep(explorer, 3))


@pytest.mark.parametrize("reach", [1e-4, 0.05, 0.5, 0.9, 2, 6, 20, 900])
@pytest.mark.parametrize("below", [0.1, 1])
def test_a_ratio_axis_names_each_tick_by_its_true_ratio(reach, below):
    span = ratio_span(Span("", -below * reach, reach))
    assert 2 <= len(span.ticks) <= 8
    assert span.ticks[0] == "1"
    np.testing.assert_allclose(np.exp(list(span.ticks)), list(map(float, span.ticks.values())), rtol=1e-9)


@pytest.mark.parametrize(
    ("x", "y", "options", "cause"),
    [
        ("age", "wage", {"adjust": ["age"]}, "own predictor"),
        ("age", "wage", {"adjust": nl.KNN("year")}, "adjust holds"),
        ("education", "wage", {}, "holds text"),
        ("age", "education", {}, "5 classes"),
    ],
)
def test_refusals_name_their_cause(x, y, options, cause):
    with pytest.raises(nl.InputError, match=cause):
        nl.ContrastExplorer(WAGE, x, y, **options)
