import gzip

import pandas as pd
import pytest

from benchtrial.errors import BenchtrialError
from benchtrial.readers import limits, read_table


@pytest.mark.parametrize(
    ("start", "repeated", "times", "message"),
    [
        (b"a,b\n", b"1,2\n", 5_000_001, "5,000,000 rows"),
        (b"", b"a,", 100_001, "100,000 columns"),
        (b"", b"a", 20_000_000, "bytes in one line"),
    ],
)
def test_text_past_the_limits(read, start, repeated, times, message):
    with pytest.raises(BenchtrialError, match=message):
        read(gzip.compress(start + repeated * times, 1), "data.csv.gz")


def test_sparse_rows_count_as_they_expand(read):
    header = "".join(f"@attribute a{index} numeric\n" for index in range(2000))
    with pytest.raises(BenchtrialError, match="100,000,000 cells"):
        read(header + "@data\n" + "{}\n" * 60_000, "data.arff")


@pytest.mark.parametrize(
    ("name", "method"), [("a.csv.gz", "to_csv"), ("a.xlsx", "to_excel"), ("a.parquet", "to_parquet")]
)
def test_bytes_count_as_they_expand(tmp_path, monkeypatch, name, method):
    getattr(pd.DataFrame({"x": ["a" * 1000] * 300}), method)(tmp_path / name, index=False)
    monkeypatch.setattr(limits, "MAX_BYTES", 200_000)
    with pytest.raises(BenchtrialError, match="bytes when unpacked"):
        read_table(tmp_path / name)
