"""Rerunning a cell frees what it showed, unless a name still refers to it."""

import pytest

SPLINE = "nl.SplineExplorer(auto, 'horsepower', 'mpg', knots=[100])"
PASSED = "nl.Explorer(lambda knots: nl.Spline('horsepower', knots), auto, y='mpg', knots={})"
PICKER = "nl.KnotPicker(auto['horsepower'], [100])"


def count(kernel):
    return kernel.eval("len(open_widgets())")


@pytest.mark.parametrize(
    "code",
    [
        SPLINE,
        f"e = {SPLINE}\ne",
        f"for copy in range(2):\n    display({SPLINE})",
        f"several = [{SPLINE}]\ndisplay(*several)",
        PASSED.format(PICKER),
        f"inside = {PICKER}\n{PASSED.format('inside')}",
        "nl.NumberQuestion('count', 'How many?', answer=7)",
        "nl.Progress()",
    ],
)
def test_three_runs_hold_as_many_widgets_as_one(kernel, code):
    before = count(kernel)
    counts = [(kernel.run(f"cell{abs(hash(code))}", code), count(kernel))[1] for _ in range(3)]
    assert counts == [counts[0]] * 3
    assert counts[0] > before


def test_the_old_explorer_leaves_memory_though_out_held_it(kernel):
    kernel.run("out", SPLINE)
    kernel.act("import gc, weakref\nfirst = weakref.ref(_)")
    for _ in range(4):  # `_`, `__` and `___` hold the latest three.
        kernel.run("out", SPLINE)
    assert kernel.eval("(gc.collect(), first() is None)[1]")


@pytest.mark.parametrize(
    "keep",
    [
        "kept = _",
        "kept = {'a': [(_,)]}",
        "import types; kept = types.SimpleNamespace(explorer=_)",
        "kept = _.reset",
        "kept = (lambda held: lambda: held)(_)",
        "kept = _.controls['knots']",
        "kept = ipywidgets.VBox([_])",
        "import pandas; kept = pandas.Series([_])",
    ],
)
def test_a_name_keeps_it_until_the_name_goes(kernel, keep):
    kernel.run("shows", SPLINE)
    kernel.act("shown = _.model_id")
    kernel.run("keeps", keep)
    kernel.run("shows", SPLINE)
    assert kernel.eval("shown in open_widgets()")
    kernel.run("keeps", "del kept")
    assert not kernel.eval("shown in open_widgets()")


def test_one_that_another_cell_shows_stays(kernel):
    kernel.run("first", f"twice = {SPLINE}\ntwice")
    kernel.run("second", "shown = twice.model_id\ntwice")
    kernel.run("first", f"twice = {SPLINE}\ntwice")
    assert kernel.eval("shown in open_widgets()")
    kernel.run("second", "twice")
    assert not kernel.eval("shown in open_widgets()")


def test_a_control_that_was_passed_in_neither_keeps_the_explorer_nor_goes_with_it(kernel):
    kernel.run("picker", f"picker = {PICKER}\npicker")
    kernel.run("uses", PASSED.format("picker"))
    kernel.act("shown, lent = _.model_id, picker.model_id")
    kernel.run("uses", PASSED.format("picker"))
    assert kernel.eval("[shown in open_widgets(), lent in open_widgets()]") == [False, True]
    kernel.act("picker.value = (90, 150)")
    assert kernel.eval("[*map(float, _.model.knots)]") == [90, 150]
    kernel.run("picker", f"picker = {PICKER}\npicker")
    assert kernel.eval("lent in open_widgets()")


def test_other_widgets_and_unnamed_cells_are_left_alone(kernel):
    for cell, code in (("slider", "ipywidgets.IntSlider()"), (None, SPLINE)):
        kernel.run(cell, code)
        kernel.act("shown = _.model_id")
        kernel.run(cell, code)
        assert kernel.eval("shown in open_widgets()")
