import pytest

from nlwidgets.base.stills import FOLDER_VARIABLE
from tests.support.kernel import notebook_kernel


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    (folder / "stills").mkdir()
    return folder


@pytest.fixture(scope="package")
def kernel(folder):
    """One kernel serves every test, so each names its cells differently."""
    with notebook_kernel(folder, **{FOLDER_VARIABLE: str(folder / "stills")}) as running:
        running.run("setup", "import ipywidgets, nlwidgets as nl\nauto = nl.datasets.auto()")
        running.act("from tests.support.widgets import open_widgets")
        yield running
