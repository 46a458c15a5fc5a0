"""Give a column of text cells its type. One that cannot be typed safely stays text, with a note."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from ..base.notes import listed
from .grid import Ambiguous
from .values import (
    ALWAYS_MISSING,
    DURATION,
    MISSING_NUMBER,
    SHORT_YEAR,
    day_orders,
    is_date,
    is_value,
    read_dates,
    read_number,
)

_THREE_DECIMALS = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}\.\d{3})")
_MOST_LEVELS = 10_000


class TextColumn:
    """Each distinct cell is read once, and the results are spread over the rows."""

    def __init__(self, name: str, cells: Sequence[str], lines: Sequence[int], missing: Collection[str]) -> None:
        self.name, self.lines, self.missing, self.notes = name, lines, missing, list[str]()
        self._codes, distinct = pd.factorize(np.asarray(cells, dtype=object))
        self.distinct: list[str] = list(map(str.strip, distinct))
        self._is_present = np.array([c.lower() not in MISSING_NUMBER and c not in missing for c in self.distinct])
        self.present = [cell for cell, is_present in zip(self.distinct, self._is_present, strict=True) if is_present]
        self.absent = [cell for cell, is_present in zip(self.distinct, self._is_present, strict=True) if not is_present]

    @cached_property
    def numbers(self) -> dict[str, Any]:
        """The present cells under each decimal mark that suits them all; empty if they are not all numbers."""
        with suppress(ValueError):  # Most columns are plain, and numpy reads those far faster.
            plain, joined = np.array(self.present, dtype=float), "".join(self.present)
            if "_" not in joined and ("." not in joined or not all(map(_THREE_DECIMALS.fullmatch, self.present))):
                return dict.fromkeys("." if "." in joined else ".,", plain)
        readings = [reading for reading, _ in takewhile(lambda found: found[0], map(read_number, self.present))]
        marks = [mark for mark in ".," if len(readings) == len(self.present) and all(mark in r for r in readings)]
        return {mark: np.array([reading[mark] for reading in readings]) for mark in marks}

    def typed(self, decimal: str | None, separator: str, dayfirst: bool | None) -> pd.Series:
        """`decimal` is the mark that the rest of the file uses, if any column shows it."""
        if not self.present and any(c.lower() not in ALWAYS_MISSING and c.isalpha() for c in self.absent):
            return self._as_levels()
        if self.numbers:
            return self._as_numbers(decimal, separator)
        if all(map(is_date, self.present)):
            return self._as_dates(dayfirst)
        if all(map(DURATION.fullmatch, self.present)):
            return self._spread(pd.to_timedelta(self.present))
        if all(cell.lower() in ("true", "false") for cell in self.present):
            flags = self._spread(pd.array([cell.lower() == "true" for cell in self.present], dtype="boolean"))
            return flags if flags.hasnans else flags.astype(bool)
        sample = self.present[:200]
        if 2 * sum(map(is_value, sample)) < len(sample):
            return self._as_levels()
        if word := next((cell for cell in self.present if not is_value(cell)), None):
            return self._stays_text(word, f"is no number or date. If it means missing, give missing={[word]!r}.")
        marks = next((found for cell in self.present if len(found := read_number(cell)[0]) == 1), ".,")
        odd = next((cell for cell in self.present if not set(marks) & set(read_number(cell)[0])), self.present[0])
        return self._stays_text(odd, "is not written like the other values.")

    def as_written(self) -> pd.Series:
        return self._words([None if not cell or cell in self.missing else cell for cell in self.distinct])

    def _words(self, words: list[str | None]) -> pd.Series:
        return pd.Series(pd.Series(words).array.take(self._codes))

    def _where(self, cell: str) -> str:
        line = self.lines[int(np.argmax(self._codes == self.distinct.index(cell)))]
        return f"Line {line}, column {self.name!r}: {cell if len(cell) < 60 else cell[:57] + '…'!r}"

    def _stays_text(self, cell: str, problem: str) -> pd.Series:
        self.notes.append(f"{self._where(cell)} {problem} The column was left as text.")
        return self._as_levels()

    def _spread(self, values: Any) -> pd.Series:
        if unusual := [c for c in self.absent if c.lower() not in ALWAYS_MISSING and c not in self.missing]:
            self.notes.append(f"In {self.name!r}, {listed(unusual)} was read as missing.")
        places = np.where(self._is_present, self._is_present.cumsum() - 1, -1)[self._codes]
        return pd.Series(values).reindex(places).reset_index(drop=True)

    def _as_levels(self) -> pd.Series:
        words, spelling = list(self.distinct), dict[str, str]()
        if len(words) <= _MOST_LEVELS:
            for _, cell in sorted(zip(-np.bincount(self._codes), words, strict=True)):
                spelling.setdefault(_folded(cell), cell)
            words = [spelling[_folded(cell)] for cell in words]
        gone = {cell for cell in self.absent if cell.lower() in ALWAYS_MISSING or cell in self.missing}
        if merged := [
            pair for pair in zip(self.distinct, words, strict=True) if pair[0] != pair[1] and pair[0] not in gone
        ]:
            self.notes.append(f"In {self.name!r}, spellings such as {listed(merged[0])} were merged.")
        if "NA" in gone and self.present and all(len(cell) == 2 and cell.isupper() for cell in self.present):
            self.notes.append(f"In {self.name!r}, NA was read as missing. If it is a code, give text={[self.name]!r}.")
        return self._words([None if cell in gone else word for cell, word in zip(self.distinct, words, strict=True)])

    def _as_numbers(self, decimal: str | None, separator: str) -> pd.Series:
        mark = decimal if decimal in self.numbers else next(iter(self.numbers))
        values = self.numbers[mark]
        if not decimal and len(unsure := np.flatnonzero(values != self.numbers.get(",", values))):
            cell = self.present[unsure[0]]
            if "," in cell or separator == ";":
                readings = " or ".join(f"{self.numbers[mark][unsure[0]]:.12g}" for mark in ".,")
                raise Ambiguous(f"{self._where(cell)} could mean {readings}.", "decimal", ".,")
            if separator in ("\t", "|"):
                self.notes.append(f"In {self.name!r}, {cell} was read as a decimal. For thousands give decimal=','.")
        units = {read_number(cell)[1]: cell for cell in self.present if not (cell[0].isdigit() and cell[-1].isdigit())}
        if len(signs := [unit for unit in units if unit]) > 1:
            return self._stays_text(units[signs[1]], f"is in other units than {units[signs[0]]!r}.")
        if signs == ["%"]:
            if bare := [cell for cell, value in zip(self.present, values, strict=True) if value and "%" not in cell]:
                return self._stays_text(bare[0], "has no % sign, unlike others.")
            self.notes.append(f"{self.name!r} was read in per cent: 12% is 12.")
        if re.search(f"[{mark}eEiI]", "".join(self.present)) or not self.present or (values % 1).any():
            return self._spread(values)
        # An id that a float would round stays text.
        return self.as_written() if np.abs(values).max() >= 2**53 else self._spread(values.astype("int64"))

    def _as_dates(self, dayfirst: bool | None) -> pd.Series:
        with suppress(ValueError):  # The usual spelling needs no closer look.
            if all(cell[4:5] == "-" and cell[:4].isdigit() for cell in self.present):
                return self._spread(pd.to_datetime(self.present, format="ISO8601", utc=True).tz_localize(None))
        if len(orders := day_orders(self.present)) != 1:
            unsure = next(cell for cell in self.present if day_orders([cell]) != {False})
            if not orders:
                return self._stays_text(unsure, "is no date, or has its day and month in another order than the rest.")
            if dayfirst is None:
                raise Ambiguous(f"{self._where(unsure)} could be day/month or month/day.", "dayfirst", (True, False))
        if (dates := read_dates(self.present, orders.pop() if len(orders) == 1 else bool(dayfirst))).hasnans:
            return self._stays_text(self.present[dates.isna().argmax()], "is not a date.")
        if SHORT_YEAR.match(self.present[0]):
            self.notes.append(
                f"The two-digit years of {self.name!r} run from {dates.min().year} to {dates.max().year}."
            )
        return self._spread(dates)


def _folded(cell: str) -> str:
    """Codes made of one letter, such as the genotypes AA, Aa and aa, keep their case."""
    folded = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return cell if len(set(folded)) == 1 and folded not in ("m", "f", "y", "n") else folded
