"""Retake the gallery's screenshots in real JupyterLab: python -m scripts.screenshots [NAME ...]"""

import sys
import tempfile

from tests.support.gallery import DOCS, EXAMPLES
from tests.support.lab import jupyter_lab

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, jupyter_lab(folder) as lab:
        for name in sys.argv[1:] or EXAMPLES:
            notebook, path = lab.run(EXAMPLES[name], height=1400), DOCS / "images" / f"{name}.png"
            notebook.screenshot(path, ".nl")
            print(path.name, *notebook.errors)
            notebook.close()
