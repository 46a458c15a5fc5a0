"""Agreement with the answers that tests/r/answers.R wrote."""

import numpy as np
import pytest

import nlwidgets as nl
from tests.support import r_families
from tests.support.r_answers import ANSWERS, KINDS, data_set, relative

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")

TOLERANCES = {
    "least_squares": {"predictions and bands": 1e-8, "measures of fit": 1e-8, "coefficient tables": 1e-8},
    "logistic": {"predictions and bands": 1e-6, "measures of fit": 1e-6, "coefficient tables": 1e-6},
    "smoothing": {"predictions": 1e-3, "lambda": 1e-2},
    "loess": {"predictions": 1e-8, "trace": 1e-8, "half-width of the band": 0.02},
    "knn": {"predictions": 1e-8},
    # mgcv allows a smooth 9 df by default, so a curve that needs more gets more here.
    "gam": {"excess held-out RMSE": 0.05, "effective df": 0.5},
    "mars": {"excess held-out RMSE": 0.05},
}
CASES = [pytest.param(kind, case, id=f"{case['data']}:{case['model']}") for kind in KINDS for case in ANSWERS[kind]]


@pytest.mark.parametrize(("kind", "case"), CASES)
def test_a_fit_agrees_with_r(kind, case):
    for what, error in KINDS[kind](case).items():
        assert error < TOLERANCES[kind][what], what


# mgcv's bases and choice of smoothness are its own, and loess takes another trace for its residual df.
LOOSER = {
    "excess held-out deviance": 0.05,
    "df and statistic of a smooth's test": 0.15,
    "standard errors": 0.01,
    "levels beside their own smooths": 0.05,
}


@pytest.mark.parametrize(
    ("kind", "case"),
    [
        pytest.param(kind, case, id=f"{kind}:{case.get('family')}:{case.get('model')}")
        for kind in r_families.KINDS
        for case in r_families.ANSWERS[kind]
    ],
)
def test_families_weights_and_what_follows_a_fit_agree_with_r(kind, case):
    for what, error in r_families.KINDS[kind](case).items():
        assert error < LOOSER.get(what, 1e-6), what


def test_gams_are_typically_within_a_tenth_of_mgcvs_df():
    errors = sorted(KINDS["gam"](case)["effective df"] for case in ANSWERS["gam"])
    assert errors[len(errors) // 2] < 0.1


def test_f_tests(wage):
    table = nl.anova([nl.Polynomial("age", degree).fit(wage, "wage") for degree in range(1, 5)])
    assert table.iloc[1:, 1:].to_numpy() == pytest.approx(np.array(ANSWERS["f_tests"]), rel=1e-8)


def test_deviance_tests():
    fits = [nl.Polynomial("x", degree).fit(data_set("long"), "event", "binomial") for degree in range(1, 5)]
    table = nl.anova(*fits).drop(columns=["model", "statistic"])
    assert table.iloc[1:].to_numpy() == pytest.approx(np.array(ANSWERS["deviance_tests"]), rel=1e-6)


def test_orthogonal_coefficients(auto):
    fit = (nl.Polynomial("horsepower", 4) + nl.Linear("year")).fit(auto, "mpg")
    assert relative(nl.orthogonal_coefficients(fit), ANSWERS["orthogonal"]) < 1e-8
