import re
import shlex
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
from click.testing import CliRunner

from nlwidgets.course.cli import main

ROOT = Path(__file__).parents[2]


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
    nbformat.write(nbformat.v4.new_notebook(cells=made), "mine/week.ipynb")


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def test_the_course_is_written_once_and_a_students_file_is_never_replaced():
    assert nlwidgets("lessons work").count("wrote") == 16
    (mine := Path("work/01-polynomials.ipynb")).write_text("my work")
    Path("work/homework.ipynb").unlink()
    assert nlwidgets("lessons work").count("wrote") == 1
    assert mine.read_text() == "my work"
    assert len(list(Path("work").glob("*.ipynb"))) == 16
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
    assert [sources(f"work/week-updated{end}.ipynb") for end in ("", "-2")] == [["# Second"], ["# Third"]]
    assert len(list(Path("work").glob("*.ipynb"))) == 3


def test_a_corrected_data_file_comes_with_a_copy_that_reads_it():
    write_lesson(("open('data.csv')", []))
    for content in ("first", "second", "second"):
        Path("mine/data.csv").write_text(content)
        nlwidgets("lessons work --source mine")
    assert [Path(f"work/data{end}.csv").read_text() for end in ("", "-updated")] == ["first", "second"]
    assert sources("work/week-updated.ipynb") == ["open('data-updated.csv')"]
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
        "# Run this cell to see the question.\nprint(answer)",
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


@pytest.mark.parametrize(
    ("repository", "spec"),
    [
        ("OWNER/NAME", "gh/OWNER/NAME"),
        ("git@github.com:OWNER/NAME.git", "gh/OWNER/NAME"),
        ("https://github.com/OWNER/NAME/tree/main", "gh/OWNER/NAME"),
        ("https://gitlab.com/GROUP/PART/NAME", "gl/GROUP%2FPART%2FNAME"),
        ("https://git.example.org/NAME.git", "git/https%3A%2F%2Fgit.example.org%2FNAME.git"),
    ],
)
def test_binder_links(repository, spec):
    link = f"https://mybinder.org/v2/{spec}/term%2F1?urlpath=lab%2Ftree%2Fcourse%2F06-cubic-splines.ipynb"
    assert nlwidgets(f"link {repository} --tag term/1 --lesson 6").count(link) == 2


def test_the_hub_link():
    output = nlwidgets("link OWNER/NAME --tag v1 --lesson 'a&b.ipynb' --hub hub.example.org/stats/hub/home")
    link = urlsplit(output.split()[-1])
    assert (link.netloc, link.path) == ("hub.example.org", "/stats/hub/user-redirect/git-pull")
    assert parse_qs(link.query) == {
        "repo": ["https://github.com/OWNER/NAME"],
        "urlpath": ["lab/tree/NAME/course/a%26b.ipynb"],
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("https://me:token@github.com/OWNER/NAME", "would publish"),
        ("OWNER/NAME --lesson 99", "no lesson"),
        ("NAME", "no project"),
    ],
)
def test_a_link_that_would_not_work_is_refused(arguments, cause):
    assert cause in nlwidgets(f"link {arguments} --tag v1", succeeds=False)


def test_export_has_pictures_and_maths_and_needs_no_network():
    write_lesson(
        ("# Curves\n\nA cube, $x_1^3$, costs \\$5. $\\text{<b>}$", []),
        ("import nlwidgets as nl\nnl.SplineExplorer(nl.datasets.auto(), 'weight', 'mpg')", []),
        ("nl.NumberQuestion('n', 'How many?', 7, solution='Count the knots.')", ["exercise"]),
    )
    for folder, option in (("plain", ""), ("solved", "--solutions")):
        nlwidgets(f"export {folder} --source mine {option}")
        page = Path(folder, "week.html").read_text(encoding="utf-8")
        assert all(part in page for part in ("data:image/png", "<msubsup>", "costs $5", "How many?", "Basis table"))
        assert not re.search(r"<script|(src|href)=\"http|<mtext><b>", page)
        assert ("Count the knots" in page) == bool(option)
        assert ">Curves</a>" in Path(folder, "index.html").read_text()
    Path("plain/index.html").write_text("my own page")
    assert "not written by this command" in nlwidgets("export plain --source mine", succeeds=False)


def test_export_reveals_a_prediction_only_with_the_solutions():
    question = "nl.PredictQuestion('p', 'Which way?', ['Up', 'Down'], answer='Up', reveal='It rises.')"
    write_lesson(("import nlwidgets as nl", []), (question, ["exercise"]))
    for folder, option in (("plain", ""), ("solved", "--solutions")):
        nlwidgets(f"export {folder} --source mine {option}")
        page = Path(folder, "week.html").read_text(encoding="utf-8")
        assert ("It rises." in page) == ("The answer is: Up" in page) == bool(option)


def test_export_sets_escapes_and_signs_as_latex_does_and_wraps_long_code():
    write_lesson(("# Bands\n\n" + r"$\text{95\% of a\_b} = m \pm t$", []))
    nlwidgets("export plain --source mine")
    page = Path("plain/week.html").read_text(encoding="utf-8")
    assert "<mtext>95% of a_b</mtext>" in page.replace("&#x000A0;", " ")
    assert "<mo>&#x000B1;</mo>" in page
    assert re.search(r"\.highlight pre \{[^}]*pre-wrap", page)
    assert re.search(r"(?m)^math \{[^}]*font-family", page)


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^python3 .*pytest$", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert command in (ROOT / ".ci" / "run").read_text()
