import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import nlwidgets as nl
from nlwidgets.exercises.editions.definition import Definition
from nlwidgets.exercises.questions.ask import build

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


def test_a_whole_result_is_named_and_costs_no_attempt(answers_path, auto):
    fit = nl.Polynomial("weight", 2).fit(auto, "mpg")
    change, scores = fit.difference("weight"), nl.cross_validate([fit.model], auto, "mpg")
    for value, words in (
        (change, "`.estimate`"),
        ([change], "`.estimate`"),
        (scores, "`.best`"),
        (fit.score, "Call it"),
    ):
        assert words in nl.CodeQuestion("code", "", value, change.estimate).verdict.feedback
    assert not answers_path.exists()


def test_a_list_of_mistakes_is_several_unless_it_is_shaped_like_the_answer():
    assert [mistake(k, 5, mistakes={"rival": ([7, 9], "No.")}) for k in (7, 9, 8)] == ["rival", "rival", "wrong"]
    assert mistake([7, 9], [1, 2], mistakes={"rival": ([7, 9], "No.")}) == "rival"
    assert mistake([3, 4], [1, 2], mistakes={"rival": ([[7, 9], [3, 4]], "No.")}) == "rival"


@pytest.mark.parametrize(
    ("value", "expected", "words"),
    [
        (-2.5e-9, 2.5e-9, "sign"),
        (0.812, 81.2, "factor of 100"),
        (3.14, np.pi, "rounded"),
        ([2, 1, 3], [1, 2, 3], "another order"),
        ([1, 5, 3], [1, 2, 3], "value 2,"),
        ([[1, 0], [3, 0]], [[1, 2], [3, 4]], "column 2,"),
        ([[1, 3, 5], [2, 4, 6]], [[1, 2], [3, 4], [5, 6]], "swapped"),
        ([[1, 9], [2, 9], [3, 9]], [1, 2, 3], "whole table"),
        (0, 0.001, "Not yet"),
        (7, 5, "Not yet"),
    ],
)
def test_a_slip_is_named_only_if_it_was_made(value, expected, words):
    assert words in nl.CodeQuestion("code", "", value, expected).verdict.feedback


def test_the_instructors_own_function_decides():
    def accept(values, _):
        return bool(values.sum() == 10) or "They must add up to 10."

    assert [mistake(own, [5, 5], accept=accept) for own in ([1, 9], [1, 1], 10)] == ["", "not-accepted", "wrong-shape"]
    with pytest.raises(nl.InputError, match="add up"):
        mistake(..., [1, 1], accept=accept)


def test_the_rows_of_a_fit_on_dates_and_categories_survive_storage():
    times = pd.date_range("2024-03-01", periods=40, freq="13h", tz="America/New_York")
    data = pd.DataFrame(
        {"t": times, "g": ["a", "b"] * 20, "on": [True, True, False, False] * 10, "y": np.sin(range(40))}
    )
    fit = (nl.Linear("t") + nl.Factor("g") + nl.Factor("on")).fit(data, "y")
    stored = json.loads(json.dumps(nl.CodeQuestion("code", "", ..., fit).definition.arguments))
    assert build(Definition("CodeQuestion", stored), fit).verdict.correct
