import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nlwidgets as nl
from nlwidgets.base import progress
from nlwidgets.compute.evaluation import batches


def by_refitting(model, data, y, folds):
    return [model.fit(data[folds != fold], y).score(data[folds == fold]) for fold in np.unique(folds)]


@pytest.mark.parametrize(
    ("y", "models"),
    [
        ("mpg", [nl.Polynomial("horsepower", degree) for degree in (9, 0, 2)] + [nl.Spline("weight", df=5)]),
        ("mpg", [nl.KNN(["cylinders", "year"], k) for k in (1, 30, 4)] + [nl.KNN(["weight"], 3)]),
        ("origin", [nl.KNN(["horsepower", "year"], k, scale=scale) for k in (2, 6) for scale in (False, True)]),
    ],
)
def test_models_that_share_their_work_score_as_if_alone(auto, y, models):
    result = nl.cross_validate(models, auto, y, folds=5, repeats=2, seed=3)
    expected = np.array([[by_refitting(model, auto, y, folds) for folds in result.folds] for model in models])
    assert result.scores == approx(expected)
    assert result.table["std_error"].to_numpy() == approx(expected.std(axis=2, ddof=1).mean(axis=1) / np.sqrt(5))


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@pytest.mark.parametrize(
    "model",
    [nl.Spline("age", [42, 60], degree=1) + nl.Factor("svi"), nl.NaturalSpline("age", [60]), nl.KNN(["age"], 4)],
    ids=repr,
)
def test_leave_one_out_pools_its_predictions(prostate, model):
    errors = by_refitting(model, prostate, "lpsa", np.arange(len(prostate)))
    assert nl.cross_validate(model, prostate, "lpsa", "loo").mean[0] == approx(np.sqrt(np.mean(np.square(errors))))


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@pytest.mark.parametrize(
    "model",
    [
        nl.NaturalSpline("lcavol", df=4),
        nl.NaturalSpline("age", df=3, boundary=(55, 72)),
        nl.Steps("age", df=3) + nl.Spline("lcavol", df=5),
        nl.Spline("lweight", df=2, degree=1) * nl.Factor("svi"),
    ],
    ids=repr,
)
def test_leave_one_out_moves_quantile_knots_as_refitting_does(prostate, model):
    for rows in (97, 96, 80):
        data = prostate.sample(rows, random_state=rows).reset_index(drop=True)
        errors = by_refitting(model, data, "lpsa", np.arange(rows))
        assert nl.cross_validate(model, data, "lpsa", "loo").mean[0] == approx(np.sqrt(np.mean(np.square(errors))))


def test_leave_one_out_makes_no_more_fits_for_more_rows(monkeypatch):
    fits, fit_sample = [], nl.NaturalSpline.fit_sample
    monkeypatch.setattr(nl.NaturalSpline, "fit_sample", lambda *given: fits.append(1) or fit_sample(*given))
    nl.cross_validate(nl.NaturalSpline("x", df=4), nl.datasets.simulated_curve(n=5000), "y", "loo")
    assert 3 < len(fits) < 30


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@pytest.mark.parametrize(("y", "metric"), [("lpsa", None), ("lpsa", "r_squared"), ("svi", "auc"), ("svi", None)])
def test_a_validation_too_large_to_hold_at_once_gives_the_same(prostate, monkeypatch, y, metric):
    data = prostate.astype({"svi": bool})
    models = [*(nl.KNN(["lcavol"], k) for k in (3, 5, 9)), nl.Linear("age"), nl.Linear("age") + nl.Factor("gleason")]
    for some in (models, models[-1:]):
        whole = nl.cross_validate(some, data, y, folds=4, repeats=3, metric=metric)
        with monkeypatch.context() as patch:
            patch.setattr(batches, "CELLS_AT_ONCE", 600)
            in_parts = nl.cross_validate(some, data, y, folds=4, repeats=3, metric=metric)
        pd.testing.assert_frame_equal(in_parts.table, whole.table)
        np.testing.assert_allclose(in_parts.scores, whole.scores)
        assert in_parts.notes == whole.notes


def test_folds_are_stratified_seeded_and_even(auto):
    model = nl.KNN(["weight"])
    folds = nl.cross_validate(model, auto, "origin", seed=1).folds[0]
    counts = pd.crosstab(folds, auto["origin"], margins=True).iloc[:-1]
    assert (counts.max() - counts.min()).max() == 1
    assert (nl.cross_validate(model, auto, "origin", seed=1).folds == folds).all()
    assert (nl.cross_validate(model, auto, "origin", seed=2).folds != folds).any()


def test_given_folds_follow_their_rows_when_some_are_dropped(auto):
    gappy, model = auto.assign(weight=auto["weight"].where(auto.index % 7 > 0)), nl.Linear("weight")
    with pytest.warns(nl.FitWarning, match="Dropped 56 rows"):
        result = nl.cross_validate(model, gappy, "mpg", folds=gappy["origin"])
    complete = gappy.dropna()
    assert result.mean[0] == approx(np.mean(by_refitting(model, complete, "mpg", complete["origin"].cat.codes)))


@pytest.mark.parametrize("metric", ["auc", "sensitivity"])
def test_a_metric_that_a_fold_leaves_undefined_is_pooled(metric):
    data, model = nl.datasets.simulated_classes(n=60, minority=0.1), nl.KNN(["x1", "x2"], 3)
    result = nl.cross_validate(model, data, "group", metric=metric)
    chance, truth = np.empty(60), (data["group"] == "B").to_numpy()
    for fold in range(10):
        held = result.folds[0] == fold
        chance[held] = model.fit(data[~held], "group").predict(data[held])
    pairs = np.sign(chance[truth][:, None] - chance[~truth])
    assert result.mean[0] == approx((pairs.mean() + 1) / 2 if metric == "auc" else np.mean(chance[truth] > 0.5))


def test_the_one_standard_error_choice_is_the_simplest_near_the_best(wage):
    result = nl.cross_validate([nl.KNN(["age"], k) for k in (3000 // d for d in (50, 2, 8, 4, 20))], wage, "wage")
    table = result.table
    near = table[table["mean"] <= table["mean"].min() + table["std_error"][table["mean"].idxmin()]]
    assert result.best == result.models[table["mean"].idxmin()]
    assert result.best_one_se.k == max(result.models[row].k for row in near.index) > result.best.k


def test_a_model_that_cannot_predict_a_held_out_row_gets_no_score():
    data = {"x": np.arange(20.0), "y": np.sin(np.arange(20))}
    with pytest.warns(nl.FitWarning, match="has no score"):
        result = nl.cross_validate([nl.PiecewisePolynomial("x", [15.5]), nl.Linear("x")], data, "y", "loo")
    assert np.isnan(result.mean).tolist() == [True, False]
    assert result.best == nl.Linear("x")


def test_a_progress_bar_appears_only_when_the_work_is_long(auto, capsys, monkeypatch):
    nl.cross_validate(nl.Linear("weight"), auto, "mpg", folds=2)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)
    nl.cross_validate(nl.Linear("weight"), auto, "mpg")
    assert "Cross-validating" in capsys.readouterr().err


def test_the_split_is_seeded_complete_and_balanced(auto):
    train, test = nl.train_test_split(auto, 0.3, seed=5, stratify="origin")
    assert sorted([*train.index, *test.index]) == list(auto.index)
    assert test.equals(nl.train_test_split(auto, 0.3, seed=5, stratify="origin")[1])
    assert (test["origin"].value_counts() - 0.3 * auto["origin"].value_counts()).abs().max() < 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"folds": 1}, "folds=1"),
        ({"folds": 500}, "folds=500"),
        ({"folds": [0, 1]}, "2 labels"),
        ({"metric": "auc"}, "does not suit"),
        ({"metric": "rsme"}, "'rmse'"),
        ({"models": []}, "empty"),
        ({"models": ["weight"]}, "holds a str"),
    ],
)
def test_bad_arguments(auto, options, cause):
    with pytest.raises(ValueError, match=cause):
        nl.cross_validate(**{"models": [nl.Linear("weight")], "data": auto, "y": "mpg", **options})


def test_fits_that_are_not_nested_are_not_tested(auto):
    line, other = (nl.Polynomial(name, degree).fit(auto, "mpg") for name, degree in (("weight", 1), ("year", 2)))
    with pytest.raises(ValueError, match="not a special case"):
        nl.anova(line, other)
    with pytest.raises(ValueError, match="different rows"):
        nl.anova(line, nl.Polynomial("weight").fit(auto[1:], "mpg"))


def test_the_side_by_side_table(auto):
    table = nl.compare(*(nl.Polynomial("horsepower", degree).fit(auto, "mpg") for degree in (1, 2)))
    assert table.loc["horsepower²"].tolist() == ["", "0.00123054 (0.000122)"]
    assert table.loc["F"].tolist() == ["599.718", "428.018"]


def test_partial_effects_are_centred_and_add_up_to_the_fit(wage):
    fit = (nl.SmoothingSpline("age") + nl.Linear("year") + nl.Factor("education")).fit(wage, "wage")
    effects = np.array([fit.partial_effect(name, wage[name])["estimate"] for name in fit.model.predictors])
    assert effects.mean(axis=1) == approx([0, 0, 0], abs=1e-8)
    np.testing.assert_allclose(wage["wage"].mean() + effects.sum(axis=0), fit.fitted)


def test_each_step_of_mars_is_a_fit_with_the_recorded_error(auto):
    fit = nl.MARS(["horsepower", "weight", "year", "origin"], degree=2).fit(auto, "mpg")
    history = fit.history
    assert [fit.at_step(step).deviance for step in history.index] == approx(history["rss"].tolist())
    assert fit.gcv == history["gcv"][history["phase"] == "pruning"].min()
