"""Stores as releases wrote them. These files are never written again: a new format adds its own."""

import gzip
from pathlib import Path

import pytest

import benchtrial
from benchtrial.api import report, status

STORED = {
    "format-1-study": (
        {"scores": 64, "deviations": 1, "tuning": 16, "importance": 80, "partial_dependence": 384},
        [-0.059375, -0.025, -0.021875],
    ),
    "format-1-scores": ({"scores": 10, "flow": 5, "failures": 1, "meta_features": 5}, [0.045]),
    "format-2-study": (
        {"scores": 80, "importance": 18, "partial_dependence": 120, "reading": 8},
        [-0.01916667],
    ),
    "format-2-validation": ({"scores": 2, "two_tables": 4, "roc": 202, "coefficients": 4}, [-0.05]),
    "format-2-scores": ({"scores": 10, "flow": 5, "reading": 4}, [0.04]),
}


@pytest.mark.parametrize("name", STORED)
def test_a_released_store_opens_whole(name, tmp_path):
    packed = Path(__file__).with_name(f"{name}.sqlite.gz")
    (tmp_path / "study.sqlite").write_bytes(gzip.decompress(packed.read_bytes()))
    (rows, differences), tables = STORED[name], benchtrial.load(tmp_path).tables
    assert {table: len(tables[table]) for table in rows} == rows
    assert list(tables["comparisons"].query("measure == 'accuracy'")["difference"]) == pytest.approx(
        differences
    )
    assert "complete" in status(tmp_path).answer
    assert report(tmp_path).answer in (tmp_path / "report.html").read_text()
