"""This module reads Parquet files."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from .. import limits
from .frames import from_arrow
from .parser_errors import refusing_damage


def read_parquet(path: Path) -> pd.DataFrame:
    import pyarrow.parquet as pq

    origin = str(path)
    with refusing_damage(path, "a Parquet file"), path.open("rb") as stream:
        file = pq.ParquetFile(stream, page_checksum_verification=True)
        about = file.metadata
        limits.check_shape(origin, about.num_rows, about.num_columns)
        limits.check_bytes(
            origin, sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        )
        # The sizes above are those of encoded pages, in which a repeated value takes no room.
        batches, size = [], 0
        for batch in file.iter_batches(batch_size=2048, use_threads=False):
            batch.validate(full=True)
            batches.append(batch)
            size += sum(getattr(column, "indices", column).nbytes for column in batch.columns)
            limits.check_bytes(origin, size)
        return from_arrow(pa.Table.from_batches(batches, file.schema_arrow))
