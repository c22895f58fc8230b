"""Read a deadline. A period such as "next month" stands for its last day, where a reminder's stands for its first."""

import calendar
import re
from datetime import date, datetime, time, timedelta

from cingulum.cognition import dates, upcoming
from cingulum.errors import InvalidInput
from cingulum.intake import gate

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_PERIOD = re.compile(r"(?:end of (?:the |this )?|this |(?:end of )?(next) )(day|week|month|quarter|year)|q([1-4])")
_SHORT = {"eod": "today", "eow": "end of week", "eom": "end of month", "year end": "end of year"}
_CLOSE = time(23, 59)


def read(words: str, now: datetime) -> datetime | None:
    """Of a phrase that is all date: "Friday", "by 3 March", "in two weeks", "the end of the quarter"."""
    phrase = re.sub(r"(?i)^(?:(?:by|on|before|until|due|the) )+", "", " ".join(words.split()))
    phrase = _SHORT.get(phrase.lower(), phrase)
    if day := _period_end(phrase.lower(), upcoming.wall(now).date()):
        return upcoming.instant(datetime.combine(day, _CLOSE))
    try:
        found = upcoming.parse(f"the {phrase}" if re.fullmatch(r"\d\d?(?:st|nd|rd|th)", phrase) else phrase, now)
        at = found.at if found.timed else datetime.combine(found.at.date(), _CLOSE)
        gate.moment(at, "the due date")
    except InvalidInput:
        return None
    return upcoming.instant(at)


def moment(due: object, now: datetime) -> datetime:
    if isinstance(due, str) and (due := read(words := due, now)) is None:
        raise InvalidInput(f'a due date is such as 2030-03-31, "Friday" or "in two weeks", not {words!r}')
    return gate.moment(due, "the due date")


def _period_end(words: str, today: date) -> date | None:
    if found := _PERIOD.fullmatch(words):
        ahead, unit = bool(found[1]), found[2]
        if unit in ("day", "week"):
            return today + timedelta(ahead if unit == "day" else calendar.SUNDAY - today.weekday() + 7 * ahead)
        month = (-(-today.month // _MONTHS_IN[unit]) + ahead) * _MONTHS_IN[unit] if unit else 3 * int(found[3])
        return upcoming.months_on(date(today.year + (month < today.month), 1, 31), month - 1)
    # Of a month or a season, `dates` gives the latest that has begun.
    phrase = f"in {re.sub(r'^(?:end of |in )', '', words)}"
    for year in (today.year, today.year + 1):
        for asked in (f"{phrase} {year}", phrase):
            for each in dates.mentions(asked, today):
                if each.start <= len("in ") and each.end == len(asked) and each.first < each.last >= today:
                    return each.last
    return None
