"""When two values, and two multisets of rows, count as the same."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from itertools import chain
from typing import Any

from sparkcourse.observe.tables import Row
from sparkcourse.observe.values import Struct, as_decimal, pairs_of

# Wide enough for a 32-bit float, and for the six places that Spark's decimal division keeps.
RELATIVE_TOLERANCE = 1e-7
ABSOLUTE_TOLERANCE = 1e-6


def same_value(expected: Any, actual: Any) -> bool:
    """NULL equals NULL and NaN equals NaN. There is a tolerance only where a float is expected."""
    if _is_number(expected) and _is_number(actual):
        if not isinstance(expected, float):
            return bool(expected == actual or expected == _as_printed(actual))
        return (math.isnan(expected) and math.isnan(actual)) or math.isclose(
            expected, actual, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE
        )
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        return len(expected) == len(actual) and all(map(same_value, expected, actual))
    if isinstance(expected, Mapping) and isinstance(actual, Mapping):
        if isinstance(expected, Struct) or isinstance(actual, Struct):
            return same_value(_fields_by_name(expected), _fields_by_name(actual))
        return same_rows(pairs_of(expected), pairs_of(actual))
    return _exact_key(expected) == _exact_key(actual)


def unmatched(expected: Sequence[Row], actual: Sequence[Row]) -> tuple[list[int], list[int]]:
    """The positions of the rows on each side that have no partner on the other."""
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for position, row in reversed(list(enumerate(actual))):
        waiting[_exact_key(row)].append(position)
    without_exact_partner = []
    for position, row in enumerate(expected):
        if partners := waiting[_exact_key(row)]:
            partners.pop()
        else:
            without_exact_partner.append(position)
    spare = sorted(position for positions in waiting.values() for position in positions)
    partner_of: dict[int, int] = {}

    def pair(position: int, tried: set[int]) -> bool:
        """Closeness is not transitive, so a row may have to ask an earlier one to move."""
        for other in chain((s for s in spare if s not in partner_of), list(partner_of)):
            if other not in tried and same_value(expected[position], actual[other]):
                tried.add(other)
                if other not in partner_of or pair(partner_of[other], tried):
                    partner_of[other] = position
                    return True
        return False

    missing = [position for position in without_exact_partner if not pair(position, set())]
    return missing, [position for position in spare if position not in partner_of]


def same_rows(expected: Sequence[Row], actual: Sequence[Row]) -> bool:
    return len(expected) == len(actual) and unmatched(expected, actual) == ([], [])


def in_reading_order(rows: Sequence[Row]) -> list[Row]:
    """Sorted, NULLs last, so that a card looks the same on every run."""

    def rank(value: Any) -> tuple[int, Any]:
        if value is None:
            return 2, 0
        return (0, value) if _is_number(value) and not math.isnan(value) else (1, str(value))

    return sorted(rows, key=lambda row: [rank(value) for value in row])


def _as_printed(number: float | Decimal) -> Decimal:
    """The double 0.1 is the decimal 0.1. A 32-bit float has too few digits for such trust."""
    return as_decimal(float(number) if isinstance(number, float) else number)


def _fields_by_name(struct: Mapping[Any, Any]) -> list[tuple[str, Any]]:
    """Fields of one name stay in their order."""
    fields = ((str(name).lower(), value) for name, value in pairs_of(struct))
    return sorted(fields, key=lambda field: field[0])


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _exact_key(value: Any) -> Hashable:
    match value:
        case bool():
            return "bool", value  # Python holds that True == 1
        case float() if math.isnan(value):
            return ("nan",)
        case datetime() if value.tzinfo:
            return value.astimezone(UTC).replace(tzinfo=None)
        case list() | tuple():
            return "list", *map(_exact_key, value)
        case Struct():
            return "struct", _exact_key(_fields_by_name(value))
        case Mapping():
            return "map", frozenset(map(_exact_key, pairs_of(value)))
    key: Hashable = value
    return key
