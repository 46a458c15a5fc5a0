"""What every explorer promises, tried on each example in the gallery."""

import base64
from collections import defaultdict

import numpy as np
import pytest

import nlwidgets as nl
from tests.support.gallery import DOCS, EXAMPLES, build
from tests.support.widgets import open_widgets, settings, sweep


@pytest.fixture(params=EXAMPLES)
def explorer(request):
    widget = build(request.param)
    yield widget
    widget.close()


def marks(explorer):
    shown = [mark for chart in explorer.charts for mark in chart.figure.marks if mark.visible]
    return [np.array(values, dtype=float) for mark in shown for values in (mark.x, mark.y)]


def test_every_control_moves_through_its_range_and_creates_no_widget(explorer):
    assert explorer.error == ""
    before, drawn = open_widgets(), defaultdict(list)
    for name, value in sweep(explorer):
        drawn[name].append(not explorer.error and explorer.values[name] == value and bool(marks(explorer)))
        assert all(np.isfinite(values).all() for values in marks(explorer)), (name, value)
        if not explorer.error and isinstance(explorer.model, nl.Model):
            assert eval(explorer.code, {"nl": nl}) == explorer.model
    assert all(np.mean(moves) >= 0.6 for moves in drawn.values()), drawn
    assert open_widgets() == before


def test_reset_restores_the_controls_the_readout_and_the_axes(explorer):
    axes = [(chart.x, chart.y) for chart in explorer.charts if "nl-hidden" not in chart._dom_classes]
    values, readout = explorer.values, explorer.readout.value
    for control in explorer.controls.values():
        control.value = next((value for value in settings(control) if value != control.value), control.value)
    explorer.reset()
    assert explorer.values == values
    assert explorer.readout.value == readout
    assert [(chart.x, chart.y) for chart in explorer.charts if "nl-hidden" not in chart._dom_classes] == axes


def test_it_carries_a_picture_and_saves_without_a_browser(explorer, tmp_path):
    bundle = explorer._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    explorer.large = True
    assert b"<svg" in explorer.save(tmp_path / "chart.svg").read_bytes()
    assert explorer.save(tmp_path / "chart.PDF").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("name", EXAMPLES)
def test_closing_leaves_no_widget_but_the_callers_own(name):
    before = open_widgets()
    explorer = build(name)
    explorer.close()
    for control in explorer.borrowed:
        assert control.comm is not None
        control.close()
    assert open_widgets() == before


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_gallery_has_its_screenshot(name):
    assert (DOCS / "images" / f"{name}.png").is_file()
