"""Made the files of this folder. Run it here, with a checkout of release 0.1.0 first on PYTHONPATH."""

import os
import shutil
import tempfile
from pathlib import Path

import nbformat
from nlwidgets.course.lessons import find_notebooks, lesson_folder, prepared
from nlwidgets.exercises import questions

SOLVED = [
    ("import nlwidgets as nl\nauto = nl.datasets.auto()", []),
    ('nl.ChoiceQuestion("shape", "Which?", ["It is contnuous", "It jumps"], "It is contnuous", points=3)', ["graded"]),
    ('nl.NumberQuestion("mean", "The mean of mpg?", auto["mpg"].mean())', ["graded"]),
    ('nl.EquationQuestion("model", "Write it.", knots=[100], degree=1)', ["graded"]),
    ('nl.DrawingQuestion("draw", "Draw.", knots=[35, 65], coefficients=[-0.3, 2, -2, -3], span=(0, 80))', ["graded"]),
    ('nl.DifferenceQuestion("change", "Work it out.", coefficients=[5, 2, 1], a=1, b=3)', ["graded"]),
    (
        "def table(random):\n    knot = int(random.integers(60, 140))\n"
        '    return nl.BasisTableQuestion("table", f"At {knot}.", knots=[knot], x=[50, 150])\n'
        "nl.exercises.PerStudent(table, variants=3)",
        ["graded"],
    ),
    ('# BEGIN SOLUTION\nfit = nl.Linear("weight").fit(auto, "mpg")\n# END SOLUTION', ["solution"]),
    ('nl.CodeQuestion("fit", "Fit.", fit, nl.Linear("weight").fit(auto, "mpg"), at=auto.head(5))', ["graded"]),
    ("nl.Progress()", []),
]


def run(notebook, answers):
    os.environ["NLWIDGETS_ANSWERS"], names = str(answers), {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source.replace("fit = ...", 'fit = nl.Linear("weight").fit(auto, "mpg")'), names)
    own = {name: question for name, question in questions().items() if question.store.path == answers}
    next(iter(own.values())).store.rename("Test Student")
    return own


with tempfile.TemporaryDirectory() as scratch:
    cells = [nbformat.v4.new_code_cell(source, metadata={"tags": tags}) for source, tags in SOLVED]
    nbformat.write(solved := nbformat.v4.new_notebook(cells=cells), "graded-solved.ipynb")
    nbformat.write(copy := prepared(Path("graded-solved.ipynb"), False), "graded-copy.ipynb")
    keys = {name: question.key for name, question in run(solved, Path(scratch, "keys.json")).items()}
    keys["draw"] = ["0.4", "70.5", "69", "25.3"]  # As a drag left them.
    for name, question in run(copy, Path(scratch, "graded-answers.json")).items():
        question.submit(keys[name])
    for path in find_notebooks(lesson_folder()):
        for question in run(nbformat.read(path, 4), Path(scratch, "course-answers.json")).values():
            question.submit(question.key)
    nbformat.write(prepared(lesson_folder() / "05-linear-splines.ipynb", False), "05-linear-splines.ipynb")
    for name in ("graded-answers.json", "course-answers.json"):
        shutil.copyfile(Path(scratch, name), name)
