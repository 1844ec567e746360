"""This module reads the members of a ZIP archive, also where they are packed with Zstandard."""

import struct
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa

from .. import limits

_ZSTANDARD = 93  # `zipfile` knows it only from Python 3.14
_LOCAL_HEADER = struct.Struct("<26xHH")  # It ends with the lengths of the two fields before the data.


def read_member(path: Path, archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    limits.check_bytes(str(path), member.file_size)
    if member.compress_type != _ZSTANDARD:
        return archive.read(member)
    with path.open("rb") as stream:
        stream.seek(member.header_offset)
        stream.seek(sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))), 1)
        packed = stream.read(member.compress_size)
    data: bytes = pa.CompressedInputStream(pa.BufferReader(packed), "zstd").read(member.file_size)
    if zlib.crc32(data) != member.CRC:
        raise zipfile.BadZipFile(f"the checksum of {name} is wrong")
    return data
