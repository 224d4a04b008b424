"""Reads the toy tables without Spark."""

import csv
from datetime import datetime
from pathlib import Path

from sparkcourse import data_path
from sparkcourse.checking import Row, Table

_READERS = {
    "int": int,
    "bigint": int,
    "double": float,
    "string": str,
    "timestamp": datetime.fromisoformat,
}


def toy_rows(filename: str, schema: str) -> list[Row]:
    readers = [_READERS[column.type] for column in Table.of(schema).columns]
    _header, *lines = csv.reader(Path(data_path(filename)).read_text("utf-8").splitlines())
    return [
        tuple(read(text) if text else None for read, text in zip(readers, line, strict=True))
        for line in lines
    ]
