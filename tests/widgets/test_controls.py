import bqplot
import ipywidgets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlwidgets as nl
from nlwidgets.charts.span import Span
from nlwidgets.compute.columns import read_column
from tests.support.widgets import drag, open_widgets, receive


@pytest.fixture
def picker():
    picker = nl.KnotPicker(range(101), (65, 35))
    yield picker
    picker.close()


def handles_of(picker):
    return picker._rules[-1].handles


@given(index=st.integers(0, 1), places=st.lists(st.integers(-40, 140), min_size=1, max_size=6), late=st.booleans())
def test_no_drag_loses_a_knot_or_leaves_the_data(index, places, late):
    picker = nl.KnotPicker(range(101), (35, 65))
    drag(handles_of(picker), index, 50, *places, late=late)
    assert len(picker.value) == 2
    assert (65, 35)[index] in picker.value
    assert 0 < picker.value[0] < picker.value[1] < 100
    assert handles_of(picker).mark.x.tolist() == list(picker.value)
    picker.close()


def test_a_knot_passes_over_another(picker):
    seen = []
    picker.observe(lambda change: seen.append(change.new), "value")
    drag(handles_of(picker), 0, 50.1, 65, 80.2)
    assert seen == [(50, 65), (65, 80)]


def test_add_remove_and_quantiles(picker):
    picker.add()
    assert picker.value == (17.5, 35, 65)
    drag(handles_of(picker), 1, 35.1)
    assert picker.value == (17.5, 65)
    picker.place_at_quantiles(4)
    assert picker.value == (20, 40, 60, 80)
    with pytest.raises(ValueError, match="knots"):
        picker.value = ["a"]


def test_controls_link_and_interact(picker):
    other, degree, seen = nl.KnotPicker(range(101)), nl.DegreeSlider(3), []
    ipywidgets.link((picker, "value"), (other, "value"))
    ipywidgets.interactive(lambda knots, degree: seen.append((knots, degree)), knots=picker, degree=degree)
    other.value, degree.value = [10], 12
    assert seen[-1] == ((10,), 12)


def test_a_picker_leaves_a_users_figure_as_it_found_it():
    scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
    figure = bqplot.Figure(marks=[points := bqplot.Scatter(x=[1, 9], y=[1, 2], scales=scales)])
    before = open_widgets()
    picker = nl.KnotPicker(np.arange(10), [4])
    picker.attach(figure)
    drag(handles_of(picker), 0, 6.5)
    assert picker.value == (6.5,)
    picker.close()
    assert (figure.marks, open_widgets()) == ([points], before)


def test_a_number_slider_keeps_its_value_exact():
    slider = nl.NumberSlider(0.333, 0.1, 1, 0.1, "Span")
    assert slider.value == 0.333
    slider.slider.value += 4
    assert (slider.value, slider.box.value) == (0.7, 0.7)
    slider.box.value = 5
    assert slider.value == 5


def test_a_choice_can_hold_none():
    choice = nl.Choice({"some": 1, "none": None}, 1, "Band")
    choice.value = None
    assert choice.label == "none"


def test_undo_takes_back_a_whole_drag_and_each_other_change(picker):
    drag(handles_of(picker), 0, 40, 50, 80)
    picker.add(10)
    for earlier in [(65, 80), (35, 65), (35, 65)]:
        receive(picker.row, {"do": "undo"})
        assert picker.value == earlier


def test_boxes_keep_their_knots_while_they_are_typed_in_and_a_step_passes_a_neighbour(picker):
    for index, text in enumerate(["70", "70.5"]):
        receive(picker.row, {"do": "knot", "index": index, "text": text})
    assert picker.value == (70, 70.5)
    receive(picker.row, {"do": "step_knot", "index": 0, "by": 1})
    assert (picker.value, picker.row.form["texts"]) == ((70.5, 71), ["71", "70.5"])
    for text, cause in (("7o", "not a number"), ("nan", "not a number"), ("70.5", "already")):
        receive(picker.row, {"do": "knot", "index": 0, "text": text})
        assert cause in picker.row.form["message"]
        assert picker.value == (70.5, 71)


def test_a_second_tap_that_the_browser_numbered_before_the_first_removes_nothing(picker):
    for _ in range(2):
        for event in ("drag_start", "drag_end"):
            receive(handles_of(picker).mark, {"event": event, "index": 0, "point": {"x": 35, "y": 0.035}})
    assert picker.value == (65,)


def test_dates_with_a_zone_are_typed_dragged_and_shown_on_their_own_clock():
    picker = nl.KnotPicker(pd.Series(pd.date_range("2024-02-01", "2024-05-01", tz="America/New_York")), ["2024-03-05"])
    assert picker.value == (pd.Timestamp("2024-03-05", tz="America/New_York").timestamp() / 86_400,)
    drag(handles_of(picker), 0, picker.value[0] + 20.2)
    assert picker.row.form["texts"] == ["2024-03-25"]


@pytest.mark.parametrize("zone", [None, "Asia/Kolkata"])
@pytest.mark.parametrize("step", ["1s", "7min", "1h", "5h", "1D", "9D", "40D", "900D"])
def test_date_ticks_fall_on_the_round_times_that_they_name(step, zone):
    column = read_column("t", pd.Series(pd.date_range("1950-03-09 02:06", periods=30, freq=step, tz=zone)))
    ticks = Span.of_column(column).ticks
    assert 2 <= len(ticks) <= 6
    for place, label in ticks.items():
        written = pd.Timestamp(column.label(place)).isoformat(" ")
        assert label in written
        assert set(written.partition(label)[2].replace("-01", "")) <= set(" :0")
        assert step not in ("1h", "5h") or written.endswith(":00:00")
