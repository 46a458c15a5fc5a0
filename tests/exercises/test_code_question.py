import json

import numpy as np
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import nlwidgets as nl

KNOTS = [25, 40, 60]


def mistake(value, expected, **arguments):
    return nl.CodeQuestion("code", "", value, expected, **arguments).verdict.mistake


def test_a_placeholder_is_calm_and_records_nothing(answers_path):
    question = nl.CodeQuestion("code", "", ..., 3)
    assert "Not answered yet" in question.regions["feedback"]
    assert mistake([..., ...], [1, 2]) == "blank"
    assert not answers_path.exists()


def test_run_all_adds_no_attempt_and_the_file_holds_only_data(answers_path, wage):
    fit = nl.Spline("age", knots=KNOTS).fit(wage, "wage")
    for value in (nl.Linear("age").fit(wage, "wage"), fit, fit, fit):
        nl.CodeQuestion("code", "", value, fit)
    assert [event["correct"] for event in json.loads(answers_path.read_text())["events"]] == [False, True]
    assert "Spline" not in answers_path.read_text()


def test_a_fit_is_right_in_any_basis_and_from_any_library(wage):
    expected = nl.Spline("age", knots=KNOTS).fit(wage, "wage")
    assert mistake(nl.PiecewisePolynomial("age", KNOTS, continuity=2).fit(wage, "wage"), expected) == ""
    assert mistake(smf.ols(f"wage ~ bs(age, knots={KNOTS})", wage).fit(), expected) == ""
    pipeline = make_pipeline(PolynomialFeatures(2), LinearRegression()).fit(wage[["age"]], wage["wage"])
    assert mistake(pipeline, nl.Polynomial("age", 2).fit(wage, "wage"), at=wage.head(30)) == ""
    assert mistake(nl.Spline("age", knots=[25, 41, 60]).fit(wage, "wage"), expected) == "wrong"
    assert mistake(nl.Linear("year").fit(wage, "wage"), expected) == "other-predictors"
    assert mistake(expected.model, expected) == "unreadable"


def test_models_are_fitted_to_be_compared(prostate):
    arguments = {"expected": nl.KNN(["age", "lbph"], k=3), "data": prostate, "y": "lpsa"}
    assert mistake(nl.KNN(["lbph", "age"], k=3), **arguments) == ""
    assert mistake(nl.KNN(["lbph", "age"], k=4), **arguments) == "wrong"


def test_a_dropped_tie_and_scaling_before_the_split(prostate):
    train, test = prostate[prostate["train"]], prostate[~prostate["train"]]
    first_three = train.loc[(train["age"] - 68).abs().sort_values(kind="stable").index[:3], "lpsa"].mean()
    right = nl.KNN(["age"], k=3).fit(train, "lpsa").predict({"age": [68]})
    assert mistake(first_three, right, mistakes={"tie-dropped": first_three}) == "tie-dropped"
    assert mistake(3.57443, right) == ""
    leaky, sound = ((test["age"] - rows["age"].mean()) / rows["age"].std() for rows in (prostate, train))
    assert mistake(leaky, sound, mistakes={"scaling-before-split": leaky}) == "scaling-before-split"


def test_a_table_in_any_basis(wage):
    age, table = wage["age"].to_numpy(float), nl.Spline("age", knots=KNOTS).table(wage["age"])
    own = [np.ones(len(age)), (age - 40) ** 3, age, age**2, *(np.maximum(knot - age, 0) ** 3 for knot in KNOTS)]
    assert mistake(np.column_stack(own), table, any_basis=True) == ""
    assert mistake(np.column_stack(own[:-1]), table, any_basis=True) == "wrong"
    assert mistake(np.column_stack(own), table) == "wrong-shape"


def test_one_wrong_row_in_a_long_array_is_noticed():
    expected = np.ones(3000)
    assert mistake(np.where(np.arange(3000) == 7, 0, expected), expected) == "wrong"


def test_small_coefficients_matter_beside_large_ones():
    assert mistake([1672.0854, -0.0001], [1672.0854, -0.00010962]) == "wrong"


def test_names_and_functions():
    assert mistake(["svi", "age"], {"age", "svi"}) == ""
    assert mistake(["svi", "age"], ["age", "svi"]) == "wrong"
    hinge = {"expected": lambda x: np.maximum(x, 0), "at": np.array([-1.0, 2])}
    assert mistake(lambda x: x * (x > 0), **hinge) == ""
    assert "ValueError" in nl.CodeQuestion("code", "", lambda x: max(x, 0), **hinge).verdict.feedback


@pytest.mark.parametrize(
    "value", [object(), [[1], [1, 2]], [], np.zeros((2, 2, 2)), "text", {}, np.nan, len, [None, 1]]
)
def test_any_value_gets_a_verdict(value):
    assert mistake(value, [1.0, 2.0]) in ("unreadable", "wrong", "wrong-shape")
