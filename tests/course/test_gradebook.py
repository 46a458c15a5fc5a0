"""Class lists, gradebooks, feedback pages and written answers, on keys that need no kernel."""

import csv
import json
import os
import random
import re
import subprocess
import sys
from io import StringIO
from pathlib import Path

import openpyxl
import pytest

import nlwidgets as nl
from nlwidgets.course.marking import hand_ins, run
from nlwidgets.course.marking.keys import Keyed
from nlwidgets.course.marking.roster import read_roster
from nlwidgets.exercises.answers.record import Answers, new_event
from nlwidgets.exercises.editions.definition import RECORDED, Definition
from nlwidgets.exercises.editions.lesson_file import Edition, Entry
from tests.course.test_cli import nlwidgets

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (71),Week 2 (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,2.00,(read only)
"Ames, Zoë",101,0020231,zames,Lab A,,1.50,75.00
"Berg, Bo",102,0020232,bberg,Lab A,,,
"Li, Wei",103,0020233,wli,Lab B,,,
"Li, Wei",104,0020234,wli2,Lab B,,,
"Student, Test",199,,0a1b2c,Lab A and Lab B,,,
"""
MOODLE = """"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"
Zoë,Ames,0020231,,,zames@example.org,-
Bo,Berg,0020232,,,bberg@example.org,-
Wei,Li,0020233,,,wli@example.org,-
Wei,Li,0020234,,,wli2@example.org,-
"""
WORKSHEET = """Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 7","Zoë Ames",zames@example.org,Submitted,,100.00,"Monday, 4 January 2027, 9:00 AM"
"Participant 8","Bo Berg",bberg@example.org,Submitted,,100.00,-
"Participant 9","Wei Li",wli@example.org,Submitted,,100.00,-
"Participant 10","Wei Li",wli2@example.org,Submitted,,100.00,-
"""


def keyed(task):
    return Keyed(Entry(task.id, [Edition("1", [Definition(RECORDED, task.public())])]), [], {("1", 0): task})


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    slip = {"halved": ("3.5", r"That is $\frac{a+b}{2}$.")}
    tasks = [nl.NumberQuestion("count", "How many?", 7, points=2, mistakes=slip).task]

    def find_keys(*_):
        yield from ()
        return list(map(keyed, tasks))

    monkeypatch.setattr(run, "find_keys", find_keys)
    return tasks


def hand_in(file, name, student_id="", count="7", **others):
    events = tuple(new_event(question, "attempt", answer=own) for question, own in {"count": count, **others}.items())
    Path("in", file).parent.mkdir(parents=True, exist_ok=True)
    Path("in", file).write_bytes(Answers(name, events, student_id=student_id).to_bytes())


def mark(roster, options="", succeeds=True):
    Path("list.csv").write_text(roster, encoding="utf-8")
    return nlwidgets(f"mark in --roster list.csv {options}", succeeds)


def rows(name):
    return list(csv.reader(StringIO(Path("marks", name).read_text(encoding="utf-8-sig"))))


def feedback(stem):
    (path,) = Path("marks/feedback").glob(f"{stem}*")
    return path.read_text(encoding="utf-8")


def test_canvas_gets_its_own_ids_and_column_and_scale():
    hand_in("a.json", "zoe ames")
    hand_in("liwei_LATE_104_555_answers.json", "Wei Li", count="6")
    output = mark(CANVAS, "--assignment 'week 1'")
    assert rows("canvas.csv") == [
        ["Student", "ID", "Section", "Week 1 (71)"],
        ["Points Possible", "", "", "10"],
        ["Ames, Zoë", "101", "Lab A", "10"],
        ["Li, Wei", "104", "Lab B", "0"],
    ]
    assert re.findall("missing (.*)", output) == ["Berg, Bo (bberg)", "Li, Wei (wli)"]
    assert "scaled" in output


def test_moodle_s_gradebook_and_worksheet():
    hand_in("a.json", "Zo Ames", "ZAMES@example.org ")
    hand_in("Wei Li_10_assignsubmission_file_/a.json", "Wei Li", "20234", count="3.5")
    mark(MOODLE)
    assert rows("moodle.csv") == [
        ["Name", "ID number", "Email address", "nlwidgets"],
        ["Zoë Ames", "0020231", "zames@example.org", "2"],
        ["Wei Li", "0020234", "wli2@example.org", "0"],
    ]
    mark(WORKSHEET)
    assert rows("moodle.csv") == [
        ["Identifier", "Last modified (grade)", "Full name", "Grade"],
        ["Participant 7", "Monday, 4 January 2027, 9:00 AM", "Zoë Ames", "100"],
        ["Participant 10", "-", "Wei Li", "0"],
    ]


@pytest.mark.parametrize(
    ("file", "name", "student_id", "cause"),
    [
        ("a.json", "Wei Li", "", "Li, Wei (wli) or Li, Wei (wli2)"),
        ("a.json", "Zoë Ames", "0020232", "its id points to Berg"),
        ("a.json", "Zed", "0020232", "quite different"),
        ("bergbo_102_1_a.json", "Zoë Ames", "zames", "its upload points to Berg"),
        ("a.json", "Nobody", "", "nobody in the class list"),
        ("a.json", "", "", "nobody in the class list"),
    ],
)
def test_a_doubtful_hand_in_reaches_no_gradebook_until_it_is_matched(file, name, student_id, cause):
    hand_in(file, name, student_id)
    assert cause in mark(CANVAS)
    assert rows("canvas.csv")[2:] == []
    assert rows("class.csv")[-1][6].startswith("unmatched")
    assert feedback("unmatched")
    mark(CANVAS, f"--match {file} zames")
    assert rows("canvas.csv")[2:] == [["Ames, Zoë", "101", "Lab A", "2"]]
    assert not list(Path("marks/feedback").glob("unmatched*"))


def test_two_sessions_are_joined_by_id_but_not_by_name():
    hand_in("a.json", "Bo Berg", "bberg")
    hand_in("b.json", "Bo Berg")
    assert "2 unrelated files" in mark(CANVAS)
    assert rows("canvas.csv")[2:] == []
    hand_in("b.json", "Bo Berg", "bberg@example.org")
    assert "merged" in mark(CANVAS)
    assert len(rows("canvas.csv")[2:]) == len(rows("marks.csv")[1:]) == 1


def test_no_slip_in_an_id_or_name_gives_a_mark_to_another_in_silence():
    chance = random.Random(1)
    names = [f"{chance.choice('ABCDEFGH')}nn {chance.choice('JKLMNOPQRSTUVW')}ee" for _ in range(120)]
    for number, name in enumerate(names):
        typed_id = chance.choice([str(500 + number), str(500 + number), "", f"00{500 + number}", str(501 + number)])
        is_slip = typed_id == str(501 + number)
        hand_in(f"{number}.json", name if is_slip else chance.choice([name, name.upper(), name[:3]]), typed_id)
    mark("name,id\n" + "".join(f"{name},{500 + number}\n" for number, name in enumerate(names)))
    matched = [row for row in rows("class.csv") if row[4] == "marked"]
    assert len(matched) > 60
    assert [row for row in matched if row[-1] != f"'{int(row[1]) - 500}.json"] == []


@pytest.mark.parametrize("roster", [CANVAS, MOODLE, WORKSHEET])
def test_a_list_saved_again_by_a_spreadsheet_reads_the_same(roster):
    def people(path):
        read = read_roster(Path(path))
        return read.kind, [(person.name, person.ids, person.number) for person in read.people]

    Path("clean.csv").write_text(roster, encoding="utf-8")
    table, book = [["Class list"], [], *csv.reader(StringIO(roster)), ["", ""]], openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.save("saved.xlsx")
    assert people("saved.xlsx") == people("clean.csv")
    for separator, encoding in [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")]:
        with Path("saved.csv").open("w", newline="", encoding=encoding) as file:
            csv.writer(file, delimiter=separator).writerows(table)
        assert people("saved.csv") == people("clean.csv")


@pytest.mark.parametrize(
    "roster",
    [
        "Zoë Ames\nBo Berg\n",
        "Name\nAmes, Zoë\nBerg, Bo\n",
        "zames@example.org\nbberg@example.org\n",
        "1,Ames,Zoë\n2,Berg,Bo\n",
        "Student number;Surname;Given name\n1;Ames;Zoë\n2;Berg;Bo\n",
    ],
)
def test_plain_lists(roster):
    hand_in("a.json", "Zoë Ames", "zames")
    assert "matched 1 of 2" in mark(roster)


def test_ids_that_a_spreadsheet_rounded_are_not_used():
    hand_in("a.json", "Bo Berg")
    assert "Line 5 has '1.02E+17'" in mark(CANVAS.replace(",102,", ",1.02E+17,"), succeeds=False)
    assert "rounded" in mark(MOODLE.replace("0020232", "2.02E+11"))
    assert rows("moodle.csv")[1] == ["Bo Berg", "", "bberg@example.org", "2"]


def test_a_number_typed_as_the_name_is_kept_and_matched():
    hand_in("a.json", "0020232")
    assert "Taken for Bo Berg" in mark(MOODLE)
    assert rows("marks.csv")[1][0] == "0020232"


def test_feedback_holds_one_student_s_work_and_no_key():
    hand_in("a.json", "../<b>Ann", count="3.5")
    Path("in/b.json").write_bytes(Path("in/a.json").read_bytes().replace(b"../<b>Ann", b"Copier"))
    hand_in("c.json", "Other", count="4321")
    nlwidgets("mark in")
    page = feedback("b-ann").partition("<body>")[2]
    assert all(part in page for part in ("&lt;b&gt;Ann", "0 out of 2", "<mfrac>"))
    assert not re.search(r"Copier|Other|4321|\b7\b", page)
    commonest = Path("marks/mistakes.html").read_text(encoding="utf-8").partition("hardest first")[0]
    assert re.search("halved.*<mfrac>", commonest)


def test_written_marks_flow_on_and_outlast_later_runs(keys):
    def save(name, key, mark, time):
        own = {"mark": mark, "out_of": 3, "comment": "Name the <units>.", "time": time}
        content = {"format": "nlwidgets-written-marks", "version": 1, "marks": {key: own}}
        Path("marks", name).write_text(json.dumps(content))

    keys.append(nl.exercises.WrittenQuestion("why", "Why?", points=3).task)
    hand_in("a.json", "Bo Berg", why="It <i>bends</i>.")
    assert "1 written answer" in mark(CANVAS)
    assert rows("canvas.csv")[2:] == []
    page = Path("marks/written.html").read_text(encoding="utf-8")
    assert "It &lt;i&gt;bends" in page
    assert "Berg" not in page
    (key,) = re.findall(r'data-key="(\w+)"', page)
    save("written-marks-2.json", key, 1, time=1)
    save("written-marks-1.json", key, 2.5, time=2)
    hand_in("a.json", "B. Berg", "bberg", why="It  <i>bends</i>.\n")
    for _ in range(2):
        mark(CANVAS)
        assert rows("canvas.csv")[2][-1] == rows("marks.csv")[1][1] == "4.5"
        assert "Name the &lt;units&gt;." in feedback("berg")
    save("written-marks-3.json", key, 4, time=3)
    assert "4 out of 3" in mark(CANVAS, succeeds=False)


def test_a_sheet_that_was_edited_is_kept():
    hand_in("a.json", "Bo Berg")
    mark(CANVAS)
    Path("marks/canvas.csv").write_text("with my corrections")
    assert "canvas-edited-1.csv" in mark(CANVAS)
    assert Path("marks/canvas-edited-1.csv").read_text() == "with my corrections"


def test_namesakes_are_not_compared_in_pairs(monkeypatch):
    calls, event_ids = [], hand_ins._event_ids
    monkeypatch.setattr(hand_ins, "_event_ids", lambda own: calls.append(1) or event_ids(own))
    for number in range(200):
        hand_in(f"{number}.json", "")
    assert len(hand_ins.collect(Path("in")).hand_ins) == 200
    assert len(calls) <= 5 * 200


def test_a_name_that_the_console_lacks_stops_nothing():
    command = [sys.executable, "-c", "from nlwidgets.course.cli import main; main()", "template", "Łukasz/a"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"\u0141ukasz" in done.stdout
