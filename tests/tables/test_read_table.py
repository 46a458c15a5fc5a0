import csv
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlwidgets as nl

CLEAN = pd.DataFrame(
    {
        "größe": [1.5, 1210.97, np.nan, -4.25],
        "count": [3, 1200, 7, 12],
        "site": ["São Paulo", "Lyon", "Lyon", "Køge"],
        "day": pd.to_datetime(["2024-01-05", "2024-02-13", "2024-03-01", "2024-12-31"]),
    }
)
PLAIN = CLEAN.to_csv(index=False)
GERMAN = CLEAN.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
SAVED = {
    "plain": PLAIN,
    "tabs": CLEAN.to_csv(index=False, sep="\t", na_rep="NA"),
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1210,97", "1.210,97").replace("1200", "1.200"),
    "quoted thousands": PLAIN.replace("1210.97", '"1,210.97"').replace("1200", '"1,200"'),
    "all quoted": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL, na_rep="n/a"),
    "blanks": CLEAN.to_csv(index=False, sep=" ", na_rep="?").replace(" 2024", "    2024"),
    "declared separator": "sep=;\n" + GERMAN,
    "title": "Survey of sites, 2024\n\n" + PLAIN,
    "padded title and footnote": "Survey;;;\n;;;\n" + GERMAN + ";;;\nSource: our own;;;\n",
    "comments": "# exported today\n" + PLAIN,
    "empty rows and columns": "".join(f",{line},,,\n,,\n" for line in PLAIN.splitlines()),
    "totals": PLAIN + "Total,1222,,\n",
    "header again": PLAIN.replace("\n-4", "\n" + PLAIN.split()[0] + "\n-4"),
    "spaces": PLAIN.replace(",", " , "),
    "windows lines": PLAIN.replace("\n", "\r\n"),
    "old mac lines": PLAIN.replace("\n", "\r"),
    "american dates": CLEAN.to_csv(index=False, date_format="%m/%d/%y"),
    "dates in words": CLEAN.to_csv(index=False, date_format="%d %b %Y"),
    "true minus and other case": PLAIN.replace("-4", "−4").replace("7,Lyon,2024-03", "7,lyon,2024-03"),
}


def read(content, **options):
    path = Path("table.csv")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return nl.read_table(path, **options)


def assert_clean(table):
    pd.testing.assert_frame_equal(table.astype({"day": CLEAN["day"].dtype}), CLEAN)


@pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it(way):
    assert_clean(read(SAVED[way]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert_clean(read(GERMAN.encode(encoding)))


def test_a_workbook_with_a_cover_sheet_and_a_title():
    with pd.ExcelWriter("book.xlsx") as writer:
        pd.DataFrame({"Read me": ["See the next sheet"]}).to_excel(writer, sheet_name="Cover", index=False)
        CLEAN.to_excel(writer, sheet_name="Data", index=False, startrow=3, startcol=2)
        writer.sheets["Data"]["A1"] = "Survey"
    with pytest.warns(nl.FitWarning, match="sheet 'Data'"):
        assert_clean(nl.read_table("book.xlsx"))
    with pytest.raises(ValueError, match="'Cover', 'Data'"):
        nl.read_table("book.xlsx", sheet="Other")


def test_a_workbook_with_a_stray_far_cell_is_read_without_filling_the_gap():
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1.234, 2], [3.456, 4]):
        book.active.append(row)
    book.active["XFD200000"] = " "
    book.save("book.xlsx")
    assert nl.read_table("book.xlsx").to_dict("list") == {"x": [1.234, 3.456], "y": [2, 4]}


@pytest.mark.parametrize(
    ("content", "cause", "options", "expected"),
    [
        ("x;y\n1.234;5\n2.500;6\n", r"Line 2.*'1.234' could mean 1.234 or 1234", {"decimal": ","}, [1234, 2500]),
        ('x,y\n"1,234",5\n"2,500",6\n', "could mean 1234 or 1.234", {"decimal": "."}, [1234, 2500]),
        ("x,y\n01/02/2024,5\n", "day/month", {"dayfirst": True}, [pd.Timestamp("2024-02-01")]),
        ("a,b\nx,y\n1,5\n2,6\n", "Lines 1 and 2", {"header": 2}, [1, 2]),
        ("x,1,2\nfoo,5,6\nbar,7,8\n", "header or the first row", {"header": True}, ["foo", "bar"]),
        (
            "x,y\nМосква и область,1\nКазань,2\n".encode("cp1251"),
            None,
            {"encoding": "cp1251"},
            ["Москва и область", "Казань"],
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(content, cause, options, expected):
    if cause:
        with pytest.raises(ValueError, match=cause):
            read(content)
    assert read(content, **options)["x"].equals(pd.Series(expected, dtype=read(content, **options)["x"].dtype))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 values"),
        ('x,y\n1,"two\n3,four\n5,six\n', "Line 2 opens a quotation"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n9 9 9\n", "Line 3 has 2 values"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        (b"PK\x03\x04 damaged", "not a readable xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_tables_without_a_header_with_row_names_or_of_one_column():
    with pytest.warns(nl.FitWarning, match="no header"):
        assert read("   0   1581\n   1   1477\n").to_dict("list") == {"V1": [0, 1], "V2": [1581, 1477]}
    assert read('"x" "y"\n"a" 1 2\n"b" 3 4\n').to_dict("list") == {"row": ["a", "b"], "x": [1, 3], "y": [2, 4]}
    assert read("x\n1,5\n2,25\n").to_dict("list") == {"x": [1.5, 2.25]}
    assert read("x y\n1,5 2\n2,25 3\n").to_dict("list") == {"x": [1.5, 2.25], "y": [2, 3]}


@given(
    values=st.lists(st.tuples(st.floats(-1e9, 1e9), st.integers(-(10**6), 10**6)), min_size=1, max_size=8),
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", "."), ("|", ".")]),
)
def test_numbers_survive_any_separator(values, style):
    table = pd.DataFrame([*values, (0.25, 1)], columns=["x", "y"])
    pd.testing.assert_frame_equal(
        read(table.to_csv(index=False, sep=style[0], decimal=style[1])), table, check_exact=True
    )


def test_the_heart_failure_file_as_it_circulates(heart):
    model = nl.Linear("age") + nl.Linear("ejection_fraction")
    worded = heart.assign(DEATH_EVENT=heart["DEATH_EVENT"].map({0: "No", 1: "Yes"}))
    for content in (
        worded.to_csv(index=False, sep=";"),
        worded.to_csv(index=False, lineterminator="\n").replace("\n", ",,,,,,,\r\n"),
        worded.rename(columns=str.upper).to_csv(index=False),
    ):
        table = read(content).rename(columns=str.lower)
        assert table.shape == heart.shape
        assert model.fit(table, "death_event").deviance == pytest.approx(327.40152)
