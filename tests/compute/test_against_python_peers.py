"""Agreement with scikit-learn, statsmodels and scipy, and the scikit-learn adapter."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.interpolate import make_smoothing_spline
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.stats.outliers_influence import variance_inflation_factor

import nlwidgets as nl
from nlwidgets.sklearn import Classifier, Regressor

NAMES = ["x1", "x2", "noise1"]


@pytest.fixture
def shapes():
    return nl.datasets.simulated_classes(n=300, noise=0.5, irrelevant=1)


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize("scale", [False, True])
def test_knn_with_any_metric_and_scaling(p, scale):
    train, new = (nl.datasets.simulated_classes("blobs", 200, 0.6, seed, classes=4, irrelevant=1) for seed in (1, 2))
    theirs = make_pipeline(StandardScaler(with_std=scale), KNeighborsClassifier(7, p=p)).fit(
        train[NAMES], train["group"]
    )
    ours = nl.KNN(NAMES, 7, p, scale).fit(train, "group")
    assert ours.probabilities(new).to_numpy() == approx(theirs.predict_proba(new[NAMES]))


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("rows", [40, 900])
def test_knn_on_a_fine_grid_for_many_k(p, rows):
    data = nl.datasets.simulated_classes(n=rows, irrelevant=1)
    across, up = np.meshgrid(np.linspace(-3, 4, 90), np.linspace(-2, 2, 70))
    grid = pd.DataFrame({"x1": across.ravel(), "x2": up.ravel()})
    table = nl.KNN(["x1", "x2"], p=p).fit(data, "noise1").predict_by_k(grid, [1, 6, 25])
    for k in table:
        theirs = KNeighborsRegressor(k, p=p).fit(data[["x1", "x2"]], data["noise1"]).predict(grid)
        np.testing.assert_allclose(table[k], theirs, atol=1e-12)


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("rows", [12, 701])
@pytest.mark.parametrize("kind", ["normal", "zeros and ones", "two tight clusters"])
def test_knn_in_many_dimensions_keeps_ties_and_digits(p, rows, kind):
    generator = np.random.default_rng(rows)
    x = generator.normal(size=(rows + 60, 14))
    x = {"normal": x, "zeros and ones": 1.0 * (x > 0), "two tight clusters": 1e-5 * x + (x[:, :1] > 0)}[kind]
    table, y = pd.DataFrame(x).add_prefix("x"), generator.normal(size=rows)
    distance = cdist(x[rows:], x[:rows], "minkowski", p=p)
    is_near = distance <= np.sort(distance)[:, [6]]
    ours = nl.KNN(list(table), 7, p).fit(table[:rows], y).predict(table[rows:])
    assert ours == approx(is_near @ y / is_near.sum(axis=1))


@pytest.mark.parametrize("span", [0.05, 0.3, 1.0])
def test_local_lines_on_many_rows(span):
    data = nl.datasets.simulated_curve(n=4000).assign(x=lambda table: np.exp(4 * table["x"]))
    at = np.quantile(data["x"], np.linspace(0, 1, 150))
    theirs = lowess(data["y"], data["x"], frac=span, it=0, xvals=at)
    np.testing.assert_allclose(nl.LocalRegression("x", span, degree=1).fit(data, "y").predict(at), theirs, atol=1e-9)


def test_a_window_holds_the_weights_and_the_local_polynomial(auto):
    fit = nl.LocalRegression("weight", span=0.4).fit(auto, "mpg")
    window = fit.window(3000)
    local = np.polynomial.Polynomial.fit(auto["weight"], auto["mpg"], 2, w=np.sqrt(window.weights))
    assert window.curve_y == approx(local(window.curve_x))
    assert window.estimate == approx(local(3000))


def test_the_smoothing_spline_is_exact_on_250_distinct_x():
    data = nl.datasets.simulated_curve("chirp", n=250).sort_values("x")
    x = (data["x"] - data["x"].min()) / np.ptp(data["x"])
    theirs = make_smoothing_spline(x, data["y"], lam=1e-6)(x)
    np.testing.assert_allclose(nl.SmoothingSpline("x", lam=1e-6).fit(data, "y").fitted, theirs, atol=1e-6)


def test_a_smooth_gets_more_knots_when_the_data_need_them():
    x = np.linspace(0, 1, 4000)
    truth = np.sin(45 * x)
    data = {"x": x, "z": np.cos(999 * x), "y": np.random.default_rng(0).normal(truth, 0.1)}
    for model in (nl.SmoothingSpline("x"), nl.SmoothingSpline("x") + nl.Linear("z")):
        assert np.std(model.fit(data, "y").fitted - truth) < 0.03


def test_variance_inflation(auto):
    names = ["horsepower", "weight", "displacement", "year"]
    design = np.c_[np.ones(len(auto)), auto[names]]
    theirs = [variance_inflation_factor(design, column) for column in range(1, 5)]
    assert nl.vif(sum(map(nl.Linear, names)).fit(auto, "mpg")).tolist() == approx(theirs)


@pytest.mark.parametrize("model", [nl.KNN(["x1", "x2"], 5), nl.Polynomial("x1", 3) + nl.Linear("x2")], ids=repr)
def test_classification_measures(shapes, model):
    train, test = nl.train_test_split(shapes, 0.4, stratify="group")
    fit = model.fit(train, "group")
    truth, chance, called = test["group"] == "B", fit.predict(test), fit.classify(test) == "B"
    expected = {
        "auc": metrics.roc_auc_score(truth, chance),
        "log_loss": metrics.log_loss(truth, chance),
        "brier": metrics.brier_score_loss(truth, chance),
        "accuracy": metrics.accuracy_score(truth, called),
        "sensitivity": metrics.recall_score(truth, called),
        "specificity": metrics.recall_score(~truth, ~called),
    }
    assert {name: fit.score(test, metric=name) for name in expected} == approx(expected)
    counts = metrics.confusion_matrix(truth, chance > 0.25)
    assert nl.confusion_matrix(fit, test, threshold=0.25).to_numpy().tolist() == counts.tolist()
    assert fit.score(test, metric=nl.Cost(3, 1)) == approx((3 * counts[1, 0] + counts[0, 1]) / len(test))
    curve = np.array(metrics.roc_curve(truth, chance, drop_intermediate=False)[:2]).T
    assert nl.roc(fit, test).table.iloc[:, 1:].to_numpy() == approx(curve)


def test_the_boundary_is_where_the_probability_meets_the_threshold(shapes):
    fit = (nl.Polynomial("x1", 3) + nl.Linear("x2")).fit(shapes, "group")
    boundary = nl.decision_boundary(fit, "x1", "x2", threshold=0.3)
    assert len(boundary) > 100
    assert fit.predict(boundary) == approx(0.3)
    crossings = nl.decision_boundary(fit, "x1", others={"x2": 0.25})
    assert fit.predict(crossings.assign(x2=0.25)) == approx([0.5] * max(len(crossings), 1))


def test_grid_search_over_a_models_own_argument(auto):
    folds = np.arange(len(auto)) % 5
    estimator, grid = Regressor(nl.Polynomial("horsepower")), {"model__degree": [1, 2, 3, 4]}
    search = GridSearchCV(estimator, grid, cv=PredefinedSplit(folds), scoring="neg_root_mean_squared_error")
    ours = nl.cross_validate([nl.Polynomial("horsepower", d) for d in range(1, 5)], auto, "mpg", folds)
    assert -search.fit(auto, auto["mpg"]).cv_results_["mean_test_score"] == approx(ours.mean)
    assert search.best_estimator_.model == ours.best


def test_a_classifier_in_a_pipeline(shapes):
    pipeline = make_pipeline(StandardScaler(), Classifier(nl.KNN(NAMES))).fit(shapes[NAMES], shapes["group"])
    direct = nl.KNN(NAMES, scale=True).fit(shapes, "group")
    assert pipeline.predict_proba(shapes[NAMES]) == approx(direct.probabilities(shapes).to_numpy())
    assert pipeline.predict(shapes[NAMES]).tolist() == direct.classify(shapes).tolist()
