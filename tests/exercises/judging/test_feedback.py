"""The course's exercises A to F, with right answers in several forms and wrong ones worked out by hand."""

import numpy as np
import pytest

import nlwidgets as nl

KNOTS, X = [35, 65], [4, 15, 25, 37, 49, 66, 70, 80]
LINEAR, CUBIC = [-0.3, 2, -2, -3], [1.172, 1.520, 0.040, -0.001, 0.001, -0.006]
QUARTIC = [1672.0854, -10.6429, -1.1427, 0.0216, -0.0001]
POWERS = "b0 + b1 x + b2 x^2 + b3 x^3"


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_the_key_of_a_table_is_the_model_s_own_table(degree):
    model = nl.Spline("x", knots=KNOTS, degree=degree) if degree else nl.Steps("x", knots=KNOTS)
    question = nl.BasisTableQuestion("table", "", knots=KNOTS, degree=degree, x=[*X, 35])
    assert question.submit(model.table([*X, 35])).correct


@pytest.mark.parametrize(
    ("row", "mistake"),
    [
        ([37, 1369, 50653, 8, 0], ""),
        (["37", "37^2", "50 653", "2³", "0"], ""),
        ([37, 1369, 50653, 8, -21952], "no-positive-part"),
        ([37, 1369, 50653, 50653 - 42875, 0], "power-before-shift"),
        ([37, 1369, 50653, 50653 - 35, 0], "power-before-shift"),
        ([37, 1369, 50653, 2, 0], "power-left-out"),
        ([37, 1369, 50653, 50653, 0], "shift-left-out"),
        ([37, 1369, 50653, 8, ""], "incomplete"),
        ([37, 1369, 50654, 8, 0], "wrong"),
        ([37, "1,369", "50,653", 8, 0], ""),
        ([37, "1,3,69", 50653, 8, 0], "unreadable"),
        ([37], "unreadable"),
    ],
)
def test_basis_table(row, mistake):
    question = nl.BasisTableQuestion("table", "", knots=KNOTS, degree=3, x=[4, 37], given=1)
    assert question.submit([row]).mistake == mistake


def test_cells_are_marked_one_by_one():
    question = nl.BasisTableQuestion("table", "", knots=KNOTS, degree=1, x=[37])
    assert question.submit([["37", "3", ""]]).marks == ("right", "wrong", "")


EQUATIONS = [
    (
        {"knots": KNOTS, "degree": 3},
        {
            f"y = {POWERS} + b4 (x-35)_+^3 + b5 (x-65)_+^3 + ε": "",
            f"{POWERS} + b5 max(0,x-35)^3 + b4 (x-65)^3 I(x>65)": "",
            "b1 + b2 (x-50) + b3 (x-50)^2 + b4 x^3 + b5 (35-x)_+^3 + b6 (x-65)_+^3": "",
            f"{POWERS} + b4 (x-35)^3 + b5 (x-65)^3": "no-positive-part",
            f"{POWERS} + b4 (x^3-35^3)_+ + b5 (x^3-65^3)_+": "power-before-shift",
            f"{POWERS} + b4 (x^3-35)_+ + b5 (x^3-65)_+": "power-before-shift",
            f"{POWERS} + b4 (x^3-35^3) + b5 (x^3-65^3)": "no-positive-part",
            f"{POWERS} + b4 (x-35)_+ + b5 (x-65)_+": "power-left-out",
            f"{POWERS} + b4 (x-35)_+^3": "term-left-out",
            f"{POWERS} + b4 (x-35)_+^3 + b4 (x-65)_+^3": "term-left-out",
            f"{POWERS} + b4 (x-35)_+^3 + b5 (x-65)_+^3 + b6 (x-900)_+^3": "extra-term",
            f"{POWERS} + b4 (x-35)_+^3 + b5 (x-65.1)_+^3": "wrong",
            "x + x^2 + x^3 + (x-35)_+^3 + (x-65)_+^3": "no-coefficients",
            "b0/0 + b1 log(x)": "wrong",
        },
    ),
    (
        {"knots": KNOTS, "coefficients": LINEAR, "variable": "age"},
        {
            "-0.3 + 2age - 2(age-35)₊ - 3(age-65)₊": "",
            "2 min(x, 35) − 0,3 − 3 pos(x − 65)": "",
            "(2x-0.3) I(x<35) + 69.7 I(35<=x<65) + (264.7-3x) I(x>=65)": "",
            "-0.3 + 2x - 2(x-35) - 3(x-65)": "no-positive-part",
            "-0.3 + 2x - 4(x-35)_+ - (x-65)_+": "coefficients-as-slopes",
            "2x - 2(x-35)_+ - 3(x-65)_+": "intercept-left-out",
            "-0.3 + 2x - 2(x-35)_+ - 3(x-65)_+ + (x-500)_+": "wrong",
        },
    ),
    (
        {"knots": KNOTS, "coefficients": CUBIC, "interval": (35, 65)},
        {
            "-41.703 + 5.195x - 0.065x^2": "",
            "1.172 + 1.52x + 0.04x^2 - 0.001x^3 + 0.001(x-35)^3": "",
            "-41.7 + 5.195x - 0.065x^2": "close",
            "1.172 + 1.52x + 0.04x^2 - 0.001x^3": "term-left-out",
            "1.172 + 1.52x + 0.04x^2 - 0.001x^3 + 0.001(x-35)^3 - 0.006(x-65)^3": "no-positive-part",
            "1.172 + 1.52x + 0.04x^2 - 0.001x^3 + 0.001(x^3-35^3)": "power-before-shift",
            "1.172 + 1.52x + 0.04x^2 - 0.001x^3 + 0.001(x-35)_+^3": "not-a-polynomial",
        },
    ),
    (
        {"knots": KNOTS, "coefficients": LINEAR, "interval": (35, 65)},
        {"69.7": "", "139.7 - 2x": "coefficients-as-slopes"},
    ),
    ({"knots": KNOTS, "coefficients": LINEAR, "interval": (None, 35)}, {"2x - 0.3": ""}),
    (
        {"degree": 2, "difference": ("a", "b")},
        {
            "f(b) - f(a) = b1(b-a) + b2(b^2-a^2)": "",
            "(b-a)(β₁ + β₂(a+b))": "",
            "b1(b-a) + b2(b-a)^2": "power-of-difference",
            "b0 + b1(b-a) + b2(b^2-a^2)": "intercept-kept",
            "b1(a-b) + b2(a^2-b^2)": "wrong-sign",
            "b2(b-a) + b1(b^2-a^2)": "wrong",
        },
    ),
    (
        {"coefficients": QUARTIC, "difference": (24.5, 73.5)},
        {
            "-632.19": "",
            "1039.897": "intercept-kept",
            "-10.6429*49 - 1.1427*49^2 + 0.0216*49^3 - 0.0001*49^4": "power-of-difference",
        },
    ),
    (
        {"knots": KNOTS, "degree": 0},
        {"b0 + b1 I(x>=35) + b2 I(x>=65)": "", "b0 + b1 I(x>35) + b2 I(x>65)": "wrong-side-of-cut"},
    ),
    ({"answer": "-(b0 + b1 x) / b2"}, {"-b0/b2 - b1/b2 x": "", "(b0 + b1 x) / b2": "wrong-sign"}),
    (
        {"answer": "b0 + b1 u + b2 u v", "variable": ["u", "v"]},
        {"b0 + u(b1 + b2 v)": "", "b0 + b1 u + b2 u^2": "wrong"},
    ),
]


@pytest.mark.parametrize(("arguments", "answers"), EQUATIONS)
def test_equation(arguments, answers):
    question = nl.EquationQuestion("equation", "", **arguments)
    assert {text: question.judge(text).mistake for text in answers} == answers


def test_the_solution_on_an_interval_is_multiplied_out():
    question = nl.EquationQuestion("piece", "", knots=KNOTS, coefficients=CUBIC, interval=(35, 65))
    assert all(number in question.task.judge.worked() for number in ("-41.703", "5.195", "0.065"))


@pytest.mark.parametrize(
    ("heights", "mistake"),
    [
        ([0, 70, 69, 26], ""),
        ([0, 70, 10, -35], "coefficients-as-slopes"),
        ([265, 160, 70, 25], "no-positive-part"),
        ([0, 70, 70, 40], "wrong"),
        (None, "blank"),
    ],
)
def test_drawing(heights, mistake):
    question = nl.DrawingQuestion("draw", "", knots=KNOTS, coefficients=LINEAR, span=(0, 80))
    assert question.submit(heights).mistake == mistake
    assert question.form.truth.mark.visible == (mistake == "")


def test_the_points_of_a_cubic_drawing_fix_the_whole_spline():
    question = nl.DrawingQuestion("draw", "", knots=KNOTS, coefficients=CUBIC, span=(0, 80))
    question.submit(question.key)
    (line,) = question.form.line.shown
    truth = CUBIC[0] + nl.Spline("x", knots=KNOTS).table(line.x).to_numpy() @ CUBIC[1:]
    np.testing.assert_allclose(line.y, truth, atol=1e-8)


def working(changes, intercept=0):
    rows = [[c, float(f"{c * beta:.4g}")] for c, beta in zip([intercept, *changes], QUARTIC, strict=True)]
    return [*rows, [sum(row[1] for row in rows)]]


def test_difference():
    unrounded = {"unrounded": (-896.19, "Use the printed figures.")}
    question = nl.DifferenceQuestion("change", "", coefficients=QUARTIC, a=24.5, b=73.5, mistakes=unrounded)
    changes = [73.5**j - 24.5**j for j in (1, 2, 3, 4)]
    assert float(question.key[-1][0]) == pytest.approx(-632.19, abs=0.005)
    assert question.submit(working(changes)).correct
    assert question.submit(working([49**j for j in (1, 2, 3, 4)])).mistake == "power-of-difference"
    assert question.submit(working(changes, intercept=1)).mistake == "intercept-kept"
    assert question.submit([*working(changes)[:-1], [1039.9]]).mistake == "intercept-kept"
    assert question.submit(working([-change for change in changes])).mistake == "wrong-sign"
    assert question.submit([*working(changes)[:-1], ["−896.2"]]).mistake == "unrounded"
    assert question.submit([*working(changes)[:-1], [-640]]).mistake == "wrong"


@pytest.mark.parametrize(
    ("name", "words"),
    [("df-off-by-one", "intercept"), ("tie-dropped", "as near as"), ("scaling-before-split", "Split first")],
)
def test_ready_made_feedback(name, words):
    verdict = nl.NumberQuestion("number", "", answer=7, mistakes={name: [6, 8]}).submit("8")
    assert verdict.mistake == name
    assert words in verdict.feedback


def test_number():
    question = nl.NumberQuestion("number", "", answer=-896.19, tolerance=0.2)
    answers = {"−896": "", "-896,3": "", "-896.6": "close", "896.19": "wrong-sign", "1": "wrong", " ": "blank"}
    assert {text: question.judge(text).mistake for text in answers} == answers
    assert not nl.NumberQuestion("count", "", answer=1000).judge("1001").correct


def test_each_option_gives_its_reason():
    options = {"6": "Add the intercept.", "7": "Four and three.", "8": "Too many."}
    question = nl.ChoiceQuestion("choice", "", options, answer="7", mistakes={"df-off-by-one": "6"})
    verdicts = [question.submit(option) for option in options]
    assert [verdict.mistake for verdict in verdicts] == ["df-off-by-one", "", "option-c"]
    assert all(reason in verdict.feedback for reason, verdict in zip(options.values(), verdicts, strict=True))


def test_a_large_column_does_not_hide_a_stray_intercept():
    question = nl.EquationQuestion("change", "Write it.", degree=4, difference=(24.5, 73.5), any_basis=False)
    assert question.judge(question.key).correct
    assert question.judge(f"b0 + {question.key}").mistake == "intercept-kept"
