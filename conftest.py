import numpy as np
import pytest

import nlwidgets as nl


@pytest.fixture(autouse=True)
def _names_for_docstring_examples(doctest_namespace):
    doctest_namespace.update(nl=nl, np=np)
