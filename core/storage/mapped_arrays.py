"""NumPy arrays in a zip file. Uncompressed members are memory-mapped instead of copied."""

import io
import math
import mmap
import os
import struct
import zipfile
import zlib
from contextlib import suppress

import numpy as np

from phrasescope.runtime.jit import Array

_ALIGNMENT = 64
_LOCAL_HEADER = struct.Struct("<26xHH")  # only the lengths of the name and the extra field
_EXTRA_FIELD = struct.Struct("<HH")
_PADDING_FIELD, _ZIP64_FIELD_SIZE = 0xD935, 20


def write_array(archive: zipfile.ZipFile, name: str, array: Array) -> None:
    member: zipfile.ZipInfo | str = name
    if archive.compression == zipfile.ZIP_STORED:
        member = zipfile.ZipInfo(name)
        header_size = _LOCAL_HEADER.size + len(name) + _EXTRA_FIELD.size + _ZIP64_FIELD_SIZE
        padding = -(archive.start_dir + header_size) % _ALIGNMENT
        member.extra = _EXTRA_FIELD.pack(_PADDING_FIELD, padding) + bytes(padding)
    with archive.open(member, "w", force_zip64=True) as stream:
        np.lib.format.write_array(stream, array, allow_pickle=False)


def map_archive(archive: zipfile.ZipFile) -> mmap.mmap | None:
    """Return a read-only memory map of `archive`, or None if it is not a file on disk. Always None
    on Windows, which cannot replace or delete a mapped file.
    """
    with suppress(OSError, ValueError, AttributeError):
        if os.name != "nt" and archive.filename and isinstance(archive.fp, io.BufferedReader):
            return mmap.mmap(archive.fp.fileno(), 0, access=mmap.ACCESS_READ)
    return None


def read_array(archive: zipfile.ZipFile, name: str, memory_map: mmap.mmap | None = None) -> Array:
    """Return the array in member `name`: a view of `memory_map` if possible, otherwise a copy. Its
    CRC is verified in both cases.
    """
    info = archive.getinfo(name)
    with archive.open(info) as member:
        np.lib.format.read_magic(member)
        shape, is_fortran_order, dtype = np.lib.format.read_array_header_1_0(member)
        if math.prod(shape) * dtype.itemsize != info.file_size - (header_size := member.tell()):
            raise ValueError(f"{name} has a size that does not match its shape {shape}")
        if (
            memory_map is not None
            and info.compress_type == zipfile.ZIP_STORED
            and not is_fortran_order
        ):
            start = info.header_offset + _LOCAL_HEADER.size
            start += sum(_LOCAL_HEADER.unpack_from(memory_map, info.header_offset))
            if (start + header_size) % _ALIGNMENT == 0:
                data = memoryview(memory_map)[start : start + info.file_size]
                if zlib.crc32(data) != info.CRC:
                    raise ValueError(f"{name} failed its CRC check")
                return np.frombuffer(data[header_size:], dtype).reshape(shape)
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)
