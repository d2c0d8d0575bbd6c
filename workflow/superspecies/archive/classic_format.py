"""The length that a NetCDF-3 file should have. The library reads a missing tail as zeros."""

import math
from pathlib import Path

_TYPE_BYTES = dict(enumerate([1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8], start=1))


def _padded(size: int) -> int:
    return size + -size % 4


def expected_bytes(path: Path) -> int:
    """Where the last value ends, by the header of a CDF-1, CDF-2 or CDF-5 file."""
    with path.open("rb") as stream:
        version = stream.read(4)[3]

        def integer(size: int = 8 if version == 5 else 4) -> int:
            if len(raw := stream.read(size)) < size:
                raise EOFError("its header is cut short")
            return int.from_bytes(raw, "big")

        def entries() -> range:
            integer(4)  # the list's tag
            return range(integer())

        def skip_values(item_bytes: int = 1) -> None:
            stream.seek(_padded(integer() * item_bytes), 1)

        def skip_attributes() -> None:
            for _ in entries():
                skip_values()
                skip_values(_TYPE_BYTES[integer(4)])

        records, lengths = integer(), []
        for _ in entries():
            skip_values()
            lengths.append(integer())
        skip_attributes()
        ends, record_parts = [0], []
        for _ in entries():
            skip_values()
            shape = [lengths[integer()] for _ in range(integer())]
            skip_attributes()
            size = _TYPE_BYTES[integer(4)] * math.prod(filter(None, shape))
            integer()  # the stored size, which overflows for large variables
            begin = integer(4 if version == 1 else 8)
            if shape and shape[0] == 0:
                record_parts.append((begin, size))
            else:
                ends.append(begin + size)
    sizes = [size for _, size in record_parts]
    stride = sizes[0] if len(sizes) == 1 else sum(map(_padded, sizes))
    if records:
        ends += [begin + (records - 1) * stride + size for begin, size in record_parts]
    return max(ends)
