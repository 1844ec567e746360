import pytest
from helpers import table

from benchtrial import Protocol
from benchtrial.protocol.protocol import holds_objects


@pytest.mark.parametrize(
    ("file", "value", "expected"),
    [
        ("a.csv", 3, False),
        ("a.csv", "None", False),
        ("a.csv", "<a object>", False),
        ("a.csv", [None], True),
        ("a.csv", len, True),
        (table(), 3, True),
    ],
)
def test_text_that_looks_like_a_placeholder_is_no_object(file, value, expected):
    protocol = Protocol(datasets=[file], learners={"a": {"method": "a.B", "params": {"c": value}}})
    assert holds_objects(protocol) is expected
