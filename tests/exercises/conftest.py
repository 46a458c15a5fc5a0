import pytest

from nlwidgets.charts.lifetime import close_all
from nlwidgets.exercises import questions


@pytest.fixture(autouse=True)
def answers_path(tmp_path, monkeypatch):
    path = tmp_path / "nlwidgets-answers.json"
    monkeypatch.setenv("NLWIDGETS_ANSWERS", str(path))
    yield path
    close_all(list(questions().values()))
