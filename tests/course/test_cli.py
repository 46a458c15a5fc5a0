import re
import shlex
from pathlib import Path

import nbformat
from click.testing import CliRunner

from nlwidgets.course.cli import main

ROOT = Path(__file__).parents[2]
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def nlwidgets(line, succeeds=True):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


def write_lesson(*cells):
    """Each cell is (source, tags); one that starts with "# " and a capital is Markdown."""
    made = [
        (nbformat.v4.new_markdown_cell if re.match("# [A-Z][a-z]", source) else nbformat.v4.new_code_cell)(
            source, id=f"c{i}", metadata={"tags": tags}
        )
        for i, (source, tags) in enumerate(cells)
    ]
    Path("mine").mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=made, metadata={"kernelspec": KERNEL}), "mine/week.ipynb")


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def test_the_course_is_written_once_and_a_students_file_is_never_replaced():
    assert nlwidgets("lessons work").count("wrote") == 25  # With the glossary.
    (mine := Path("work/01-polynomials.ipynb")).write_text("my work")
    Path("work/homework.ipynb").unlink()
    assert nlwidgets("lessons work").count("wrote") == 1
    assert mine.read_text() == "my work"
    assert len(list(Path("work").glob("*.ipynb"))) == 24
    nlwidgets("lessons key --solutions")
    assert "BEGIN SOLUTION" in Path("key/homework.ipynb").read_text()


def test_a_correction_arrives_once_beside_the_edited_copy():
    write_lesson(("# First", []))
    nlwidgets("lessons work --source mine")
    Path("work/week.ipynb").write_text("my work")
    for text in ("# Second", "# Second", "# Third"):
        write_lesson((text, []))
        nlwidgets("lessons work --source mine")
    assert Path("work/week.ipynb").read_text() == "my work"
    assert [sources(f"work/week-updated{end}.ipynb")[-1:] for end in ("", "-2")] == [["# Second"], ["# Third"]]
    assert len(list(Path("work").glob("*.ipynb"))) == 3


def test_a_corrected_data_file_comes_with_a_copy_that_reads_it():
    write_lesson(("open('data.csv')", []))
    for content in ("first", "second", "second"):
        Path("mine/data.csv").write_text(content)
        nlwidgets("lessons work --source mine")
    assert [Path(f"work/data{end}.csv").read_text() for end in ("", "-updated")] == ["first", "second"]
    assert sources("work/week-updated.ipynb")[1:] == ["open('data-updated.csv')"]
    assert len(list(Path("work").glob("[!.]*"))) == 4


def test_solutions_go_and_only_named_files_travel():
    write_lesson(
        ("open('data.csv')\n### begin solution\nsecret = 1\nanswer = secret + 1\n### end solution", []),
        ("# The secret is in 'key.csv'", ["Solution"]),
        ("print(answer)", ["exercise"]),
    )
    for name in ("data.csv", "key.csv", "marks.csv"):
        Path("mine", name).write_text("x")
    nlwidgets("lessons work --source mine")
    assert sources("work/week.ipynb") == [
        "open('data.csv')\nanswer = ...  # your code here",
        "print(answer)",
    ]
    assert sorted(path.name for path in Path("work").glob("[!.]*")) == ["data.csv", "week.ipynb"]


def test_faults_in_the_source_are_named_and_nothing_is_written():
    write_lesson(("# BEGIN SOLUTION\nsecret = 1", ["solution"]))
    assert "week.ipynb: Cell 1" in nlwidgets("lessons work --source mine", succeeds=False)
    assert "another folder" in nlwidgets("lessons mine --source mine", succeeds=False)
    Path("mine/week.ipynb").write_text("{")
    assert "not a readable notebook" in nlwidgets("lessons work --source mine", succeeds=False)
    assert not Path("work").exists()


def test_the_template_is_never_written_over_a_file():
    nlwidgets("template mine/week")
    assert "exists already" in nlwidgets("template mine/week.ipynb", succeeds=False)
    assert sources("mine/week.ipynb")


def test_data_finds_the_files_that_are_there(downloaded_data):
    assert nlwidgets("data").count("ready") == 2


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^python3 .*\n.*\n.*pytest$", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert command in (ROOT / ".ci" / "run").read_text()
