"""A small grammar of English dates. It gives intervals of days, and reads nothing that is not plainly a date."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple

from cingulum.cognition.english import MONTHS, ONE_TO_TWELVE, WEEKDAYS
from cingulum.errors import InvalidInput

Days = tuple[date, date]


class Mention(NamedTuple):
    """The days from `first` to `last`, named by `text[start:end]`. A `relative` one means another day tomorrow."""

    first: date
    last: date
    start: int
    end: int
    relative: bool


_MONTHS = tuple(name[:3] for name in MONTHS)
# The first month of each, north of the equator.
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_AMOUNTS = {"a": (1, 1), "an": (1, 1), "couple": (2, 3), "few": (2, 5), "several": (3, 7)}
_UNIT_DAYS = {"day": 1.0, "night": 1.0, "week": 7.0, "weekend": 7.0, "month": 30.4, "year": 365.25}
_STEPS = {"last": -1, "past": -1, "previous": -1, "this": 0, "next": 1, "coming": 1}
_DAY_NAMES = {"yesterday": -1, "last night": -1, "the day before yesterday": -2, "tomorrow": 1}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b(?![.:]\d)"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_AMOUNT = rf"(?:a )?(?P<amount>\d{{1,3}}|{'|'.join([*ONE_TO_TWELVE, *_AMOUNTS])})(?: of)?"
_UNIT = rf"(?P<unit>{'|'.join(_UNIT_DAYS)})s?"
_STEP = rf"(?:this (?=past|coming))?(?P<step>{'|'.join(_STEPS)})"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)}|(?:tues|thurs|fri)\b)"
_PART = r"(?:(?P<part>early|mid|late|(?:beginning|start|middle|end|(?:first|second|third|last) week) of)[ -])"
_LEAD = r"(?:in|during|since|before|after|until|from|between|and|of)"

# Most texts have none of these, and need no closer look.
_HINT = re.compile(
    rf"\d{{4}}|day|night|week|month|year|\b(?:{'|'.join([*_MONTHS, *_SEASONS])}|tomorrow|tues|thurs|fri\b|this [mae])"
)


def _month_days(year: int, month: int, months: int = 1) -> Days:
    start, end = year * 12 + month - 1, year * 12 + month - 1 + months
    return date(start // 12, start % 12 + 1, 1), date(end // 12, end % 12 + 1, 1) - timedelta(1)


def _amount(word: str) -> tuple[int, int]:
    exact = int(word) if word.isdigit() else ONE_TO_TWELVE.index(word) + 1 if word in ONE_TO_TWELVE else None
    return _AMOUNTS[word] if exact is None else (exact, exact)


def _named_day(found: dict[str, str], today: date) -> Days:
    day = today + timedelta(_DAY_NAMES.get(found["name"], 0))
    return day, day


def _calendar_day(found: dict[str, str], today: date) -> Days:
    month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"][:3]) + 1
    day = int(found["day"])
    day_in = date(int(found.get("year") or today.year - ((month, day) > (today.month, today.day))), month, day)
    return day_in.replace(day=min(day, int(found.get("first", day)))), day_in


def _month(found: dict[str, str], today: date) -> Days:
    month, step = _MONTHS.index(found["month"][:3]) + 1, _STEPS.get(found.get("step", ""))
    if step is None:
        year = int(found.get("year") or today.year - (month > today.month))
    else:
        year = today.year + step * (step * (month - today.month) <= 0)
    first, last = _month_days(year, month)
    part = found.get("part", "").removesuffix(" of")
    start, end = {
        **dict.fromkeys(("early", "beginning", "start"), (1, 10)),
        **dict.fromkeys(("mid", "middle"), (10, 20)),
        **dict.fromkeys(("late", "end"), (20, last.day)),
        **{f"{nth} week": (1 + 7 * n, 7 + 7 * n) for n, nth in enumerate(("first", "second", "third"))},
        "last week": (last.day - 6, last.day),
    }.get(part, (1, last.day))
    return first.replace(day=start), first.replace(day=end)


def _season(found: dict[str, str], today: date) -> Days:
    seasons = [_month_days(today.year + offset, _SEASONS[found["season"]], 3) for offset in range(-2, 2)]
    step = _STEPS.get(found.get("step", ""))
    if "year" in found:
        return _month_days(int(found["year"]), _SEASONS[found["season"]], 3)
    if step == 0:
        return min(seasons, key=lambda days: abs(days[0] + timedelta(45) - today))
    if step == 1:
        return next(days for days in seasons if days[0] > today)
    return max(days for days in seasons if (days[1] < today if step else days[0] <= today))


def _year(found: dict[str, str], today: date) -> Days:
    return _month_days(int(found["year"]), 1, 12)


def _weekday(found: dict[str, str], today: date) -> Days:
    ahead = [name[:3] for name in WEEKDAYS].index(found["weekday"][:3]) - today.weekday()
    step = _STEPS.get(found.get("step", ""))
    if step is None or step < 0:
        ahead = -(-ahead % 7 or (7 if step else 0))
    elif step > 0:
        ahead = ahead % 7 or 7
    return today + timedelta(ahead), today + timedelta(ahead)


def _period(found: dict[str, str], today: date) -> Days:
    step, unit = _STEPS[found.get("step", "last")], found["unit"]
    if unit == "year":
        return _month_days(today.year + step, 1, 12)
    if unit == "month":
        return _month_days(today.year, today.month + step)
    monday = today + timedelta(7 * step - today.weekday())
    return monday + timedelta(calendar.SATURDAY if unit == "weekend" else 0), monday + timedelta(calendar.SUNDAY)


def _ago(found: dict[str, str], today: date) -> Days:
    least, most = _amount(found["amount"])
    unit = _UNIT_DAYS[found["unit"]]
    slack = unit // 2
    return today - timedelta(round(most * unit + slack)), today - timedelta(round(least * unit - slack))


def _lately(found: dict[str, str], today: date) -> Days:
    return today - timedelta(round(_amount(found.get("amount", "a"))[1] * _UNIT_DAYS[found["unit"]])), today


# The more specific come first, and claim their words.
_GRAMMAR: tuple[tuple[str, Callable[[dict[str, str], date], Days]], ...] = (
    (r"(?P<year>(?:19|20)\d\d)[-/](?P<month>[01]\d)[-/](?P<day>[0-3]\d)(?:\b|(?=T))", _calendar_day),
    (
        rf"(?:between|from) (?P<first>[0-3]?\d)(?:st|nd|rd|th)? (?:and|to) {_DAY} {_MONTH}(?:,? ?{_YEAR})?",
        _calendar_day,
    ),
    (rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar_day),
    (rf"{_MONTH}\.? (?:the )?{_DAY}(?:,? ?{_YEAR})?", _calendar_day),
    (rf"{_PART}?{_MONTH},? (?:of )?{_YEAR}", _month),
    (rf"{_PART}{_MONTH}", _month),
    (rf"{_STEP} {_MONTH}", _month),
    (rf"{_LEAD} {_MONTH}(?!['’]s)", _month),
    (rf"{_SEASON},? (?:of )?{_YEAR}", _season),
    (rf"(?:{_STEP}|(?:in|over|during) the) {_SEASON}\b", _season),
    (rf"(?:in|during|since|before|after|until) {_YEAR}(?![.,]?\d| ?(?:[a-z]?b|ms|px|rows|bytes)\b)", _year),
    (r"(?P<name>the day before yesterday|yesterday|last night|tomorrow|today|tonight)\b", _named_day),
    (r"(?P<name>this (?:morning|afternoon|evening))\b", _named_day),
    (rf"{_AMOUNT} {_UNIT} (?:ago|back)\b", _ago),
    (rf"(?:the )?(?:last|past) {_AMOUNT} {_UNIT}\b", _lately),
    (r"the (?:last|past) (?P<unit>week|month|year)\b(?! of)", _lately),
    (rf"{_STEP} (?P<unit>weekend|week|month|year)\b(?! of| before)", _period),
    (r"(?:over|at) the (?P<unit>weekend)\b", _period),
    (rf"(?:{_STEP}|on|since|from) {_WEEKDAY}\b", _weekday),
)
_OPEN_ENDED = re.compile(r"\b(since|after|before|until)\b ?(?:the )?$", re.IGNORECASE)
_STARTS_OPEN_ENDED = re.compile(r"(since|after|before|until)\b", re.IGNORECASE)


@cache
def _rules() -> list[tuple[re.Pattern[str], Callable[[dict[str, str], date], Days]]]:
    """Compiled on first use, which a query without a date never gets to."""
    return [(re.compile(rf"\b{pattern}", re.IGNORECASE), meaning) for pattern, meaning in _GRAMMAR]


def mentions(text: str, today: date) -> list[Mention]:
    """Each date in a text, in order. One with no year, or a bare weekday, is the latest that is not in the future."""
    if not _HINT.search(text.lower()):
        return []
    found: list[Mention] = []
    for pattern, meaning in _rules():
        for match in pattern.finditer(text):
            parts = {name: value.lower() for name, value in match.groupdict().items() if value}
            # "this may" and "and march" are verbs, so these two need their capital, a year or "in".
            if match.groupdict().get("month") in ("may", "march", "mar") and not _surely_a_month(match[0], parts):
                continue
            if any(each.start < match.end() and match.start() < each.end for each in found):
                continue
            try:
                first, last = meaning(parts, today)
            except (ValueError, OverflowError, KeyError):
                continue  # 31 February is not a date. Nor is a word with a Turkish i, which matches only by its case.
            found.append(Mention(first, last, match.start(), match.end(), not parts.keys() & {"month", "year"}))
    return sorted(found, key=lambda each: each.start)


def _surely_a_month(phrase: str, parts: dict[str, str]) -> bool:
    return "year" in parts or phrase.lower().startswith(("in ", "since ", "during ", "last "))


def asked_about(text: str, today: date) -> list[Mention]:
    """The days that a question asks about, which "since", "before" and "between" stretch."""
    # Stretching must stay inside the calendar.
    found = [
        each
        for each in mentions(text, today)
        if date.min.year + 1 < each.first.year and each.last.year < date.max.year - 1
    ]
    if len(found) == 2 and re.search(r"\b(between|from)\b", text[: found[0].end], re.IGNORECASE):
        first, last = min(each.first for each in found), max(each.last for each in found)
        return [each._replace(first=first, last=last) for each in found]
    return [_stretched(each, text, today) for each in found]


def _stretched(mention: Mention, text: str, today: date) -> Mention:
    cue = _STARTS_OPEN_ENDED.match(text, mention.start) or _OPEN_ENDED.search(text, 0, mention.start)
    if cue is None:
        return mention
    word = cue[1].lower()
    # "The week before 3 May" is near that day; a bare "before" reaches all the way back.
    unit = re.search(rf"\b(?:{_UNIT}|\w+day) $", text[: cue.start()], re.IGNORECASE)
    reach = timedelta(round(_UNIT_DAYS.get((unit["unit"] or "").lower(), _UNIT_DAYS["week"]))) if unit else None
    if word in ("before", "until"):
        last = mention.last if word == "until" else mention.first - timedelta(1)
        return mention._replace(first=mention.first - reach if reach else date.min, last=last)
    first = mention.first if word == "since" else mention.last + timedelta(1)
    return mention._replace(first=first, last=mention.last + reach if reach else max(today, first))


def parse_moment(text: str, now: datetime, what: str, *, end: bool = False) -> datetime:
    """An ISO time, or a date in words. Days stand for their first instant, or with `end` their last."""
    text = text.strip()
    with suppress(ValueError):
        if ":" in text:
            return datetime.fromisoformat(text)
    for phrase in (text, f"in {text}", f"on {text}"):
        for each in mentions(phrase, now.date()):
            if each.start <= len(phrase) - len(text) and each.end == len(phrase):
                return datetime.combine(each.last, time.max) if end else datetime.combine(each.first, time.min)
    raise InvalidInput(f'{what} takes a date such as 2025-03-31, 2025-03-31T14:00 or "last week", not {text!r}')
