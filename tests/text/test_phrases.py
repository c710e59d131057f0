import pytest

from gaia_core.text import phrases


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.25, "+0.250"), (-0.25, "−0.250"), (-0.00002, "0.000"), (0.00002, "0.000"), (None, "not reported")],
)
def test_a_difference_that_rounds_to_zero_has_no_sign(value, text):
    assert phrases.number(value, sign=True) == text
