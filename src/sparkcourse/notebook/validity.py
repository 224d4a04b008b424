"""`show_validity`: a type 2 history as bars."""

import re
from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DateType, TimestampNTZType, TimestampType

from sparkcourse.display.exhibits import side_by_side
from sparkcourse.display.validity import ValidityBars, Version
from sparkcourse.notebook.output import emit
from sparkcourse.notebook.tables import require_frame
from sparkcourse.observe.instants import instant_of, session_zone
from sparkcourse.observe.tables import read_table

MOST_VERSIONS = 100

# Many warehouses end the current version in the year 9999, where others leave it NULL.
# East of Greenwich, the last moments of that year already belong to the next.
_END_OF_TIME = re.compile(r"9999-|\+10000-01-01|99991231$")


def show_validity(
    history: DataFrame,
    key: str | Sequence[str],
    label: str,
    start: str = "valid_from",
    end: str = "valid_to",
    title: str = "",
) -> None:
    """Draw a bar for each row, from `start` to `end`, with a line for each value of `key`.

    For a key of several columns, give a list. An `end` that is NULL, or in the year 9999, is open.
    """
    require_frame(history, "show_validity")
    keys = [key] if isinstance(key, str) else list(key)
    # Spark's common type for the two, so that a date can stand beside a timestamp.
    kind = history.select(F.coalesce(start, end)).schema[0].dataType
    has_zone = isinstance(kind, TimestampType)
    are_times = has_zone or isinstance(kind, DateType | TimestampNTZType)
    boundaries = [F.col(name).cast(kind) for name in (start, end)]
    if has_zone:
        boundaries = [F.unix_micros(boundary) for boundary in boundaries]
    chosen = history.select(*keys, *boundaries, label, F.col(end).cast("string"))
    rows = read_table(chosen, MOST_VERSIONS + 1, in_session_zone=True).rows
    if len(rows) > MOST_VERSIONS:
        raise ValueError(
            f"show_validity() draws at most {MOST_VERSIONS} versions: filter to a few keys first."
        )

    def on_the_axis(boundary: Any) -> Any:
        return instant_of(boundary) if are_times and not has_zone else boundary

    versions = []
    for *key_values, begins, ends, name, end_text in rows:
        if begins is None:
            raise ValueError(f"Some rows have a NULL {start}, so their bars have nowhere to begin.")
        is_open = ends is None or _END_OF_TIME.match(end_text)
        ends = None if is_open else on_the_axis(ends)
        versions.append(Version(tuple(key_values), on_the_axis(begins), ends, name))
    zone = session_zone(history.sparkSession) if has_zone else None
    emit(side_by_side([ValidityBars(title, keys, versions, are_times, zone)]))
