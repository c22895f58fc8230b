"""Read a deadline. The grammar of dates looks back, so it is asked from a day that lies ahead."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from cingulum.cognition import dates
from cingulum.errors import InvalidInput
from cingulum.intake import gate

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_END_OF = re.compile(r"(?:end of (?:the |this )?|this )(day|week|month|quarter|year)|q([1-4])")
_SHORT = {"eod": "today", "eow": "end of week", "eom": "end of month", "year end": "end of year"}


def last_day(words: str, today: date) -> date | None:
    """Of a phrase that is all date: "Friday", "3 March", "in two weeks", "the end of the quarter"."""
    words = re.sub(r"^(?:(?:by|on|before|until|due|the) )+", "", " ".join(words.lower().split()))
    words = _SHORT.get(words, words)
    if end := _END_OF.fullmatch(words):
        return _end_of(end[1], int(end[2] or 0), today)
    if span := re.fullmatch(r"(?:in|within) (.+)", words):
        for each in dates.mentions(phrase := f"the last {span[1]}", today):
            if each.end == len(phrase) and not each.start:
                return today + (today - each.first)
    words = re.sub(r"^end of (?=next)", "", words)
    for phrase in (words, f"on {words}", f"in {words}", f"{words.removeprefix('end of ')} {today.year}"):
        for each in dates.mentions(phrase, today):
            if each.start <= max(0, phrase.find(words)) and each.end == len(phrase):
                if each.last >= today or re.search(r"\d{4}|\b(?:last|past|ago|back|yesterday)\b", words):
                    return each.last
                if each.relative:
                    return each.last + timedelta(7)
                return each.last + timedelta(365 + calendar.isleap(each.last.year + (each.last.month > 2)))
    return None


def _end_of(unit: str | None, quarter: int, today: date) -> date:
    if unit in ("day", "week"):
        return today + timedelta((unit == "week") * (calendar.SUNDAY - today.weekday()))
    month = 3 * quarter if unit is None else -(-today.month // _MONTHS_IN[unit]) * _MONTHS_IN[unit]
    year = today.year + (month < today.month)
    return date(year, month, calendar.monthrange(year, month)[1])


def close_of(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(23, 59), now.tzinfo)


def moment(due: object, now: datetime) -> datetime:
    if not isinstance(due, str):
        return gate.moment(due, "the due date")
    if day := last_day(due, now.date()):
        return gate.moment(close_of(day, now), "the due date")
    with suppress(ValueError):
        return gate.moment(datetime.fromisoformat(due.strip()), "the due date")
    raise InvalidInput(f'a due date is such as 2030-03-31, "Friday" or "in two weeks", not {due!r}')
