"""Each lesson's R code gives the lesson's own numbers.

Under each R statement that prints, a `#>` line quotes the numbers that matter. R must print them, and so must the
lesson's Python, whose stored output `test_lessons.py` keeps true. A `#>` line without a number is not compared.
"""

import json
import re
import shutil
import subprocess
from decimal import Decimal
from itertools import takewhile
from pathlib import Path

import nbformat
import pytest

import nlwidgets as nl
from nlwidgets.course.copies.lessons import find_notebooks, lesson_folder

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
BUNDLED = ("auto", "wage", "prostate", "bikeshare")
DOWNLOADED = ("colombia", "heart_failure")


def numbers_in(text):
    return [Decimal(found) for found in NUMBER.findall(re.sub("[-−] ?", "-", text))]


def is_among(quoted, numbers):
    """Whether one of `numbers` rounds to `quoted`."""
    half_a_digit = Decimal("0.5").scaleb(quoted.as_tuple().exponent)
    return any(abs(number - quoted) <= half_a_digit for number in numbers)


def r_code(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return "\n".join(re.findall(r"(?ms)^```r\n(.*?)^```", prose))


def printed_by_python(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs)


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """A function that lists where R code and a lesson's printed output disagree. One R process serves every call."""
    if not shutil.which("Rscript"):
        pytest.skip("needs R: put `Rscript` on PATH, with the packages that .ci/run installs")
    folder = tmp_path_factory.mktemp("r")
    command = ["Rscript", Path(__file__).with_name("run_blocks.R"), Path(nl.datasets.__file__).with_name("files")]

    def find(code, python):
        for name in (*BUNDLED, *DOWNLOADED):
            if f'"{name}.csv"' in code:
                getattr(nl.datasets, name)().to_csv(folder / f"{name}.csv", index=False)
        (folder / "block.R").write_text(code, encoding="utf-8")
        print("block.R", file=r.stdin, flush=True)
        answer = json.loads(r.stdout.readline())
        return [answer["error"]] if "error" in answer else list(disagreements(code, answer["statements"], python))

    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as r:
        yield find


def disagreements(code, statements, python):
    lines, in_python, compared = code.splitlines(), numbers_in(python), []
    for statement in statements:
        source, in_r = lines[statement["line"] - 1], numbers_in(statement["printed"])
        quotes = list(takewhile(lambda line: line.startswith("#>"), lines[statement["line"] :]))
        if statement["printed"] and not quotes:
            yield f"`{source}` needs a #> line under it. R prints {statement['printed']}"
        for quoted in numbers_in(" ".join(quotes)):
            compared.append(quoted)
            if not is_among(quoted, in_r):
                yield f"`{source}` does not give {quoted}. R prints {statement['printed']}"
            if not is_among(quoted, in_python):
                yield f"No stored output of the lesson has {quoted}, which is quoted under `{source}`."
    if len(compared) != len(numbers_in(" ".join(line for line in lines if line.startswith("#>")))):
        yield "A #> line must come straight after its statement."
    if not any(len(quoted.as_tuple().digits) >= 3 for quoted in compared):
        yield "No #> line quotes a number of three or more digits."


@pytest.mark.parametrize("path", find_notebooks(lesson_folder()), ids=lambda path: path.stem)
def test_the_r_block_gives_the_numbers_of_its_lesson(path, faults, request):
    notebook = nbformat.read(path, 4)
    code = r_code(notebook)
    if any(f'"{name}.csv"' in code for name in DOWNLOADED):
        request.getfixturevalue("downloaded_data")
    found = faults(code, printed_by_python(notebook))
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("library(ISLR2)\ncoef(lm(mpg ~ horsepower, Auto))\n#> 39.94 -0.1578", None),
        ("library(ISLR2)\ncoef(lm(mpg ~ horsepower + year, Auto))\n#> 39.94 -0.1578", "does not give 39.94"),
        ("library(ISLR2)\ncoef(lm(mpg ~ weight, Auto))\n#> 46.22", "No stored output"),
        ("library(ISLR2)\ncoef(lm(mpg ~ weight, Auto))", "needs a #> line"),
        ("39.94\n#> 39.94\n\n#> 1.23", "straight after"),
        ("40\n#> 40", "three or more digits"),
        ("nrow(Auto)\n#> 392", "'Auto' not found"),
    ],
)
def test_a_block_that_fits_another_model_or_shows_nothing_fails(code, fault, faults):
    found = faults(code, "Intercept 39.935861\nhorsepower −0.157845")
    assert fault in found[0] if fault else not found
