"""Give each column of text cells its type, or say why that cannot be done safely."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError
from .values import ALWAYS_MISSING, MISSING_NUMBER, day_orders, is_date, is_value, read_dates, read_number

_THREE_DECIMALS = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}\.\d{3})")
_MOSTLY = 0.8


@dataclass
class TextColumn:
    name: str
    cells: Sequence[str]
    lines: Sequence[int]
    missing: Collection[str]
    notes: list[str] = field(default_factory=list)

    @cached_property
    def present(self) -> list[str]:
        """The distinct cells that are not words for missing, in order of appearance."""
        return [c for c in dict.fromkeys(self.cells) if c.lower() not in MISSING_NUMBER and c not in self.missing]

    @cached_property
    def numbers(self) -> dict[str, Any]:
        """The present cells under each decimal mark that suits them all; empty if they are not all numbers."""
        try:  # Most columns are plain, and numpy reads those far faster.
            plain = np.array(self.present, dtype=float)
            if "_" not in "".join(self.present) and not all(map(_THREE_DECIMALS.fullmatch, self.present)):
                return {".": plain}
            if not re.search("[._]", "".join(self.present)):
                return dict.fromkeys(".,", plain)
        except ValueError:
            pass
        readings = [reading for reading, _ in takewhile(lambda found: found[0], map(read_number, self.present))]
        marks = [mark for mark in ".," if len(readings) == len(self.present) and all(mark in r for r in readings)]
        return {mark: np.array([reading[mark] for reading in readings]) for mark in marks}

    def refuse(self, cell: str, problem: str) -> InputError:
        shown = cell if len(cell) < 60 else cell[:57] + "…"
        return InputError(f"Line {self.lines[self.cells.index(cell)]}, column {self.name!r}: {shown!r} {problem}")

    def typed(self, decimal: str | None, separator: str, dayfirst: bool | None) -> Any:
        """`decimal` is the mark that the rest of the file uses, if any column shows it."""
        if not self.present and any(c.lower() not in ALWAYS_MISSING and c.isalpha() for c in set(self.cells)):
            return self.as_text()
        if self.numbers:
            return self._as_numbers(decimal, separator)
        if all(map(is_date, self.present)) and not (dates := self._as_dates(dayfirst)).isna().all():
            return dates
        if {cell.lower() for cell in self.present} <= {"true", "false"}:
            flags = self._spread(pd.array([cell.lower() == "true" for cell in self.present], dtype="boolean"))
            return flags if flags.hasnans else flags.astype(bool)
        self._refuse_if_mostly_values()
        return self.as_text()

    def as_text(self) -> Any:
        counts = Counter(self.cells)
        spelling: dict[str, str] = {}
        for cell, _ in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            spelling.setdefault(_folded(cell), cell)
        words = {c: spelling[_folded(c)] for c in counts if c.lower() not in ALWAYS_MISSING and c not in self.missing}
        if changed := [cell for cell, word in words.items() if cell != word]:
            self.notes.append(
                f"In {self.name!r}, spellings that differ only in case or spacing were merged, such as "
                f"{changed[0]!r} and {words[changed[0]]!r}."
            )
        return pd.Series([words.get(cell) for cell in self.cells])

    def _spread(self, values: Any) -> Any:
        """Values for the present cells, laid out over all the rows."""
        return pd.Series(values, index=pd.Index(self.present, dtype=object)).reindex(self.cells).reset_index(drop=True)

    def _as_numbers(self, decimal: str | None, separator: str) -> Any:
        values = self.numbers.get(decimal or ".", next(iter(self.numbers.values())))
        if (
            len(self.numbers) == 2
            and decimal is None
            and len(unsure := np.flatnonzero(self.numbers["."] != self.numbers[","]))
        ):
            cell = self.present[unsure[0]]
            readings = " or ".join(f"{self.numbers[mark][unsure[0]]:.12g}" for mark in ".,")
            if "," in cell or separator == ";":
                raise self.refuse(cell, f"could mean {readings}. Give decimal='.' or decimal=','.")
            if separator in ("\t", "|"):
                self.notes.append(
                    f"In {self.name!r}, {cell} was read with a decimal point. For thousands give decimal=','."
                )
        units = {read_number(cell)[1]: cell for cell in self.present if not (cell[0].isdigit() and cell[-1].isdigit())}
        if len(signs := [unit for unit in units if unit]) > 1:
            raise self.refuse(units[signs[1]], f"is in other units than {units[signs[0]]!r}. Use one unit.")
        if signs == ["%"]:
            if bare := [cell for cell in self.present if "%" not in cell and values[self.present.index(cell)]]:
                raise self.refuse(bare[0], "has no % sign, unlike others. Write them all alike.")
            self.notes.append(f"{self.name!r} was read in per cent: 12% is 12.")
        column = self._spread(values)
        mark = decimal if decimal in self.numbers else next(iter(self.numbers))
        has_fraction = re.search(f"[{mark}eE]", "".join(self.present))
        is_whole = not column.hasnans and not has_fraction and (values == values.round()).all()
        if is_whole and len(values) and np.abs(values).max() > 2**53:
            return self.as_text() if np.isfinite(values).all() else column  # An id that a float would round.
        return column.astype("int64") if is_whole else column

    def _as_dates(self, dayfirst: bool | None) -> Any:
        orders = day_orders(self.present)
        if len(orders) != 1 and dayfirst is None:
            unsure = next(cell for cell in self.present if day_orders([cell]) != {False})
            if orders:
                raise self.refuse(unsure, "could be day/month or month/day. Give dayfirst=True or dayfirst=False.")
            raise self.refuse(unsure, "has its day and month in another order than other dates. Write them all alike.")
        dates = read_dates(self.present, orders.pop() if len(orders) == 1 else bool(dayfirst))
        if dates.hasnans and not dates.isna().all():
            raise self.refuse(self.present[dates.isna().argmax()], "is not a date. Correct it.")
        return self._spread(dates)

    def _refuse_if_mostly_values(self) -> None:
        counts = Counter(self.cells)
        if not any(map(is_value, self.present[:50])):
            return
        words = [cell for cell in self.present if not is_value(cell)]
        remedy = f"Correct it, or give missing=[…] for words that mean missing, or text=[{self.name!r}]."
        share = 1 - sum(counts[word] for word in words) / sum(counts[cell] for cell in self.present)
        if not words:
            first = read_number(next((c for c in self.present if len(read_number(c)[0]) == 1), self.present[0]))[0]
            odd = next((c for c in self.present if not first.keys() & read_number(c)[0].keys()), self.present[0])
            raise self.refuse(odd, f"is not written like the column's other values. {remedy}")
        if share >= _MOSTLY or (share > 0.5 and len(words) == 1):
            raise self.refuse(words[0], f"is not a number or date, unlike most of the column. {remedy}")


def _folded(cell: str) -> str:
    """Codes made of one letter, such as the genotypes AA, Aa and aa, keep their case."""
    folded = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return cell if len(set(folded)) == 1 and folded not in ("m", "f", "y", "n") else folded
