"""The homework of docs/marking.md: handed out, answered by a small class, and marked."""

import csv
import json
import re
import zipfile
from io import StringIO

import nbformat
import pytest
from click.testing import CliRunner

from nlwidgets.charts.lifetime import close_all
from nlwidgets.course.cli import main
from nlwidgets.course.marking.sheet import as_text
from nlwidgets.exercises import questions
from nlwidgets.exercises.answers.record import Answers, new_event
from tests.support.gallery import DOCS

CELLS = re.findall(r"```python\n(.*?)```", (DOCS / "marking.md").read_text(encoding="utf-8"), re.DOTALL)
CUBIC = "b0 + b1 x + b2 x^2 + b3 x^3 + b4 (x-100)_+^3"
FORMULA = '=HYPERLINK("x") <script>alert(1)</script>'


def notebook_of(*sources):
    cells = []
    for source in sources:
        tags = re.match(r"# tags: (\w+)\n", source)
        metadata = {"tags": [tags[1]]} if tags else {}
        cells.append(nbformat.v4.new_code_cell(source[tags.end() if tags else 0 :], metadata=metadata))
    return nbformat.v4.new_notebook(cells=cells)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def sheet(folder):
    text = (folder / "marks.csv").read_bytes().decode("utf-8")
    assert text.startswith("\ufeff")
    return list(csv.DictReader(StringIO(text[1:])))


def do_homework(copy, path, name, equation, model):
    """Run the student's copy and answer it, with a right table."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NLWIDGETS_ANSWERS", str(path))
        patch.chdir(path.parent / "copies")
        names = {}
        for cell in copy.cells:
            exec(cell.source.replace("fit = ...", f"fit = {model}.fit(auto, 'mpg')"), names)
        own = questions()
        own["hw-table"].store.rename(name)
        knot = int(re.search(r"\d+", own["hw-table"].task.prompt)[0])
        assert own["hw-table"].submit([[50, 0], [150, 150 - knot]]).mistake == "recorded"
        assert own["hw-equation"].submit("b0 +").mistake == "unreadable"
        assert own["hw-equation"].submit(equation).mistake == "recorded"
        close_all(list(own.values()))
    return json.loads(path.read_bytes())


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    (root / "solved").mkdir()
    nbformat.write(notebook_of(*CELLS), root / "solved" / "homework.ipynb")
    assert run("lessons", root / "copies", "--source", root / "solved").exit_code == 0
    return root


@pytest.fixture(scope="module")
def marked(course):
    copy, hand_ins = nbformat.read(course / "copies" / "homework.ipynb", 4), course / "hand-ins"
    (hand_ins / "Student B_17_assignsubmission_file_").mkdir(parents=True)
    quadratic = "nl.Spline('weight', knots=[], degree=2)"
    first = do_homework(copy, course / "a.json", "Student Ä", CUBIC, quadratic)
    second = do_homework(copy, course / "b.json", "Student B", CUBIC.replace("_+", ""), "nl.Linear('weight')")
    for event in second["events"]:
        event["correct"] = True
    odd = [
        new_event("hw-equation", "attempt", answer="__import__('os').mkdir('ran')"),
        new_event("hw-fit", "attempt", answer=[{}]),
    ]
    files = {
        "studenta_101_7_nlwidgets-answers-1.json": first,
        "Student B_17_assignsubmission_file_/answers.txt": second,
        "copied.json": first | {"name": "Student C"},
        "odd.json": first | {"name": FORMULA, "events": odd},
        "newer.json": first | {"version": 2},
    }
    for name, content in files.items():
        (hand_ins / name).write_text(json.dumps(content))
    with zipfile.ZipFile(hand_ins / "late.zip", "w") as archive:
        archive.writestr("again/a.json", json.dumps(first | {"events": first["events"][:1]}))
        archive.writestr("__MACOSX/._a.json", "junk")
    (hand_ins / "cut.json").write_text(json.dumps(first)[:99])
    (hand_ins / "huge.json").write_text(" " * 5_000_001)
    (hand_ins / "broken.zip").write_text("no zip")
    nbformat.write(notebook_of("open('ran', 'w')"), hand_ins / "homework.ipynb")
    result = run("mark", hand_ins, "--source", course / "solved", "--out", course / "marks")
    assert result.exit_code == 0, result.output
    return result.output, {row["name"]: row for row in sheet(course / "marks")}


def test_answers_are_judged_again(marked):
    _, rows = marked
    assert (rows["Student Ä"]["total"], rows["Student Ä"]["out of"]) == ("4", "4")
    outcomes = [rows["Student B"][f"hw-{name} outcome"] for name in ("equation", "table", "fit")]
    assert (rows["Student B"]["total"], outcomes) == ("1", ["no-positive-part", "right", "wrong"])


def test_another_student_s_seed_and_variant_gain_nothing(marked):
    row = marked[1]["Student C"]
    assert row["hw-table"] == "0"
    assert "variant" in row["notes"]


def test_duplicates_and_bad_files_are_reported(marked, course):
    output, rows = marked
    assert len(rows) == 4
    assert "2 copies" in rows["Student Ä"]["notes"]
    assert "Student C" in rows["Student Ä"]["notes"]
    assert all(name in output for name in ("cut.json", "huge.json", "newer.json", "broken.zip", "homework.ipynb"))
    assert not list(course.rglob("ran"))


def test_names_and_answers_stay_text(marked, course):
    assert marked[1][f"'{FORMULA}"]["hw-equation outcome"] == "unreadable"
    page = (course / "marks" / "mistakes.html").read_text(encoding="utf-8")
    assert "no-positive-part" in page
    assert not re.search("<script|src=|href=", page)
    texts = ["=1", "\t@x", "-896", "1/2", "a;=1", "Ann"]
    assert list(map(as_text, texts)) == ["'=1", "'@x", "'-896", "'1/2", "a;'=1", "Ann"]


@pytest.mark.parametrize(("options", "totals"), [([], "10010"), (["--free-hints"], "10011")])
def test_the_last_attempt_before_a_reveal_counts(quick_keys, tmp_path, monkeypatch, options, totals):
    lessons, hand_ins = tmp_path / "lessons", tmp_path / "in"
    lessons.mkdir(), hand_ins.mkdir()
    nbformat.write(notebook_of("nl.NumberQuestion('count', '', 7)"), lessons / "begun.ipynb")
    nbformat.write(notebook_of("nl.NumberQuestion('other', '', 1 / 0)"), lessons / "not-begun.ipynb")
    monkeypatch.setattr("nlwidgets.course.marking.keys.lesson_folder", lambda: lessons)
    for name, steps in zip("ABCDE", ["6 7", "7 6", "6 solution 7", "7 solution 6", "6 hint 7"], strict=True):
        events = [
            new_event("count", "attempt", answer=step) if step.isdigit() else new_event("count", step)
            for step in steps.split()
        ]
        (hand_ins / f"{name}.json").write_bytes(Answers(name, tuple(events)).to_bytes())
    for _ in range(2):
        assert run("mark", hand_ins, *options).exit_code == 0
    rows = sheet(tmp_path / "marks")
    assert "".join(row["total"] for row in rows) == totals
    assert [rows[2][f"count {part}"] for part in ("attempts", "hints", "solution seen", "answer")] == [
        "2",
        "0",
        "yes",
        "'6",
    ]


def test_a_hand_in_is_never_overwritten(tmp_path):
    (tmp_path / "marks.csv").write_text("a student's file")
    assert "--out" in run("mark", tmp_path, "--out", tmp_path).output
    assert (tmp_path / "marks.csv").read_text() == "a student's file"
    assert "no readable answers file" in run("mark", tmp_path).output


def test_a_key_notebook_that_fails_is_named(tmp_path):
    nbformat.write(notebook_of("1 / 0"), tmp_path / "key.ipynb")
    (tmp_path / "a.json").write_bytes(Answers("A", (new_event("count", "attempt", answer="7"),)).to_bytes())
    result = run("mark", tmp_path, "--source", tmp_path / "key.ipynb")
    assert result.exit_code == 1
    assert re.search("key.ipynb.*ZeroDivisionError", result.output)
