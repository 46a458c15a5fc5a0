"""Keys and answers a little way from the course's own."""

import pickle

import numpy as np
import pytest

import nlwidgets as nl

LINEAR = {"knots": [35, 65], "coefficients": [-0.3, 2, -2, -3]}
QUARTIC = [1672.0854, -10.6429, -1.1427, 0.0216, -0.0001]
POWERS = "b0 + b1 x + b2 x^2 + b3 x^3"

EQUATIONS = [
    (
        {"knots": [2000, 2005, 2010], "degree": 3},
        {f"{POWERS} + b4(x-1995)_+^3 + b5(x-2001)_+^3 + b6(x-2015)_+^3": ("wrong", "no knot at 1995 or 2001 or 2015")},
    ),
    ({"degree": 5}, {" + ".join(f"b{j}(x-2000)^{j}" for j in range(1, 6)) + " + b0": ("", "")}),
    (
        {"answer": "b0+b1*log(age-17)", "variable": "age"},
        {"b0+b1*log(age-17)": ("", ""), "b0+b1*log(age-16)": ("wrong", "log"), "b2 + b1 log10(x-17)": ("", "")},
    ),
    (
        {"answer": "1/(1+exp(-(x-50)))"},
        {"0": ("wrong", ""), "1": ("wrong", ""), "1/(1+exp(-(x-60)))": ("wrong", ""), "1-1/(1+e^(x-50))": ("", "")},
    ),
    ({"answer": "b0+b1*log(x)"}, {"b1+b2 ln x": ("", ""), "b1 ln x": ("intercept-left-out", "")}),
    ({"answer": "log(u/v)", "variable": ["u", "v"]}, {"log u - log v": ("", ""), "log v - log u": ("wrong-sign", "")}),
    ({"answer": "b0 x^b1"}, {"b0 exp(b1 ln x)": ("", ""), "b0 b1^x": ("wrong", "")}),
    ({"answer": "x^2 + 1e-9 sqrt(x)"}, {"x^2": ("term-left-out", "")}),
    ({"answer": "exp(x/3)"}, {"exp(0.33333333x)": ("", ""), "exp(0.33x)": ("close", ""), "e^(0.3x)": ("wrong", "")}),
    ({"answer": "x/3 + 1"}, {"0.3333333x + 1": ("", ""), "0.333x + 1": ("close", ""), "0.3333343x + 1": ("wrong", "")}),
    (
        {"knots": [100 / 3], "degree": 1},
        {"b0 + b1 x + b2(x-33.33333)_+": ("", ""), "b0 + b1 x + b2(x-33.3)_+": ("wrong", "no knot at 33.3")},
    ),
    (
        {"answer": "b1 + b2 (2 a + 1)", "variable": "a", "any_basis": False},
        {"b2(2a+1)": ("term-left-out", ""), "b1 + b2 (2a + 2)": ("wrong", r"\beta_{2}")},
    ),
    (
        {**LINEAR, "interval": (65, None)},
        {
            "-0.3+2x+-2(x-35)+-3(x-65)": ("", ""),
            "265-3x": ("close", ""),
            "2x-2(x-35)-3(x-65)": ("intercept-left-out", ""),
            "100-3x": ("wrong", "the constant"),
            "264.7+3x": ("sign-of-term", "the coefficient of $x$"),
        },
    ),
    (
        {"knots": [35e6], "coefficients": [-0.3, 2, -2], "interval": (35e6, None)},
        {"69999999.7": ("", ""), "69999999.6": ("wrong", "the constant"), "70000000": ("close", "")},
    ),
    (
        {"knots": [35, 65], "degree": 1},
        {
            "b0+b1x+b2(x-35)_+ +b3(x-65)": ("no-positive-part", r"\beta_{3}"),
            "b0+b1x+b2(x+35)_+ +b3(x-65)_+": ("sign-of-knot", r"\beta_{2}"),
            "b0+b1x+b2(x-35)_+^2 +b3(x-65)_+": ("wrong-power", r"\beta_{2}"),
            "b0+b1(x-35)+b2(x-65)_+": ("term-left-out", "first knot"),
        },
    ),
    ({"knots": [35, 65], "degree": 0}, {"b0 + b1 I(x>35) + b2 I(x>=65)": ("wrong-side-of-cut", "")}),
    ({"knots": [35], "degree": 0}, {"b0 I(x<35) + b1 I(35<=x)": ("", "")}),
    (
        {"degree": 2, "difference": ("a", "b")},
        {
            "b0 + b1(b-a) + b2(b-a)^2": ("function-of-difference", ""),
            "b0 + b1 b + b2 b^2": ("one-end", ""),
            "b1(b-a) + b2(b^2+a^2)": ("wrong", r"\beta_{2}"),
        },
    ),
]


@pytest.mark.parametrize(("arguments", "answers"), EQUATIONS)
def test_equation(arguments, answers):
    question = nl.EquationQuestion("equation", "", **arguments)
    copy = pickle.loads(pickle.dumps(question.task.judge))
    for text, (mistake, words) in answers.items():
        verdict = question.judge(text)
        assert (text, verdict.mistake) == (text, mistake)
        assert words in verdict.feedback
        assert copy(text) == verdict
    assert all(question.judge(known.answer).mistake == known.name for known in question.mistakes)


@pytest.mark.parametrize("answer", ["x - x + 1", "log(-1 - x^2)", "sin(x)^2 + cos(x)^2", "exp(-exp(9 + x^2))", "1/0"])
def test_a_key_that_cannot_be_told_from_a_constant_is_refused(answer):
    with pytest.raises(nl.InputError, match="no value"):
        nl.EquationQuestion("flat", "", answer=answer)


def test_a_reply_points_to_a_coefficient_without_its_value():
    question = nl.EquationQuestion("piece", "", knots=[35], coefficients=[1, 2, 3, 4], interval=(35, None))
    feedback = question.judge("4901 - 270x + 7x^2").feedback
    assert "the coefficient of $x$" in feedback
    assert "278" not in feedback


def test_rounding_is_carried_through_a_difference():
    question = nl.DifferenceQuestion("change", "", coefficients=QUARTIC, a=24.5, b=73.5)
    rows = [["0", "0"], ["49", "−521.5"], ["4802", "−5487"], ["382400", "8260"], ["2.882e7", "−2882"]]
    assert question.judge([*rows, ["−630.5"]]).correct
    assert question.judge([*rows, ["−632.2"]]).correct
    assert question.judge([*rows, ["−633.5"]]).marks[-1] == "wrong"
    assert question.task.judge.judge_version_1([*rows, ["−633.5"]]).correct


def test_an_unreadable_cell_is_marked_and_quoted_and_the_rest_kept():
    question = nl.BasisTableQuestion("table", "", knots=[35], degree=3, x=[15])
    verdict = question.submit([["15", "22S", "3,375", "0"]])
    assert verdict.marks == ("right", "unreadable", "right", "right")
    assert "`22S`" in verdict.feedback
    assert len(question.history.attempts) == 1


def test_a_cell_is_held_to_every_digit_typed():
    question = nl.BasisTableQuestion("table", "", degree=1, x=[2000.25])
    assert [question.judge([[text]]).correct for text in ("2000", "2000.3", "2000.9", "2002")] == [1, 1, 0, 0]


def test_a_natural_spline_s_table_is_the_model_s_own():
    x, arguments = [1, 3, 6, 9, 12], {"knots": [4, 7], "boundary": (2, 10)}
    question = nl.BasisTableQuestion("natural", "", x=x, **arguments)
    table = nl.NaturalSpline("x", **arguments).table(x).to_numpy()
    assert question.judge([[f"{value:.4g}" for value in row] for row in table]).correct
    alone = [[v, *((max(v - k, 0) ** 3 - max(v - 10, 0) ** 3) / (10 - k) for k in (2, 4))] for v in x]
    assert question.judge(alone).mistake == "constraint-left-out"
    assert "natural" in question.practice(1).task.prompt


def test_a_typed_height_is_held_to_its_digits():
    question = nl.DrawingQuestion("draw", "", **LINEAR, span=(0, 80))
    assert question.judge(["0", "70", "69.7", "25"]).correct
    assert question.judge(["2", "72", "67", "27"]).marks == ("wrong",) * 4
    assert question.task.judge.judge_version_1(["2", "72", "67", "27"]).correct


def test_a_drawing_far_from_zero_keeps_its_tolerance():
    question = nl.DrawingQuestion("draw", "", knots=[2010], coefficients=[0, 2, -3], span=(2000, 2020))
    assert question.key == [4000, 4020, 4010]
    assert not question.judge([4010.0] * 3).correct


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_no_knot_can_be_ignored_in_a_practice_drawing(degree):
    original = nl.DrawingQuestion("draw", "", knots=[35, 65], coefficients=[1] * (3 + degree), span=(0, 80))
    for seed in range(12):
        question = original.practice(seed)
        settings = question.task.settings
        betas = [float(text.replace("−", "-")) for text in settings["coefficients"].values()]
        table = nl.Spline("x", knots=settings["knots"], degree=degree).table(settings["places"]).to_numpy()
        assert question.judge((betas[0] + table @ betas[1:]).tolist()).correct
        assert question.judge((betas[0] + table[:, :-1] @ betas[1:-1]).tolist()).mistake == "term-left-out"


def test_practice_writes_no_coefficient_of_one():
    original = nl.EquationQuestion("piece", "", **LINEAR, interval=(65, None))
    assert not any(r" 1\," in original.practice(seed).task.prompt for seed in range(12))


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (4, ["4", "=4", "n = 4", "2+2 = 4"], ["!=4", "≠4", "<=4", "4%x", "3 or 4"]),
        (0.812, ["81.2%", "81,2 %", "0.812"], ["0.812%", "81.2"]),
        (81.2, ["81.2%", "81.2 per cent"], ["0.812"]),
        (1441.2, ["±1441", "+/-1441"], ["-1441"]),
        (10**15 + 1, ["1000000000000001"], ["1e15"]),
        (np.float32(0.1), ["0.1"], ["0.11"]),
    ],
)
def test_number(answer, right, wrong):
    question = nl.NumberQuestion("number", "", answer=answer)
    assert [text for text in right + wrong if question.judge(text).correct] == right
