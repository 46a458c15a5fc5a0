"""What a card tells the browser. tests/browser/ checks what the browser makes of it."""

from collections import Counter

import pytest

import nlwidgets as nl
from nlwidgets.exercises import record_only
from nlwidgets.exercises.answers.record import Answers, new_event
from nlwidgets.exercises.answers.store import Store
from tests.support.cards import check, choose, shown
from tests.support.widgets import open_widgets

OPTIONS = ["It rises", "It falls", "It stays level", "It swings"]


def graded(question):
    return record_only(question.task.public())


def messages_of(card, monkeypatch):
    sent = []
    monkeypatch.setattr(card, "_send", lambda message, buffers=None: sent.append(message))
    return sent


def test_a_question_is_one_widget():
    before = open_widgets()
    table = nl.BasisTableQuestion("table", "", knots=[35, 65], degree=3, x=range(8), hints=["A hint"])
    assert open_widgets() - before == {table.model_id}


def test_typing_is_never_sent_back_over_newer_typing(monkeypatch):
    question = nl.DrawingQuestion("draw", "", knots=[3], coefficients=[1, 2, -3], span=(0, 8))
    sent = messages_of(question, monkeypatch)
    question.act("edit", entries=["1", "", ""])
    question.act("check", entries=["1", " 7", ""])
    question.act("refresh")
    assert question.outcome["saved"] == ["1", " 7", ""]
    assert not any("entries" in message.get("state", {}) for message in sent)


def test_a_draft_survives_a_name_and_a_restore():
    question, panel = nl.NumberQuestion("count", "", 7), nl.Progress()
    question.submit("5")
    question.act("check", entries=["six"])
    panel.act("sign", field="name", text="A Student")
    panel.restore(Answers(events=(new_event("count", "attempt", answer="7"),)).to_bytes())
    assert (question.entries, question.outcome["saved"]) == (["six"], ["7"])
    assert "not saved" in question.still()["text/markdown"]


def test_another_kernels_answer_appears_and_goes_into_the_copy(answers_path, monkeypatch):
    question = nl.NumberQuestion("count", "", 7)
    sent = messages_of(question, monkeypatch)
    Store(answers_path).add(new_event("count", "attempt", answer="7"))
    question.act("refresh")
    (copy,) = (message["content"]["copy"] for message in sent if message["method"] == "custom")
    assert copy["text"].encode() == answers_path.read_bytes()
    assert question.verdict.correct
    assert "`7`\n\n✓ Right" in question.still()["text/markdown"]


def test_a_cell_that_gives_no_value_does_not_borrow_the_saved_verdict():
    nl.CodeQuestion("code", "", 7, expected=7)
    question = nl.CodeQuestion("code", "", ..., expected=7)
    question.act("refresh")
    assert "earlier answer is still on record" in shown(question, "feedback")


def test_a_changed_key_is_told_and_going_back_is_no_new_attempt():
    nl.NumberQuestion("count", "", 7).submit("7")
    question = nl.NumberQuestion("count", "", 8)
    for entry in ("9", "7"):
        question.act("edit", entries=[entry])
    question.act("back")
    assert "changed" in shown(question, "notices")
    assert shown(question, "feedback") == ""
    assert question.history.attempts == ["7"]


def test_a_reworded_option_stays_chosen():
    graded(nl.ChoiceQuestion("way", "", ["It risees", "It falls"], "It falls")).submit("It risees")
    question = graded(nl.ChoiceQuestion("way", "", ["It rises", "It falls"], "It falls"))
    assert question.form.answer_of(question.entries) == "It rises"
    assert "reworded" in shown(question, "notices")


def test_a_saved_answer_that_does_not_fit_is_quoted():
    graded(nl.BasisTableQuestion("table", "", knots=[3], x=[4])).submit([["4", "1"]])
    question = graded(nl.BasisTableQuestion("table", "", knots=[3], x=[4, 5]))
    assert question.entries == [""] * 4
    assert shown(question, "notices")


@pytest.mark.parametrize("make", [graded, lambda question: question])
def test_a_table_with_an_unreadable_cell_is_saved_and_marked(make):
    question = make(nl.BasisTableQuestion("table", "", knots=[35], degree=3, x=[50]))
    question.act("check", entries=["50", "2,500", "lots", "3,375"])
    assert [mark == "unreadable" for mark in question.outcome["marks"]] == [False, False, True, False]
    assert len(question.history.attempts) == 1


def test_shuffling_is_even_and_survives_rewording_and_grading():
    def order(name, options=OPTIONS, **more):
        question = nl.ChoiceQuestion(name, "", options, options[0], **more)
        assert graded(question).form.options == question.form.options
        return [options.index(option) for option in question.form.options]

    places = Counter(order(f"question-{number}").index(0) for number in range(80))
    assert all(10 <= places[place] <= 30 for place in range(4))
    assert order("way") == order("way", [option.upper() for option in OPTIONS]) != [0, 1, 2, 3]
    for options in (["2", "$3$", "4.5", "10%"], [*OPTIONS[:3], "None of the above"]):
        assert order("way", options) == [0, 1, 2, 3]
    assert order("way", shuffle=False) == [0, 1, 2, 3]


def test_several_options_are_judged_together_and_come_back():
    question = nl.SelectAllQuestion("ways", "", OPTIONS, answer=OPTIONS[:2])
    for count, mistake in ((0, "blank"), (1, "option-left-out"), (3, "extra-option"), (2, "")):
        choose(question, *OPTIONS[:count])
        check(question)
        assert question.verdict.mistake == mistake
    assert nl.SelectAllQuestion("ways", "", OPTIONS, answer=OPTIONS[:2]).entries == question.entries


def test_a_written_answer_is_recorded_and_its_solution_never_shown():
    question = nl.WrittenQuestion("why", "Say why.", solution="The rubric")
    assert not question.submit("word " * 1001).is_attempt
    question.submit("Because <b>pay</b> rises.\nThen it falls.")
    question.reveal_solution()
    assert nl.Progress().states == {"why": "recorded"}
    assert "rubric" not in str([question.get_state(), question.still()])
