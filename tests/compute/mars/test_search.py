import numpy as np
import pytest
from pytest import approx

import nlwidgets as nl


def test_no_step_of_the_search_has_a_better_gcv_than_the_fit():
    phases = set()
    for seed in range(40):
        random = np.random.default_rng(seed)
        x = random.uniform(size=50)
        fit = nl.MARS(["x"]).fit({"x": x}, random.normal(3 * x**3, 0.5))
        assert fit.gcv == approx(fit.history["gcv"].min())
        phases.add(fit.steps[fit.chosen].phase)
    assert phases == {"forward", "pruning"}


@pytest.mark.parametrize("degree", [1, 2])
def test_the_search_records_weighted_sums_of_squares(auto, degree):
    fit = nl.MARS(["horsepower", "year", "origin"], degree).fit(auto, "mpg", weights="weight")
    for number, step in enumerate(fit.steps):
        assert fit.at_step(number).deviance == approx(step.rss)


def test_rows_of_little_weight_get_no_hinges():
    random = np.random.default_rng(0)
    x, is_junk = random.uniform(size=400), np.arange(400) % 2 == 1
    y = np.where(is_junk, 30 * np.sin(20 * x), np.abs(x - 0.5)) + random.normal(0, 0.01, 400)
    fit = nl.MARS(["x"]).fit({"x": x}, y, weights=np.where(is_junk, 1e-10, 1))
    assert fit.predict([0.1, 0.5, 0.9]) == approx([0.4, 0, 0.4], abs=0.02)


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_what_the_offset_explains_gets_no_hinges(family):
    random = np.random.default_rng(0)
    x, z = random.uniform(size=(2, 1_000))
    offset, effect = 3 + 2 * np.sin(9 * z), 2 * np.abs(x - 0.5)
    y = random.normal(offset + effect, 0.1) if family == "gaussian" else random.poisson(np.exp(offset + effect))
    fit = nl.MARS(["x", "z"]).fit({"x": x, "z": z, "o": offset}, y, family, offset="o")
    assert np.std(fit.solution.linear_predictor - offset - effect) < 0.03
