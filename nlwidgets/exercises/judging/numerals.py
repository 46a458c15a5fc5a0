"""Read a number as people write it, in any country, and ask when it could mean two things."""

import re

from .verdict import Unreadable, quoted

_GROUPS = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
_SPELLINGS = (  # Each pattern with its thousands separator.
    (r"\d+[.,]?\d*|[.,]\d+", ""),
    (_GROUPS.format(",") + r"(?:\.\d*)?", ","),
    (_GROUPS.format(r"\.") + r"(?:,\d*)?", "."),
    (_GROUPS.format(" ") + r"(?:[.,]\d*)?", " "),
    (_GROUPS.format("'") + r"(?:[.,]\d*)?", "'"),
)


def read_numeral(text: str) -> float:
    """An unsigned number with any decimal mark, thousands separators and exponent.

    >>> [read_numeral(text) for text in ("1,210.97", "1210,97", "1.210,97", "1 210,97", "1e3")]
    [1210.97, 1210.97, 1210.97, 1210.97, 1000.0]
    """
    digits, _, exponent = text.lower().partition("e")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits) and not exponent:
        whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
        raise Unreadable(f"Does {quoted(text)} mean {whole} or {decimal}? Type the one that you mean.")
    for pattern, separator in _SPELLINGS:
        if re.fullmatch(pattern, digits):
            return float(f"{digits.replace(separator, '').replace(',', '.')}e{exponent or 0}")
    raise Unreadable(f"{quoted(text)} is not a number. Write it like 1210.97.")


def plain(number: float) -> str:
    """A number as a student would type it, without the stray digits of binary arithmetic."""
    return f"{number + 0.0:.12g}"
