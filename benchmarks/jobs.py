"""The computations, each written for nlwidgets and for its peers. Every one starts from a DataFrame."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pygam import LinearGAM, f, s
from scipy.interpolate import make_smoothing_spline
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler
from statsmodels.nonparametric.smoothers_lowess import lowess

import nlwidgets as nl


@dataclass
class Peer:
    """`run` is a function, or R code after `library`. `tolerance` bounds the RMS gap between answers, relatively."""

    name: str
    run: Callable | str
    tolerance: float = 1e-6
    library: str = ""
    most_rows: float = np.inf


@dataclass
class Job:
    data: pd.DataFrame
    new: pd.DataFrame
    ours: Callable
    peers: list[Peer]


def rows_like(lesson, n, seed):
    """The lesson's own data at its size. Beyond that, its rows resampled with noise, so that few values repeat."""
    if n == len(lesson):
        return lesson
    generator = np.random.default_rng(seed)
    data = lesson.sample(n, replace=True, random_state=seed).reset_index(drop=True)
    for name in data.select_dtypes("number"):
        data[name] = data[name] + generator.normal(0, 0.15 * data[name].std(), n)
    return data


def _wage(n, seed):
    data = rows_like(nl.datasets.wage()[["age", "year", "education", "wage"]], n, seed)
    return data, pd.DataFrame({"age": np.linspace(data["age"].min(), data["age"].max(), 200)})


def spline(n, seed):
    data, new = _wage(n, seed)
    knots = np.array([[data["age"].min(), 25, 40, 60, data["age"].max()]]).T
    return Job(
        data,
        new,
        lambda: nl.Spline("age", [25, 40, 60]).fit(data, "wage").interval(new)["estimate"],
        [
            Peer(
                "statsmodels",
                lambda: (
                    smf.ols("wage ~ bs(age, knots=[25, 40, 60])", data)
                    .fit()
                    .get_prediction(new)
                    .summary_frame()["mean"]
                ),
            ),
            Peer(
                "scikit-learn, no band",
                lambda: (
                    make_pipeline(SplineTransformer(knots=knots), LinearRegression())
                    .fit(data[["age"]], data["wage"])
                    .predict(new)
                ),
            ),
            Peer("R lm", "predict(lm(wage ~ bs(age, knots = c(25, 40, 60)), d), new, interval = 'confidence')[, 1]"),
        ],
    )


def _heart(n, seed):
    data = nl.datasets.heart_failure()[["age", "ejection_fraction", "DEATH_EVENT"]]
    return rows_like(data.set_axis(["age", "ef", "died"], axis=1), n, seed)


def logistic(n, seed):
    data = _heart(n, seed)
    numbers = data.astype(float).assign(age=(data["age"] - 60) / 12)

    def by_scikit_learn():
        columns = np.column_stack(
            [PolynomialFeatures(4, include_bias=False).fit_transform(numbers[["age"]]), data["ef"]]
        )
        return (
            LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
            .fit(columns, numbers["died"])
            .predict_proba(columns)[:, 1]
        )

    return Job(
        data,
        data[:1],
        lambda: (nl.Polynomial("age", 4) + nl.Linear("ef")).fit(data, "died").fitted,
        [
            Peer(
                "statsmodels",
                lambda: smf.logit("died ~ age + I(age**2) + I(age**3) + I(age**4) + ef", numbers).fit(disp=0).predict(),
            ),
            Peer("scikit-learn", by_scikit_learn),
            Peer("R glm", "fitted(glm(died ~ poly(age, 4) + ef, binomial, d))"),
        ],
    )


def _grid_search(estimator, grid, columns, y, folds):
    splits = [(np.flatnonzero(own != fold), np.flatnonzero(own == fold)) for own in folds for fold in range(10)]
    search = GridSearchCV(estimator, grid, cv=splits, scoring="neg_root_mean_squared_error", refit=False)
    return -search.fit(columns, y).cv_results_["mean_test_score"]


def degree_by_cv(n, seed):
    data, new = _wage(n, seed)

    def ours():
        return nl.cross_validate([nl.Polynomial("age", degree) for degree in range(1, 11)], data, "wage")

    folds, pipeline = ours().folds, make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression(tol=1e-12))
    grid = {"polynomialfeatures__degree": range(1, 11)}
    peer = Peer("GridSearchCV", lambda: _grid_search(pipeline, grid, data[["age"]], data["wage"], folds))
    return Job(data, new, lambda: ours().table["mean"], [peer])


def k_by_cv(n, seed):
    names, prostate = ["lcavol", "lweight", "svi"], nl.datasets.prostate()
    data = rows_like(prostate[prostate["train"]][[*names, "lpsa"]], n, seed)

    def ours():
        return nl.cross_validate([nl.KNN(names, k) for k in range(3, 16)], data, "lpsa", repeats=10, progress=False)

    folds, grid = ours().folds, {"n_neighbors": range(3, 16)}
    caret = """index <- unlist(lapply(new, function(own) lapply(0:9, function(fold) which(own != fold))), FALSE)
        train(lpsa ~ ., d, method = 'knn', tuneGrid = data.frame(k = 3:15),
              trControl = trainControl('cv', index = index))$results$RMSE"""
    return Job(
        data,
        pd.DataFrame(folds.T),
        lambda: ours().table["mean"],
        [
            Peer(
                "GridSearchCV",
                lambda: _grid_search(KNeighborsRegressor(), grid, data[names], data["lpsa"], folds),
                1e-3,
                most_rows=5_000,
            ),
            Peer("caret", caret, 1e-3, "caret", most_rows=5_000),
        ],
    )


def _regions(n, seed, ks):
    data = _heart(n, seed)
    axes = np.meshgrid(*(np.linspace(data[name].min(), data[name].max(), 200) for name in ("age", "ef")))
    new = pd.DataFrame({"age": axes[0].ravel(), "ef": axes[1].ravel()})

    def ours():
        fit = nl.KNN(["age", "ef"], ks[0]).fit(data, "died")
        return fit.classify(new) if len(ks) == 1 else fit.predict_by_k(new, ks)

    def by_scikit_learn():
        return np.array([KNeighborsClassifier(k).fit(data[["age", "ef"]], data["died"]).predict(new) for k in ks]).T

    # The peers cut ties or break tied votes their own way, so up to a tenth of the cells may differ.
    in_r = f"t(sapply({ks[0]}:{ks[-1]}, function(k) knn(d[1:2], new, d$died, k) == '1'))"
    return Job(
        data,
        new,
        ours,
        [Peer("scikit-learn", by_scikit_learn, 0.32), Peer("R class", in_r, 0.32, "class", 3_000 / len(ks) ** 0.5)],
    )


def regions_for_one_k(n, seed):
    return _regions(n, seed, [5])


def regions_for_30_k(n, seed):
    return _regions(n, seed, range(1, 31))


def knn_in_20_dimensions(n, seed):
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(n + 1_000, 21))).add_prefix("x")
    names = list(table)[1:]
    data, new = table[:n], table[names][n:]
    peer = Peer("scikit-learn", lambda: KNeighborsRegressor().fit(data[names], data["x0"]).predict(new))
    return Job(data, new, lambda: nl.KNN(names).fit(data, "x0").predict(new), [peer])


def smoothing_spline(n, seed):
    data = nl.datasets.simulated_curve("bump", n, seed=seed).sort_values("x")[["x", "y"]]
    new, mixed = pd.DataFrame({"x": np.linspace(0.01, 0.99, 200)}), data.sample(frac=1, random_state=0)
    return Job(
        mixed,
        new,
        lambda: nl.SmoothingSpline("x").fit(mixed, "y").predict(new),
        [
            Peer(
                "scipy", lambda: make_smoothing_spline(50 * data["x"], data["y"])(50 * new["x"]), 0.1, most_rows=3_000
            ),
            Peer("R smooth.spline", "predict(smooth.spline(d$x, d$y), new$x)$y", 0.1),
        ],
    )


def smoothing_spline_of_given_df(n, seed):
    data, new = _curve(n, seed)
    peer = Peer("R smooth.spline", "predict(smooth.spline(d$x, d$y, df = 9), new$x)$y", 0.01)
    return Job(data, new, lambda: nl.SmoothingSpline("x", df=8).fit(data, "y").predict(new), [peer])


def _curve(n, seed):
    data = nl.datasets.simulated_curve(n=n, seed=seed)[["x", "y"]]
    inside = np.linspace(data["x"].min(), data["x"].max(), 202)[1:-1]  # Beyond the data, loess gives NA.
    return data, pd.DataFrame({"x": inside})


def local_lines(n, seed):
    data, new = _curve(n, seed)
    return Job(
        data,
        new,
        lambda: nl.LocalRegression("x", degree=1).fit(data, "y").predict(new),
        [
            Peer("statsmodels", lambda: lowess(data["y"], data["x"], frac=0.75, it=0, xvals=new["x"].to_numpy())),
            Peer("R loess, interpolated", "predict(loess(y ~ x, d, degree = 1), new)", 0.05, most_rows=30_000),
        ],
    )


def local_with_errors(n, seed):
    data, new = _curve(n, seed)
    peer = Peer("R loess, interpolated", "predict(loess(y ~ x, d), new, se = TRUE)$se.fit", 0.05, most_rows=10_000)
    return Job(data, new, lambda: nl.LocalRegression("x").fit(data, "y").interval(new)["std_error"], [peer])


def gam(n, seed):
    data, _ = _wage(n, seed)
    model = nl.SmoothingSpline("age") + nl.SmoothingSpline("year") + nl.Factor("education")

    def by_pygam():
        columns = np.column_stack([data["age"], data["year"], data["education"].cat.codes])
        return LinearGAM(s(0) + s(1, n_splines=7) + f(2)).fit(columns, data["wage"]).predict(columns)

    formula = "wage ~ s(age, bs = 'cr') + s(year, bs = 'cr', k = 7) + education"
    return Job(
        data,
        data[:1],
        lambda: model.fit(data, "wage").fitted,
        [
            Peer("pyGAM, smoothness fixed", by_pygam, 0.03),
            Peer("mgcv gam", f"fitted(gam({formula}, data = d, method = 'REML'))", 0.02, "mgcv"),
            Peer("mgcv bam", f"fitted(bam({formula}, data = d))", 0.02, "mgcv"),
        ],
    )


def mars(n, seed):
    names = ["displacement", "horsepower", "weight", "acceleration", "year"]
    data = rows_like(nl.datasets.auto()[[*names, "mpg"]], n, seed)
    peer = Peer("earth", "fitted(earth(mpg ~ ., d))", 0.05, "earth")
    return Job(data, data[:1], lambda: nl.MARS(names).fit(data, "mpg").fitted, [peer])


JOBS = {
    "Cubic spline and a 200-point band": (spline, (3_000, 30_000, 100_000)),
    "Quartic logistic": (logistic, (299, 2_990, 100_000)),
    "Degree 1 to 10 by 10-fold CV": (degree_by_cv, (3_000, 30_000, 100_000)),
    "K = 3 to 15 by 10 × 10 CV": (k_by_cv, (67, 670, 3_000)),
    "KNN regions, 200 × 200, one K": (regions_for_one_k, (299, 2_990, 100_000)),
    "KNN regions, K = 1 to 30": (regions_for_30_k, (299, 2_990, 100_000)),
    "KNN at 1,000 points, 20 predictors": (knn_in_20_dimensions, (300, 3_000, 100_000)),
    "Smoothing spline, smoothness chosen": (smoothing_spline, (100, 3_000, 30_000, 100_000)),
    "Smoothing spline of 8 df": (smoothing_spline_of_given_df, (300, 3_000, 100_000)),
    "Local lines at 200 points": (local_lines, (3_000, 30_000, 100_000)),
    "Local quadratics with errors": (local_with_errors, (300, 3_000)),
    "GAM, two smooths and a factor": (gam, (3_000, 30_000, 100_000)),
    "MARS, five predictors": (mars, (392, 3_920, 100_000)),
}
