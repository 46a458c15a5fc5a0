"""Families, weights, offsets and robust errors: what must hold at any scale, for every kind of model."""

import pickle
import threading
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.base import clone
from sklearn.neighbors import NearestNeighbors

import nlwidgets as nl
from nlwidgets.base.notes import gathering_notes, warn
from nlwidgets.sklearn import Classifier, Regressor
from tests.support.family_sweep import verdict
from tests.support.r_families import DATA, NEW

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")

RESPONSES = {
    "gaussian": "level",
    "binomial": "event",
    "poisson": "count",
    "quasipoisson": "clumped",
    "negative_binomial": "clumped",
    "gamma": "amount",
}
SPLINE, SMOOTH = nl.Spline("x", knots=[3, 7]), nl.SmoothingSpline("x")
MODELS = [SPLINE, nl.Polynomial("x", 2) * nl.Factor("g"), SMOOTH + nl.Linear("z"), nl.MARS(["x", "z"])]
WEIGHED = [*MODELS, nl.LocalRegression("x"), nl.KNN(["x", "z"])]
every_family = pytest.mark.parametrize(("family", "y"), RESPONSES.items())


def same(first, second, tolerance=1e-6):
    np.testing.assert_allclose(first, second, rtol=tolerance)


@every_family
def test_whole_weights_fit_as_repeated_rows_do(family, y):
    weighted = SPLINE.fit(DATA, y, family, weights="w", offset="o")
    repeated = SPLINE.fit(DATA.loc[DATA.index.repeat(DATA["w"])], y, family, offset="o")
    same(weighted.predict(NEW), repeated.predict(NEW))
    same(weighted.deviance, repeated.deviance)
    for metric in ("deviance", *(("auc", "brier") if weighted.classes else ("rmse", "r_squared"))):
        same(weighted.score(DATA, metric=metric), repeated.score(metric=metric))


@pytest.mark.parametrize("model", WEIGHED, ids=str)
def test_a_row_of_no_weight_is_no_row(model):
    weights = DATA["w"].where(DATA["x"].between(1, 9) & (DATA.index % 7 > 0), 0)
    fit = model.fit(DATA, "level", weights=weights)
    same(fit.predict(NEW), model.fit(DATA[weights > 0], "level", weights="w").predict(NEW))
    assert "for a weight of 0" in fit.notes[0]


@pytest.mark.parametrize("unit", [1e-12, 1e12])
@pytest.mark.parametrize("model", WEIGHED, ids=str)
def test_the_unit_of_the_weights_changes_nothing(model, unit):
    fits = [model.fit(DATA, "level", weights=DATA["w"] * own) for own in (1, unit)]
    same(*(fit.contrast("x", 5, [1, 8]) for fit in fits), 1e-5)


@pytest.mark.parametrize("errors", ["model", "robust"])
@pytest.mark.parametrize("unit", [1e-30, 1e-9, 1e9, 1e30])
@pytest.mark.parametrize("family", ["quasipoisson", "gamma"])
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_the_unit_of_the_response_changes_no_ratio(model, family, unit, errors):
    y = DATA[RESPONSES[family]]
    first, second = (model.fit(DATA, y * own, family, DATA["w"] / own, errors=errors) for own in (1, unit))
    same(first.contrast("x", 5, [1, 8]), second.contrast("x", 5, [1, 8]), 1e-4)
    assert first.notes == second.notes


@pytest.mark.parametrize("shift", [-200, -20, 20, 200])
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_the_origin_of_the_offset_moves_only_the_intercept(model, shift):
    moved, new = (table.assign(o=table["o"] + shift) for table in (DATA, NEW))
    same(
        *(model.fit(rows, "count", "poisson", offset="o").predict(at) for rows, at in ((DATA, NEW), (moved, new))), 1e-4
    )


@pytest.mark.parametrize("size", [0.02, 1, 1e3, 1e7, 1e12])
@pytest.mark.parametrize("steepness", [0, 1, 8])
def test_counts_of_any_size_agree_with_statsmodels(size, steepness):
    generator = np.random.default_rng(0)
    x = generator.uniform(0, 1, 2000)
    y = generator.poisson(size * np.exp(steepness * x))
    fit = nl.Polynomial("x", 2).fit({"x": x}, y, "poisson")
    theirs = sm.GLM(y, np.vander(x, 3, True), sm.families.Poisson()).fit(tol=1e-13, tol_criterion="params")
    same(fit.fitted, theirs.fittedvalues, 1e-8)
    same(fit.coefficients["std_error"], theirs.bse)
    assert fit.notes == ()


@pytest.mark.parametrize("size", [0.3, 50, 1e9])
@pytest.mark.parametrize("theta", [0.1, 2, 30])
def test_theta_is_found_at_any_size_of_count(size, theta):
    generator = np.random.default_rng(1)
    x = generator.uniform(0, 1, 3000)
    y = generator.poisson(size * np.exp(x) * generator.gamma(theta, 1 / theta, len(x)))
    fit = nl.Linear("x").fit({"x": x}, y, "negative_binomial")
    assert fit.solution.converged
    assert abs(fit.coefficients.loc["x", "estimate"] - 1) < 4 * fit.coefficients.loc["x", "std_error"]
    if size > theta:  # Otherwise the counts can hardly tell.
        assert fit.family.theta == pytest.approx(theta, rel=0.15)


@pytest.mark.parametrize("shape", [0.05, 0.3, 1e6])
def test_a_gamma_fit_solves_its_equations_however_skewed(shape):
    generator = np.random.default_rng(2)
    x = generator.uniform(0, 1, 200)
    y = np.exp(5 * x) * generator.gamma(shape, 1 / shape, len(x))
    fit = nl.Polynomial("x", 3).fit({"x": x}, y, "gamma")
    assert fit.notes == ()
    assert np.abs((y / fit.fitted - 1) @ np.vander(x, 4)).max() < 1e-5


@pytest.mark.parametrize("size", [1, 1e9])
@pytest.mark.parametrize("family", ["poisson", "quasipoisson", "negative_binomial"])
def test_a_group_of_zeros_has_no_finite_estimate(family, size):
    y = DATA["clumped"].where(DATA["g"] != "c", 0) * size
    fit = nl.Factor("g").fit(DATA, y, family)
    assert any(note.startswith("Separation") for note in fit.notes)
    assert fit.predict(["a", "c"]) == pytest.approx([y[DATA["g"] == "a"].mean(), 0], rel=1e-6, abs=1e-7 * size)
    assert fit.coefficients["std_error"].isna().tolist() == [False, False, True]


def test_random_problems_solve_their_equations_or_say_why_not():
    assert {verdict(seed) for seed in range(100)} <= {"solved", "separated", "refused"}


def test_exact_counts_are_no_separation():
    fit = nl.Linear("x").fit({"x": range(6)}, 2 ** np.arange(6), "poisson")
    assert (fit.notes, fit.predict([10]).round(6).tolist()) == ((), [1024])


def test_overdispersion_is_noted_where_it_is_and_matters():
    model = SPLINE + nl.Linear("z") + nl.Factor("g")
    notes = {
        (y, family, errors): " ".join(model.fit(DATA, y, family, offset="o", errors=errors).notes)
        for y in ("count", "clumped")
        for family in ("poisson", "quasipoisson", "negative_binomial")
        for errors in ("model", "robust")
    }
    assert [case for case, text in notes.items() if "Overdispersion" in text] == [("clumped", "poisson", "model")]


@pytest.mark.parametrize("size", [2, 40, 1e8])
@pytest.mark.parametrize("family", ["poisson", "quasipoisson", "negative_binomial", "gamma", "binomial"])
def test_prediction_intervals_cover_new_rows(family, size):
    generator = np.random.default_rng(3)
    x = generator.uniform(0, 1, 6000)
    mean, trials = size * np.exp(x), np.full(len(x), int(10 * size))
    y = {
        "poisson": generator.poisson(mean),
        "quasipoisson": generator.poisson(generator.gamma(mean / 2, 2)),
        "negative_binomial": generator.poisson(mean * generator.gamma(4, 1 / 4, len(x))),
        "gamma": mean * generator.gamma(4, 1 / 4, len(x)),
        "binomial": generator.binomial(trials, 1 / (1 + np.exp(x))) / trials,
    }[family]
    data = pd.DataFrame({"x": x, "y": y, "trials": trials})
    fit = nl.Linear("x").fit(data[:3000], "y", family, "trials" if family == "binomial" else None)
    band = fit.interval(data[3000:], 0.9, "prediction")
    # Small counts come in steps, so their intervals must cover more than was asked.
    assert 0.88 < data["y"][3000:].between(band["lower"], band["upper"]).mean() < (0.98 if size == 2 else 0.93)
    far = fit.interval({"x": [-1e4, -30, 30, 1e4], "trials": trials[0]}, kind="prediction")
    assert (far["lower"] >= 0).all()
    assert (far["upper"] >= far["lower"]).all()


@every_family
@pytest.mark.parametrize("folds", [4, "loo"])
def test_cross_validation_is_refitting_with_the_same_options(family, y, folds):
    data, models = DATA[:60], [nl.Polynomial("x", 1), nl.Polynomial("x", 2)]
    metric = "brier" if family == "binomial" else "mse"
    result = nl.cross_validate(models, data, y, folds, metric=metric, family=family, weights="w", offset="o")
    labels = result.folds[0]
    for model, ours in zip(models, result.mean, strict=True):
        fits = {k: model.fit(data[labels != k], y, family, "w", "o") for k in np.unique(labels)}
        scores = [fit.score(data[labels == k], metric=metric) for k, fit in fits.items()]
        same(ours, np.average(scores, weights=data["w"] if folds == "loo" else None))


@every_family
def test_cross_validated_deviance_prefers_the_curve(family, y):
    models = [nl.Polynomial("x", 0), SPLINE]
    assert nl.cross_validate(models, DATA, y, family=family, offset="o", metric="deviance").best == SPLINE


@pytest.mark.parametrize("y", ["level", "g"])
def test_knn_weighs_the_same_neighbours(y):
    fit = nl.KNN(["x", "z"], k=7).fit(DATA, y, weights="w")
    near = NearestNeighbors(n_neighbors=7).fit(DATA[["x", "z"]]).kneighbors(NEW[["x", "z"]])[1]
    values = pd.get_dummies(DATA[[y]], dtype=float).to_numpy()
    theirs = np.array([np.average(values[rows], axis=0, weights=DATA["w"].to_numpy()[rows]) for rows in near])
    np.testing.assert_allclose(fit.probabilities(NEW) if fit.classes else fit.predict(NEW)[:, None], theirs, atol=1e-12)
    result = nl.cross_validate(fit.model, DATA, y, folds=4, weights="w")
    parts = [(DATA[result.folds[0] != k], DATA[result.folds[0] == k]) for k in range(4)]
    same(result.scores[0, 0], [fit.model.fit(train, y, weights="w").score(test) for train, test in parts])


@pytest.mark.parametrize("model", [nl.KNN(["x"]), nl.LocalRegression("x")], ids=str)
@pytest.mark.parametrize("option", [{"family": "poisson"}, {"offset": "o"}, {"errors": "robust"}], ids=str)
def test_a_model_refuses_by_name_what_it_cannot_use(model, option):
    ((name, value),) = option.items()
    with pytest.raises(nl.InputError, match=f"{type(model).__name__} cannot use {name}='{value}'"):
        model.fit(DATA, "count", **option)


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ("level", {"family": "poisson"}, "needs counts"),
        ("count", {"family": "gamma"}, "needs numbers above 0"),
        ("g", {"family": "poisson"}, "holds text"),
        ("share", {"family": "binomial"}, "trials as weights"),
        ("amount", {"family": "binomial", "weights": "w"}, "proportions from 0 to 1"),
        (0 * DATA["count"], {"family": "poisson"}, "0 in every row"),
        ("count", {"family": "Poisson"}, "Choose from"),
        ("count", {"weights": "z"}, "negative"),
        ("count", {"weights": "g"}, "text"),
        ("count", {"weights": 2}, "a value for each row"),
        ("count", {"weights": [1, 2]}, "differ in length"),
        ("count", {"weights": DATA["w"][::-1]}, "another order"),
        ("count", {"weights": 0 * DATA["w"]}, "weight of 0"),
        ("count", {"offset": DATA["o"]}, "Put it in a column"),
        ("count", {"offset": "g"}, "does not hold numbers"),
        ("count", {"errors": "HC3"}, "'robust'"),
    ],
)
def test_bad_options_name_their_cause(y, options, cause):
    with pytest.raises(nl.InputError, match=cause):
        SPLINE.fit(DATA, y, **options)


def test_an_offset_is_shown_needed_and_cancels_in_a_difference():
    fit = pickle.loads(pickle.dumps(nl.Linear("x").fit(DATA, "count", "poisson", offset="o")))
    assert fit.equation().startswith("log(predicted count) = ")
    assert fit.equation().endswith("·x + o")
    difference = fit.difference("x", 0, 1)
    assert (difference.scale, difference.others) == ("log", {})
    same(difference.estimate, fit.coefficients.loc["x", "estimate"])
    for new in ([1, 2], {"x": [1, 2]}):
        with pytest.raises(nl.InputError, match="offset='o'"):
            fit.predict(new)


def test_an_offset_that_is_also_a_predictor_counts_in_slopes_and_differences():
    shifted, plain = (nl.Linear("o").fit(DATA, "count", "poisson", offset=offset) for offset in ("o", None))
    same(shifted.contrast("o", 0, NEW), plain.contrast("o", 0, NEW["o"]))
    for order in (0, 1):
        same(shifted.derivative("o", [1], order), plain.derivative("o", [1], order))


def test_fits_with_other_options_are_not_nested():
    line = nl.Linear("x").fit(DATA, "count", "poisson")
    for name, value in {"family": "quasipoisson", "weights": "w", "offset": "o", "errors": "robust"}.items():
        with pytest.raises(nl.InputError, match=f"differ in {name}"):
            nl.anova(line, SPLINE.fit(DATA, "count", **{"family": "poisson", name: value}))


def test_the_adapters_pass_options_on():
    regressor = clone(Regressor(SPLINE).set_params(family="poisson", offset="o"))
    theirs = SPLINE.fit(DATA, "count", "poisson", "w", "o")
    same(regressor.fit(DATA, DATA["count"], sample_weight=DATA["w"]).predict(NEW), theirs.predict(NEW))
    classifier = clone(Classifier(SPLINE)).fit(DATA, DATA["event"], sample_weight=DATA["w"])
    same(classifier.predict_proba(NEW)[:, 1], SPLINE.fit(DATA, "event", "binomial", "w").predict(NEW))


def test_gathering_notes_in_one_thread_leaves_the_others_alone():
    entered, may_leave, gathered = threading.Event(), threading.Event(), []

    def gather():
        with gathering_notes() as notes:
            entered.set()
            may_leave.wait(60)
            warn("theirs")
        gathered.extend(notes)

    thread = threading.Thread(target=gather)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        with gathering_notes():
            thread.start()
            entered.wait(60)
        warn("during")
        may_leave.set()
        thread.join()
        warn("after")
    assert ([str(warning.message) for warning in caught], gathered) == (["during", "after"], ["theirs"])
