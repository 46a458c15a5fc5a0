"""Where a student left an explorer is where they find it."""

import json

import numpy as np
import pandas as pd
import pytest

from nlwidgets.explorers.fingerprint import fingerprint
from nlwidgets.explorers.positions_file import PositionsFile
from nlwidgets.explorers.remembered import MOVED
from tests.support.gallery import EXAMPLES, naming_the_widget
from tests.support.kernel import notebook_kernel

SPLINE = "e = nl.SplineExplorer(auto, 'horsepower', 'mpg', knots=[100])\nprint(e.fit.model)\ne"
VALIDATION = "import nlwidgets as nl\nv = nl.ValidationExplorer(nl.datasets.auto(), 'horsepower', 'mpg')\nv"
KNOTS = "[*map(float, e.model.knots)]"


def printed(outputs):
    return "".join(output.get("text", "") for output in outputs)


def test_it_comes_back_and_says_so_until_reset(kernel):
    first = printed(kernel.run("back", SPLINE))
    assert kernel.eval("e.reminder") == ""
    kernel.act("e.controls['knots'].value = (80, 150)")
    for _ in range(2):
        assert printed(kernel.run("back", SPLINE)) == first
        assert kernel.eval(KNOTS) == [80, 150]
        assert kernel.eval("e.reminder") == MOVED
    assert "`e` is as you left it" in printed(kernel.run("later", "print(e.fit.model)"))
    assert printed(kernel.run("later", "print(len(auto))")) == "392\n"
    kernel.act("e.reset()")
    assert printed(kernel.run("later", "print(e.fit.model)")) == first
    kernel.run("back", SPLINE)
    assert kernel.eval(f"({KNOTS}, e.reminder)") == ([100], "")


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("afresh", SPLINE.replace("[100]", "[100], degree=2")),
        ("afresh", SPLINE.replace("(auto", "(auto.assign(mpg=auto.mpg + 1)")),
        ("another", SPLINE),
        (None, SPLINE),
    ],
)
def test_a_changed_call_another_cell_and_an_export_start_afresh(kernel, cell, code):
    kernel.run("afresh", SPLINE)
    kernel.act("e.controls['knots'].value = (80, 150)")
    kernel.run(cell, code)
    assert kernel.eval(KNOTS) == [100]


def test_what_code_sets_is_not_remembered(kernel):
    kernel.run("coded", SPLINE)
    kernel.run("sets", "e.controls['knots'].value = (70,)")
    kernel.run("coded", SPLINE)
    assert kernel.eval(KNOTS) == [100]


def test_twins_in_one_cell_are_told_apart(kernel):
    code = "pair = [nl.PolynomialExplorer(auto, 'horsepower', 'mpg', degree=2) for _ in 'ab']\ndisplay(*pair)"
    kernel.run("twins", code)
    kernel.act("pair[1].controls['degree'].value = 5")
    kernel.run("twins", code)
    assert kernel.eval("[one.model.degree for one in pair]") == [2, 5]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_control_of_every_explorer_comes_back(kernel, name):
    code = naming_the_widget(EXAMPLES[name])
    kernel.run("gallery", code)
    if not kernel.eval("hasattr(widget, 'reminder')"):
        return
    kernel.act(
        """from tests.support.widgets import settings
with widget.holding():
    for control in widget.controls.values():
        control.value = next((value for value in settings(control) if value != control.value), control.value)
control = None"""
    )
    state = "(repr(widget.values), widget.code, widget.error)"
    left = kernel.eval(state)
    kernel.run("gallery", code)
    assert kernel.eval(state) == left


def test_a_test_score_stays_committed_in_a_new_kernel_and_after_reset(kernel, folder):
    scores = "[(model.degree, float(score)) for model, score in v.test_scores.items()]"
    kernel.run("commit", VALIDATION)
    kernel.act("for degree in (3, 2): v.controls['selected'].value = degree; v.commit()\nv.reset()")
    committed = kernel.eval(scores)
    assert [degree for degree, _ in committed] == [3, 2]
    with notebook_kernel(folder) as restarted:
        restarted.run("commit", VALIDATION)
        assert restarted.eval(scores) == committed


VERSION_1 = {
    "format": "nlwidgets-explorers",
    "version": 1,
    "explorers": {"cell-4 SplineExplorer 0123456789abcdef 1": {"controls": {"knots": [30, 50]}, "extra": None}},
}


@pytest.mark.parametrize(
    ("content", "is_read", "is_written"),
    [
        (json.dumps(VERSION_1), True, True),
        (json.dumps(VERSION_1 | {"version": 2}), False, False),
        ('{"version": 1, "explo', False, True),
        ("[]", False, True),
    ],
)
def test_version_1_is_read_a_newer_file_is_spared_and_a_damaged_one_replaced(tmp_path, content, is_read, is_written):
    path = tmp_path / ".nlwidgets-explorers" / "week 1.json"
    path.parent.mkdir()
    path.write_text(content)
    file, [(key, entry)] = PositionsFile(tmp_path / "week 1.ipynb"), VERSION_1["explorers"].items()
    assert file.get(key) == (entry if is_read else {})
    file.put(key, entry)
    file.save()
    assert json.loads(path.read_text()) == (VERSION_1 if is_written else json.loads(content))


def test_a_folder_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / ".nlwidgets-explorers").touch()
    file = PositionsFile(tmp_path / "lesson.ipynb")
    file.put("key", {"controls": {"k": 3}})
    file.save()
    assert file.get("key") == {"controls": {"k": 3}}


def test_a_fingerprint_sees_every_value_and_no_address():
    def calls():
        long = np.arange(5000.0)
        changed = np.where(long == 2500, 0, long)
        tables = [pd.DataFrame({name: values}) for name in "xy" for values in (long, changed, [[1], [2]])]
        return [long, changed, *tables, lambda x: x + 1, lambda x: x + 2, [[1], 2], [[1, 2]], {"a": long}, object()]

    first, second = ([*map(fingerprint, calls())] for _ in range(2))
    assert first == second
    assert len(set(first)) == len(first)
