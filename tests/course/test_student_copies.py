"""What a student's copy holds, and what it must not."""

import json
import re
import shutil
from pathlib import Path

import pytest

import nlwidgets as nl
from nlwidgets.course.copies import solved
from nlwidgets.course.copies.cells import code_cells
from nlwidgets.exercises.answers.store import current_store
from nlwidgets.exercises.overview import overview
from tests.course.classroom import IMPORT, hand_out, handed_out, marks, working
from tests.course.test_cli import nlwidgets, sources, write_lesson
from tests.support.cards import buttons
from tests.support.gallery import DOCS

EXAMPLES = [
    code
    for code in re.findall(r"```python\n(.*?)```", (DOCS / "exercises.md").read_text(encoding="utf-8"), re.DOTALL)
    if re.match(r"nl\.(?!Code|Written)\w+Question", code)
]
FIT = "# BEGIN SOLUTION\nfit = nl.Linear('weight').fit(auto, 'mpg')\n# END SOLUTION"
AUTO = "auto = nl.datasets.auto()"


def test_the_course_is_written_without_running_it_and_every_question_is_as_the_solved_one(monkeypatch):
    monkeypatch.setattr(solved, "collect", None)
    nlwidgets("lessons work")
    monkeypatch.chdir("work")
    for path in Path("nlwidgets-questions").iterdir():
        for entry in json.loads(path.read_bytes())["questions"]:
            edition = entry["editions"][-1]
            if not edition["variants"][0]["arguments"].get("has_function"):
                question = nl.exercises.ask(entry["id"], edition=edition["name"])
                assert not question.task.judge or question.judge(question.key).correct, entry["id"]
                question.close()


def test_the_panel_knows_questions_that_were_never_run(monkeypatch):
    nlwidgets("lessons work")
    monkeypatch.chdir("work")
    question = nl.exercises.ask("hw4-inflation")
    question.submit(question.key)
    for _ in ("on screen", "after a restart"):
        course = overview(current_store(), "homework")
        (homework,) = (lesson for lesson in course if lesson.is_open)
        assert (homework.done, len(homework.questions) >= 12, len(course) >= 16) == (1, True, True)
        question.close()


@pytest.mark.parametrize("tag", ["exercise", "graded"])
def test_every_kind_of_question_is_one_line(quick_keys, tag):
    hand_out(*((code, [tag]) for code in EXAMPLES))
    assert all(
        re.fullmatch(r'nl\.exercises\.ask\("[\w-]+", edition="\w+"\)', s) for s in sources("work/week.ipynb")[1:]
    )
    assert tag != "graded" or not re.search(
        "otherwise|69[.]7|both sides|highest power|df-off|2[.]174|the sum", handed_out()
    )
    with working("mine/week.ipynb") as own:
        keys = {name: question.key for name, question in own.items()}
    with working() as own:
        assert list(own) == list(keys)
        for name, question in own.items():
            assert question.submit(keys[name]).mistake == ("recorded" if tag == "graded" else "")
            assert tag != "graded" or (buttons(question) == ["Save answer"] and not hasattr(question, "key"))
    row = marks()
    assert row["total"] == row["out of"] != "0"


def test_a_graded_copy_is_the_same_whatever_the_key(quick_keys):
    copies = set()
    for answer in ("Up", "Down"):
        question = f"nl.ChoiceQuestion('q', 'Which?', ['Up', 'Down'], '{answer}', solution='{answer}')"
        hand_out((question, ["exercise"]), "nl.NumberQuestion('draft', '', 4242)")
        shutil.rmtree("work")
        hand_out(f"# tags: graded\n{question}")
        copies.add(handed_out())
        shutil.rmtree("work"), shutil.rmtree("mine")
    assert len(copies) == 1
    assert "4242" not in copies.pop()


def test_a_written_question_keeps_its_rubric_back(quick_keys):
    hand_out("nl.exercises.WrittenQuestion('why', 'Why?', solution='Because of age.')")
    assert "Because" not in handed_out()
    with working() as own:
        assert own["why"].submit("It rises.").mistake == "recorded"


def test_a_students_variables_change_no_prompt_and_no_key(quick_keys):
    hand_out(
        "# BEGIN SOLUTION\nks = [3, 5]\ntotal = sum(ks)\n# END SOLUTION\nprint(ks)",
        "nl.CodeQuestion('sum', f'Add {ks}.', total, expected=sum(ks))",
    )
    with working(ks="[3]", total="sum(ks)") as own:
        assert (own["sum"].task.prompt, own["sum"].verdict.correct) == ("Add [3, 5].", False)


@pytest.mark.parametrize("tag", ["exercise", "graded"])
def test_a_model_is_not_judged_on_data_that_the_student_changed(quick_keys, tag):
    model = "# BEGIN SOLUTION\nmodel = nl.Linear('weight')\n# END SOLUTION"
    hand_out(AUTO, model, ("nl.CodeQuestion('m', '', model, nl.Linear('weight'), data=auto, y='mpg')", [tag]))
    for change in ("auto = auto.head(99)", "auto['mpg'] *= 2", "auto = auto[::-1]"):
        with working(model=f"nl.Linear('weight'); {change}") as own:
            assert "no longer the lesson's" in own["m"].verdict.feedback
    with working(model="nl.Linear('weight'); auto['mine'] = 1"):
        pass
    assert marks()["total"] == "1"


@pytest.mark.parametrize("tag", ["exercise", "graded"])
def test_the_instructors_function_judges_in_the_copy_and_in_marking(tag):
    accept = "def good(values, rows):\n    return ((values - rows['mpg']) ** 2).mean() < 19\n"
    hand_out(
        AUTO,
        FIT,
        (accept + "nl.CodeQuestion('any', '', fit, nl.Linear('weight').fit(auto, 'mpg'), at=auto, accept=good)", [tag]),
    )
    assert ("< 19" in handed_out()) == (tag == "exercise")
    for model, mark in (("nl.Linear('year')", "0"), ("nl.Spline('weight', df=5)", "1")):
        with working(fit=f"{model}.fit(auto, 'mpg')") as own:
            assert tag == "graded" or own["any"].verdict.correct == (mark == "1")
        assert marks()["total"] == mark


def test_show_and_variants_work_in_a_copy(quick_keys):
    hand_out(
        "import ipywidgets\nword = 'Look'\nkey = 'Up'\n"
        "nl.PredictQuestion('p', '', ['Up', 'Down'], answer=key, show=lambda: ipywidgets.HTML(word))",
        "def own(random):\n    n = int(random.integers(999))\n    return nl.NumberQuestion('n', f'Type {n}', n)\n"
        "nl.exercises.PerStudent(own, 5)",
    )
    assert "key" not in "".join(sources("work/week.ipynb"))
    with working() as own:
        assert own["p"].submit("Up").correct
        assert (own["p"]._make_widget().value, own["p"].error) == ("Look", "")
        own["n"].store.rename("Ann")
        assert own["n"].submit(own["n"].task.prompt.split()[1]).correct
    assert marks()["total"] == "1"


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (["n = 3\nkey = 7\nnl.NumberQuestion('q', '', key)", "print(n)"], "n = 3\n"),
        (["n = 3\nprint(n)\nwrong = []\nwrong.append(6)\nnl.NumberQuestion('q', '', 7)"], "n = 3\nprint(n)\n"),
        (["# it is 7.\nq = nl.NumberQuestion('q', '', 7)\ndisplay(q)"], ""),
        (["# BEGIN SOLUTION\nn = 7\n# END SOLUTION\nnl.CodeQuestion('q', '', n, 7)"], "n = ...  # your code here\n"),
    ],
)
def test_a_cell_keeps_only_what_students_need(quick_keys, cells, kept):
    hand_out(*cells)
    assert sources("work/week.ipynb")[1].partition("nl.exercises.ask")[0] == kept


@pytest.mark.parametrize(
    "cells", [["q = nl.NumberQuestion('q', '', 7)", "q"], ["display('a', nl.NumberQuestion('q', '', 7))"]]
)
def test_a_cell_that_cannot_be_one_line_is_folded_with_a_note(quick_keys, cells):
    assert "only folded" in hand_out(*cells)
    assert code_cells(solved.read_notebook(Path("work/week.ipynb")))[1].metadata.jupyter.source_hidden


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["# tags: graded\nsecret = 7"], "builds no question"),
        (["# tags: graded\nn = 7\nnl.NumberQuestion('q', '', n)", "print(n)"], "Cell 2 sets 'n'"),
        (["# tags: graded\nnl.CodeQuestion('q', '', 3 + 4, 7)"], "bare name"),
        (["# tags: solution\nn = 7", "# tags: graded\nnl.CodeQuestion('q', '', n, 7)"], "Cell 3 uses 'n'"),
        ([AUTO, FIT, "# tags: graded\nnl.CodeQuestion('q', '', fit, fit)"], "at="),
        (["nl.NumberQuestion('q', '', 1)\nnl.NumberQuestion('q', '', 2)"], "Two questions have the id 'q'"),
    ],
)
def test_a_notebook_that_would_leak_or_break_is_refused(quick_keys, cells, words):
    assert words in hand_out(*cells, succeeds=False)
    assert not Path("work").exists()


def test_two_lessons_cannot_share_an_id_and_two_from_the_template_do_not(quick_keys):
    hand_out("nl.NumberQuestion('q', '', 1)")
    shutil.copy("mine/week.ipynb", "mine/next.ipynb")
    for source in ("mine", "mine/next.ipynb"):
        assert "repeats the id 'q'" in nlwidgets(f"lessons work --source {source}", succeeds=False)
    for name in ("week-1", "Week 2"):
        nlwidgets(f"template 'new/{name}'")
    nlwidgets("lessons both --source new")
    assert '"week-2-fit"' in "".join(sources("both/Week 2.ipynb"))


def test_a_moved_notebook_works_or_says_what_it_lacks(quick_keys, monkeypatch):
    hand_out("nl.NumberQuestion('q', '', 1)")
    Path("work/done").mkdir()
    with working(Path("work/week.ipynb").rename("work/done/mine.ipynb")) as own:
        assert own["q"].submit("1").correct
    assert "folder nlwidgets-questions" in repr(nl.exercises.ask("q", edition="0"))
    monkeypatch.chdir("work")
    for content, words in (("{", "damaged"), ('{"format": "nlwidgets-questions", "version": 2}', "later release")):
        Path("nlwidgets-questions/week.questions.json").write_text(content)
        assert words in repr(nl.exercises.ask("q"))


def test_data_go_with_the_copy_however_they_are_named_and_a_keys_data_do_not():
    reading = "year = 2020\ndata = nl.read_table(f'data/{year}.csv')"
    write_lesson(IMPORT, (reading, []), ("nl.NumberQuestion('q', '', len(open('key' + '.csv').read()))", ["graded"]))
    Path("mine/data").mkdir()
    Path("mine/key.csv").write_text("secret")
    for content in ("a,b\n1,2\n", "a,b\n1,3\n"):
        Path("mine/data/2020.csv").write_text(content)
        assert "Only solutions or keys read 'key.csv'" in nlwidgets("lessons work --source mine")
        assert Path("work/data/2020.csv").read_text() == content
    assert Path("work/data/2020-earlier.csv").read_text() == "a,b\n1,2\n"
    assert "secret" not in handed_out()


def test_a_file_that_holds_the_solutions_results_is_not_handed_out():
    solution = "# BEGIN SOLUTION\nresult = 'sec' + 'ret'\n# END SOLUTION"
    saving = "with open('result.txt', 'w') as file:\n    print(result, file=file)"
    write_lesson(IMPORT, (solution, ["solution"]), (saving, []), ("nl.NumberQuestion('q', '', 1)", ["exercise"]))
    nlwidgets("lessons work --source mine")
    assert Path("mine/result.txt").is_file()
    assert not Path("work/result.txt").exists()


def test_data_outside_the_folder_are_caught():
    Path("files").mkdir()
    Path("files/growth.csv").write_text("a,b\n1,2\n")
    assert "not handed out" in hand_out("nl.read_table('../files/growth.csv')")
    assert "Move it beside the notebook" in nlwidgets("lessons deep/er --source mine", succeeds=False)
