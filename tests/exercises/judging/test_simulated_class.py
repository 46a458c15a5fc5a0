from collections import Counter

import pytest

from .simulated_class import KINDS, sit


@pytest.mark.parametrize("kind", KINDS)
def test_no_wrong_mark_and_no_false_diagnosis(kind):
    tally = Counter()
    assert [fault for seed in range(4) for fault in sit(kind, seed, tally)] == []
    assert tally["specific"] >= 0.9 * tally["single slips"] > 0
