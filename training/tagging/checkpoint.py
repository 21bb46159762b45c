"""Reads a TensorFlow checkpoint's float tensors, sparing a 600 MB dependency that is needed for nothing else.

The index is a LevelDB table of one block, whose values are protocol buffers that say where each tensor lies.
"""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from humdex.core.arrays import Floats

_FLOAT32 = 1
_TYPE, _SHAPE, _OFFSET, _SIZE = 1, 2, 4, 5  # fields of an entry
_FOOTER_BYTES = 48


def read_checkpoint(folder: Path) -> dict[str, Floats]:
    data = (folder / ".data-00000-of-00001").read_bytes()
    table = (folder / ".index").read_bytes()
    footer = BytesIO(table[-_FOOTER_BYTES:])
    *_, start, size = (_number(footer) for _ in range(4))
    ((_, handle),) = _entries(table[start : start + size])
    place = BytesIO(handle)
    tensors = {}
    for name, value in _entries(table[_number(place) :][: _number(place)]):
        entry = dict(_fields(value))
        if name and entry[_TYPE] == _FLOAT32:
            shape = [size for _, axis in _fields(entry[_SHAPE]) for _, size in _fields(axis)]
            tensors[name] = np.frombuffer(data, "<f4", entry[_SIZE] // 4, entry.get(_OFFSET, 0)).reshape(shape).copy()
    return tensors


def _entries(block: bytes) -> Iterator[tuple[str, bytes]]:
    """Each key begins with some of the one before."""
    stream, key = BytesIO(block), b""
    while stream.tell() < len(block) - 4 * (1 + int.from_bytes(block[-4:], "little")):
        shared, own, size = (_number(stream) for _ in range(3))
        key = key[:shared] + stream.read(own)
        yield key.decode(), stream.read(size)


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    stream = BytesIO(message)
    while stream.tell() < len(message):
        field, kind = divmod(_number(stream), 8)
        yield field, _number(stream) if kind == 0 else stream.read(_number(stream) if kind == 2 else 4)


def _number(stream: BytesIO) -> int:
    (byte,) = stream.read(1)
    return byte if byte < 0x80 else byte - 0x80 + (_number(stream) << 7)
