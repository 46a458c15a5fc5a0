import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

import nlwidgets as nl
from nlwidgets.exercises.answers import store as store_module
from nlwidgets.exercises.answers.record import Answers, new_event
from tests.support.cards import shown

SAMPLE = Path(__file__).with_name("answers-version-1.json").read_bytes()


def count():
    return nl.NumberQuestion("count", "", answer=7)


def stored(path):
    return [event.get("answer") for event in json.loads(path.read_bytes())["events"]]


def test_version_1_still_opens(answers_path):
    answers_path.write_bytes(SAMPLE)
    nl.NumberQuestion("number", "", answer=7)
    nl.BasisTableQuestion("table", "", knots=[35], x=[25, 37])
    nl.EquationQuestion("equation", "", knots=[35], degree=1)
    nl.DrawingQuestion("drawing", "", knots=[35], coefficients=[0, 2, -3], span=(0, 80))
    nl.DifferenceQuestion("difference", "", coefficients=[5, 2], a=1, b=3)
    nl.ChoiceQuestion("choice", "", ["Yes", "No"], "Yes")
    nl.CodeQuestion("code", "", ..., [1.5, float("nan")])
    assert list(nl.Progress().states.values()) == ["right"] * 7
    assert Answers.from_bytes(SAMPLE).to_bytes() == SAMPLE


def test_only_real_attempts_are_written(answers_path):
    question = count()
    for answer in ("", "six", "6", "6", "1,000", "7", "6"):
        question.submit(answer)
    assert stored(answers_path) == ["6", "7", "6"]


def test_kernels_that_share_a_folder_lose_nothing(answers_path):
    code = (
        "from nlwidgets.exercises.answers.record import new_event\n"
        "from nlwidgets.exercises.answers.store import current_store\n"
        "store = current_store(); print(flush=True); input()\n"
        "for n in range(40): store.add(new_event('q', 'attempt', answer=n))"
    )
    kernels = [subprocess.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1) for _ in range(3)]
    for kernel in kernels:
        kernel.stdout.readline()
    for kernel in kernels:
        kernel.stdin.write(b"\n")
        kernel.stdin.close()
    assert [kernel.wait() for kernel in kernels] == [0, 0, 0]
    assert sorted(stored(answers_path)) == sorted([*range(40)] * 3)


@pytest.mark.parametrize(
    "content", [b"", SAMPLE[:300], b"[]", b"\xff\x00\xfe", b"[" * 10**5, SAMPLE.replace(b'"id"', b'"x"')], ids=len
)
def test_a_damaged_file_is_set_aside(answers_path, content):
    answers_path.write_bytes(content)
    question = count()
    question.submit("7")
    (aside,) = answers_path.parent.glob("*.damaged-*")
    assert aside.read_bytes() == content
    assert aside.name in shown(question, "alerts")
    assert stored(answers_path) == ["7"]


def test_damage_during_a_session_loses_nothing_that_the_kernel_had_read(answers_path):
    question = count()
    question.submit("6")
    answers_path.write_text("{")
    question.submit("7")
    assert stored(answers_path) == ["6", "7"]


def test_a_newer_format_is_left_alone(answers_path):
    newer = SAMPLE.replace(b'"version": 1', b'"version": 2')
    answers_path.write_bytes(newer)
    question = count()
    assert question.submit("7").correct
    assert "newer nlwidgets" in shown(question, "alerts")
    assert answers_path.read_bytes() == newer


def test_a_read_only_folder_is_reported_and_nothing_is_lost(answers_path, monkeypatch):
    def refuse(*_):  # Permissions would not stop a test that runs as root.
        raise OSError(errno.EROFS, "Read-only file system")

    question = count()
    with monkeypatch.context() as patch:
        patch.setattr(store_module, "_write_atomically", refuse)
        question.submit("5")
        question.submit("6")
        assert "Read-only file system" in shown(question, "alerts")
        assert len(Answers.from_bytes(nl.Progress().download()).events) == 2
    question.submit("7")
    assert stored(answers_path) == ["5", "6", "7"]
    assert shown(question, "alerts") == ""


def test_restoring_merges_and_updates_the_questions(answers_path):
    earlier = Answers("A <Student>", (new_event("count", "attempt", answer="7"), new_event("other", "hint")))
    question, panel = count(), nl.Progress()
    nl.NumberQuestion("local", "", answer=1).submit("2")
    assert [panel.restore(earlier.to_bytes()) for _ in range(2)] == [2, 0]
    assert sorted(filter(None, stored(answers_path))) == ["2", "7"]
    assert question.entries == ["7"]
    assert panel.states == {"count": "right", "local": "not yet right"}
    assert panel.fields["name"] == "A <Student>"


@pytest.mark.parametrize(
    "content", [b"{}", SAMPLE.replace(b'"version": 1', b'"version": 2'), b" " * 5_000_001], ids=len
)
def test_a_bad_file_is_not_restored(answers_path, content):
    count().submit("7")
    with pytest.raises(nl.InputError, match="That file"):
        nl.Progress().restore(content)
    assert stored(answers_path) == ["7"]


def test_the_file_is_beside_the_notebook_by_default(tmp_path, monkeypatch):
    monkeypatch.delenv("NLWIDGETS_ANSWERS")
    (tmp_path / "week").mkdir()
    monkeypatch.chdir(tmp_path / "week")
    count().submit("7")
    assert stored(tmp_path / "week" / "nlwidgets-answers.json") == ["7"]
