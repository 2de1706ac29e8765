"""JSON that holds long columns of numbers, written and read a piece at a time.

One call of `json` on a large table would hold the interpreter for seconds, and take several times the table's memory.
"""

import json
import re
import secrets
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from regviz.language import tr
from regviz.model.arrays import Array

PIECE_NUMBERS = 4000  # a repaint waits for the end of a piece at each of hundreds of calls
LONG_LIST_BYTES = 16_000  # far more than any setting or name takes
_MAX_NUMBER_BYTES = 1_000_000  # so much text with no comma is no number, and is not held any longer
_LONG_LIST = re.compile(rb"\[(?=[-+.,0-9eE\s]{%d})" % LONG_LIST_BYTES)


@cache
def _numbers() -> TypeAdapter[list[float]]:
    """Return pydantic's converter for lists of numbers, which is several times faster than `json` and as exact."""
    return TypeAdapter(list[float], config=ConfigDict(strict=True, allow_inf_nan=False))


def pieces_of(value: object, indent: str = "") -> Iterator[tuple[bytes, int]]:
    """Yield the value's JSON in pieces, each with the count of the arrays' numbers in it.

    The text is indented, with each array on one line.
    """
    if isinstance(value, dict):
        inner = indent + "  "
        for place, (key, item) in enumerate(value.items()):
            yield f"{',' if place else '{'}\n{inner}{json.dumps(key)}: ".encode(), 0
            yield from pieces_of(item, inner)
        yield f"\n{indent}}}".encode() if value else b"{}", 0
    elif isinstance(value, np.ndarray) and value.ndim > 1:
        for place, column in enumerate(value):
            yield b", " if place else b"[", 0
            yield from pieces_of(column)
        yield b"]", 0
    elif isinstance(value, np.ndarray) and value.dtype != bool:
        for start in range(0, len(value), PIECE_NUMBERS):
            numbers = value[start : start + PIECE_NUMBERS].astype(float).tolist()
            yield (b"," if start else b"[") + _numbers().dump_json(numbers)[1:-1], len(numbers)
        yield b"]", 0
    else:
        yield json.dumps(value, ensure_ascii=False, default=np.ndarray.tolist).encode(errors="backslashreplace"), 0


def parsed(blocks: Iterable[bytes]) -> Any:
    """Return what `json.loads` would, except that a long list of numbers becomes an array. Raises ValueError."""
    key = secrets.token_hex()  # marks the place of a list that was taken out
    arrays: list[Array] = []
    outline, unread = bytearray(), b""
    parts: list[Array] | None = None  # of the list that is being read
    for block in blocks:
        unread += block
        while True:
            if parts is None:
                if not (start := _LONG_LIST.search(unread)):
                    outline += unread[:-LONG_LIST_BYTES]
                    unread = unread[-LONG_LIST_BYTES:]
                    break
                outline += unread[: start.start()]
                parts, unread = [], unread[start.end() :]
            numbers, bracket, rest = unread.partition(b"]")
            if not bracket:
                numbers, comma, rest = unread.rpartition(b",")
                if not comma and len(unread) < _MAX_NUMBER_BYTES:
                    break
            parts.append(_array_of(numbers))
            outline += b"\n" * numbers.count(b"\n")  # so that a later fault is reported on its own line
            unread = rest
            if not bracket:
                break
            outline += json.dumps({key: len(arrays)}).encode()
            arrays.append(np.concatenate(parts))
            parts = None
    if parts is not None:
        raise ValueError(tr("it ends in the middle of a column"))
    return json.loads(outline + unread, object_hook=lambda entries: arrays[entries[key]] if key in entries else entries)


def _array_of(numbers: bytes) -> Array:
    try:
        values = _numbers().validate_json(b"[%b]" % numbers)
    except ValidationError:
        values = []
    if not values:
        raise ValueError(tr("a column holds something that is not a finite number"))
    return np.array(values)
