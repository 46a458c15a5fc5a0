"""What follows a fit: term tests, contrasts, diagnostics, effects, and models of one's own."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import nlwidgets as nl
from tests.support.noise_tests import p_values
from tests.support.r_families import DATA, NEW

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")

CURVES = [nl.Spline("x", df=5) * nl.Factor("g"), nl.SmoothingSpline("x"), nl.LocalRegression("x"), nl.KNN(["x"])]


def same(first, second, tolerance=1e-7):
    np.testing.assert_allclose(first, second, rtol=tolerance, atol=1e-10)


def test_a_terms_test_is_the_nested_test_whatever_its_basis():
    def fit(*terms):
        return sum(terms, nl.Linear("z")).fit(DATA.assign(x=DATA["x"] + 2000), "level")

    for term in (nl.Polynomial("x", 12), nl.Spline("x", df=7, degree=1), nl.PiecewisePolynomial("x", [2005])):
        row = nl.anova(fit(term)).loc["x"]
        same(row[["df", "statistic", "p_value"]], nl.anova(fit(), fit(term)).iloc[1, [3, 5, 6]].astype(float))
        same(row[3:], nl.anova(fit(nl.Linear("x")), fit(term)).iloc[1, [3, 5, 6]].astype(float))
    assert nl.anova(fit(nl.Steps("x", df=3))).loc["x"].isna().tolist() == [False] * 3 + [True] * 3


def test_a_term_that_repeats_another_has_only_its_own_df():
    table = nl.anova((nl.Polynomial("x", 3) + nl.Linear("copy")).fit(DATA.assign(copy=2 * DATA["x"]), "level"))
    assert table["df"].fillna(0).tolist() == [2, 0]


def test_the_summary_leads_with_the_terms():
    lines = (nl.SmoothingSpline("x") * nl.Factor("g") + nl.Linear("z")).fit(DATA, "count", "poisson").summary()
    assert lines.index("Each term as a whole") < lines.index("s(x):g=a") < lines.index("intercept")


def test_rounding_error_is_not_tested():
    line = nl.SmoothingSpline("x").fit({"x": range(20)}, range(20))
    assert nl.anova(line)[["p_value", "nonlinear_p_value"]].isna().all(axis=None)


def test_only_the_coefficients_that_diverge_lose_their_errors(wage):
    fit = (nl.Linear("year") + nl.Factor("education")).fit(wage, wage["wage"] > 250)
    assert fit.coefficients["std_error"].dropna().index.tolist() == ["year"]


def test_mars_gets_no_p_value():
    fit = nl.MARS(["x", "z"]).fit(DATA, "level")
    assert nl.anova(fit)[["p_value", "nonlinear_p_value"]].isna().all(axis=None)
    assert "Each term" not in fit.summary()


def test_a_smooths_test_does_not_find_noise_significant():
    assert 0.01 < np.mean(p_values("gaussian", 200) < 0.05, axis=0)[0] < 0.1


@pytest.mark.parametrize("model", CURVES, ids=str)
def test_a_contrast_is_a_curve_of_differences(model):
    fit = model.fit(DATA, "level")
    table = fit.contrast("x", 5, [1, np.nan, 5, 9], level=0.8)
    for at in (1, 5, 9):
        difference = fit.difference("x", 5, at, 0.8)
        same(table.loc[at], [getattr(difference, name) for name in table])
        same(difference.estimate, np.diff(fit.mean(fit.along("x", [5, at]))))
    assert table.iloc[1].isna().all()
    assert len(fit.contrast("x", 5)) == 200


def test_ratios_are_of_odds_or_of_means():
    model, new = nl.Spline("x", df=4) + nl.Factor("g"), {"x": 2, "g": ["b", "c"]}
    logistic, counts = model.fit(DATA, "event", "binomial"), model.fit(DATA, "count", "poisson")
    odds, means = logistic.predict(new) / (1 - logistic.predict(new)), counts.predict(new)
    same(logistic.contrast("g", "b").loc["c", "ratio"], odds[1] / odds[0])
    same(counts.contrast("g", "b").loc["c", "ratio"], means[1] / means[0])
    assert "ratio" not in model.fit(DATA, "level").contrast("g", "b")
    for reference in ("d", ["a", "b"], None):
        with pytest.raises(nl.InputError, match="reference="):
            counts.contrast("g", reference)


@pytest.mark.parametrize("model", CURVES[:3], ids=str)
def test_diagnostics_keep_the_datas_index_and_measure_each_rows_pull(model):
    model = nl.SmoothingSpline("x", lam=0.01) if model == CURVES[1] else model
    data = DATA.set_axis([f"row {i}" for i in DATA.index]).assign(x=lambda d: d["x"].mask(d.index == "row 1"))
    table = model.fit(data, "level", weights="w").diagnostics()
    assert table.index.tolist() == data.index.drop("row 1").tolist()
    moved = model.fit(data, data["level"] + (data.index == "row 5"), weights="w").diagnostics()
    same((moved["fitted"] - table["fitted"])["row 5"], table["leverage"]["row 5"], 1e-6)


def test_a_row_alone_in_its_group_spoils_no_other_number():
    fit = nl.Factor("g").fit(DATA.assign(g=DATA["g"].mask(DATA.index == 0, "lone")), "level", errors="robust")
    assert fit.diagnostics()["cooks_distance"].isna().tolist() == [True] + [False] * (len(DATA) - 1)
    assert fit.coefficients.notna().all(axis=None)
    assert "must pass through 1 row" in fit.notes[0]


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_a_prediction_interval_says_when_the_spread_is_not_constant(unit):
    generator = np.random.default_rng(0)
    x = generator.uniform(1, 10, 300)
    fanning = (x + x * generator.normal(size=len(x))) * unit
    with pytest.warns(nl.FitWarning, match="spread is not constant"):
        nl.Linear("x").fit({"x": x}, fanning).interval([5], kind="prediction")
    assert not nl.Linear("x").fit({"x": x}, fanning, weights=x**-2).prediction_notes
    even = (nl.Linear("x").fit({"x": x}, (x + generator.standard_t(4, len(x))) * unit) for _ in range(100))
    assert sum(bool(fit.prediction_notes) for fit in even) <= 1


@pytest.mark.parametrize("curve", [nl.Polynomial("horsepower", 2), nl.SmoothingSpline("horsepower", df=3)], ids=str)
def test_an_effect_in_an_interaction_is_centred_for_a_stated_group(auto, curve):
    fit = (curve * nl.Factor("origin")).fit(auto, "mpg")
    for others in (None, *({"origin": level} for level in auto["origin"].unique())):
        effect = fit.partial_effect("horsepower", auto["horsepower"], others=others)
        (group,) = effect["origin"].unique()
        assert group == (others or {"origin": auto["origin"].mode()[0]})["origin"]
        predicted = fit.predict(auto.assign(origin=group))
        same(effect["estimate"], predicted - predicted.mean())
    errors = fit.partial_effect("horsepower", [120])["std_error"].iloc[0]
    assert errors < 1.5 * fit.interval(auto[:1].assign(horsepower=120))["std_error"].iloc[0]


def test_a_reference_level_changes_the_table_and_not_the_fit():
    first, second = (nl.Factor("g", reference).fit(DATA, "level") for reference in (None, "c"))
    same(first.fitted, second.fitted)
    assert second.coefficients.index.tolist() == ["intercept", "I(g = a)", "I(g = b)"]
    assert repr(second.model) == "nl.Factor('g', reference='c')"
    with pytest.raises(nl.InputError, match="reference='C' is not a level"):
        nl.Factor("g", "C").fit(DATA, "level")


@pytest.mark.parametrize(
    "estimator",
    [
        LinearRegression(),
        make_pipeline(StandardScaler(), LinearRegression()),
        make_pipeline(make_column_transformer((OneHotEncoder(), ["g"]), remainder="passthrough"), LinearRegression()),
    ],
)
def test_an_estimator_stands_where_our_own_models_do(estimator):
    ours, theirs = nl.Linear("x") + nl.Factor("g"), nl.Estimator(estimator, ["x", "g"])
    same(*nl.cross_validate([ours, theirs], DATA, "level", weights="w").mean)
    fit = pickle.loads(pickle.dumps(theirs.fit(DATA, "level")))
    same(fit.predict(NEW), ours.fit(DATA, "level").predict(NEW))
    assert np.isnan(fit.predict({"x": [1, 1, np.nan], "g": ["a", "unseen", "a"]})).tolist() == [False, True, True]


def test_an_estimator_is_a_frozen_description():
    lasso = Lasso(alpha=0.1)
    model = nl.Estimator(lasso, ["x", "z"])
    lasso.alpha = 99
    assert repr(model) == "nl.Estimator(Lasso(alpha=0.1), ['x', 'z'])"
    assert len({model, eval(repr(model)), nl.Estimator(lasso, ["x", "z"])}) == 2
    assert nl.Estimator(lasso, ["x", "z"]).fit(DATA, "level").n_parameters == 1
    forest = nl.Estimator(RandomForestRegressor(5), "x")
    same(*(forest.fit(DATA, "level").predict(NEW) for _ in range(2)))


def test_estimators_classify():
    logistic = nl.Estimator(LogisticRegression(C=1e12, tol=1e-10), "z").fit(DATA, "event", "binomial")
    same(logistic.predict(NEW), nl.Linear("z").fit(DATA, "event", "binomial").predict(NEW), 1e-5)
    rare = DATA.assign(g=DATA["g"].mask(DATA.index == 0, "a rare one"))
    models = [nl.Estimator(own, ["x", "z"]) for own in (DecisionTreeClassifier(), LinearSVC())]
    assert nl.cross_validate(models, rare, "g", folds=3).training[0] == 0


@pytest.mark.parametrize(
    ("estimator", "y", "options", "cause"),
    [
        (Lasso(), "g", {}, "Use a classifier"),
        (LogisticRegression(), "event", {}, "family='binomial'"),
        (KNeighborsRegressor(), "level", {"weights": "w"}, "cannot use weights"),
        (Lasso(), "count", {"family": "poisson"}, "cannot use family"),
        (Lasso(alpha=-1), "level", {}, "alpha"),
        (Lasso, "level", {}, "brackets"),
    ],
)
def test_an_unsuitable_estimator_is_refused(estimator, y, options, cause):
    with pytest.raises(nl.InputError, match=cause):
        nl.Estimator(estimator, "x").fit(DATA, y, **options)


class Buggy(nl.CustomModel):
    rows: int = len(DATA)

    def train(self, x, y):
        return lambda new: np.full(len(new), (y + np.zeros(self.rows)).mean())


def test_a_bug_inside_a_fold_looks_like_a_bug():
    assert Buggy("x").fit(DATA, "level").predict([0]) == pytest.approx(DATA["level"].mean())
    with pytest.raises(ValueError, match="broadcast") as caught:
        nl.cross_validate(Buggy("x"), DATA, "level")
    assert not isinstance(caught.value, nl.InputError)


def test_r_squared_is_pooled_over_the_folds():
    data = DATA[:30]
    result = nl.cross_validate(nl.Linear("o"), data, "level", metric="r_squared")
    labels = result.folds[0]
    errors = pd.concat(
        data["level"][labels == k] - nl.Linear("o").fit(data[labels != k], "level").predict(data[labels == k])
        for k in range(10)
    )
    same(result.mean, 1 - np.square(errors).mean() / data["level"].var(ddof=0))
