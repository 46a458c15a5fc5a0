"""Retake the pictures of docs/exercises.md in a real JupyterLab: python -m scripts.question_pictures"""

import re
import tempfile

from tests.support.cards import card, press, says, type_in
from tests.support.gallery import DOCS
from tests.support.lab import jupyter_lab

ANSWERS = {
    "05-basis-table": "15\t-20\t-50\t25\t0\t0\t37\t2\t0\t49\t14\t0\t66\t31\t1\t70\t35\t5\t80\t45\t15",
    "06-equation": "b0 + b1 x + b2 x^2 + b3 x^3 + b4 (x^3 - 35^3)_+ + b5 (x^3 - 65^3)_+",
    "05-draw": "-0.3\t69.7\t69.7\t24.7",
}
PICTURES = ["basis-table-question", "equation-question", "drawing-question"]


def main() -> None:
    examples = re.findall(r"```python\n(nl\..*?)```", (DOCS / "exercises.md").read_text(encoding="utf-8"), re.DOTALL)
    cells = [next(code for code in examples if f'"{name}"' in code) for name in (*ANSWERS, "07-df-count")]
    with tempfile.TemporaryDirectory() as folder, jupyter_lab(folder) as lab:
        notebook = lab.run("", *cells, "nl.Progress()", width=1000, height=3200)
        for index, (name, typed) in enumerate(ANSWERS.items()):
            type_in(card(notebook, name), typed)
            says(card(notebook, name), re.compile("[✓✗]"))
            if index == 0:
                press(card(notebook, name), "Hint")
        type_in(notebook.page.locator(".nl-progress"), "Test Student")
        notebook.page.mouse.click(5, 3000)
        for index, picture in enumerate([*PICTURES, None, "progress"]):
            if picture:
                notebook.screenshot(DOCS / "images" / f"{picture}.png", ".nl-card", index)


if __name__ == "__main__":
    main()
