"""Hypothesis strategies for values of every type that Spark has, written as SQL."""

import struct
from typing import NamedTuple

from hypothesis import strategies as st


def whole(bits):
    return st.integers(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def cast(values, kind):
    return values.map(lambda value: f"CAST('{value}' AS {kind})")


def string_sql(text):
    return f"CAST(X'{text.encode().hex()}' AS STRING)"


def decimal_sql(digits, scale):
    return f"CAST('{digits}E-{scale}' AS DECIMAL(38, {scale}))"


def point_sql(function, x):
    return f"{function}(X'0101000000{struct.pack('<dd', x, 2).hex()}')"


_micros = whole(62) | st.integers(-63 * 10**15, 254 * 10**15) | whole(34).map(lambda s: s * 10**6)
_text = st.text(max_size=5) | st.sampled_from(["NULL", "a, b", "a\nb", '"a"', "e\u0301", "↵"])
_json = st.sampled_from(["null", '"NULL"', "1e30", '{"user-id": [1, null, 0.10]}'])

SINGLE_VALUES = {
    "void": st.just("NULL"),
    "boolean": cast(st.booleans(), "BOOLEAN"),
    "tinyint": cast(whole(8), "TINYINT"),
    "smallint": cast(whole(16), "SMALLINT"),
    "int": cast(whole(32), "INT"),
    "bigint": cast(whole(64), "BIGINT"),
    "float": cast(st.floats(width=32), "FLOAT"),
    "double": cast(st.floats(), "DOUBLE"),
    "decimal": st.builds(decimal_sql, st.integers(1 - 10**38, 10**38 - 1), st.integers(0, 38)),
    "string": _text.map(string_sql),
    "collated": _text.map(lambda text: f"{string_sql(text)} COLLATE UTF8_LCASE"),
    "char": cast(st.sampled_from(["a", "abc"]), "CHAR(3)"),
    "binary": st.binary(max_size=3).map(lambda data: f"X'{data.hex()}'"),
    "date": (whole(27) | whole(20)).map("date_from_unix_date({})".format),
    "timestamp": _micros.map("timestamp_micros({})".format),
    "timestamp_ntz": _micros.map("CAST(timestamp_micros({}) AS TIMESTAMP_NTZ)".format),
    "time": cast(st.times(), "TIME"),
    "months": st.builds(
        "CAST(make_ym_interval(0, {}) AS INTERVAL {})".format,
        whole(32),
        st.sampled_from(["YEAR", "MONTH", "YEAR TO MONTH"]),
    ),
    "seconds": st.builds(
        "CAST(make_dt_interval(0, 0, 0, {}E-6BD) AS INTERVAL {})".format,
        whole(60),
        st.sampled_from(["DAY", "HOUR TO MINUTE", "SECOND", "DAY TO SECOND"]),
    ),
    "interval": st.builds("make_interval(0, {}, 0, {}, 1)".format, whole(16), whole(16)),
    "variant": _json.map("parse_json('{}')".format),
    "geometry": st.integers(0, 9).map(lambda x: point_sql("st_geomfromwkb", x)),
    "geography": st.integers(0, 9).map(lambda x: point_sql("st_geogfromwkb", x)),
}
_NO_KEYS = {"void", "interval", "variant", "geometry", "geography"}


class Value(NamedTuple):
    sql: str
    layout: str
    """How it should be shown, with a @ for each of the single values inside it."""
    singles: tuple[tuple[str, str], ...]
    """The type and the SQL of each of those."""


def single(kind):
    return SINGLE_VALUES[kind].map(lambda sql: Value(sql, "@", ((kind, sql),)))


def _array(item):
    return Value(f"array({item.sql}, NULL)", f"[{item.layout}, NULL]", item.singles)


def _map(key, item):
    layout = f"{{{key.layout} -> {item.layout}}}"
    return Value(f"map({key.sql}, {item.sql})", layout, key.singles + item.singles)


def _struct(fields):
    return Value(
        "named_struct({})".format(", ".join(f"'{name}', {value.sql}" for name, value in fields)),
        "{{{}}}".format(", ".join(f"{name}: {value.layout}" for name, value in fields)),
        tuple(each for _, value in fields for each in value.singles),
    )


def _structs(values):
    names = st.sampled_from(["a", "A", "user-id", "b.c`"])
    return st.lists(st.tuples(names, values), min_size=1, max_size=3).map(_struct)


_single_keys = st.sampled_from(sorted(SINGLE_VALUES.keys() - _NO_KEYS)).flatmap(single)
_keys = _single_keys | _single_keys.map(_array) | _structs(_single_keys)


def _holders(values):
    return values.map(_array) | st.builds(_map, _keys, values) | _structs(values)


_singles = st.sampled_from(sorted(SINGLE_VALUES)).flatmap(single)
nested_values = _holders(st.recursive(_singles, _holders, max_leaves=3))
