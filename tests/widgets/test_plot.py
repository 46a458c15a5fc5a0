import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import nlwidgets as nl
from tests.support.widgets import drawn_lines, open_widgets

WAGE = nl.datasets.wage().assign(high=lambda data: data["wage"] > 250)
LINE = nl.Linear("age").fit(WAGE, "wage")
BOTH = (nl.NaturalSpline("age", df=3) * nl.Linear("year")).fit(WAGE, "wage")
RARE = nl.NaturalSpline("age", df=3).fit(WAGE, "high")
SCORES = nl.cross_validate([nl.Polynomial("age", degree=degree) for degree in (1, 2, 4)], WAGE, "wage", folds=3)


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_several_fits_each_get_their_curve_at_the_given_others():
    shown = nl.plot({"line": LINE, "both": BOTH}, others={"year": 2009}, title="$5 or $6", xlim=(30, 60), ylim=(0, 200))
    for fit, (x, y) in zip((LINE, BOTH), drawn_lines(shown.view.lines), strict=True):
        np.testing.assert_allclose(y, fit.predict({"age": x, "year": 2009}))
    (axes,) = shown.figure().axes
    assert (axes.get_xlim(), axes.get_ylim(), axes.get_title()) == ((30, 60), (0, 200), "$5 or $6")
    assert legend(axes) == ["line", "both", "95% confidence band"]
    assert "both: The fit is drawn at year = 2009." in shown.notes


def test_a_note_on_every_fit_is_said_once():
    assert nl.plot([BOTH, BOTH]).notes == ("The fit is drawn at year = 2006.",)


def test_an_explorer_keeps_its_ylim_when_its_predictor_changes():
    explorer = nl.Explorer(lambda name: nl.Linear(name), WAGE, "wage", name=["age", "year"], ylim=(-100, 400))
    for name in ("age", "year"):
        explorer.controls["name"].value = name
        assert explorer.figure().axes[0].get_ylim() == (-100, 400)
        assert (explorer.view.chart.x.label, explorer.view.chart.y.label) == (name, "wage")


def test_a_rare_outcomes_curve_fills_its_axis_with_the_rows_clear_of_it():
    shown = nl.plot(RARE)
    ((_, curve),), span, up = drawn_lines(shown.view.lines), shown.view.chart.y, shown.view.spots[1]
    assert np.ptp(curve) > span.width / 3
    assert span.low < up[~WAGE["high"]].min() < up[~WAGE["high"]].max() < 0
    assert curve.max() < up[WAGE["high"]].min() < up.max() < span.high


def test_the_link_and_the_ratio_scales():
    ((x, y),) = drawn_lines(nl.plot(RARE, scale="link").view.lines)
    np.testing.assert_allclose(y, logit(RARE.predict(x)))
    shown = nl.plot(RARE, scale="ratio", ylim=(0.25, 4))
    ((x, y),) = drawn_lines(shown.lines)
    np.testing.assert_allclose(y, logit(RARE.predict(x)) - logit(RARE.predict([42])), atol=1e-9)
    assert (shown.chart.y.high, shown.chart.y.label) == (np.log(4), "odds ratio for high = True")


def test_an_offset_of_nought_draws_rates():
    data = {"x": [1, 2, 3, 4], "n": [2, 6, 20, 12], "log_time": np.log([1, 2, 5, 2])}
    shown = nl.plot(nl.Linear("x").fit(data, "n", "poisson", offset="log_time"), others={"log_time": 0})
    np.testing.assert_allclose(shown.view.spots[1], [2, 3, 4, 6])
    assert drawn_lines(shown.view.lines)[0][1][0] == pytest.approx(2, abs=0.2)


def test_a_factors_contrast_has_a_dot_and_a_bar_for_each_level_named_in_full():
    contrast = nl.Factor("education").fit(WAGE, "wage").contrast("education", "2. HS Grad")
    shown, means = nl.plot(contrast), WAGE.groupby("education", observed=True)["wage"].mean()
    np.testing.assert_allclose(shown.dots.mark.y, means - means["2. HS Grad"], atol=1e-9)
    np.testing.assert_allclose([y for _, y in drawn_lines(shown.lines)], contrast[["lower", "upper"]])
    assert [text.get_text().replace("\n", " ") for text in shown.figure().axes[0].get_xticklabels()] == [*means.index]


def test_a_partial_effect_is_drawn_as_given():
    effect = RARE.partial_effect("age", level=0.8)
    shown = nl.plot(effect)
    np.testing.assert_allclose(np.interp(effect.index, *drawn_lines(shown.lines)[0]), effect["estimate"])
    assert shown.chart.y.label == "effect on the logit of high = True"
    assert legend(shown.figure().axes[0]) == ["partial effect", "80% confidence band"]


def test_where_one_class_wins_everywhere_the_probability_is_drawn():
    shown = nl.plot((nl.Linear("age") + nl.Linear("year")).fit(WAGE, "high"))
    assert 0 < shown.view.values.min() < shown.view.values.max() < 0.5
    assert shown.view.chart.colour_bar.label == "P(high = True)"


def test_dates_stay_dates():
    fit = nl.Linear("day").fit({"day": pd.date_range("2020", periods=400), "y": np.sin(np.arange(400))}, "y")
    for what in (fit, fit.contrast("day", "2020-03-01")):
        ticks = nl.plot(what, xlim=("2020-01-15", "2020-05-15")).charts[0].ticks("x")
        assert list(ticks.values()) == ["2020-02", "2020-03", "2020-04", "2020-05"]


def test_a_cross_validation_is_drawn_along_the_setting_that_varies():
    before, shown = open_widgets(), nl.plot(SCORES)
    np.testing.assert_allclose(shown.scores.means.mark.y, SCORES.mean)
    assert (shown.charts[0].x.label, [*shown.charts[0].ticks("x").values()]) == ("degree", ["1", "2", "4"])
    shown.close()
    assert open_widgets() == before


def test_a_figure_has_every_point_and_follows_adjustments(tmp_path):
    figure = nl.plot(LINE).figure()
    (axes,) = figure.axes
    np.testing.assert_array_equal(axes.collections[0].get_offsets(), WAGE[["age", "wage"]])
    axes.set(xlim=(41, 44))
    figure.set_size_inches(3.3, 3)
    figure.savefig(tmp_path / "narrow.png")
    assert 42 in axes.get_xticks()
    assert axes.yaxis.label.get_window_extent().x0 >= 0
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("what", "options", "cause"),
    [
        (nl.Linear("age"), {}, "needs a fit"),
        (WAGE, {}, "needs a fit"),
        ([], {}, "1 to 7"),
        ([LINE, RARE], {}, "same response"),
        ([LINE, BOTH], {"x": "year"}, "every fit"),
        (LINE, {"scale": "ratio"}, "a log or a logit"),
        (LINE, {"xlim": (60, 30)}, "xlim"),
        (BOTH, {"others": {"yeer": 1}}, "yeer"),
        (BOTH, {"others": 2005}, "others=2005"),
        (RARE, {"scale": "ratio", "ylim": (0, 2)}, "above 0"),
        (SCORES, {"scale": "link"}, "does not apply"),
    ],
)
def test_refusals_name_their_cause(what, options, cause):
    with pytest.raises(nl.InputError, match=cause):
        nl.plot(what, **options)
