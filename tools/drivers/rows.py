"""One Python form for the rows of every engine, so that `==` compares them exactly.

It is the form of Lakelet's `jsonl` output. A row is a tuple. Dates are `'2024-01-02'`, timestamps
`'2024-01-02 03:04:05.12'` in UTC, binary values base64 text, NaN and the infinities strings.
Structs and maps are dicts with string keys. A fraction is a float where that loses no digit, and
otherwise a Decimal.
"""

from __future__ import annotations

import base64
import datetime
import json
import math
import struct
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import pyarrow as pa

Row = tuple[Any, ...]


def number(text: str) -> float | Decimal:
    exact = Decimal(text)
    return float(text) if Decimal(repr(float(text))) == exact else exact


def single_precision(value: float) -> float:
    """The shortest decimal that names the same 32-bit float: 0.1, not 0.10000000149."""
    if not math.isfinite(value):
        return value
    for digits in range(1, 9):
        short = float(f"{value:.{digits}g}")
        if abs(short) < 3.4028236e38 and struct.pack("f", short) == struct.pack("f", value):
            return short
    return float(f"{value:.9g}")


def scalar(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else number(str(value))
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime.datetime):
        if value.tzinfo:
            value = value.astimezone(datetime.UTC).replace(tzinfo=None)
        return value.isoformat(" ", "microseconds").rstrip("0").rstrip(".")
    if isinstance(value, datetime.date):
        return value.isoformat()
    return value


def map_key(key: Any) -> str:
    return key if isinstance(key, str) else str(key).lower()


def _arrow_value(value: Any, kind: pa.DataType) -> Any:
    if value is None:
        return None
    if pa.types.is_struct(kind):
        return {field.name: _arrow_value(value[field.name], field.type) for field in kind}
    if pa.types.is_map(kind):
        return {
            map_key(_arrow_value(key, kind.key_type)): _arrow_value(item, kind.item_type)
            for key, item in value
        }
    if isinstance(value, list):
        return [_arrow_value(item, kind.value_type) for item in value]
    return scalar(single_precision(value) if pa.types.is_float32(kind) else value)


def arrow_rows(table: pa.Table) -> list[Row]:
    columns = [[_arrow_value(v, column.type) for v in column.to_pylist()] for column in table]
    return list(zip(*columns, strict=True))


def _order(value: Any) -> tuple[Any, ...]:
    if value is None:
        return (0,)
    if isinstance(value, dict):
        return (4, sorted((key, _order(item)) for key, item in value.items()))
    if isinstance(value, list | tuple):
        return (3, [_order(item) for item in value])
    return (2 if isinstance(value, str) else 1, value)


def sort_rows(rows: Iterable[Row]) -> list[Row]:
    """Sorts column by column, nulls first. Unlike `sorted`, it takes nulls and dicts."""
    return sorted(rows, key=_order)
