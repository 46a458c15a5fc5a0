"""Small files of the kinds that classes bring, and the remedies that their messages offer."""

import ast
import datetime
import os
import re
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata

import nlwidgets as nl

from .test_read_table import CLEAN, assert_clean, read

pytestmark = pytest.mark.filterwarnings("ignore::nlwidgets.FitWarning")
STAMP, NAN = pd.Timestamp, np.nan
PROSE = """A study of growth
Data:  1 Response (y)
  1 Predictor (x)\n  3 Observations\n\n  b1 =  1  100  2.1E+02  1.2E+01
  b2 =  1  0.75  5.4E-01  1.0E-01\n\nNumber of Observations:  3\n\nData:  y  x\n  109  1\n  149E0  2\n  191  5\n"""
FILES = [
    ("year\tpop births\n1950\t100\t21\n1951\t110\t23\n", {"year": [1950, 1951], "pop": [100, 110], "births": [21, 23]}),
    (
        'a\tb c\tname\n1  2 3.\t"x y"\n4  ? 6.\t"z"\n',
        {"a": [1, 4], "b": [2, NAN], "c": [3.0, 6.0], "name": ["x y", "z"]},
    ),
    ("site soil\nnorth clay\nsouth sand\n", {"site": ["north", "south"], "soil": ["clay", "sand"]}),
    ("name\nAda Byron\nAlan Turing\n", {"name": ["Ada Byron", "Alan Turing"]}),
    ("plot\ty\nPlot 1\t5\nPlot 2\t6\n", {"plot": ["Plot 1", "Plot 2"], "y": [5, 6]}),
    ("plot,kind\nPlot 1 a,x\nPlot 2 b,y\n", {"plot": ["Plot 1 a", "Plot 2 b"], "kind": ["x", "y"]}),
    ("a,on 1 x,5\na,on 1 x,4\n", {"V1": ["a", "a"], "V2": ["on 1 x", "on 1 x"], "V3": [5, 4]}),
    ("'x' 'y'\n1 2\n", {"x": [1], "y": [2]}),
    ("Survey, 2024\n\ng,x,y\na,1,2\nb,3,4\n", {"g": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
    ("Title\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
    (",x\n0,1.5\n1,2.5\n", {"column 1": [0, 1], "x": [1.5, 2.5]}),
    (
        "d,y\n1/15/70,1\n15 Jan 76,2\n1/15/24,3\n",
        {"d": [*map(STAMP, ["1970-01-15", "1976-01-15", "2024-01-15"])], "y": [1, 2, 3]},
    ),
    ("a;b\né;1\nè;22\n".encode("cp1252"), {"a": ["é", "è"], "b": [1, 22]}),
    ("a;b\nµ±€;1\n©°²;22\n", {"a": ["µ±€", "©°²"], "b": [1, 22]}),
    ("a;b\né;1\nè;22\n".encode("utf-16-le"), {"a": ["é", "è"], "b": [1, 22]}),
    (PROSE, {"y": [109.0, 149.0, 191.0], "x": [1, 2, 5]}),
    ('"g";"n"\n"1";"A";5\n', {"row": [1], "g": ["A"], "n": [5]}),
    ("Country,1960,1961,\nPeru,1,2,\nChad,3,4,\n", {"Country": ["Peru", "Chad"], "1960": [1, 3], "1961": [2, 4]}),
    ("x,y\nlost,5\n1,6\n2,7\n", {"x": ["lost", "1", "2"], "y": [5, 6, 7]}),
    ("x,y\n1,5\n***,6\n2,7\n", {"x": [1, NAN, 2], "y": [5, 6, 7]}),
    ("g,y\na,1\nb,3\nMean,2\nSD,1.4\n", {"g": ["a", "b"], "y": [1, 3]}),
    ("g,y\na,1\nSubtotal,1\nb,3\nTotal,4\n", {"g": ["a", "b"], "y": [1, 3]}),
    ("state,y\nNY,1\nSD,3\n", {"state": ["NY", "SD"], "y": [1, 3]}),
    ("g,y\naverage,1\ngood,2\naverage,3\n", {"g": ["average", "good", "average"], "y": [1, 2, 3]}),
    ("t,h\n(s),(m)\n1,2\n3,4\n", {"t": [1, 3], "h": [2, 4]}),
    ("```\ng,t,h\n,-,-\na,１．５,2\nb,3,4\n```\n", {"g": ["a", "b"], "t": [1.5, 3], "h": [2, 4]}),
    ("t,y\n1:30:00,1\n26:00:00,2\n", {"t": pd.to_timedelta(["90min", "26h"]), "y": [1, 2]}),
]


@pytest.mark.parametrize(("content", "expected"), FILES, ids=range(len(FILES)))
def test_an_odd_file(content, expected):
    pd.testing.assert_frame_equal(read(content), pd.DataFrame(expected))


def test_options_keep_every_row_and_cell():
    assert len(read("NA,1\n3,4\n5,6\n7,8\n", header=False)) == 4
    assert read("iso,y\nNA,1\nna,2\nFR,3\n", text=["iso"])["iso"].tolist() == ["NA", "na", "FR"]


@pytest.mark.parametrize(
    ("usual", "odd"),
    [("4", "rotary"), ("4", "4+"), ("18.00", "18.00.00"), ("2024-02-03", "2024-02-30"), ("1,5", "2.5"), ("$4", "€5")],
)
def test_one_odd_cell_leaves_its_column_as_text_with_a_note(usual, odd):
    with pytest.warns(nl.FitWarning, match=f"Line 4, column 'x': '{re.escape(odd)}'.*left as text"):
        table = read(f"x;y\n{usual};1\n{usual};2\n{odd};3\n{usual};4\n")
    assert table.to_dict("list") == {"x": [usual, usual, odd, usual], "y": [1, 2, 3, 4]}


def test_a_model_names_the_odd_cell():
    with pytest.raises(nl.InputError, match="'rotary'"):
        nl.Linear("x").fit(read("x,y\n4,1\n6,2\nrotary,3\n8,4\n"), "y")


@pytest.mark.parametrize(
    "content",
    [
        "x;y\n1.234;5\n2.500;6\n",
        "x\ty\n1.234\t5\n2.500\t6\n",
        'x,y\n"1,234",5\n"2,500",6\n',
        "x,y\n01/02/2024,5\n03/02/2024,6\n",
        "x,y\n1,5\n2,6\nlost,7\n",
        "length,time\nmetres,seconds\n1,5\n2,6\n",
        "x,1,2\nfoo,5,6\nbar,7,8\n",
        "iso,y\nNA,1\nFR,2\n",
    ],
)
def test_every_remedy_offered_works(content):
    def messages(**options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                assert len(read(content, **options)) >= 2
            except nl.InputError as error:
                return [str(error)]
        return [str(warning.message) for warning in caught]

    (complaint,) = messages()
    remedies = re.findall(r"(\w+)=(\[.*?\]|'.'|\w+)", complaint)
    assert remedies
    for option, value in remedies:
        assert not any("=" in message for message in messages(**{option: ast.literal_eval(value)}))


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_workbook_s_percentages_merged_labels_and_durations():
    hours = [datetime.timedelta(hours=count) for count in (1, 2, 30)]
    book = workbook([["g", "share", "time"], *zip(["a", None, None], [0.12, 0.07, 0.01234], hours, strict=True)])
    book.active.merge_cells("A2:A4")
    for row in (2, 3, 4):
        book.active.cell(row, 2).number_format = "0%"
    book.save("book.xlsx")
    assert nl.read_table("book.xlsx").to_dict("list") == {"g": ["a"] * 3, "share": [12, 7, 1.234], "time": hours}


def test_a_formula_with_no_stored_value_is_named():
    workbook([["x", "y"], [1, "=A2*2"], [2, "=A3*2"]]).save("book.xlsx")
    with pytest.raises(nl.InputError, match="B2 holds a formula"):
        nl.read_table("book.xlsx")


def test_an_ods_workbook_parquet_and_rds():
    CLEAN.to_excel("book.ods", index=False)
    assert_clean(nl.read_table("book.ods"))
    CLEAN.to_parquet("table.parquet")
    assert_clean(nl.read_table("table.parquet"))
    rdata.write_rds("table.rds", CLEAN[["größe", "count"]])
    np.testing.assert_array_equal(nl.read_table("table.rds").to_numpy(float), CLEAN[["größe", "count"]])


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_value_labels_become_levels_in_their_own_order(kind):
    labels = {"dose": {1: "low", 2: "high"}, "age": {99: "refused"}}
    table = pd.DataFrame({"dose": [2, 1, 2], "age": [30, 99, 41]})
    getattr(pyreadstat, f"write_{kind}")(table, f"table.{kind}", variable_value_labels=labels)
    with pytest.warns(nl.FitWarning, match="'age' keeps its numbers.*refused"):
        found = nl.read_table(f"table.{kind}")
    assert found.to_dict("list") == {"dose": ["high", "low", "high"], "age": [30, 99, 41]}
    assert list(found["dose"].cat.categories) == ["low", "high"]


@pytest.mark.parametrize(
    ("name", "shape", "first"),
    [
        ("islr_Auto.data", (397, 9), "mpg"),
        ("ros_births.txt", (79, 3), "year"),
        ("reth_UCBadmit.csv", (12, 6), "row"),
        ("nist_Thurber.dat", (37, 2), "y"),
        ("nist_BoxBOD.dat", (6, 2), "y"),
        ("haven_iris.dta", (150, 5), "sepallength"),
        ("haven_iris.sav", (150, 5), "Sepal.Length"),
        ("haven_iris.sas7bdat", (150, 5), "Sepal_Length"),
        ("noaa_co2_mm_mlo.csv", (790, 8), "year"),
        ("noaa_co2_mm_mlo.txt", (752, 8), "V1"),
        ("rd_Cars93.csv", (91, 28), "column 1"),
    ],
)
def test_a_public_file(name, shape, first):
    if not (path := Path(os.environ.get("NLWIDGETS_DATA", ""), "files", name)).is_file():
        pytest.skip(f"needs files/{name} in the folder that NLWIDGETS_DATA names")
    table = nl.read_table(path)
    assert (table.shape, table.columns[0]) == (shape, first)
    assert table[first].dtype.kind in "if"
