"""What holds for every example in docs/exercises.md."""

import re
import subprocess
import sys

import ipywidgets
import pytest

import nlwidgets as nl
from nlwidgets.charts.lifetime import close_all
from nlwidgets.exercises import PerStudent, questions
from nlwidgets.exercises.prose import prose
from tests.support.cards import check, choose, shown
from tests.support.gallery import DOCS
from tests.support.widgets import drag, open_widgets

EXAMPLES = re.findall(r"```python\n(.*?)```", (DOCS / "exercises.md").read_text(encoding="utf-8"), re.DOTALL)


def build():
    names = {"nl": nl}
    for code in EXAMPLES:
        if "Progress" not in code and "submit" not in code:
            exec(code, names)
    return questions()


def with_keys(built):
    return [question for question in built.values() if question.task.judge]


def test_each_accepts_its_key_rejects_a_blank_and_names_its_mistakes():
    built = build()
    assert {type(question).__name__ for question in built.values()} >= {n for n in nl.__all__ if "Question" in n}
    for question in with_keys(built):
        assert question.submit(question.blank).mistake == "blank"
        for mistake in question.mistakes:
            assert question.submit(mistake.answer).mistake == mistake.name
        assert question.submit(question.key).correct


def test_answers_and_reveals_come_back():
    nl.Progress().act("sign", field="name", text="A Student")
    for question in with_keys(build()):
        question.submit(question.key)
    questions()["05-basis-table"].reveal_hint()
    again = build()
    assert all(question.verdict.correct for question in with_keys(again))
    assert again["05-basis-table"].entries == [cell for row in again["05-basis-table"].key for cell in row]
    assert "Hint 1" in shown(again["05-basis-table"], "help")


def test_showing_a_question_writes_nothing_and_gives_a_static_form(answers_path):
    question = nl.DrawingQuestion("draw", "Draw $f$.", knots=[3], coefficients=[1, 2, -3], span=(0, 8))
    bundle = question._repr_mimebundle_()
    nl.Progress()._repr_mimebundle_()
    assert "Draw $f$." in bundle["text/markdown"]
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < set(bundle)
    assert list(answers_path.parent.iterdir()) == []


def test_the_example_of_submitting_from_code_holds():
    exec(EXAMPLES[-1], {"nl": nl})
    assert len(questions()["count"].history.attempts) == 2


def test_closing_leaves_no_widget():
    before = open_widgets()
    built = build()
    built["05-draw"].act("practise")
    built["05-draw"].act("practise")
    close_all([*built.values(), nl.Progress()])
    assert open_widgets() == before


def test_practice_is_seeded_fresh_and_unrecorded(answers_path):
    originals = [
        nl.BasisTableQuestion("table", "", knots=[35, 65], degree=3, x=[4]),
        nl.DrawingQuestion("draw", "", knots=[35], coefficients=[1, 2, 3], span=(0, 80)),
        nl.DifferenceQuestion("change", "", coefficients=[1, 2, 3], a=1, b=2),
        nl.EquationQuestion("model", "", knots=[35], degree=3),
        nl.EquationQuestion("piece", "", knots=[35, 65], coefficients=[1, 2, 3, 4], interval=(35, 65)),
        nl.EquationQuestion("write", "", degree=3, difference=("a", "b")),
    ]
    for original in originals:
        rounds = [original.practice(seed) for seed in (0, 0, 1, 2, 3)]
        assert rounds[0].key == rounds[1].key
        assert len({str(question.key) for question in rounds}) > 1
        for question in rounds:
            assert question.submit(question.key).correct
            question.reveal_solution()
        close_all(rounds)
    assert not answers_path.exists()
    assert "practice" not in questions()


def test_hints_come_in_steps_and_the_solution_only_on_request():
    question = nl.NumberQuestion("count", "", answer=7, hints=["First", "Second"], solution="Worked")
    question.submit("5")
    for _ in range(2):  # As when the button is pressed again before the kernel has replied.
        question.act("hint", number="1")
    assert re.findall("First|Second|Worked", shown(question, "help")) == ["First"]
    for action in (question.reveal_hint, question.reveal_hint, question.reveal_solution, question.reveal_solution):
        action()
    assert re.findall("First|Second|Worked", shown(question, "help")) == ["First", "Second", "Worked"]
    assert [event["type"] for event in question.history.events] == ["attempt", "hint", "hint", "solution"]


def test_a_prediction_is_locked_and_then_revealed():
    chart = ipywidgets.HTML("a chart")
    question = nl.PredictQuestion("guess", "", ["Up", "Down"], answer="Up", reveal="Because", show=lambda: chart)
    check(question)
    assert "Because" not in shown(question, "feedback")
    choose(question, "Down")
    check(question)
    assert "Because" in shown(question, "feedback")
    assert question.parts == {"extra": chart}
    assert question.outcome["isLocked"]


def test_dragging_fills_the_boxes():
    question = nl.DrawingQuestion("draw", "", knots=[35, 65], coefficients=[-0.3, 2, -2, -3], span=(0, 80))
    for index, place in enumerate([(35, 69.8), (65, 70.1), (80, 24.9)], 1):
        drag(question.form.handles, index, place, late=index == 2)
    assert question.entries == ["", 70, 70, 25]
    question.act("check", entries=["-0.3", *question.entries[1:]])
    assert question.verdict.correct
    assert list(map(type, question.history.attempts[0])) == [str, float, float, float]


def test_an_exception_in_a_callback_is_shown():
    question = nl.PredictQuestion("guess", "", answer=1, show=lambda: 1 / 0)
    question.act("edit", entries=["1"])
    check(question)
    assert "ZeroDivisionError" in shown(question, "alerts")


def test_a_name_picks_the_variant():
    question = PerStudent(lambda random: nl.NumberQuestion("own", "", answer=int(random.integers(10**6))), 50)
    assert question.parts == {}
    keys = []
    for name in ("Student Öne", "one, STUDENT", "Student Two"):
        question.act("sign", field="name", text=name)
        keys.append(question.key)
    assert keys[0] == keys[1] != keys[2]
    question.submit(question.key)
    assert nl.Progress().states == {"own": "right"}


def test_text_stays_text():
    assert "<b>" not in prose(r"<b>x</b> $a<b>c$")
    assert "javascript" not in prose("[link](javascript:alert(1))")
    assert "</math> costs $5" in prose(r"$a_1 * b_2 * c$ costs \$5")
    question = nl.EquationQuestion("equation", "", "x")
    question.act("edit", entries=["x `<img src=x>"])
    assert "<img" not in question.regions["preview"] + prose(question.still()["text/markdown"])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: nl.NumberQuestion("two words", "", 1), "id="),
        (lambda: nl.NumberQuestion("q", "", "seven"), "answer="),
        (lambda: nl.NumberQuestion("q", "", 1, hints="one"), "hints="),
        (lambda: nl.NumberQuestion("q", "", 1, hint=["one"]), "no argument hint="),
        (lambda: nl.NumberQuestion("q", "", 1, mistakes={"novel": 2}), "no ready-made feedback"),
        (lambda: nl.ChoiceQuestion("q", "", {"a": "", "b": ""}, "c"), "answer='c'"),
        (lambda: nl.EquationQuestion("q", "", "2 z"), "`z`"),
        (lambda: nl.EquationQuestion("q", ""), "Give either"),
        (lambda: nl.EquationQuestion("q", "", knots=[3], coefficients=[1, 2, 3], interval=(1, 5)), "interval="),
        (lambda: nl.DrawingQuestion("q", "", knots=[9], coefficients=[1, 2, 3], span=(0, 8)), "span="),
        (lambda: nl.DifferenceQuestion("q", "", coefficients=[1], knots=[2], a=1, b=3), "coefficients"),
        (
            lambda: nl.DifferenceQuestion("q", "", coefficients=[1, 2], a=1, b=3, mistakes={"wrong-sign": "x"}),
            "mistakes",
        ),
        (lambda: nl.CodeQuestion("q", "", ..., nl.Linear("x")), "data="),
    ],
)
def test_bad_arguments_are_named(make, words):
    with pytest.raises(nl.InputError, match=words):
        make()


def test_judging_loads_no_widget():
    modules = "basis_table, difference_table, drawing, number, choice, code"
    code = f"from nlwidgets.exercises.judging import {modules}; import nlwidgets.exercises.judging.equations.judge"
    code += "; import sys; sys.exit('ipywidgets' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
