import bqplot
import ipywidgets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlwidgets as nl
from tests.support.widgets import drag, open_widgets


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
