"""The rows of an SQLite file, read page by page, which works where SQLite itself gives up.

The layout is that of SQLite's “Database File Format”.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engine.store.database import PAGE_SIZE

_TABLE_LEAF = 13
_MOST_LOCAL, _LEAST_LOCAL = PAGE_SIZE - 35, (PAGE_SIZE - 12) * 32 // 255 - 23
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}


def readable_rows(data: bytes) -> list[list[Any]]:
    """Of all tables together, in the order of their row numbers."""
    found = []
    for start in range(PAGE_SIZE, len(data), PAGE_SIZE):  # the first page holds only the schema
        page = data[start : start + PAGE_SIZE]
        if page[0] == _TABLE_LEAF:
            for cell in range(min(int.from_bytes(page[3:5]), PAGE_SIZE // 4)):
                with suppress(ValueError, LookupError, struct.error):
                    (offset,) = struct.unpack_from(">H", page, 8 + 2 * cell)
                    number, payload = _cell(data, page, offset)
                    found.append((number, list(_values(payload))))
    return [row for _, row in sorted(found, key=lambda numbered: numbered[0])]


def _cell(data: bytes, page: bytes, offset: int) -> tuple[int, bytes]:
    size, offset = _varint(page, offset)
    number, offset = _varint(page, offset)
    if size > len(data):
        raise ValueError("longer than the file")
    local = size if size <= _MOST_LOCAL else _LEAST_LOCAL + (size - _LEAST_LOCAL) % (PAGE_SIZE - 4)
    local = local if local <= _MOST_LOCAL else _LEAST_LOCAL
    payload, link = bytearray(page[offset : offset + local]), page[offset + local :][:4]
    while len(payload) < size:
        start = (int.from_bytes(link) - 1) * PAGE_SIZE
        if not 0 < start < len(data) - 4:
            raise ValueError("the rest of the row is lost")
        payload += data[start + 4 : start + PAGE_SIZE]
        link = data[start : start + 4]
    return number, bytes(payload[:size])


def _values(payload: bytes) -> Iterator[Any]:
    header_end, at = _varint(payload, 0)
    start = header_end
    while at < header_end:
        kind, at = _varint(payload, at)
        if kind in _CONSTANTS:
            yield _CONSTANTS[kind]
            continue
        size = (kind - 12) // 2 if kind >= 12 else _INTEGER_SIZES[kind]
        value, start = payload[start : start + size], start + size
        if kind < 12:
            yield int.from_bytes(value, signed=True)
        else:
            yield value.decode(errors="replace") if kind % 2 else value


def _varint(data: bytes, offset: int) -> tuple[int, int]:
    value = 0
    for place in range(offset, offset + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise ValueError("a number that no study holds")
