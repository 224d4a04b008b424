"""Points in time as microseconds since 1970, which reach further than Python's years 1 to 9999."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pyspark.sql import SparkSession

from sparkcourse.observe.values import SparkText, spark_text

Moment = datetime | SparkText
"""A naive datetime, or Spark's text for one that Python cannot hold."""

MICROSECOND = timedelta(microseconds=1)
SECOND = 1_000_000
DAY = 86_400 * SECOND

_EPOCH = datetime(1970, 1, 1)
# The calendar repeats every 400 years, so any year has a twin that Python can hold.
_CYCLE_YEARS, _CYCLE = 400, 146_097 * DAY
_EARLIEST, _LATEST = (
    (edge - _EPOCH) // MICROSECOND for edge in (datetime(2, 1, 1), datetime(9999, 1, 1))
)


def instant_of(moment: date | SparkText) -> int:
    """The moment, read as UTC."""
    if isinstance(moment, SparkText):
        year, rest = re.split(r"(?<=\d)-", moment, maxsplit=1)
        cycles, twin_year = divmod(int(year) - 2000, _CYCLE_YEARS)
        return instant_of(datetime.fromisoformat(f"{2000 + twin_year}-{rest}")) + cycles * _CYCLE
    if not isinstance(moment, datetime):
        moment = datetime(moment.year, moment.month, moment.day)
    return (moment - _EPOCH.replace(tzinfo=moment.tzinfo and UTC)) // MICROSECOND


def moment_at(instant: int, zone: tzinfo = UTC) -> Moment:
    """What a clock in `zone` shows at that instant."""
    year, twin = wall_clock(instant, zone)
    if datetime.min.year <= year <= datetime.max.year:
        return twin.replace(year=year, tzinfo=None, fold=0)
    return SparkText(f"{year_text(year)}{spark_text(twin.replace(tzinfo=None))[4:]}")


def wall_clock(instant: int, zone: tzinfo) -> tuple[int, datetime]:
    """The year in `zone`, and a datetime that is right in everything but perhaps its year."""
    cycles = (instant - _EARLIEST) // _CYCLE if instant < _EARLIEST else 0
    if instant > _LATEST:
        cycles = (instant - _LATEST) // _CYCLE + 1
    twin = _EPOCH.replace(tzinfo=UTC) + (instant - cycles * _CYCLE) * MICROSECOND
    local = twin.astimezone(zone)
    return local.year + cycles * _CYCLE_YEARS, local


def year_text(year: int) -> str:
    return f"{year:04}" if 0 <= year <= datetime.max.year else f"{year:+05}"


def session_zone(spark: SparkSession) -> tzinfo:
    name = spark.conf.get("spark.sql.session.timeZone") or "UTC"
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError:  # a fixed offset, or a short name such as PST
        zone = spark._jvm.org.apache.spark.sql.catalyst.util.DateTimeUtils.getZoneId(name)  # type: ignore[union-attr]
        full_name = zone.normalized().getId()
        if "/" in full_name:
            return ZoneInfo(full_name)
        return datetime.strptime(full_name, "%z").tzinfo or UTC
