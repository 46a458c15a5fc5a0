"""Cycles and surfaces as a user meets them, and a share of `python -m scripts.sweep`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nlwidgets as nl
from scripts.sweep.cases import share_for_tests
from scripts.sweep.scores import held_out_loss, our_predictions

PEERS = json.loads((Path(__file__).parents[2] / "r" / "sweep.json").read_text())
SURFACE = nl.SmoothingSpline("x") * nl.SmoothingSpline("z")


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@pytest.mark.parametrize("case", list(share_for_tests()), ids=lambda case: case.name)
def test_held_out_loss_is_within_5_percent_of_r(case):
    for model in case.peers:
        assert held_out_loss(case, our_predictions(case, model)) < 1.05 * PEERS[case.name][model], model


@pytest.fixture(scope="module")
def field():
    random = np.random.default_rng(0)
    x, z = random.uniform(size=(2, 400))
    return pd.DataFrame({"x": x, "z": z, "y": random.normal(np.sin(7 * x) * (2 * z - 1), 0.1)})


def test_a_surface_is_smooth_in_each_direction_by_itself(field):
    fit = SURFACE.fit(field, "y")
    along_x, along_z = fit.solution.smooth_lams[2]
    assert along_z > 100 * along_x
    assert fit.predict({"x": [0.2, 0.7], "z": 0.9}) == approx(0.8 * np.sin([1.4, 4.9]), abs=0.06)
    assert fit.predict(field) == approx(fit.fitted)
    assert fit.leverage.sum() == approx(fit.n_parameters)


def test_a_surface_does_not_depend_on_units_or_order(field):
    moved = field.assign(x=2000 + 30 * field["x"], z=field["z"] / 1e4)[::-1]
    turned = nl.SmoothingSpline("z") * nl.SmoothingSpline("x")
    assert turned.fit(moved, "y").fitted[::-1] == approx(SURFACE.fit(field, "y").fitted, abs=1e-3)


@pytest.mark.parametrize("x", ["x", "z"])
def test_a_surface_has_slopes(field, x):
    fit, held = SURFACE.fit(field, "y"), {"z" if x == "x" else "x": 0.8}
    heights = fit.predict({x: [0.3 - 1e-5, 0.3 + 1e-5], **held})
    assert fit.derivative(x, [0.3], others=held) == approx(np.diff(heights) / 2e-5, abs=1e-5)


def test_a_season_that_grows_is_a_cycle_times_a_trend():
    month = np.arange(180.0)
    truth = (1 + month / 60) * np.sin(2 * np.pi * month / 12)
    data = {"month": month % 12 + 1, "year": month / 12}
    model = nl.SmoothingSpline("month", period=12) * nl.SmoothingSpline("year")
    assert np.std(model.fit(data, np.random.default_rng(0).normal(truth, 0.3)).fitted - truth) < 0.13


def test_a_season_and_a_trend_may_share_their_predictor():
    time = 1960 + np.arange(240) / 12
    truth = np.sin(2 * np.pi * time) + ((time - 1970) / 6) ** 2
    model = nl.SmoothingSpline("time") + nl.SmoothingSpline("time", period=1)
    fit = model.fit({"time": time.round(5)}, np.random.default_rng(0).normal(truth, 0.3))
    assert np.std(fit.fitted - truth) < 0.1
    assert fit.smooths.index.is_unique
    assert len(fit.bases[1].edges) == 13


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda: nl.SmoothingSpline("x", period=0), "period=0"),
        (lambda: nl.SmoothingSpline("x", period=3), "4 places in a period of 3"),
        (lambda: nl.SmoothingSpline("x", period=6, df=6), "at most 5"),
        (lambda: SURFACE * nl.Factor("g"), "one Factor, or by one SmoothingSpline"),
        (lambda: nl.SmoothingSpline("x") * nl.SmoothingSpline("x", df=3), "another predictor"),
    ],
)
def test_refusals_name_the_cause(model, cause):
    x = np.arange(60.0)
    with pytest.raises(nl.InputError, match=cause):
        model().fit({"x": x, "z": np.sin(x), "g": x % 2}, np.cos(x))
