import re
from xml.etree.ElementTree import fromstring

import pytest

from nlwidgets.base.notation import LATEX
from nlwidgets.charts.mathml import mathml
from nlwidgets.charts.typeset import macros_in, markdown


def shown(markup):
    return "".join(fromstring(f"<div>{markup}</div>").itertext()).replace("\xa0", " ").strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$5 or $10, and \$3", "$5 or $10, and $3"),
        ("`$a$` and <b>$x<y$</b>", "$a$ and <b>x<y</b>"),
        ("    $a_1$ = 2", "$a_1$ = 2"),
        ("```r\nd$x + d$y\n```", "d$x + d$y"),
        ("$a*b$ and $c*d$", "a*b and c*d"),
        (r"$\text{95\% of <i>a\_b</i> & c}$", "95% of <i>a_b</i> & c"),
        ("$$\na\n- b\n$$", "a−b"),
        ("\ue0000\ue001 $x$", "0\ue001 x"),
    ],
)
def test_text_stays_text(text, expected):
    assert shown(markdown(text)) == expected


def test_a_column_s_name_survives_typesetting():
    name = "a_b $<c> &% #{d}"
    assert shown(mathml(LATEX.name(name))) == name


@pytest.mark.parametrize("name", ["align", "align*", "aligned", "split", "eqnarray", "gather", "multline", "cases"])
def test_environments_become_rows(name):
    row = "a = b" if name in ("gather", "multline") else "a &= b"
    page = markdown(f"Thus\n\\begin{{{name}}}\n{row} \\label{{x}}\\\\\n- {row} \\nonumber\n\\end{{{name}}}")
    assert page.count("<mtr>") == 2
    assert not re.search(r"[\\&]|<li>", page)


def test_a_truncated_power_is_stacked_and_a_large_bracket_carries_no_script():
    assert fromstring(mathml("(x-35)_+^3")).find(".//msubsup") is not None
    assert fromstring(mathml(r"\Big(x\Big)^2")).find(".//msup/mrow/mo[@minsize]") is not None


def test_bars_in_a_formula_do_not_split_a_table():
    assert markdown("| a |\n|--|\n| $|x|$ |").count("<td") == 1


def test_a_formula_brings_no_link_or_style_and_breaks_no_attribute():
    assert not re.search("href|fixed", mathml(r"\href{https://example.org}{a} \style{position:fixed}{b}"))
    assert fromstring(markdown("![$x<1$](a.png)")).find("img").get("alt") == "$x<1$"
    assert mathml(r"\left( <b>") == r"<code>\left( &lt;b&gt;</code>"


def test_macros_carry_over():
    macros = macros_in(r"$\newcommand{\pos}[1]{(#1)_{+}} \DeclareMathOperator{\Var}{Var}$ `\def\no{1}`")
    assert shown(markdown(r"$\Var \pos{x}$", macros=macros)) == "Var(x)+"
