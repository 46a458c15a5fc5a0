"""Recognise numbers, dates and missing values as people spell them."""

import datetime
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from ..base.numerals import PLAIN_CHARACTERS, readings

ALWAYS_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "<na>"})
MISSING_NUMBER = ALWAYS_MISSING | {
    *("-", "--", "---", "–", "—", ".", "..", "...", "?", "*", "**", "***", "****", "*****", "none", "nil", "missing"),
    *("unknown", "nat", "n.a.", "n.a", "nd", "n.d.", "#na", "#div/0!", "#value!", "#num!", "#null!", "#ref!"),
    *("#name?", "#nv", "\\n"),
}
DURATION = re.compile(r"(-?\d+ days? \+?)?\d+:[0-5]\d:[0-5]\d(\.\d+)?")
SHORT_YEAR = re.compile(r"^(\D*\d{1,2}\D+(?:\d{1,2}\D)?)(?<![:T])(\d\d)(?=$|[T ,])")

_UNIT = r"(?:[$€£¥₹%]|USD|EUR|GBP|CHF)"
_DRESSED = re.compile(rf"(\()?([+-]?)\s*({_UNIT}?)\s*([+-]?[\d.,][\d.,' ]*?(?:[eE][+-]?\d+)?)(-?)\s*({_UNIT}?)(?(1)\))")
_DATE_LIKE = re.compile(
    r"(?:\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{4}-\d\d"
    r"|(?:[a-z]+,? )?(?:\d{1,2}(?:st|nd|rd|th)?[-. ]+[a-z]{3,9}|[a-z]{3,9}\.? \d{1,2}(?:st|nd|rd|th)?)[-., ]+\d{2,4})"
    r"(?:[T ,]+\d{1,2}:\d\d.*)?",
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{2}|\d{4})\b")


@lru_cache(maxsize=4096)
def read_number(text: str) -> tuple[dict[str, float], str]:
    """The number under each decimal mark that could be meant, and any currency or percent sign."""
    if re.fullmatch(r"[+-]?inf(inity)?", text, re.IGNORECASE | re.ASCII):
        return dict.fromkeys(".,", float(text)), ""
    if len(text) > 60 or not (match := _DRESSED.fullmatch(text.translate(PLAIN_CHARACTERS))):
        return {}, ""
    bracket, sign, before, digits, minus_after, after = match.groups()
    factor = -1 if bracket or sign == "-" or minus_after else 1
    return {mark: factor * float(value) for mark, value in readings(digits).items()}, before + after


def is_date(text: str) -> bool:
    return len(text) < 60 and bool(_DATE_LIKE.fullmatch(text))


@lru_cache(maxsize=65536)
def is_value(text: str) -> bool:
    """Whether a cell holds a number, a date or a duration."""
    return bool(read_number(text.strip())[0] or DURATION.fullmatch(text)) or is_date(text.strip())


def is_word(text: str) -> bool:
    return text.lower() not in MISSING_NUMBER and not is_value(text)


def day_orders(texts: Sequence[str]) -> set[bool]:
    """The values of `dayfirst` that suit every date. Both, if the dates read two ways."""
    pairs = [(int(match[1]), int(match[2])) for text in texts if (match := _NUMERIC_DATE.match(text))]
    if all(first == second for first, second in pairs):
        return {False}
    return {dayfirst for dayfirst in (False, True) if all(pair[dayfirst] <= 12 for pair in pairs)}


def read_dates(texts: Sequence[str], dayfirst: bool) -> pd.DatetimeIndex:
    """NaT where a text is no date. A two-digit year is at most ten years ahead. Times with a zone are given in UTC."""
    latest = datetime.date.today().year + 10
    whole = (
        SHORT_YEAR.sub(lambda found: f"{found[1]}{latest - (latest - int(found[2])) % 100}", text) for text in texts
    )
    # pandas would apply dayfirst to 2024-03-04 too, so put the other dates in that order beforehand.
    swapped = [_NUMERIC_DATE.sub(r"\2/\1/\3" if dayfirst else r"\1/\2/\3", text) for text in whole]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return pd.to_datetime(swapped, format="mixed", errors="coerce", utc=True).tz_localize(None)
