"""Cut typed mathematics into tokens from a fixed list. Anything else is refused."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .numerals import read_numeral
from .verdict import Unreadable, quoted

MAX_LENGTH = 600

_CHARACTERS = str.maketrans("−–—×·⋅∙÷[]{}₀₁₂₃₄₅₆₇₈₉’", "---****/()()0123456789'", "$\u0302\u200b")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SPELLINGS = {
    r"\\(?:left|right|hat|[,;! ])|\b(?:np|math)\.": " ",
    r"\\(?:cdot|times)": "*",
    r"\*\*": "^",
    r"≥|\\geq?": ">=",
    r"≤|\\leq?": "<=",
    r"₊|_\s*\(\+\)|_\s*\+|(?<=\))\+(?=\s*(?:[-+)^]|$))": "₊",
    r"^.*(?<![<>])=": "",
    r"\+\s*(?:ε|ϵ|\\?(?:var)?epsilon|eps|error|e)(?:_i)?\s*$": "",
    r"_i\b|ᵢ": "",
    r"\s+": " ",
}
_FUNCTIONS = {
    **{name: name for name in ("pos", "abs", "sqrt", "exp", "log", "max", "min", "frac", "i")},
    **{"relu": "pos", "ln": "log", "pmax": "max", "maximum": "max", "pmin": "min", "minimum": "min", "𝟙": "i"},
}
_FUNCTION = re.compile(rf"\\?({'|'.join(_FUNCTIONS)})(?= ?\()", re.IGNORECASE | re.ASCII)
_COEFFICIENT = re.compile(r"(?:\\?beta|β|b)_?(?:(\d{1,3})|(?<=_)\((\d{1,3})\))", re.IGNORECASE)
_EXPONENT = r"(?:[eE][-+]?\d{1,4})?"
_NUMERAL = re.compile(rf"[.,]?\d(?:[\d.,']| (?=\d{{3}}(?!\d)))*{_EXPONENT}", re.ASCII)
_NUMERAL_IN_LIST = re.compile(rf"\.?\d[\d.]*{_EXPONENT}", re.ASCII)
_SIGN = re.compile(r"[<>]=?|[-+*/^(),₊]")


class Token(NamedTuple):
    """`kind` is "number", "variable", "coefficient", "function", or the sign itself."""

    kind: str
    value: Any
    text: str


def tokens(text: str, variables: Mapping[str, str]) -> Iterator[Token]:
    """`variables` maps each accepted spelling to the variable's name."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That is {len(text):,} characters long; the limit is {MAX_LENGTH}.")
    rest, previous = _tidy(text), None
    in_list = [False]  # Directly inside max( or min(, a comma parts the arguments and is no decimal mark.
    while rest := rest.lstrip():
        token = _first_token(rest, variables, in_list[-1])
        if token.kind == "(":
            in_list.append(previous is not None and previous.kind == "function" and previous.value in ("max", "min"))
        elif token.kind == ")" and len(in_list) > 1:
            in_list.pop()
        yield token
        rest, previous = rest[len(token.text) :], token


def _tidy(text: str) -> str:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda raised: f"^({raised[0].translate(_RAISED)})", text).translate(_CHARACTERS)
    for pattern, meaning in _SPELLINGS.items():
        text = re.sub(pattern, meaning, text)
    return text


def _first_token(text: str, variables: Mapping[str, str], in_list: bool) -> Token:
    if match := (_NUMERAL_IN_LIST if in_list else _NUMERAL).match(text):
        return Token("number", read_numeral(match[0]), match[0])
    if match := _FUNCTION.match(text):
        return Token("function", _FUNCTIONS[match[1].lower()], match[0])
    coefficient = _COEFFICIENT.match(text)
    for spelling in sorted(variables, key=len, reverse=True):
        start = text[: len(spelling)]
        if start.lower() == spelling.lower() and (not coefficient or len(coefficient[0]) <= len(spelling)):
            return Token("variable", variables.get(start, variables[spelling]), start)
    if coefficient:
        return Token("coefficient", f"b{int(coefficient[1] or coefficient[2])}", coefficient[0])
    if match := _SIGN.match(text):
        return Token(match[0], None, match[0])
    word = re.match(r"\\?\w+|.", text)
    allowed = "".join(f"{quoted(name)}, " for name in dict.fromkeys(variables.values()))
    advice = f"Use {allowed}numbers, and coefficients `b0`, `b1`, …" if variables else "Use numbers only, like 1210.97."
    raise Unreadable(f"{quoted(word and word[0])} is not understood. {advice}")
