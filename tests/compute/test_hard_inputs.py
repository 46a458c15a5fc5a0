"""Small inputs that other tools get wrong, each tried on every model that it can touch."""

import datetime

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nlwidgets as nl

pytestmark = pytest.mark.filterwarnings("error::nlwidgets.FitWarning")

D = {"x": list(range(10)), "y": [0, 1, 4, 2, 5, 3, 8, 6, 9, 7]}
MODELS = [
    nl.Linear("x"),
    nl.Polynomial("x", 3),
    nl.Steps("x", [4.5]),
    nl.PiecewisePolynomial("x", [4.5], degree=1),
    nl.Spline("x", df=4),
    nl.NaturalSpline("x", df=3),
    nl.SmoothingSpline("x"),
    nl.LocalRegression("x"),
    nl.MARS(["x"]),
    nl.KNN(["x"], k=3),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)


def fit_with_note(model, data, words, **options):
    with pytest.warns(nl.FitWarning) as caught:
        fit = model.fit(data, "y", **options)
    assert [str(warning.message) for warning in caught] == list(fit.notes)
    assert any(words in note for note in fit.notes), fit.notes
    return fit


def test_years_as_x():
    fit = nl.Polynomial("x", 6).fit({"x": range(2000, 2012), "y": [*D["y"], 12, 10]}, "y")
    assert fit.deviance == approx(22.471085, abs=5e-7)


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_the_equation_as_printed_gives_the_fit_on_years(degree):
    years = np.arange(2000.0, 2012)
    fit = nl.Polynomial("x", degree).fit({"x": years, "y": [*D["y"], 12, 10]}, "y")
    terms = fit.equation().partition("= ")[2].replace("- ", "-").replace("+ ", "").split()
    printed = [float(term.partition("·")[0]) for term in terms]
    assert np.polyval(printed[::-1], years) == approx(fit.fitted, abs=0.12)


def test_an_equation_says_when_no_digits_would_do():
    assert "cancel" in nl.Polynomial("x", 6).fit({"x": range(2000, 2010), "y": D["y"]}, "y").equation()


def test_nist_filip(downloaded_data):
    if not (downloaded_data / "filip.csv").exists():
        pytest.skip("needs NIST's filip.csv and filip_certified.csv in the folder that NLWIDGETS_DATA names")
    certified = pd.read_csv(downloaded_data / "filip_certified.csv")
    fit = nl.Polynomial("x", 10).fit(pd.read_csv(downloaded_data / "filip.csv"), "y")
    for column in ("estimate", "std_error"):
        assert fit.coefficients[column].tolist() == approx(certified[column].tolist(), rel=1e-11)


def test_prediction_beyond_the_data():
    assert nl.Spline("x", [4.5]).fit(D, np.arange(10) ** 3).predict({"x": [12]}) == approx([1728])


def test_quantile_knots_that_coincide():
    fit = fit_with_note(nl.Spline("x", df=6), {**D, "x": [0] * 6 + [1, 2, 3, 4]}, "knots")
    assert (fit.knots, fit.n_parameters) == ((1.75,), 5)


@pytest.mark.parametrize("term", [nl.Spline, nl.NaturalSpline, nl.Steps, lambda x, k: nl.PiecewisePolynomial(x, k, 1)])
def test_knots_outside_repeated_or_unsorted(term):
    fit = fit_with_note(term("x", [6, 3, 3, 20]), D, "20")
    assert len(fit.notes) == 2
    assert fit.fitted == approx(term("x", [3, 6]).fit(D, "y").fitted)


def test_close_knots_stay():
    fit = nl.Spline("x", [3.2, 3.7]).fit(D, "y")
    assert (fit.knots, fit.n_parameters) == ((3.2, 3.7), 6)


def test_a_cut_on_the_last_value_gives_it_its_own_step():
    assert nl.Steps("x", [9]).fit(D, "y").predict([8.9, 9, 12]) == approx([38 / 9, 7, 7])


def test_a_value_that_the_data_do_not_determine():
    fit = fit_with_note(nl.PiecewisePolynomial("x", [7.5]), D, "Rank lost")
    assert fit.predict([8, 9]) == approx([9, 7])
    for ask in (
        fit.predict,
        fit.interval,
        lambda at: fit.derivative("x", at),
        lambda at: fit.difference("x", 2, *at).estimate,
    ):
        with pytest.warns(nl.FitWarning, match="do not determine"):
            assert np.isnan(np.asarray(ask([8.5]))).all()
    assert fit.pieces().iloc[:, 2:].isna().all(axis=1).tolist() == [False, True]


def test_a_repeated_column_is_left_out_as_in_r():
    fit = fit_with_note(nl.Linear("x") + nl.Linear("z"), {**D, "z": 2 * np.arange(10) + 1}, "Rank lost")
    assert fit.coefficients.iloc[:2].to_numpy() == approx(nl.Linear("x").fit(D, "y").coefficients.to_numpy())
    assert fit.coefficients.iloc[2].isna().all()
    assert np.isinf(nl.vif(fit)).all()


@every_model
def test_missing_values(model):
    gappy = {"x": [*D["x"], np.nan, 100], "y": [*D["y"], 50, None]}
    fit = fit_with_note(model, gappy, "Dropped 2 rows")
    expected = model.fit(D, "y").predict([2.5])[0]
    assert fit.n == 10
    assert fit.predict([np.nan, 2.5]) == approx([np.nan, expected], nan_ok=True)
    assert fit.predict([]).shape == (0,)


@every_model
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"x": [1, 1, 1, 1], "y": [1, 2, 3, 4]}, "constant"),
        ({"x": [], "y": []}, "no rows"),
        ({**D, "x": [*range(9), np.inf]}, "infinite"),
        ({**D, "y": [*range(9), -np.inf]}, "infinite"),
        ({**D, "y": [1, 2]}, "length"),
        ({"X ": D["x"], "y": D["y"]}, "Did you mean 'X '"),
    ],
)
def test_nothing_to_fit(model, data, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(data, "y")


def test_too_high_a_degree():
    with pytest.raises(ValueError, match=r"degree=10.*10 distinct values.*Lower the degree"):
        nl.Polynomial("x", 10).fit(D, "y")


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@every_model
@pytest.mark.parametrize("y", [np.full(10, 3.0), 3 + 2.0 * np.arange(10)])
def test_a_response_with_no_noise(model, y):
    fit = model.fit(D, y)
    assert fit.fitted.mean() == approx(y.mean())
    assert repr(model.label)[1:-1][:5] in fit.summary()


def test_separation():
    fit = fit_with_note(
        nl.Linear("x"), {"x": [1, 2, 3, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]}, "no finite", family="binomial"
    )
    assert fit.fitted == approx([0, 0, 0.5, 0.5, 1, 1], abs=1e-6)
    assert fit.coefficients["p_value"].isna().all()


@pytest.mark.parametrize(
    "model", [model for model in MODELS[:-1] if not isinstance(model, nl.LocalRegression)], ids=repr
)
def test_complete_separation(model):
    fit = fit_with_note(model, {**D, "y": np.arange(10) > 4}, "Separation")
    assert fit.classify(D).tolist() == [False] * 5 + [True] * 5


def test_one_separated_level_leaves_the_others_their_errors(wage):
    fit = fit_with_note(nl.Linear("age") + nl.Factor("education"), wage.assign(y=wage["wage"] > 250), "Separation")
    assert fit.coefficients["std_error"].notna().tolist() == [False, True, False, False, False, False]


def test_extreme_probabilities_are_not_separation():
    data = {"x": [*D["x"], 1e4], "y": [False, False, True, False, False, True, True, False, True, True, True]}
    assert nl.Linear("x").fit(data, "y").notes == ()


def test_no_hidden_penalty():
    fit = nl.Linear("x").fit({"x": [0] * 5 + [1] * 5, "y": [0, 0, 0, 0, 1, 0, 1, 1, 1, 1]}, "y", "binomial")
    assert fit.coefficients["estimate"].iloc[1] == approx(np.log(16))


def test_zeros_and_ones_fitted_as_numbers_get_a_note():
    data = {**D, "y": [0, 1] * 5}
    assert fit_with_note(nl.Linear("x"), data, "family='binomial'").classes == ()
    assert nl.Linear("x").fit(data, "y", "gaussian").notes == ()


@pytest.mark.parametrize("x", [[1, 3, 10], [3, 1, 10]])
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (0.1, 0), (0.1, 1e6), (1e-9, 0)])
def test_tied_distances(x, unit, origin):
    fit = nl.KNN(["x"], k=1).fit({"x": origin + unit * np.array(x), "y": [0, 10, 99]}, "y")
    assert fit.predict([origin + unit * 2]) == approx([5])


@pytest.mark.parametrize(("near", "far"), ["ab", "ba"])
def test_a_tied_vote_does_not_depend_on_the_names(near, far):
    assert nl.KNN(["x"], k=2).fit({"x": [1, 2], "y": [near, far]}, "y").classify([0])[0] == near
    assert nl.KNN(["x"], k=1).fit({"x": [-1, 1, 5, 9], "y": [far, near, near, far]}, "y").classify([0])[0] == near


def test_k_near_n():
    assert nl.KNN(["x"], k=10).fit(D, "y").predict([-5, 3, 20]) == approx([4.5] * 3)
    with pytest.raises(ValueError, match=r"k=11.*10 rows"):
        nl.KNN(["x"], k=11).fit(D, "y")
    with pytest.raises(ValueError, match="fold trains on 8 rows"):
        nl.cross_validate([nl.KNN(["x"], k=9)], D, "y", folds=5)


def test_repeated_x_in_a_smoother():
    data = {"x": [1] * 6 + [2, 3, 4, 5], "y": [1, 2, 3, 4, 5, 6, 4, 5, 6, 7]}
    fit = nl.LocalRegression("x", span=0.3, degree=1).fit(data, "y")
    assert fit.predict([1]) == approx([3.5])
    with pytest.warns(nl.FitWarning, match="x = 1.2"):
        assert np.isnan(fit.predict([1.2])).all()
    assert nl.SmoothingSpline("x", df=4).fit(data, "y").predict([1, 2]) == approx([3.5, 4], abs=1e-6)


@pytest.mark.parametrize("model", [nl.SmoothingSpline("x"), nl.MARS(["x"])], ids=repr)
def test_no_p_value_is_printed_for_a_form_that_the_data_chose(model):
    generator = np.random.default_rng(0)
    for _ in range(500):
        data = {"x": generator.random(30), "y": generator.normal(size=30)}
        fit = model.fit(data, "y")
        assert np.isnan(fit.f_statistic)
    assert fit.coefficients["p_value"].iloc[1:].isna().all()
    assert "p-value" not in fit.summary()
    with pytest.warns(nl.FitWarning, match="No p-values"):
        assert nl.anova(nl.Polynomial("x", 0).fit(data, "y"), fit)["p_value"].isna().all()


@every_model
@pytest.mark.parametrize("dtype", ["Int64", "Float32", "int64[pyarrow]", "double[pyarrow]", object, "uint8"])
def test_other_dtypes_and_a_repeated_index(model, dtype):
    table = pd.DataFrame(D, index=[3, 1, 1, 0, 9, 9, 2, 7, 5, 4]).astype(dtype)
    assert model.fit(table, table["y"]).predict(table) == approx(model.fit(D, "y").fitted)


@pytest.mark.parametrize("dtype", ["string", "string[pyarrow]", object, "category"])
def test_text_dtypes_with_a_gap(dtype):
    table = pd.DataFrame({**D, "g": pd.Series([*"bababbaab", None], dtype=dtype)})
    fit = fit_with_note(nl.Factor("g"), table, "Dropped 1 row")
    assert fit.coefficients.index.tolist() == ["intercept", "I(g = b)"]


def test_a_response_in_another_order_is_not_guessed():
    table = pd.DataFrame(D)
    with pytest.raises(ValueError, match="another order"):
        nl.Linear("x").fit(table[::-1], table["y"])


DAYS = pd.Series(pd.date_range("1970-01-01", periods=10))


@every_model
@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        DAYS.dt.date,
        DAYS.dt.tz_localize("UTC"),
        DAYS.astype("timestamp[s][pyarrow]"),
        DAYS.dt.date.astype("date32[pyarrow]"),
    ],
)
def test_a_date_as_x(model, dates):
    fit, plain = model.fit({**D, "x": dates}, "y"), model.fit(D, "y")
    assert fit.predict({"x": dates[2:4]}) == approx(plain.predict([2, 3]))
    change = fit.difference("x", "1970-01-03", datetime.date(1970, 1, 8))
    assert (change.a, change.estimate) == ("1970-01-03", approx(plain.difference("x", 2, 7).estimate))


def test_names_stay_text():
    name = "<b>a_b</b> $5 & 10%}"
    fit = nl.Spline(name, [4], degree=1).fit({name: D["x"], "y": D["y"]}, "y")
    assert name in fit.equation()
    for markup in (fit.equation().html, fit.equation().latex, fit.difference(name)._repr_html_()):
        assert "<b>" not in markup
    assert r"\$5\ \&\ 10\%\}" in fit.equation().latex
    assert eval(repr(fit.model)) == fit.model


@pytest.mark.parametrize(("levels", "unseen"), [(["a", "b"], "c"), ([1, 2], 3)])
def test_an_unseen_level(levels, unseen):
    fit = nl.Factor("g").fit({**D, "g": levels * 5}, "y")
    with pytest.warns(nl.FitWarning, match=str(unseen)):
        assert fit.predict({"g": [levels[1], unseen]}) == approx([3.8, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: nl.Polynomial("x", 10**9), "degree=1000000000"),
        (lambda: nl.Polynomial("x", 2.5), "whole number"),
        (lambda: nl.Spline("x", range(10**9)), "limit is 200"),
        (lambda: nl.Spline("x", df=2), "df=2"),
        (lambda: nl.Spline("x"), "needs knots"),
        (lambda: nl.Spline("x", [1], df=4), "not both"),
        (lambda: nl.Spline("x", [np.nan]), "missing"),
        (lambda: nl.KNN(["x"], k=10**6), "10,000"),
        (lambda: nl.KNN(["x"], p=0.5), "p=0.5"),
        (lambda: nl.Linear(D["x"]), "name in quotes"),
        (lambda: nl.Linear("x") + nl.KNN(["x"]), "stand alone"),
        (lambda: nl.Linear("x").fit({"x": ["1", "?"], "y": [1, 2]}, "y"), r"text \('\?'\)"),
        (lambda: nl.Linear("x").fit({**D, "y": [*"abcabcabca"]}, "y"), "3 classes"),
        (lambda: nl.Linear("x").fit(D, "y", "binomial"), "needs two"),
        (lambda: nl.Linear("x").fit(D, "y").interval(D, level=95), "level=95"),
        (lambda: nl.Factor("x").fit({"x": np.arange(200_000).astype(str)}, np.arange(200_000)), "200,000 levels"),
        (
            lambda: (nl.Factor("x") * nl.Factor("z")).fit(
                {"x": np.arange(50_000) % 199, "z": np.arange(50_000) % 197}, np.arange(50_000)
            ),
            "columns",
        ),
    ],
)
def test_a_refusal_names_its_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_a_logistic_smooth_whose_choice_of_smoothness_would_cycle():
    x = np.linspace(0, 1, 40)
    y = 2 * np.sin(7 * x) + np.random.default_rng(246).logistic(size=40) > 0
    fit, reversed_fit = (nl.SmoothingSpline("x").fit({"x": x[::step]}, y[::step]) for step in (1, -1))
    assert fit.n_parameters == approx(6.93, rel=0.2)  # mgcv's, by REML with k = 30.
    assert fit.fitted == approx(reversed_fit.fitted[::-1], abs=1e-9)


def test_an_equation_in_dates_names_its_unit_and_says_when_it_cannot_be_used():
    def equation(step):
        data = pd.DataFrame({"t": pd.date_range("2024-01-01", periods=96, freq=step), "y": np.sin(np.arange(96) / 8)})
        return str(nl.Polynomial("t", degree=3).fit(data, "y").equation())

    assert equation("30D").endswith(", where t is in days since 1970")
    assert "since 1970, and the terms cancel too closely" in equation("30min")


def test_a_vast_band_has_a_note():
    fit = nl.Linear("x").fit({"x": [0, 1, 2, 3], "y": [1, 2, 2, 1]}, "y")
    with pytest.warns(nl.FitWarning, match="At 1 point the band is over"):
        fit.interval([1.5, 1e6])
