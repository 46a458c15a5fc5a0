import contextlib
import cProfile
from functools import cache, reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlwidgets as nl
from nlwidgets.base.notation import LATEX
from nlwidgets.exercises.judging.parser import parse, read_number
from nlwidgets.exercises.judging.precise import decimal_value
from nlwidgets.exercises.judging.verdict import Unreadable
from nlwidgets.exercises.judging.writing import write

X = np.array([-3.0, 4, 35, 37, 70])
CUBE = np.maximum(X - 35, 0) ** 3


def values(text):
    tree = parse(text, {"x": "x"})
    return [float(decimal_value(tree, {"x": x, "b0": 2, "b1": 3})) for x in X]


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (X**3, ["x^3", "x**3", "x³", "x^{3}", "X^3", "x x x", "x·x²", "y = x^3", "f(x) = x_i^3 + ε", "$x^3$"]),
        (CUBE, ["(x-35)_+^3", "(x-35)^3_+", "(x−35)₊³", "(x-35)_{+}^{3}", "(x-35)+^3", "pos(x-35)^3", "(x-35)³₊"]),
        (CUBE, ["max(0,x-35)^3", "max(x-35,0)^3", "pmax(x - 35, 0)**3", "np.maximum(0, x-35)**3", "I(x>35)(x-35)^3"]),
        (np.maximum(X - 35, 0) ** 2, ["(x-35)^2_+", "(x-35)_+^2"]),
        (np.maximum(X - 35, 0) + 1, ["(x-35)+ + 1", "1 + (x-35)+", "max(x, 35) - 34", "1 + (x-35+abs(x-35))/2"]),
        (X - 34, ["(x-35)+1", "(x-35)+ 1"]),
        (X >= 35, ["I(x>=35)", "(x ≥ 35)", r"I(x \ge 35)", "1 - I(x < 35)", "y = I(35 <= x)"]),
        ((X >= 35) & (X < 65), ["I(35 <= x < 65)", "I(x>=35) I(x<65)"]),
        (X / 2, ["0.5x", ".5 x", "0,5*x", "x/2", "5e-1x", "1/2 x", r"\frac{x}{2}", "5×10⁻¹ x", "x*2^-1"]),
        (-(X**2), ["-x^2", "−x²", "0 - x^2", "+-x^2", "-(-x)^2"]),
        (2 + 3 * X, ["b0+b1x", "β₀ + β₁x", r"\hat\beta_0 + \beta_{1} \cdot x", "B0 + beta1*x", "b_0 + x b_1"]),
        (2 + 3 * X, [r"\hat{\beta}_0 + \hat{\beta}_{1} x", r"\hat{\beta_0} + \widehat{\beta_{1}}x", "β̂₀ + β̂₁x"]),
        (CUBE, ["((x-35)^+)^3", "(x-35)^{+}^3", "((x−35)⁺)³", r"\max\left(0, x-35\right)^3", "max(0, (x-35)^3)"]),
        (2 * (X - 35) - 3 * (X - 65), ["2(x-35)+-3(x-65)", "2(x-35)+ -3(x-65)", "2(x-35) + -3(x-65)"]),
        (2 * np.maximum(X - 35, 0) - 3 * np.maximum(X - 65, 0), ["2(x-35)+-3(x-65)+", "2(x-35)+ - 3(x-65)_+"]),
        (np.exp(-X / 10), ["e^(-x/10)", "e^{-0.1x}", "exp(-x/10)", "1/e^(x/10)", r"\exp(-0.1 x)", "(e^-x)^0.1"]),
        (np.log(np.abs(X)), ["ln|x|", "log(abs(x))", r"\ln \left|x\right|", "ln x^2 / 2", "log10(|x|) ln 10"]),
        (2 * np.sin(2 * np.pi * X / 9), ["2sin(2 pi x/9)", r"2\sin(2\pi x/9)", "2 sin(2πx/9)"]),
        (np.sin(2 * X), ["sin 2x", "2 sin x cos x"]),
        (2 * np.abs(np.abs(X) - 5), ["2||x|-5|", "|2||5-(|x|)|", "|2 abs(x) - 10|"]),
        (2 * 3.0**X, ["b0 b1^x", "2*3**x"]),
    ],
)
def test_the_ways_people_type(expected, spellings):
    for text in spellings:
        np.testing.assert_allclose(values(text), expected, err_msg=text)
        np.testing.assert_allclose(values(write(parse(text, {"x": "x"}))), expected, err_msg=text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("__import__('os').getcwd()", "not understood"),
        ("x.real", "not understood"),
        ("2 z", "`z` is not understood"),
        ("x2", "sign is missing"),
        ("(x-35)3", "sign is missing"),
        ("(x", "closing bracket is missing"),
        ("x)", "too many"),
        ("x +", "missing at the end"),
        ("max(x)", "two values"),
        ("x^26", "no larger than 25"),
        ("9^9^9", "out of place"),
        ("|x", "closing bar"),
        ("x != 4", "not understood"),
        ("ln " * 30 + "x", "20 deep"),
        ("(" * 21 + "x" + ")" * 21, "20 deep"),
        ("x+" * 400, "limit is 600"),
        ("1,210 x", "1210 or 1.210"),
    ],
)
def test_what_is_refused_says_why(text, reason):
    with pytest.raises(Unreadable, match=reason):
        parse(text, {"x": "x"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, 1210.97) for text in ("1,210.97", "1210,97", "1.210,97", "1 210,97", "1\u202f210.97", "1'210.97")),
        *[("−896", -896), ("1e3", 1000), (" +1E-3 ", 0.001), ("0,125", 0.125), ("1,234,567", 1234567), (7, 7)],
        *[("1.210", 1.21), ("3/4", 0.75), ("2.9×10^7", 2.9e7), ("73.5^2 - 24.5^2", 4802), ("5.", 5), (1e-7, 1e-7)],
    ],
)
def test_numbers(text, expected):
    assert read_number(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    ["1,210", "1,2,3", "1.2.3", "12 34", "1/0", "1e999", "nan", "50%", "b1", "pos(2)", [1], "!=4", "=/=4", ">=4"],
)
def test_a_doubtful_number_is_not_guessed(text):
    with pytest.raises(Unreadable):
        read_number(text)


PIECES = [*"x()+-*/^,.<>=_0123456789 ₊²⁻٣İ\\$`", "max(", "pos(", "I(", "b1", "frac(", "e", "log(", "1e999", "|", "ln"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(Unreadable):
        tree = parse(text, {"x": "x"})
        assert write(tree, LATEX).count("{") == write(tree, LATEX).count("}")
        assert all(judge(text).is_attempt for judge in questions())


@cache
def questions():
    keys = [{"knots": [3], "degree": 2}, {"knots": [3], "coefficients": [1, 2, 3]}, {"answer": "b1 log(x - 1)"}]
    return [nl.EquationQuestion(f"any-text-{n}", "", **key).task.judge for n, key in enumerate(keys)]


@pytest.mark.parametrize("wrapping", ["(1<{}<2)", "(2+{})^2", "max({},1)", "|{}+1|", "3(x+{})", "(b1+{})_+"])
def test_work_grows_in_proportion_to_nesting(wrapping):
    def calls(depth):
        text = reduce(lambda inner, _: wrapping.format(inner), range(depth), "x")
        with cProfile.Profile() as profile:
            write(parse(text, {"x": "x"}), LATEX)
        return sum(entry.callcount for entry in profile.getstats()), text

    (short, _), (long, text) = calls(9), calls(18)
    assert long < 2.5 * short
    assert not any(judge(text).correct for judge in questions())
