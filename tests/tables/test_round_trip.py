"""Random tables, written in every layout, come back as they were: by rows, and in bulk."""

import csv
import warnings
from random import Random

import numpy as np
import pandas as pd
import pytest

import nlwidgets as nl
from nlwidgets.tables import reader

from .test_read_table import read

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
WORDS = ["north", "São Paulo", "a, b", "x;y", 'say "no"', "Plot 7", "Køge", "O'Brien"]


def random_table(random, rows):
    def gappy(make):
        return [make() if row < 2 or random.random() > 0.1 else None for row in range(rows)]

    makers = {
        "count": lambda: [random.randint(-50, 5000) for _ in range(rows)],
        "größe": lambda: gappy(lambda: round(random.gauss(0, 100), 2)),
        "tiny": lambda: gappy(lambda: random.random() * 10 ** random.randint(-20, 20)),
        "home town": lambda: gappy(lambda: random.choice(WORDS)),
        "day": lambda: pd.to_datetime(["2024-01-25", *gappy(lambda: f"2023-{random.randint(1, 12):02}-07")[1:]]),
        "smokes": lambda: [random.random() < 0.5 for _ in range(rows)],
    }
    names = random.sample(list(makers), random.randint(1, len(makers)))
    names.insert(random.randint(0, len(names)), "y")
    return pd.DataFrame({name: makers.get(name, lambda: np.arange(rows) + 0.25)() for name in names})


def written(random, table):
    separator, decimal = random.choice([",.", ";,", ";.", "\t.", "\t,", "|.", " ."])
    text = table.to_csv(
        index=False,
        sep=separator,
        decimal=decimal,
        na_rep=random.choice(["NA", "n/a"] + [""] * (separator != " ")),
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        date_format=random.choice(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%Y"]),
    )
    above = random.choice(["", "", "Growth\n", "Survey of sites, 2024\n\n", "# exported; today\n#\n"])
    below = random.choice(["", "", "\n\n", "\nSource: our own survey of these seven or eight sites\n"])
    lines = (above + text + below).replace("\n", random.choice(["\n", "\r\n", "\r"]))
    return lines.encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def assert_same(found, table):
    dates = {"day": table["day"].dtype} if "day" in table else {}
    pd.testing.assert_frame_equal(found.astype(dates), table, check_exact=True)


@pytest.mark.parametrize("batch", range(4))
def test_text_files(batch):
    for seed in range(60 * batch, 60 * batch + 60):
        random = Random(seed)
        table = random_table(random, random.choice([2, 3, 8, 40]))
        content = written(random, table)
        try:
            assert_same(read(content), table)
        except (AssertionError, nl.InputError, KeyError) as error:
            raise AssertionError(content[:400]) from error


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_workbooks(ending):
    for seed in range(8):
        random = Random(seed)
        table = random_table(random, 6).drop(columns="tiny", errors="ignore")
        table.to_excel(f"book.{ending}", index=False, startrow=random.randint(0, 3), startcol=random.randint(0, 2))
        assert_same(nl.read_table(f"book.{ending}"), table)


def test_a_long_file_reads_in_bulk_as_it_does_by_rows(monkeypatch):
    def outcome(content):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                return read(content).to_csv(float_format="%.11g"), sorted(str(note.message) for note in caught)
            except nl.InputError as error:
                return str(error)

    taken, bulk = [], reader.bulk_columns
    monkeypatch.setattr(reader, "SAMPLE_ROWS", 30)
    flaws = ["", "", "", "Subtotal,1,2", "7", "1,2,3,4,5,6,7,8,9", ",,", "# pause", '"open']
    for seed in range(80):
        random = Random(seed)
        content = written(random, random_table(random, 60))
        if (flaw := random.choice(flaws)) and b"\0" not in content:
            lines = content.splitlines()
            content = b"\n".join([*lines[:50], flaw.encode(), *lines[50:]])
        monkeypatch.setattr(reader, "bulk_columns", lambda *given: taken.append(found := bulk(*given)) or found)
        quick = outcome(content)
        monkeypatch.setattr(reader, "bulk_columns", lambda *_: None)
        assert quick == outcome(content), seed
    assert sum(found is not None for found in taken) >= 10
