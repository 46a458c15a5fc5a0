"""One contract over every model, for a number and for classes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlwidgets as nl


class Bumps(nl.CustomBasis):
    count: int = 3

    def columns(self, x, training):
        centres = np.quantile(training, np.linspace(0.2, 0.8, self.count))
        return {f"bump{i}": np.exp(-(((x - centre) / training.std()) ** 2)) for i, centre in enumerate(centres)}


def models(at):
    """Every kind of model. `at` turns a position on x's original scale into one on the scale in use."""
    return [
        nl.Linear("x") + nl.Factor("g"),
        nl.Polynomial("x", 4) + nl.Linear("z"),
        nl.Steps("x", [at(3.05), at(6.05)]),
        nl.PiecewisePolynomial("x", [at(5.05)], degree=1),
        nl.PiecewisePolynomial("x", [at(5.05)], degree=2, continuity=0),
        nl.Spline("x", df=4, degree=2),
        nl.NaturalSpline("x", df=2) * nl.Factor("g"),
        nl.SmoothingSpline("x"),
        nl.SmoothingSpline("x", lam=0.01) * nl.Factor("g"),
        nl.SmoothingSpline("x", df=3) + nl.SmoothingSpline("z") + nl.Factor("g"),
        Bumps("x") + nl.Linear("z"),
        nl.MARS(["x", "z", "g"], degree=2),
        nl.KNN(["x"], k=7),
        nl.KNN(["z", "x"], k=4, p=1, scale=True),
        nl.LocalRegression("x", span=0.6),
    ]


MODELS = models(lambda x: x)
CASES = [(index, y) for index in range(len(MODELS)) for y in ("y", "event")][:-1]
every_case = pytest.mark.parametrize(("index", "y"), CASES, ids=[f"{MODELS[i].label} {y}" for i, y in CASES])
seeds = st.integers(0, 10**6)


def table(seed, n=160):
    """Rounded, so that values and distances tie."""
    generator = np.random.default_rng(seed)
    x, z = generator.uniform(0, 10, n).round(1), generator.normal(size=n).round(1)
    mean = np.sin(x) + z / 2
    data = pd.DataFrame({"x": x, "z": z, "g": generator.choice(["u", "v"], n), "y": generator.normal(mean, 0.7)})
    return data.assign(event=np.where(generator.logistic(mean / 2) > 0, "yes", "no"))


def same(first, second, tolerance=1e-6):
    np.testing.assert_allclose(first, second, rtol=tolerance, atol=tolerance)


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@every_case
@settings(max_examples=4)
@given(seed=seeds, unit=st.sampled_from([1e-6, 0.3, 1e5]), origin=st.floats(-1e4, 1e4))
def test_the_contract(index, y, seed, unit, origin):
    model, data, new = MODELS[index], table(seed), table(seed + 1, 12).assign(x=np.linspace(-0.5, 10.5, 12))
    untouched = data.copy(), new.copy()
    fit = model.fit(data, y)
    expected = fit.predict(new)
    for given_table, before in zip((data, new), untouched, strict=True):
        pd.testing.assert_frame_equal(given_table, before)

    shuffled = model.fit(data.sample(frac=1, random_state=seed).iloc[:, ::-1], y)
    same(shuffled.predict(new.iloc[:, ::-1]), expected)
    if fit.classes:
        assert shuffled.classify(new).tolist() == fit.classify(new).tolist()

    def at(x):
        return (x + origin) * unit

    moved = models(at)[index].fit(data.assign(x=at(data["x"])), y)
    same(moved.predict(new.assign(x=at(new["x"]))), expected, 1e-5)

    same([fit.predict(new.iloc[row])[0] for row in range(len(new))], expected, 1e-9)
    data.iloc[:, :2] = 0.0
    same(pickle.loads(pickle.dumps(fit)).predict(new), expected, 1e-12)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.label)
def test_a_model_is_frozen_and_its_repr_rebuilds_it(model):
    rebuilt = eval(repr(model))
    assert rebuilt == model
    assert hash(rebuilt) == hash(model)
    with pytest.raises(AttributeError):
        model.x = "other"


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@every_case
def test_cross_validation_equals_fitting_each_fold(index, y):
    model, data, folds = MODELS[index], table(3), np.arange(160) % 4
    scores = [model.fit(data[folds != fold], y).score(data[folds == fold]) for fold in range(4)]
    result = nl.cross_validate(model, data, y, folds).table
    same(result.loc[0, ["mean", "std_error"]].tolist(), [np.mean(scores), np.std(scores, ddof=1) / 2], 1e-9)
    same(result.loc[0, "training"], model.fit(data, y).score(), 1e-9)


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@every_case
def test_differences_slopes_pieces_and_coefficients_describe_the_same_curve(index, y):
    fit = MODELS[index].fit(table(4), y)
    others = {name: value for name, value in {"z": 0.4, "g": "v"}.items() if name in fit.model.predictors}
    curve = getattr(fit, "link", fit.mean)

    def f(x):
        return curve(fit.along("x", x, others))

    change = fit.difference("x", 2.22, 7.77, others=others)
    same(change.estimate, np.diff(f([2.22, 7.77]))[0], 1e-9)
    if hasattr(fit, "derivative"):
        same(
            fit.derivative("x", [2.22], **({"others": others} if others else {})),
            np.diff(f([2.21999, 2.22001])) / 2e-5,
            1e-4,
        )
    if hasattr(fit, "pieces"):
        same(change.terms["contribution"].sum(), change.estimate)
        if not fit.solution.smooth_df:
            same(
                np.c_[np.ones(160), fit.basis_table(table(4))] @ fit.coefficients["estimate"],
                fit.solution.linear_predictor,
            )
        if "Bumps" not in repr(fit):
            for _, (low, high, *powers) in fit.pieces("x", others).iterrows():
                inside = (max(low, -3) + min(high, 13)) / 2
                same(np.polynomial.polynomial.polyval(inside, powers), f([inside])[0])
