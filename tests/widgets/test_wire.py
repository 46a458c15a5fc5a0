"""What crosses between kernel and browser, counted."""

import threading

import ipywidgets
import pytest
from comm.base_comm import BaseComm

import nlwidgets as nl
from nlwidgets.charts import wire
from tests.support.widgets import open_widgets, receive


@pytest.fixture
def sent(monkeypatch):
    """The kind, widget and data of each message to the browser."""
    messages = []
    comm_class = type((probe := ipywidgets.Layout()).comm)
    probe.close()
    assert issubclass(comm_class, BaseComm)
    monkeypatch.setattr(
        comm_class, "publish_msg", lambda comm, kind, data=None, **_: messages.append((kind, comm.comm_id, data))
    )
    return messages


def speak(explorer, number, *inputs, sent=0, is_final=True):
    message = {"page": 1, "number": number, "sent": sent, "alone": number == 1, "is_final": is_final, "inputs": inputs}
    receive(explorer._wire, message)


def test_an_explorer_opens_each_of_few_widgets_once(sent, wage):
    before = open_widgets()
    nl.SplineExplorer(wage, "age", "wage")
    assert len(open_widgets() - before) <= 60
    assert {kind for kind, _, _ in sent} == {"comm_open"}


def test_a_refused_explorer_opens_nothing(wage):
    before = open_widgets()
    with pytest.raises(nl.InputError, match="'degree'"):
        nl.SplineExplorer(wage, "age", "wage", visible=["degre"])
    assert open_widgets() == before


def test_a_controls_layout_is_its_own_and_reaches_the_browser(sent):
    first, second = nl.DegreeSlider(), nl.DegreeSlider()
    first.layout.width = "9em"
    assert (first.get_state()["layout"], second.layout.width) == (f"IPY_MODEL_{first.layout.model_id}", None)
    assert any(widget == first.model_id and "layout" in data["state"] for _, widget, data in sent)


def test_a_move_is_answered_by_one_message_with_the_curve_and_the_readout(sent, wage):
    explorer = nl.SplineExplorer(wage, "age", "wage")
    sent.clear()
    speak(explorer, 1, [explorer.controls["degree"].model_id, "state", {"value": 2}])
    explorer.controls["knots"].value = [30]
    assert explorer.model == nl.Spline("age", [30], degree=2)
    assert {widget for _, widget, _ in sent[:1]} == {explorer._wire.model_id}
    changed = {member for member, _, _ in sent[0][2]["content"]["changes"]}
    assert changed >= {explorer.view.lines.mark.model_id, explorer.readout.model_id}
    sent.clear()
    speak(explorer, 2, [explorer.controls["degree"].model_id, "state", {"value": 1}])
    assert len(sent) == 1


def test_only_the_latest_of_the_positions_that_queued_behind_a_slow_fit_is_fitted(monkeypatch, sent, wage):
    clock, fitted = [5000], []
    monkeypatch.setattr(wire, "_milliseconds", lambda: clock[0])

    def slow(degree):
        clock[0] += 500
        fitted.append(degree)
        return nl.Polynomial("age", degree)

    explorer = nl.Explorer(slow, wage, "wage", degree=(1, 9))
    fitted.clear()
    for number, degree in enumerate([1, 2, 3, 4, 6], 1):
        move = [explorer.controls["degree"].model_id, "state", {"value": degree}]
        speak(explorer, number, move, sent=22 * number, is_final=False)
    assert sent[-1][2]["content"] == {"page": 1, "answers": 5, "changes": [], "is_skipped": True}
    speak(explorer, 6, sent=170)
    assert (fitted, explorer.model.degree) == ([1, 6], 6)


def test_a_borrowed_control_speaks_for_itself_once_the_explorer_has_closed(sent, wage):
    slider = nl.DegreeSlider(2)
    explorer = nl.Explorer(lambda degree: nl.Polynomial("age", degree), wage, "wage", degree=slider)
    speak(explorer, 1)
    explorer.close()
    slider.value = 4
    assert sent[-1][1:] == (slider.model_id, {"method": "update", "state": {"value": 4}, "buffer_paths": []})


def test_a_cell_and_a_drag_on_another_thread_leave_the_screen_true(wage):
    explorer = nl.SplineExplorer(wage, "age", "wage")
    degree = explorer.controls["degree"].model_id
    moves = threading.Thread(
        target=lambda: [speak(explorer, n, [degree, "state", {"value": 1 + n % 4}]) for n in range(1, 30)]
    )
    moves.start()
    for knot in range(30, 60):
        explorer.controls["knots"].value = [knot]
        assert explorer.model.knots == (knot,)
    moves.join()
    assert explorer.model == nl.Spline("age", [59], degree=2)
    assert explorer.code.replace("'", "&#x27;") in explorer.readout.value
