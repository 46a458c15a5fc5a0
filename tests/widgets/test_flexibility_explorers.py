"""The explorers of flexibility: what each draws must equal a direct fit."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import nlwidgets as nl
from nlwidgets.compute.linear.solver import PlainSolver
from tests.support.widgets import drawn_lines, sweep

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")

AUTO, HP = nl.datasets.auto(), "horsepower"
QUARTICS = [nl.Polynomial(HP, degree=degree) for degree in range(1, 5)]
BUILDERS = {
    "comparison": lambda data, x, y: nl.ComparisonExplorer(data, x, y, [nl.Linear(x), nl.KNN([x], k=2)]),
    "validation": nl.ValidationExplorer,
}


def assert_draws(line, fit, name=HP):
    x, y = line
    np.testing.assert_allclose(y, fit.predict({name: x}), rtol=1e-6, atol=1e-9)


def test_comparison_draws_every_fit_and_the_scores_of_cross_validate():
    models = [nl.Linear(HP), nl.NaturalSpline(HP, df=4), nl.KNN([HP], k=20), nl.LocalRegression(HP)]
    explorer, fits = nl.ComparisonExplorer(AUTO, HP, "mpg", models), [model.fit(AUTO, "mpg") for model in models]
    for _ in sweep(explorer, 3):
        selected, folds, seed = explorer.values.values()
        for line, fit in zip(drawn_lines(explorer.solid), fits, strict=True):
            assert_draws(line, fit)
        assert_draws(*drawn_lines(explorer.bold), fits[selected - 1])
        expected = nl.cross_validate(models, AUTO, "mpg", folds=folds, seed=seed).mean
        np.testing.assert_allclose(explorer.scores.means.mark.y, expected)


def test_comparison_shows_the_selected_models_regions_and_keeps_names_as_text():
    data = nl.datasets.simulated_classes()
    models = {"<b>line</b>": nl.Linear("x1") + nl.Linear("x2"), "KNN": nl.KNN(["x1", "x2"])}
    explorer = nl.ComparisonExplorer(data, ["x1", "x2"], "group", models, selected=2)
    expected = models["KNN"].fit(data, "group").classify(explorer.view.grid(explorer.fit)) == "B"
    assert (explorer.view.values.ravel() == expected).all()
    assert "&lt;b&gt;line" in explorer.readout.value


def test_a_selection_out_of_range_clears_the_chart_and_recovers():
    explorer = nl.ComparisonExplorer(AUTO, HP, "mpg", QUARTICS)
    explorer.controls["selected"].value = 9
    assert "selected=9" in explorer.error and not drawn_lines(explorer.solid) and not explorer.scores.means.mark.visible
    explorer.reset()
    assert len(drawn_lines(explorer.solid)) == 4 and explorer.scores.means.mark.visible


def test_bias_and_variance_match_the_theory_of_least_squares():
    explorer = nl.BiasVarianceExplorer(n=100, noise=0.4)
    x, grid = np.linspace(0, 1, 100), np.linspace(0, 1, 101)
    for degree in (1, 3, 6):
        smoother = np.vander(grid, degree + 1) @ np.linalg.pinv(np.vander(x, degree + 1))
        bias = smoother @ np.sin(2 * np.pi * x) - np.sin(2 * np.pi * grid)
        assert explorer.redraws.bias_squared[degree - 1] == pytest.approx(np.mean(bias**2), abs=5e-4)
        assert explorer.redraws.variance[degree - 1] == pytest.approx(0.16 * np.sum(smoother**2) / 101, rel=0.2)


def test_bias_variance_draws_the_fit_to_the_points_on_screen():
    explorer = nl.BiasVarianceExplorer([nl.Linear("x"), nl.NaturalSpline("x", df=5)], truth=lambda x: x**2)
    for _ in sweep(explorer, 3):
        points, redraws = explorer.points.mark, explorer.redraws
        assert len(points.x) == explorer.values["n"]
        assert_draws(drawn_lines(explorer.lines)[1], explorer.model.fit({"x": points.x}, points.y), "x")
        error = np.square(redraws.fits - redraws.truth).mean(axis=(1, 2)) + explorer.values["noise"] ** 2
        np.testing.assert_allclose(drawn_lines(explorer.parts)[2][1], error)


def test_validation_draws_the_fold_and_the_fit_without_it():
    is_test = np.arange(len(AUTO)) % 4 == 0
    explorer, train = nl.ValidationExplorer(AUTO, HP, "mpg", QUARTICS, test=is_test), AUTO[~is_test]
    for _ in sweep(explorer, 3):
        _, fold, folds, seed, repeats = explorer.values.values()
        result = nl.cross_validate(QUARTICS, train, "mpg", folds=folds, seed=seed, repeats=repeats)
        held = result.folds[0] == fold - 1
        np.testing.assert_allclose(explorer.scores.means.mark.y, result.mean)
        np.testing.assert_array_equal(explorer.held_points.mark.y, train["mpg"][held])
        assert_draws(*drawn_lines(explorer.fold_line), explorer.model.fit(train[~held], "mpg"))
        assert_draws(*drawn_lines(explorer.view.lines), explorer.model.fit(train, "mpg"))
        assert f"standard error: <b>degree {result.best_one_se.degree}</b>" in explorer.readout.value


def test_the_test_set_shapes_nothing_until_the_commit_and_a_second_look_is_flagged():
    is_test = np.arange(len(AUTO)) % 4 == 0
    explorer = nl.ValidationExplorer(AUTO, HP, "mpg", QUARTICS, selected=2, test=is_test)
    altered = AUTO.assign(mpg=AUTO["mpg"].mask(is_test, 20))
    twin = nl.ValidationExplorer(altered, HP, "mpg", QUARTICS, selected=2, test=is_test)
    assert twin.readout.value == explorer.readout.value and not np.size(explorer.test_points.mark.x)
    explorer.commit_button.click()
    score = QUARTICS[1].fit(AUTO[~is_test], "mpg").score(AUTO[is_test])
    assert f"degree 2: {score:.4g}" in explorer.readout.value and "Only the first" not in explorer.readout.value
    explorer.controls["selected"].value = 3
    assert list(explorer.test_scores) == [QUARTICS[1]]
    explorer.commit()
    explorer.reset()
    assert "Only the first" in explorer.readout.value


@pytest.fixture
def claims():
    random = np.random.default_rng(0)
    x, z, years, w = random.uniform(0.5, 3, (4, 120))
    return pd.DataFrame({"x": x, "z": z, "t": np.log(years), "w": w, "n": random.poisson(years * np.exp(x))})


@pytest.fixture
def solves(monkeypatch):
    """Grows by one for each least-squares problem solved."""
    calls, solve = [], PlainSolver.solve
    monkeypatch.setattr(PlainSolver, "solve", lambda *given, **named: calls.append(1) or solve(*given, **named))
    return calls


RATES = {"family": "poisson", "weights": "w", "offset": "t"}


def test_comparison_of_weighted_rates(claims):
    models = [nl.Linear("x"), nl.NaturalSpline("x", df=3)]
    explorer, middle = nl.ComparisonExplorer(claims, "x", "n", models, errors="robust", **RATES), claims["t"].median()
    for (x, y), model in zip(drawn_lines(explorer.solid), models, strict=True):
        np.testing.assert_allclose(y, model.fit(claims, "n", **RATES).predict({"x": x, "t": middle}))
    np.testing.assert_allclose(explorer.view.cloud.layers[0].mark.y, claims["n"] * np.exp(middle - claims["t"]))
    np.testing.assert_allclose(explorer.scores.means.mark.y, nl.cross_validate(models, claims, "n", **RATES).mean)
    assert explorer.fit.sample.errors == "robust"


def test_validation_of_weighted_rates(claims):
    is_test = np.arange(120) % 4 == 0
    explorer, train = nl.ValidationExplorer(claims, "x", "n", test=is_test, fold=3, **RATES), claims[~is_test]
    explorer.commit()
    result, fit = nl.cross_validate(explorer.model, train, "n", **RATES), explorer.model.fit(train, "n", **RATES)
    assert f"deviance on fold 3 <b>{result.scores[0, 0, 2]:.4g}</b>" in explorer.readout.value
    assert explorer.test_scores == {explorer.model: pytest.approx(fit.score(claims[is_test]))}
    moved = claims["n"] * np.exp(train["t"].median() - claims["t"])
    np.testing.assert_allclose(explorer.test_points.mark.y, moved[is_test])
    np.testing.assert_allclose(explorer.held_points.mark.y, moved[~is_test][result.folds[0] == 2])


def test_estimators_are_compared_validated_and_redrawn():
    trees = [nl.Estimator(DecisionTreeRegressor(max_depth=depth), [HP]) for depth in (1, 3)]
    comparison = nl.ComparisonExplorer(AUTO, HP, "mpg", [nl.Linear(HP), *trees], selected=3)
    ((x, y),) = drawn_lines(comparison.bold)
    by_hand = DecisionTreeRegressor(max_depth=3, random_state=0).fit(AUTO[[HP]].to_numpy(), AUTO["mpg"])
    np.testing.assert_allclose(y, by_hand.predict(x[:, None]))
    lassos = [nl.Estimator(make_pipeline(StandardScaler(), Lasso(alpha)), [HP]) for alpha in (3, 0.1)]
    assert "best mean: <b>alpha 0.1</b>" in nl.ValidationExplorer(AUTO, HP, "mpg", lassos).readout.value
    assert "lowest total: <b>max_depth 3</b>" in nl.BiasVarianceExplorer(trees).readout.value
    moons, logit = nl.datasets.simulated_classes(), nl.Estimator(LogisticRegression(), ["x1", "x2"])
    view = nl.ComparisonExplorer(moons, ["x1", "x2"], "group", [logit]).view
    fit = logit.fit(moons, "group")
    assert (view.values.ravel() == (fit.classify(view.grid(fit)) == "B")).all()


@pytest.mark.parametrize("x", [HP, [HP, "year"]])
def test_a_selection_refits_nothing(x, solves):
    explorer = nl.ComparisonExplorer(AUTO, x, "mpg", [nl.NaturalSpline(HP, df=df) for df in (2, 3, 4)])
    assert solves
    solves.clear()
    for selected in (2, 3, 1):
        explorer.controls["selected"].value = selected
        assert explorer.fit.n_parameters == selected + 2
    assert not solves


def test_one_positive_row_takes_about_the_work_of_balanced_classes(solves):
    random, work = np.random.default_rng(0), []
    x = random.normal(size=60)
    for y in (random.permutation(60) < 30, np.arange(60) == 7):
        solves.clear()
        explorer = nl.ValidationExplorer({"x": x, "y": y}, "x", "y", selected=4, folds=20)
        work.append(len(solves))
    assert work[1] < 1.3 * work[0]
    assert explorer.readout.value.count("Separation") == 1


@pytest.mark.parametrize("build", BUILDERS.values(), ids=BUILDERS)
@pytest.mark.parametrize("rows", [12, 60])
def test_dates_gaps_ties_and_odd_names(build, rows):
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(rows) * 3 // 4, "D")
    data = pd.DataFrame({"<i>day</i>": days, "$y$": np.r_[np.nan, np.random.default_rng(0).normal(size=rows - 1)]})
    explorer = build(data, "<i>day</i>", "$y$")
    assert explorer.error == "" and "Dropped 1 row" in explorer.readout.value
    for _ in sweep(explorer, 3):
        assert explorer.error == "" and "<i>day" not in explorer.readout.value
        rows_used = data.iloc[explorer.fit.sample.rows]
        np.testing.assert_allclose(explorer.fit.fitted, explorer.model.fit(rows_used, "$y$").fitted, atol=1e-9)
    assert explorer.picture().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", BUILDERS)
def test_two_classes(name):
    explorer = BUILDERS[name](AUTO.assign(thrifty=AUTO["mpg"] > 25), HP, "thrifty")
    assert explorer.error == "" and explorer.fit.classes == (False, True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nl.ComparisonExplorer(AUTO, HP, "mpg", [nl.Linear(HP)] * 15), "at most 14"),
        (lambda: nl.ValidationExplorer(AUTO, HP, "mpg", test=[True, False]), "test has 2 values"),
        (lambda: nl.BiasVarianceExplorer([nl.Linear("a"), nl.Linear("b")]), "one predictor"),
        (lambda: nl.BiasVarianceExplorer(truth="wavy"), "truth='wavy'"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(nl.InputError, match=message):
        call()
