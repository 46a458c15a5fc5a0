"""Cut typed mathematics into tokens from a fixed list. Anything else is refused."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...base.numerals import PLAIN_CHARACTERS
from .numerals import read_numeral
from .verdict import Unreadable, quoted

MAX_LENGTH = 600

_CHARACTERS = PLAIN_CHARACTERS | str.maketrans("—×·⋅∙∗÷≈[]{}₀₁₂₃₄₅₆₇₈₉⁺", "-*****/=()()0123456789₊", "$\u0302\u200b")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_DRESSED = re.compile(r"\\(?:hat|widehat|mathrm|mathit|mathbf|mathbb|text|operatorname)\s*\{([^{}]*)\}")
_SPELLINGS = {
    r"\\(?:left|right|hat|widehat|[bB]ig[lr]?|[,;! ])|\b(?:np|numpy|math)\.": " ",
    r"\\(?:cdot|times)": "*",
    r"\\[lr]?vert": "|",
    r"\\approx": "=",
    r"\*\*": "^",
    r"≥|\\geq?": ">=",
    r"≤|\\leq?": "<=",
    r"[_^]\s*\(\+\)|_\s*\+|\^\s*\+(?![\d.(])": "₊",
    r"log_(?:\((10|2)\)|(10|2))": r"log\1\2",
    r"_i\b|ᵢ": "",
    r"\s+": " ",
}
_PLUS_AS_POSITIVE_PART = re.compile(r"(?<=\))\+(?= ?(?:[+)^]|$)| - )")
_PLUS_BEFORE_MINUS = re.compile(r"(?<=\))\+(?= ?-)")
_ERROR_TERM = re.compile(r"\+ ?(ε|ϵ|\\?(?:var)?epsilon|eps|error|e) ?$")
_FUNCTIONS = {
    **{name: name for name in ("sqrt", "exp", "log10", "log2", "log", "sin", "cos", "tanh", "tan")},
    **{"ln": "log", "√": "sqrt"},
}
_BRACKETED_FUNCTIONS = {
    **{name: name for name in ("pos", "abs", "max", "min", "frac", "i")},
    **{"relu": "pos", "pmax": "max", "maximum": "max", "pmin": "min", "minimum": "min", "𝟙": "i"},
    **{"dfrac": "frac", "tfrac": "frac"},
}
_FUNCTION = re.compile(
    rf"\\?({'|'.join(_FUNCTIONS)}|(?:{'|'.join(_BRACKETED_FUNCTIONS)})(?= ?\())", re.IGNORECASE | re.ASCII
)
_COEFFICIENT = re.compile(r"(?:\\?beta|β|b) ?_(?:\((\d{1,3})\)|(\d{1,3}))|(?:\\?beta|β|b)(\d{1,3})", re.IGNORECASE)
_CONSTANT = re.compile(r"\\?pi|π|e(?![a-z])")
_EXPONENT = r"(?:[eE][-+]?\d{1,4})?"
_NUMERAL = re.compile(rf"[.,]?\d(?:[\d.,']| (?=\d{{3}}(?!\d)))*{_EXPONENT}", re.ASCII)
_NUMERAL_IN_LIST = re.compile(rf"\.?\d[\d.]*{_EXPONENT}", re.ASCII)
_SIGN = re.compile(r"[<>]=?|[-+*/^(),₊|]")


class Token(NamedTuple):
    """`kind` is "number", "variable", "coefficient", "constant", "function", or the sign itself."""

    kind: str
    value: Any
    text: str


def tokens(text: str, variables: Mapping[str, str], mark: str | None = None) -> Iterator[Token]:
    """`variables` maps each accepted spelling to the variable's name. `mark` is as in `read_numeral`."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That is {len(text):,} characters long; the limit is {MAX_LENGTH}.")
    rest, previous = _tidy(text, variables), Token("start", None, "")
    in_list = [False]  # Directly inside max( or min(, a comma parts the arguments and is no decimal mark.
    while rest := rest.lstrip():
        token = _first_token(rest, variables, in_list[-1], mark)
        if token.kind == "(":
            in_list.append(previous.kind == "function" and previous.value in ("max", "min"))
        elif token.kind == ")" and len(in_list) > 1:
            in_list.pop()
        yield token
        rest, previous = rest[len(token.text) :], token


def _tidy(text: str, variables: Mapping[str, str]) -> str:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda raised: f"^({raised[0].translate(_RAISED)})", _DRESSED.sub(r" \1", text))
    text = text.translate(_CHARACTERS)
    for pattern, meaning in _SPELLINGS.items():
        text = re.sub(pattern, meaning, text)
    text = _right_side(text)
    if variables and (error := _ERROR_TERM.search(text)) and error[1] not in variables:
        text = text[: error.start()]
    # In `(x-35)+-3` the plus adds a negative number, unless the writer plainly means a positive part by it elsewhere.
    text, bare_pluses = _PLUS_AS_POSITIVE_PART.subn("₊", text)
    return _PLUS_BEFORE_MINUS.sub("₊", text) if bare_pluses else text


def _right_side(text: str) -> str:
    """What follows the last equals sign that is outside brackets and no part of another sign, such as `!=`."""
    depth = start = 0
    for found in re.finditer(r"[()]|(?<![<>!=~/])=(?![=<>])", text):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if found[0] == "=" and depth <= 0:
            start = found.end()
    return text[start:]


def _first_token(text: str, variables: Mapping[str, str], in_list: bool, mark: str | None) -> Token:
    if match := (_NUMERAL_IN_LIST if in_list else _NUMERAL).match(text):
        return Token("number", read_numeral(match[0], mark), match[0])
    if names := list(_names(text, variables)):
        return max(names, key=lambda token: len(token.text))
    if match := _SIGN.match(text):
        return Token(match[0], None, match[0])
    word = re.match(r"\\?\w+|.", text)
    allowed = "".join(f"{quoted(name)}, " for name in dict.fromkeys(variables.values()))
    advice = f"Use {allowed}numbers, and coefficients `b0`, `b1`, …" if variables else "Use numbers only, like 1210.97."
    raise Unreadable(f"{quoted(word and word[0])} is not understood. {advice}")


def _names(text: str, variables: Mapping[str, str]) -> Iterator[Token]:
    """Each name that the text could start with, in order of precedence among those of one length."""
    yield from (Token("variable", name, typed) for typed, name in variables.items() if text.startswith(typed))
    if match := _FUNCTION.match(text):
        yield Token("function", (_FUNCTIONS | _BRACKETED_FUNCTIONS)[match[1].lower()], match[0])
    for spelling, name in variables.items():
        if (start := text[: len(spelling)]).lower() == spelling.lower():
            yield Token("variable", name, start)
    if match := _COEFFICIENT.match(text):
        yield Token("coefficient", f"b{int(match[1] or match[2] or match[3])}", match[0])
    if match := _CONSTANT.match(text):
        yield Token("constant", "e" if match[0] == "e" else "pi", match[0])
