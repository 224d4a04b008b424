"""Due dates and times of handing in. Like nbgrader, these give times in UTC, with no zone attached.

nbgrader's own parser takes the offset -0500 for 500 seconds, and a zone that it does not know,
such as PST, for UTC.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

from sparkcourse.classroom.errors import CannotGrade

_TIME_AND_ZONE = re.compile(
    r"(?i)\s*(?P<time>.*?(?<![-+:\d])\d\d?(:\d\d(:\d\d(\.\d+)?)?(\s*[ap]m\b)?|\s*[ap]m\b))"
    r"\s*(?P<zone>\S*)\s*"
)
_OFFSET = re.compile(r"(?i)(UTC|GMT)?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?")


def read_due_date(text: str) -> datetime:
    """Refuses whatever could mean more than one moment."""
    try:
        time, zone_name = _split(text)
        zone = _fixed_zone(zone_name) or _place(zone_name)
        if zone is None:
            # Abbreviations are shared between countries, and change with summer time.
            raise ValueError(
                f"{zone_name} is no certain time zone" if zone_name else "it has no zone"
            )
        local = time.replace(tzinfo=zone)
        if not tz.datetime_exists(local) or tz.datetime_ambiguous(local):
            raise ValueError("the clocks change then, so that time comes twice or never")
    except ValueError as error:
        raise CannotGrade(
            f"The due date {text!r} was not set, because {error}.",
            'write it as "2030-10-14 23:30 America/Chicago", or end it with -0500 or UTC.',
        ) from None
    return _in_utc(local)


def read_timestamp(text: str, exchange_zone: str) -> datetime:
    """As `nbgrader submit` writes it, which may be with an abbreviation of the exchange's zone."""
    time, zone_name = _split(text)
    for fold in (0, 1):
        local = time.replace(tzinfo=tz.gettz(exchange_zone), fold=fold)
        if local.tzname() == zone_name:
            return _in_utc(local)
    if zone := _fixed_zone(zone_name or "UTC") or tz.gettz(zone_name):
        return _in_utc(time.replace(tzinfo=zone))
    raise ValueError(f"its zone {zone_name} is not that of c.Exchange.timezone")


def in_utc_and_local_time(moment: datetime) -> str:
    local = moment.replace(tzinfo=UTC).astimezone()
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC, which is {local:%Y-%m-%d %H:%M:%S %Z} on this machine"


def _split(text: str) -> tuple[datetime, str]:
    found = _TIME_AND_ZONE.fullmatch(text[:200])
    if not found:
        raise ValueError("it has no time of day")
    with suppress(ValueError):
        return datetime.fromisoformat(found["time"]), found["zone"]
    # What the text leaves out or leaves open comes out differently in one of these readings.
    starts_with_year = bool(re.match(r"\d{4}\D", found["time"]))
    try:
        readings = {
            parser.parse(found["time"], default=default, dayfirst=dayfirst and not starts_with_year)
            for default, dayfirst in [(datetime(2001, 1, 1), False), (datetime(2004, 3, 2), True)]
        }
    except (ValueError, OverflowError):
        raise ValueError("it cannot be read as a date") from None
    if len(readings) > 1:
        raise ValueError("its day, month and year cannot all be told")
    return readings.pop(), found["zone"]


def _fixed_zone(name: str) -> tzinfo | None:
    if offset := _OFFSET.fullmatch(name):
        text = f"{offset['sign']}{offset['hours']:0>2}{offset['minutes'] or '00'}"
        return datetime.strptime(text, "%z").tzinfo
    return UTC if name.upper() in ("UTC", "GMT", "Z") else None


@cache
def _place(name: str) -> tzinfo | None:
    """A zone that is named after a place, such as Europe/Lisbon."""
    if "/" not in name:
        return None
    return next((ZoneInfo(n) for n in available_timezones() if n.lower() == name.lower()), None)


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)
