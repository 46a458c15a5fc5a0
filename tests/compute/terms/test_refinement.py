"""A smooth finds its signal whether or not its first knots show it."""

import numpy as np
import pytest
from pytest import approx

import nlwidgets as nl

SMOOTH = nl.SmoothingSpline("x")
COMPANY = [SMOOTH, SMOOTH + nl.Linear("z"), SMOOTH + nl.SmoothingSpline("z"), SMOOTH * nl.Factor("g")]


@pytest.mark.parametrize("model", COMPANY, ids=repr)
@pytest.mark.parametrize(("n", "period"), [(120, 12), (240, 12), (300, 24), (468, 12)])
def test_seasons_on_a_trend(model, n, period):
    random, x = np.random.default_rng(n), np.arange(float(n))
    truth = 0.05 * x + 3 * np.sin(2 * np.pi * x / period)
    fit = model.fit({"x": x, "z": random.normal(size=n), "g": x % 2}, random.normal(truth, 0.3))
    assert np.std(fit.fitted - truth) < 0.35


def test_seasons_that_reml_alone_would_call_noise():
    x = np.arange(192.0)
    truth = np.sin(2 * np.pi * x / 12) + x / 100
    assert np.std(SMOOTH.fit({"x": x}, np.random.default_rng(0).normal(truth, 0.7)).fitted - truth) < 0.5


@pytest.mark.parametrize("model", COMPANY[:3], ids=repr)
@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
def test_quarters_with_little_noise(model):
    random, x = np.random.default_rng(0), np.arange(108.0)
    truth = (1 + x / 30) * np.cos(np.pi * x / 2) + x / 20
    fit = model.fit({"x": x, "z": random.normal(size=108)}, random.normal(truth, 0.2))
    assert np.std(fit.fitted - truth) < 0.3


def test_the_survey_finds_a_hundred_waves():
    random = np.random.default_rng(0)
    x = random.uniform(size=10_000)
    truth = np.sin(200 * np.pi * x)
    assert np.std(SMOOTH.fit({"x": x}, random.normal(truth, 0.5)).fitted - truth) < 0.13


def test_detail_past_the_limit_gets_a_note():
    x = np.arange(20_000.0)
    with pytest.warns(nl.FitWarning, match="limit of 1,000 columns"):
        SMOOTH.fit({"x": x}, np.random.default_rng(0).normal(np.sin(x / 2)))


def test_one_far_outlier_does_not_take_the_knots():
    random = np.random.default_rng(0)
    x = np.r_[random.uniform(size=999), 1e5]
    truth = np.sin(20 * x)
    assert np.std(SMOOTH.fit({"x": x}, random.normal(truth, 0.2)).fitted - truth) < 0.06


@pytest.mark.parametrize("df", [2, 8, 30])
def test_thinned_knots_give_the_curve_of_all_knots(df):
    from scipy.interpolate import make_smoothing_spline

    random = np.random.default_rng(0)
    x = np.r_[0, (np.arange(1, 899) + random.uniform(-0.4, 0.4, 898)) / 899, 1]
    y = random.normal(np.sin(9 * x), 0.5)
    fit = nl.SmoothingSpline("x", df=df).fit({"x": x}, y)
    assert fit.n_parameters == approx(df + 1)
    assert fit.fitted == approx(make_smoothing_spline(x, y, lam=fit.smooths["lam"].item())(x), abs=2e-4)
