"""A MkDocs hook: the site's pages that have their source elsewhere, and so cannot go out of date."""

import re
from pathlib import Path

from mkdocs.structure.files import File

_ROOT = Path(__file__).parents[1]
_ROOMS = {
    "compute": "Models and fits",
    "base": "Errors and warnings",
    "explorers": "Explorers",
    "controls": "Controls",
    "exercises": "Exercises",
    "tables": "Files",
    "datasets": "Data sets",
}


def _public_names(package):
    """The full path of each name that a package's stub or `__init__` brings in from a module."""
    folder = _ROOT.joinpath(*package.split("."))
    source = next(folder.glob("__init__.pyi"), folder / "__init__.py").read_text(encoding="utf-8")
    for module, names in re.findall(r"^from \.([\w.]+) import (.+)$", source, re.MULTILINE):
        if module != "exercises":
            yield from (f"{package}.{module}.{name.split()[0]}" for name in names.split(","))


def _reference():
    paths = [path for package in ("", ".exercises", ".datasets") for path in _public_names(f"nlwidgets{package}")]
    lines = [
        "# API reference",
        "From the docstrings. Use each as `nl.NAME`, `nl.exercises.NAME` or `nl.datasets.NAME`.",
    ]
    for room, title in _ROOMS.items():
        own = sorted((path for path in paths if path.split(".")[1] == room), key=lambda path: path.split(".")[-1])
        lines += [f"## {title}", *(f"::: {path}\n    options: {{heading_level: 3}}" for path in own)]
    return "\n\n".join(lines)


def _from_root(name):
    return re.sub(r"\]\((?!https?:|#)", "](../", (_ROOT / name).read_text(encoding="utf-8")).replace("](../docs/", "](")


def on_page_markdown(markdown, page, **_):
    """A link to a file of the repository that is not on the site becomes plain text."""
    outside = r"\.\./" * (page.file.src_uri.count("/") + 1)
    return re.sub(rf"\[([^\]]*)\]\({outside}[^)]*\)", r"\1", markdown)


def on_files(files, config):
    pages = {"index.md": _from_root("README.md"), "changelog.md": _from_root("CHANGELOG.md"), "api.md": _reference()}
    pages["glossary.md"] = (_ROOT / "lessons" / "glossary.md").read_text(encoding="utf-8")
    for name, content in pages.items():
        files.append(File.generated(config, name, content=content))
    return files
