"""Times to come, in English. `dates` reads the past, and lends its calendar.

A time without a zone is on the wall clock: nine o'clock stays nine wherever the person is, and across daylight saving.
One with a zone is an instant, as is the end of a span of minutes or hours.
"""

import calendar
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cingulum.cognition import dates
from cingulum.cognition.english import ONE_TO_TWELVE, WEEKDAYS
from cingulum.errors import InvalidInput

WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
PARTS_OF_DAY = {"morning": 9, "noon": 12, "midday": 12, "lunchtime": 12, "afternoon": 14, "evening": 18, "night": 20}
_NUMBERS = {
    "a": 1,
    "an": 1,
    "couple": 2,
    "few": 3,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "ninety": 90,
    **{word: number for number, word in enumerate(ONE_TO_TWELVE, 1)},
}
AMOUNT = rf"\d{{1,4}}(?:\.\d+)?|(?:a )?(?:couple|few)(?: of)?|{'|'.join(_NUMBERS)}"
# With no am or pm, an hour up to this one is in the afternoon, as nobody means "at 3" of the night.
LATEST_AFTERNOON_HOUR = 6
_ZONES = {
    **dict.fromkeys(("et", "est", "edt"), "America/New_York"),
    **dict.fromkeys(("pt", "pst", "pdt"), "America/Los_Angeles"),
    **dict.fromkeys(("cet", "cest"), "Europe/Paris"),
    "bst": "Europe/London",
    "jst": "Asia/Tokyo",
}
_ZONE = rf"(?:utc|gmt)(?:[+-](?:1[0-4]|0?\d)(?::[0-5]\d)?)?|{'|'.join(_ZONES)}|(?-i:[A-Z][a-z]+(?:/[A-Z][A-Za-z_]+)+)"
_HALF = r"[ap]\.?m\b\.?"
CLOCK = (
    rf"(?:(?P<lead>at|by|around|@) ?)?(?<![\w:./-])(?:(?P<named>noon|midday|midnight)"
    rf"|(?P<hour>\d\d?|{'|'.join(ONE_TO_TWELVE)})"
    rf"(?:[:.](?P<minute>\d\d))?(?: ?(?P<half>{_HALF})| (?P<oclock>o['’]?clock))?)(?![\w%]|[:./-]\d)"
    rf"(?: (?P<zone>{_ZONE})\b)?"
)
# What may follow a bare number that is an hour, and not a count as in "at 3 replicas".
_AFTER_AN_HOUR = (
    rf"\s*(?:$|[,.;:!?]|(?:to|that|about|on|in|and|this|next|every|today|tonight|tomorrow|remind|{WEEKDAY})\b)"
)
_PART = rf"\b(?:(?:in the|this|at) )?(?P<part>{'|'.join(PARTS_OF_DAY)})\b|\b(?P<tonight>tonight)\b|\b(?P<close>(?:by |at )?(?:the )?(?:end of (?:the )?day|eod))\b"  # noqa: E501
_SPAN = (
    rf"\b(?P<lead>in |within |after )?(?:about |another )?(?:(?P<halved>half an? )|(?P<amount>{AMOUNT}) ?)"
    r"(?P<unit>seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|fortnights?|months?|years?|(?<=\d)[mhdw])\b"
    r"(?P<half> and a half)?(?: (?:and )?(?P<minutes>\d\d?) ?(?:minutes?|mins?|m)\b)?"
    r"(?P<tail>['’]?s? time| from (?:now|today))?"
)
_LEAD = r"\b(?:(?:on|by|for|at|before|until|over) )?"
_NAMED_DAY = (
    rf"{_LEAD}(?:(?P<after>(?:the )?day after tomorrow)|(?P<tomorrow>tomorrow|tmrw?)|(?P<today>(?:later )?today)"
    r"|(?:the )?end of (?:the |this |(?P<end_next>next ))?(?P<end>week|month|year)"
    rf"|(?P<week>next week,? (?:on )?)?(?P<step>this coming |this |next |coming )?"
    rf"(?P<weekday>{WEEKDAY})(?P<later> next week)?"
    r"|next (?P<period>week|month|year)|(?:this|the|(?P<far>next)) (?P<weekend>weekend)"
    r"|the (?P<nth>[0-3]?\d)(?:st|nd|rd|th)(?= *(?:$|[,.;:!?]|(?:to|at|that|about|remind)\b)))\b(?!['’]s)"
)
EXAMPLES = '"tomorrow at 9", "in 2 hours", "next Friday" or 2030-03-31T14:00'


class Upcoming(NamedTuple):
    """Unless it is `timed`, only a day was named, and `at` is its start. `rest` is the text without the time."""

    at: datetime
    timed: bool
    rest: str = ""


def wall(at: datetime) -> datetime:
    return at.astimezone().replace(tzinfo=None) if at.tzinfo else at


def instant(at: datetime) -> datetime:
    """An hour that daylight saving repeats is its first, and one that it skips is the hour after."""
    return at if at.tzinfo else datetime.fromtimestamp(at.timestamp(), UTC).astimezone()


def amount(words: str) -> float:
    word = words.lower().removesuffix(" of").split()[-1]
    return _NUMBERS.get(word) or float(word)


def weekday(name: str) -> int:
    return [each[:3] for each in WEEKDAYS].index(name[:3].lower())


def months_on(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def time_of(clock: re.Match[str], part: str = "") -> time:
    """Of a match of `CLOCK`, in a part of the day if one was named. Raises ValueError if there is no such time."""
    if clock["named"]:
        return time(PARTS_OF_DAY.get(clock["named"].lower(), 0))
    hour, half = int(amount(clock["hour"])), (clock["half"] or "")[:1].lower()
    if half and not 1 <= hour <= 12:
        raise ValueError(clock[0])
    if not half and 1 <= hour <= 12 and not clock["hour"].startswith("0"):
        is_late = hour <= LATEST_AFTERNOON_HOUR or hour == 12
        is_late = (hour > 4 and hour != 12) if part == "night" else part != "morning" if part else is_late
        half = "p" if is_late else "a"
    return time(hour % 12 + 12 * (half == "p") if half else hour, int(clock["minute"] or 0))


def find(text: str, now: datetime) -> Upcoming | None:
    """The time that a sentence names. It is past only if the words say so, as a date with a year can."""
    try:
        return _Reading(text, now).upcoming()
    except (ValueError, OverflowError, ZoneInfoNotFoundError):  # 25 o'clock is not a time.
        return None


def parse(text: str, now: datetime) -> Upcoming:
    """Words that are a time and nothing else."""
    text = " ".join(text.split())
    with suppress(ValueError):
        if "-" in text:
            return Upcoming(datetime.fromisoformat(text), ":" in text)
    for phrase in (text, f"in {text}", f"at {text}", f"on {text}"):
        if (found := find(phrase, now)) and not found.rest.strip(" ,."):
            return found
    raise InvalidInput(f"{text!r} is not a time that I can read; write one such as {EXAMPLES}")


class _Reading:
    """Each step takes its words out of the text."""

    def __init__(self, text: str, now: datetime) -> None:
        self._text, self._now, self._today = text, now, wall(now).date()

    def upcoming(self) -> Upcoming | None:
        ahead = self._span()
        if isinstance(ahead, timedelta):
            return Upcoming(self._now.astimezone(UTC) + ahead, True, self._rest())
        day = self._calendar_day() or self._named_day(ahead) or ahead
        part = self._part(is_dated=day is not None)
        clock = self._clock()
        if not (clock or part):
            return Upcoming(datetime.combine(day, time.min), False, self._rest()) if day else None
        hour = time_of(clock, part) if clock else time(PARTS_OF_DAY.get(part, 17))
        zone = zone_named(clock["zone"]) if clock and clock["zone"] else None
        at = datetime.combine(day or (self._now.astimezone(zone).date() if zone else self._today), hour, zone)
        if day and (part == "night" or hour == time.min) and hour.hour < 5 and not (clock and clock["minute"]):
            at += timedelta(1)  # "Friday at midnight" ends Friday.
        if instant(at) <= self._now and day in (None, self._today):
            if not clock:
                at = wall(self._now) + timedelta(hours=1)  # "Tonight", said at nine.
            elif _may_be_evening(clock, part) and instant(at + timedelta(hours=12)) > self._now:
                at += timedelta(hours=12)
            elif day is None:
                at += timedelta(1)
        return Upcoming(at, True, self._rest())

    def _take(self, start: int, end: int) -> None:
        self._text = f"{self._text[:start]}\0{self._text[end:]}"

    def _rest(self) -> str:
        return re.sub(r"\s+(?=[,.:;!?](?:\s|$))", "", " ".join(self._text.replace("\0", " ").split()))

    def _span(self) -> timedelta | date | None:
        for found in re.finditer(_SPAN, self._text, re.IGNORECASE):
            if found["lead"] or found["tail"]:
                self._take(*found.span())
                count = 0.5 if found["halved"] else amount(found["amount"]) + 0.5 * bool(found["half"])
                unit = found["unit"].lower()
                if unit.startswith(("mo", "y")):
                    months = count * (12 if unit[0] == "y" else 1)
                    return months_on(self._today, int(months)) + timedelta(round(30 * (months % 1)))
                if days := {"d": 1, "w": 7, "f": 14}.get(unit[0]):
                    return self._today + timedelta(round(count * days))
                return timedelta(
                    seconds=count * {"s": 1, "m": 60, "h": 3600}[unit[0]] + 60 * int(found["minutes"] or 0)
                )
        return None

    def _calendar_day(self) -> date | None:
        # `dates` gives the latest such day that is not after its today, so it is told that a year has gone by.
        for each in dates.mentions(self._text, months_on(self._today, 12) - timedelta(1)):
            words = self._text[each.start : each.end].lower()
            if not each.relative and not words.startswith(("last", "since", "next", "this", "of", "and", "from")):
                lead = re.search(rf"(?:{_LEAD}{WEEKDAY},? |{_LEAD})(?:the )?$", self._text[: each.start], re.IGNORECASE)
                self._take(lead.start() if lead else each.start, each.end)
                return each.last if words.startswith("end") else each.first
        return None

    def _named_day(self, ahead: date | None) -> date | None:
        for found in re.finditer(_NAMED_DAY, self._text, re.IGNORECASE):
            name, before = (found["weekday"] or "").lower(), self._text[: found.start()].lower()
            is_a_word = name in ("sat", "sun", "wed", "mon") and found[0].lower() == name and found[0] != self._text
            if ahead and not name:
                continue
            if not is_a_word and not before.endswith(("last ", "since ", "every ", "each ", "the ", "from ")):
                self._take(*found.span())
                return (
                    _day_of(found, self._today) if ahead is None else ahead + timedelta(weekday(name) - ahead.weekday())
                )
        return None

    def _part(self, *, is_dated: bool) -> str:
        for found in re.finditer(_PART, self._text, re.IGNORECASE):
            part = (found["part"] or ("night" if found["tonight"] else "close")).lower()
            follows_day = is_dated and self._text[: found.start()].rstrip().endswith("\0")
            if part not in ("noon", "midday") and (follows_day or found[0].lower() != part):
                self._take(*found.span())
                return part
        return ""

    def _clock(self) -> re.Match[str] | None:
        for found in re.finditer(CLOCK, self._text, re.IGNORECASE):
            after = self._text[found.end() :].replace("\0", " ")
            is_plain = found["named"] or found["half"] or found["oclock"] or ":" in found[0]
            if is_plain or (found["lead"] and (found["zone"] or re.match(_AFTER_AN_HOUR, after, re.IGNORECASE))):
                lead = re.search(r"\bfor $", self._text[: found.start()])
                self._take(lead.start() if lead else found.start(), found.end())
                return found
        return None


def _may_be_evening(clock: re.Match[str], part: str) -> bool:
    is_open = not (part or clock["half"] or clock["named"] or clock["hour"].startswith("0"))
    return is_open and LATEST_AFTERNOON_HOUR < amount(clock["hour"]) < 12


def zone_named(name: str) -> tzinfo:
    if offset := re.fullmatch(r"(?:utc|gmt)(?:([+-])(\d+)(?::(\d+))?)?", name.lower()):
        size = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    try:
        return ZoneInfo(_ZONES.get(name.lower(), name))
    except OSError as error:  # America/Argentina is a folder of zones.
        raise ZoneInfoNotFoundError(name) from error


def _day_of(found: re.Match[str], today: date) -> date:
    monday = today - timedelta(today.weekday())
    if found["weekday"]:
        day = monday + timedelta(weekday(found["weekday"]))
        if found["week"] or found["later"]:
            return day + timedelta(7)
        # "Next Friday" is the first to come: a reminder a week early can be put off, and one a week late is lost.
        is_today = day == today and (found["step"] or "").lower() == "this "
        return day if day > today or is_today else day + timedelta(7)
    if end := (found["end"] or "").lower():
        step = bool(found["end_next"])
        last = months_on(today.replace(day=1), step + 1) - timedelta(1)
        ends = {"week": monday + timedelta(calendar.FRIDAY + 7 * step), "month": last}
        return max(today, ends.get(end, date(today.year + step, 12, 31)))
    if period := (found["period"] or "").lower():
        starts = {"week": monday + timedelta(7), "month": months_on(today.replace(day=1), 1)}
        return starts.get(period, date(today.year + 1, 1, 1))
    if found["weekend"]:
        saturday = monday + timedelta(calendar.SATURDAY)
        return saturday + timedelta(7) if found["far"] and saturday <= today else max(today, saturday)
    if found["nth"]:
        days = (today + timedelta(ahead) for ahead in range(1, 63))
        return min(day for day in days if day.day == int(found["nth"]))
    return today + timedelta(2 if found["after"] else 1 if found["tomorrow"] else 0)
