"""The figures that the course quotes, from R 4.2.2 or from arithmetic."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

import nlwidgets as nl

AGES = [4, 15, 25, 37, 49, 66, 70, 80]


@pytest.mark.parametrize(
    ("degree", "estimates", "r_squared", "adjusted", "sigma", "f_statistic"),
    [
        (1, [39.935861, -0.1578447], 0.606, 0.605, 4.906, 599.718),
        (2, [56.9000997, -0.4661896, 0.001230536], 0.688, 0.686, 4.374, 428.018),
    ],
)
def test_auto(auto, degree, estimates, r_squared, adjusted, sigma, f_statistic):
    fit = nl.Polynomial("horsepower", degree).fit(auto, "mpg")
    assert fit.coefficients["estimate"].tolist() == approx(estimates, rel=1e-6)
    assert (fit.n, fit.residual_df) == (392, 391 - degree)
    found = fit.r_squared, fit.adjusted_r_squared, fit.sigma, fit.f_statistic
    assert found == approx((r_squared, adjusted, sigma, f_statistic), abs=5e-4)


@pytest.mark.parametrize("folds", ["loo", 392, range(392)])
def test_auto_leave_one_out(auto, folds):
    assert nl.cross_validate(nl.Polynomial("horsepower", 2), auto, "mpg", folds).mean[0] == approx(4.387279, abs=5e-7)


def test_on_auto_gcv_picks_48_parameters_and_reml_7(auto):
    fits = [nl.SmoothingSpline("horsepower", criterion=criterion).fit(auto, "mpg") for criterion in ("gcv", "reml")]
    assert [round(fit.n_parameters) for fit in fits] == [48, 7]


def test_colombia_quartic(colombia):
    fit = nl.Polynomial("age", 4).fit(colombia, "pop")
    estimates, errors = fit.coefficients.to_numpy().T[:2]
    assert fit.n == 99
    assert estimates == approx([1672.0854, -10.642907, -1.1426733, 0.021634629, -0.00010962283], rel=1e-7)
    assert errors == approx([64.560606, 9.2267673, 0.3856864, 0.005927551, 0.00003000099], rel=1e-6)
    change = fit.difference("age")
    assert (change.a, change.b) == (24.5, 73.5)
    assert (change.estimate, change.std_error) == approx((-896.19, 39.59), abs=0.005)
    assert change.terms["contribution"].sum() == approx(change.estimate)
    assert change.terms["change"] @ estimates[1:].round(4) == approx(-632.19, abs=0.005)
    assert change.terms["change"].iloc[-1] * 0.00005 == approx(1441, abs=0.5)


@pytest.mark.parametrize(("cuts", "expected"), [([35, 65], 1210.97), ([15, 65], 602.02)])
def test_colombia_steps(colombia, cuts, expected):
    assert nl.Steps("age", cuts).fit(colombia, "pop").predict({"age": [25]}) == approx([expected], abs=0.005)


@pytest.mark.parametrize(
    ("degree", "estimates", "deviance"),
    [
        (1, [-1.7948997, 0.0558201, -0.0658615], 327.40152),
        (4, [-98.753469, 6.2454506, -0.14294432, 0.0014173586, -5.0936795e-6, -0.069124789], 320.46146),
    ],
)
def test_heart_failure(heart, degree, estimates, deviance):
    fit = (nl.Polynomial("age", degree) + nl.Linear("ejection_fraction")).fit(heart, "DEATH_EVENT")
    assert (fit.n, (heart["DEATH_EVENT"] == 1).sum()) == (299, 96)
    assert fit.coefficients["estimate"].tolist() == approx(estimates, rel=1e-6)
    assert fit.deviance == approx(deviance, abs=5e-6)


def test_prostate_three_neighbours_with_ties(prostate):
    fit = nl.KNN(["age"], k=3).fit(prostate[prostate["train"]], "lpsa")
    assert fit.predict({"age": [50, 65, 68]}) == approx([1.04297, 2.17404, 3.57443], abs=5e-6)
    assert [len(fit.neighbours({"age": age})) for age in (50, 65, 68)] == [3, 5, 7]


def test_prostate_tuning(prostate):
    train, test = prostate[prostate["train"]], prostate[~prostate["train"]]
    models = [nl.KNN(["lcavol", "lweight", "svi"], k) for k in range(3, 16)]
    winners = Counter(nl.cross_validate(models, train, "lpsa", repeats=10, seed=seed).best.k for seed in range(60))
    assert 0.6 < winners[6] / 60 < 0.9
    assert models[3].fit(train, "lpsa").score(test, metric="mse") == approx(0.390, abs=5e-4)


def test_linear_basis_table():
    table = nl.Spline("x", [35, 65], degree=1).table(AGES)
    assert table.to_dict("list") == {"b1": AGES, "b2": [0, 0, 0, 2, 14, 31, 35, 45], "b3": [0, 0, 0, 0, 0, 1, 5, 15]}


def test_cubic_basis_table():
    assert nl.Spline("x", [35, 65]).table(AGES).to_dict("list") == {
        "b1": AGES,
        "b2": [16, 225, 625, 1369, 2401, 4356, 4900, 6400],
        "b3": [64, 3375, 15625, 50653, 117649, 287496, 343000, 512000],
        "b4": [0, 0, 0, 8, 2744, 29791, 42875, 91125],
        "b5": [0, 0, 0, 0, 0, 1, 125, 3375],
    }


def from_coefficients(model, intercept, coefficients):
    x = np.arange(0.0, 81)
    return model.fit({"x": x}, intercept + model.table(x).to_numpy() @ coefficients)


def test_the_linear_spline_to_draw():
    fit = from_coefficients(nl.Spline("x", [35, 65], degree=1), -0.3, [2, -2, -3])
    assert fit.pieces()["x"].tolist() == approx([2, 0, -3])
    assert fit.predict([0, 35, 65, 80]) == approx([-0.3, 69.7, 69.7, 24.7])


def test_the_cubic_spline_on_each_interval():
    fit = from_coefficients(nl.Spline("x", [35, 65]), 1.172, [1.520, 0.040, -0.001, 0.001, -0.006])
    first = np.polynomial.Polynomial([1.172, 1.520, 0.040, -0.001])
    second = first.coef + 0.001 * np.polynomial.polynomial.polyfromroots([35] * 3)
    third = second - 0.006 * np.polynomial.polynomial.polyfromroots([65] * 3)
    assert fit.pieces().iloc[:, 2:].to_numpy() == approx(np.array([first.coef, second, third]), abs=1e-9)


def test_parameter_counts(wage):
    knots = [25, 40, 60]
    models = nl.Spline("age", knots, degree=1), nl.Spline("age", knots), nl.NaturalSpline("age", knots)
    assert [model.fit(wage, "wage").n_parameters for model in models] == [3 + 2, 3 + 4, 3 + 2]
    assert [model.table(wage["age"]).shape[1] for model in models[1:]] == [3 + 3, 5 - 1]
