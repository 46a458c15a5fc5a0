"""Numbers as they are typed and shown, and what their digits promise."""

from decimal import Context, Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

from ...base.numerals import readings
from .verdict import Unreadable, quoted

_SHOWN = Context(prec=50)


def read_numeral(text: str, mark: str | None = None) -> Decimal:
    """An unsigned number. `mark` is the decimal mark to assume in one like 1,210, which is otherwise queried.

    >>> [float(read_numeral(text)) for text in ("1,210.97", "1210,97", "1.210,97", "1 210,97", "1.210")]
    [1210.97, 1210.97, 1210.97, 1210.97, 1.21]
    """
    if not (found := readings(text)):
        raise Unreadable(f"{quoted(text)} is not a number. Write it like 1210.97.")
    if len(found) > 1 and "," in text and not mark:
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise Unreadable(f"Does {quoted(text)} mean {whole} or {decimal}? Type the one that you mean.")
    number = found[mark or "."] if len(found) > 1 and "," in text else next(iter(found.values()))
    if abs(number.adjusted()) > 300:
        raise Unreadable(f"{quoted(text)} is out of range. Keep the power of ten between −300 and 300.")
    return number


def exact(number: Any) -> Fraction:
    """The decimal that an author meant by a float, without the stray digits of binary arithmetic."""
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    return Fraction(int(number)) if abs(number) < 2**53 and number % 1 == 0 else Fraction(f"{number:.15g}")


def as_decimal(number: Fraction) -> Decimal:
    return _SHOWN.divide(number.numerator, number.denominator).normalize(_SHOWN)


def plain(number: float | Fraction) -> str:
    """A number as a student would type it: every digit of an exact one, and twelve of a float."""
    if not isinstance(number, Fraction):
        return f"{number + 0.0:.12g}"
    decimal = as_decimal(number)
    return f"{decimal:f}" if -5 <= decimal.adjusted() < 16 else f"{decimal:e}".replace("e+", "e")


def unit_of_digit(number: Fraction, digit: int) -> Fraction:
    """What 1 is worth in this significant digit of the number."""
    return Fraction(10) ** (as_decimal(number).adjusted() + 1 - digit) if number else Fraction(0)


def last_unit(typed: Decimal) -> Fraction:
    """What 1 is worth in the last digit typed."""
    return Fraction(10) ** int(typed.as_tuple().exponent)


def last_significant_unit(typed: Decimal) -> Fraction:
    """The same, but the zeros that end a whole number may only be holding places."""
    return last_unit(typed if last_unit(typed) < 1 else typed.normalize(_SHOWN))


def count_digits(typed: Decimal) -> int:
    return len(typed.as_tuple().digits)
