"""Reads times as programs, spreadsheets and people write them."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

from cingulum.cognition.english import MONTHS
from cingulum.importers.limits import BadRecord
from cingulum.importers.values import first_text
from cingulum.records import DateOrder

AMBIGUOUS = "the date could have its day or its month first"
_GIVE_ORDER = "import again with --dates day-first or --dates month-first"
# Field names in their plain spelling, the most telling first.
TIME_FIELDS = (
    *("timestamp", "createdat", "createtime", "datetime", "sentat", "created", "ts", "at", "when"),
    *("timestampms", "createdon", "createddate", "datecreated", "postedat", "sent", "datesent", "sentdate", "timesent"),
    *("messagedate", "messagetime", "sessionstart", "startedat", "date", "time"),
)
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "jst": 9}
_ZONE_HOURS |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_NO_TIME = frozenset({"", "0", "0.0", "-", "null", "none", "nan", "nat", "n/a", "#n/a", "na", "\\n"})
_TIME_OF_DAY = re.compile(
    r"t?(?<!\d)(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9})(?![\d./]))?)?"
    r"|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap])\.?m\b\.?)?"
    rf"(?: ?(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?(?: ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?"
)
# 14h30, and 14.30 after a date.
_OTHER_CLOCKS = re.compile(r"(?<=\d)h(?=\d\d\b)|(?<=\d)\.(?=\d\d(\.\d\d)?( ?[ap]m)?$)")
_DATE_THEN_CLOCK = re.compile(r"(.*\d{2}.*\d,? )(\d\d?[.h]\d\d.*)")
_CLOCK_ALONE = re.compile(r"\d\d?([:.h]\d\d(?!\d)| ?[ap]\.?m)", re.IGNORECASE)
_SHORT_ISO = re.compile(r"\s*(?!(\d\d)-\d\d-\1)\d\d-(0\d|1[0-2])-([0-2]\d|3[01])\s*")
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(at|of|utc)\b|(?<=\d)(st|nd|rd|th)\b|[年月日火水木金土]")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = (25_569, 73_051)  # 1970 to 2100
_UNIX_SECONDS = (1e8, 1e11)  # from 1973; anything larger is in a finer unit
_YEARS = range(1900, 6000)
_LONGEST_TIME = 80


class Clock:
    """Reads one file's times. `survey` finds the orders that the file's unambiguous dates are written in."""

    def __init__(self, order: DateOrder | None = None, survey: Callable[[], set[DateOrder]] = set) -> None:
        self._order = self._given = order
        self._survey: Callable[[], set[DateOrder]] | None = survey
        self.orders_seen: set[DateOrder] = set()

    def parse(self, value: object) -> datetime | None:
        """None for no time, and naive where no zone is given. ValueError for what is not a time."""
        text = "" if value is None else " ".join(str(value).split()).lstrip("'")
        if text.lower() in _NO_TIME:
            return None
        if len(text) > _LONGEST_TIME:
            raise ValueError("too long for a time")
        time = _from_number(text) or _from_iso(text) or self._from_words(text.lower())
        if time.year not in _YEARS:
            raise ValueError("implausible year")
        return time

    def _from_words(self, text: str) -> datetime:
        text = text.replace("\u2212", "-")
        if ":" not in text and (parts := _DATE_THEN_CLOCK.fullmatch(text)):
            text = parts[1] + _OTHER_CLOCKS.sub(":", parts[2])
        # Brackets after a zone only name it again. Otherwise they may hold the zone.
        zoned = (clock := _TIME_OF_DAY.search(text)) and (clock["zone"] or clock["sign"])
        text = " ".join(re.sub(r"\(.*\)" if zoned else "[()]", " ", text).split())
        clock = _TIME_OF_DAY.search(text)
        date = f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text
        if self._given is None and _SHORT_ISO.fullmatch(date):
            raise BadRecord(f"{AMBIGUOUS}, or its year; write the year in full, or {_GIVE_ORDER}")
        day = datetime(*self._date(re.findall(r"\d{1,5}|[^\W\d]+", _FILLER.sub(" ", date))))
        return _at_time_of_day(day, clock) if clock else day

    def _date(self, parts: list[str]) -> tuple[int, int, int]:
        first, second, third = parts
        if len(first) == 4 and first.isdigit():
            return int(first), _month(second), int(third)
        year = int(third) if len(third) > 2 else datetime.strptime(third, "%y").year
        if not first.isdigit() or (second.isdigit() and self._order_of(int(first), int(second)) == "month-first"):
            return year, _month(first), int(second)
        return year, _month(second), int(first)

    def _order_of(self, first: int, second: int) -> DateOrder:
        if first == second:
            return "day-first"
        if max(first, second) > 12:
            order: DateOrder = "day-first" if first > 12 else "month-first"
            if min(first, second) <= 12 and max(first, second) <= 31:
                self.orders_seen.add(order)
            return order
        if self._order is None and self._survey:
            orders, self._survey = self._survey(), None
            self._order = orders.pop() if len(orders) == 1 else None
        if self._order is None:
            raise BadRecord(f"{AMBIGUOUS}; {_GIVE_ORDER}")
        return self._order


def written_time(fields: Mapping[str, Any], names: Sequence[str] = TIME_FIELDS) -> object:
    """A record's time as it is written, with the hour from a column of its own and the zone from a column's name."""
    day, hour = (first_text(fields, name, f"{name}utc").strip() for name in ("date", "time"))
    if joined := _joined(day, hour):
        return _in_utc(joined) if {"dateutc", "timeutc"} & fields.keys() else joined
    for name in names:
        if value := first_text(fields, f"{name}utc").strip():
            return _in_utc(value)
        if fields.get(name) not in (None, ""):
            return fields[name]
    return None


def _joined(day: str, hour: str) -> str:
    day = re.sub(r"[ T]00:00(:00)?$", "", day)
    if not day or ":" in day:
        return ""
    with suppress(ValueError):
        day = f"{numbered:%Y-%m-%d}" if (numbered := _from_number(day)) else day
    if re.fullmatch(r"0[.,](\d|\d{3,})", hour):  # a spreadsheet's share of a day
        hour = str(timedelta(seconds=round(float(hour.replace(",", ".")) * 86_400)))
    return f"{day} {hour}" if _CLOCK_ALONE.match(hour) else ""


def _in_utc(text: str) -> str:
    with suppress(ValueError):
        if numbered := _from_number(text):
            return numbered.replace(tzinfo=UTC).isoformat()
    clock = _TIME_OF_DAY.search(text.lower())
    return f"{text[: clock.end()]} UTC{text[clock.end() :]}" if clock and not (clock["zone"] or clock["sign"]) else text


def aware(time: datetime) -> datetime:
    """A time without a zone is local."""
    return time if time.tzinfo else time.astimezone()


def _from_number(text: str) -> datetime | None:
    if not re.fullmatch(r"\d{1,19}([.,]\d+)?", text):
        return None
    if re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?", text):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    number = float(text.replace(",", "."))
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < _UNIX_SECONDS[0]:
        raise ValueError("too small for a Unix time")
    while number >= _UNIX_SECONDS[1]:
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _from_iso(text: str) -> datetime | None:
    if re.search(r" \d\d\.\d", text):  # 14.30, which Python takes for 14:00 and a fraction of a second
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None


def _month(word: str) -> int:
    if word.isdigit():
        return int(word)
    [number] = (number for number, name in enumerate(MONTHS, 1) if len(word) >= 3 and name.startswith(word))
    return number


def _at_time_of_day(day: datetime, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    zone = None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    elif clock["zone"]:
        zone = timezone(timedelta(hours=_ZONE_HOURS[clock["zone"]]))
    return day.replace(
        hour=hour,
        minute=int(clock["minute"] or 0),
        second=int(clock["second"] or 0),
        microsecond=int((clock["fraction"] or "").ljust(6, "0")[:6]),
        tzinfo=zone,
    )
