import numpy as np
import pytest

import nlwidgets as nl


@pytest.fixture(autouse=True)
def _names_for_docstring_examples(doctest_namespace):
    doctest_namespace.update(nl=nl, np=np)


@pytest.fixture(autouse=True)
def _no_answers_in_the_checkout(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
