import base64
import re
from pathlib import Path

from tests.course.test_cli import nlwidgets, write_lesson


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
        assert not re.search(r"<script|(src|href)=\"http|<mtext><b>|>ask<", page)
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


def test_an_author_s_lesson_exports_whole():
    text = r"""# Own $\newcommand{\RSS}{\mathrm{RSS}}$

<img width=90 src='a plan.png'> ![](made.png) [data](../files/growth%20rate.csv) [top](week.ipynb#Part-two)
[gone](gone.pdf) [key](../key.ipynb) [web](https://example.org/a.ipynb) `<img src="code.png">`

## Part two
\begin{align}
\RSS &= 1 \\
&= 2
\end{align}"""
    write_lesson((text, []), ("_ = open('made' + '.png', 'wb', 0).write(b'made')", []))
    Path("files").mkdir()
    for name, content in {"mine/a plan.png": "plan", "files/growth rate.csv": "a,b", "key.ipynb": "key"}.items():
        Path(name).write_text(content)
    output = nlwidgets("export plain --source mine")
    page = Path("plain/week.html").read_text(encoding="utf-8")
    assert [base64.b64decode(data) for data in re.findall('base64,(.*?)"', page)] == [b"plan", b"made", b"a,b"]
    wanted = ['download="growth rate.csv"', '"week.html#Part-two"', 'id="Part-two"', "example.org/a.ipynb", "<mtable"]
    assert [part for part in wanted if part not in page] == []
    assert not re.search(r"\\(begin|RSS)", page[page.index("<h2") :])
    assert re.findall(r"note +(\S+)", output) == ["gone.pdf", "../key.ipynb"]
