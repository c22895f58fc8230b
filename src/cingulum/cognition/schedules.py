"""Schedules in plain words. One that could be read in two ways is refused, with what to write instead."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import count

from cingulum.cognition import upcoming
from cingulum.cognition.english import WEEKDAYS
from cingulum.cognition.upcoming import AMOUNT, PARTS_OF_DAY, WEEKDAY
from cingulum.errors import InvalidInput

EXAMPLES = '"weekdays at 9", "every other Friday at 5pm", "first Monday of the month" or "every 2 hours"'
# The heartbeat comes about once a minute, and a run takes its time.
SHORTEST_MINUTES = 5
LONGEST_STEP = 366
LAST = -1
# For a schedule that names only days. The reading is echoed, so the person sees it.
USUAL_TIME = time(9)
WORKDAYS, WEEKEND, EVERY_DAY = (0, 1, 2, 3, 4), (5, 6), (0, 1, 2, 3, 4, 5, 6)

_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": LAST}
_PLACE = rf"(?:{'|'.join(_PLACES)}|\d\d?(?:st|nd|rd|th))"
_SYNONYMS = (
    (r"\b(?:each|once (?:a|an|every|per))\b", "every"),
    (r"\bhourly\b", "every hour"),
    (r"\bnightly\b", "every night"),
    (r"\b(?:daily|everyday)\b", "every day"),
    (r"\bweekly\b", "every week"),
    (r"\bmonthly\b", "every month"),
    (r"\bfortnightly\b|\bevery fortnight\b", "every 2 weeks"),
    (r"\bevery half(?: an)?[ -]hour\b", "every 30 minutes"),
    (rf"\bevery (?:other|second|2nd)\b(?! {WEEKDAY} (?:of|in))|\balternate\b", "every 2"),
    (r"\b(?:work(?:ing)?|business|week) days?\b", "weekday"),
    (r"\bend of\b", "last day of"),
    (r"\b(?:start|beginning) of\b", "first day of"),
    (r"&", " and "),
)
_VAGUE = {
    r"\bbi-?(?:week|month)ly\b": 'can mean twice in one or once in two; write "every other Friday", or name the days',
    r"\b(?:twice|times|few|several|couple)\b": 'does not say just when; name each, as in "Mondays and Thursdays at 9"',
    r"^[\d*/,-]+(?: [\w*/,-]+){3} [\d*/,-]+$": f"looks like cron; write it in words, such as {EXAMPLES}",
}


@dataclass(frozen=True)
class Schedule:
    """Every `step` of the `unit`, counted from its first run. `places` count the `weekdays` within a month."""

    unit: str
    step: int = 1
    weekdays: tuple[int, ...] = EVERY_DAY
    places: tuple[int, ...] = ()
    times: tuple[time, ...] = ()
    zone: str = ""

    def __str__(self) -> str:
        """In words that `read` takes back."""
        every = f"every {self.unit}" if self.step == 1 else f"every {self.step} {self.unit}s"
        named = {EVERY_DAY: "day", WORKDAYS: "weekday"}.get(self.weekdays)
        days = named or _listed([WEEKDAYS[each].title() for each in self.weekdays])
        hours = [f"{each:%H:%M}" for each in self.times]
        if self.unit in ("minute", "hour"):
            return every + f" from {' to '.join(hours)}" * bool(hours) + f", every {days}" * (days != "day")
        if self.unit == "month":
            every = f"the {_listed([_place(each) for each in self.places])} {days} of {every}"
        elif self.unit == "week":
            every = f"every {days}" if self.step == 1 else f"{every} on {days}"
        return f"{every} at {_listed(hours)} {self.zone}".strip()

    def runs(self, start: datetime, after: datetime) -> Iterator[datetime]:
        """Without end, those later than `after`, of a schedule that was set at `start`."""
        if self.unit in ("minute", "hour") and not self.times:
            gap, start = self._gap(), start.astimezone(UTC)
            instants = (start + gap * number for number in count((after - start) // gap + 1))
            return (each.astimezone() for each in instants if upcoming.wall(each).weekday() in self.weekdays)
        first = next(replace(self, step=1)._by_day(start, start.date())) if self.unit != "minute" else start
        return self._by_day(after, self._local(first).date())

    def _gap(self) -> timedelta:
        return timedelta(minutes=self.step * (60 if self.unit == "hour" else 1))

    def _local(self, at: datetime) -> datetime:
        return at.astimezone(upcoming.zone_named(self.zone)) if self.zone else upcoming.wall(at)

    def _by_day(self, after: datetime, first: date) -> Iterator[datetime]:
        hours, local = list(self.times), self._local(after)
        if self.unit in ("minute", "hour"):
            opens, closes = (datetime.combine(first, each) for each in hours)
            hours = [(opens + self._gap() * each).time() for each in range((closes - opens) // self._gap() + 1)]
        for day in (local.date() + timedelta(ahead) for ahead in count()):
            if self._falls_on(day, first):
                instants = {upcoming.instant(datetime.combine(day, hour, local.tzinfo)).astimezone() for hour in hours}
                yield from sorted(each for each in instants if each > after)

    def _falls_on(self, day: date, first: date) -> bool:
        since = {
            "day": (day - first).days,
            "week": ((day - first).days + first.weekday()) // 7,
            "month": (day.year - first.year) * 12 + day.month - first.month,
        }
        if since.get(self.unit, 0) % self.step or day.weekday() not in self.weekdays:
            return False
        length = calendar.monthrange(day.year, day.month)[1]
        alike = [each for each in range(1, length + 1) if day.replace(day=each).weekday() in self.weekdays]
        # A month with no 31st has its run on its last day.
        placed = [alike[LAST if place == LAST else min(place, len(alike)) - 1] for place in self.places]
        return not placed or day.day in placed


@lru_cache(256)
def read(text: str) -> Schedule:
    words = " ".join(text.split()).strip(" .")
    try:
        for pattern, fault in _VAGUE.items():
            if re.search(pattern, words, re.IGNORECASE):
                raise InvalidInput(fault)
        for pattern, plain in _SYNONYMS:
            words = re.sub(pattern, plain, words, flags=re.IGNORECASE)
        schedule = _read(words)
        if not 1 <= schedule.step <= LONGEST_STEP or schedule._gap() < timedelta(minutes=SHORTEST_MINUTES) * (
            schedule.unit == "minute"
        ):
            raise InvalidInput(
                f"must repeat every {SHORTEST_MINUTES} minutes or more, in steps of up to {LONGEST_STEP}"
            )
    except InvalidInput as error:
        raise InvalidInput(f"{text!r} {error}") from None
    except (ValueError, LookupError) as error:
        raise InvalidInput(f"{text!r} is not a schedule that can be read; write one such as {EXAMPLES}") from error
    return schedule


def _read(words: str) -> Schedule:
    if often := re.search(rf"\bevery (?:({AMOUNT}) ?)?(minute|min|hour|hr|h)s?\b", words, re.IGNORECASE):
        return _interval(often, words.replace(often[0], " "))
    words, times, zone = _take_times(words)
    bare = _bare(words)
    if monthly := re.search(rf"\b(?:of |in )?(?:every |a )?(?:({AMOUNT}) )?months?\b", bare):
        schedule = _monthly(_bare(bare.replace(monthly[0], " ")).removeprefix("every "), _step(monthly[1]))
    elif daily := re.fullmatch(rf"every (?:({AMOUNT}) )?days?" + "|every" * bool(times), bare):
        schedule = Schedule("day", _step(daily[1]))
    elif weekly := re.search(rf"\bevery (?:({AMOUNT}) )?(?:weeks?\b|(?={WEEKDAY}|weekend))", bare):
        if not (days := _bare(bare.replace(weekly[0], " "))):
            raise InvalidInput('does not say on which day; write, say, "every Monday at 9"')
        schedule = Schedule("week", _step(weekly[1]), _weekdays(days))
    elif re.fullmatch(WEEKDAY, bare) or (times and not bare):
        raise InvalidInput('may mean just once; write "every …" for a routine, or set a reminder')
    else:
        schedule = Schedule("week", 1, _weekdays(bare))
    return replace(schedule, times=times or (USUAL_TIME,), zone=zone)


def _interval(often: re.Match[str], rest: str) -> Schedule:
    hours: tuple[time, ...] = ()
    if window := re.search(r"\b(?:from|between) (\S+(?: [ap]m)?) (?:to|and|until) ([\w:]+(?: [ap]m)?)", rest, re.I):
        hours = tuple(_take_times(f"at {each}")[1][0] for each in window.groups())
        rest = rest.replace(window[0], " ")
        if hours[0] >= hours[1]:
            raise InvalidInput("must end later in the day than it begins; add am and pm")
    unit = "minute" if often[2].lower().startswith("m") else "hour"
    weekdays = _weekdays(_bare(rest)) if _bare(rest) else EVERY_DAY
    if unit == "hour" and _step(often[1]) > 24 and (hours or weekdays != EVERY_DAY):
        raise ValueError(often[0])
    return Schedule(unit, _step(often[1]), weekdays, times=hours)


def _monthly(days: str, step: int) -> Schedule:
    if not (found := re.fullmatch(rf"((?:{_PLACE} ?)+)(day|weekday|{WEEKDAY})?s?", days)):
        raise InvalidInput('does not say on which day; write, say, "the 1st of the month at 9"')
    weekdays = _weekdays(found[2] or "day")
    places = {_PLACES.get(each) or int(each[:-2]) for each in found[1].split()}
    if 0 in places or max(places) > {1: 4, 5: 20, 7: 31}[len(weekdays)]:
        raise InvalidInput('names a day that months do not have; write "last" for the last')
    return Schedule("month", step, weekdays, tuple(sorted(places, key=lambda each: each % 100)))


def _take_times(words: str) -> tuple[str, tuple[time, ...], str]:
    part = re.search(r"\b(?:in the |at )?(morning|afternoon|evening|night)s?\b", words, re.IGNORECASE)
    named, words = (part[1].lower(), words.replace(part[0], " ")) if part else ("", words)
    clocks: list[re.Match[str]] = []
    for found in re.finditer(upcoming.CLOCK, words, re.IGNORECASE):
        is_listed = bool(clocks) and not _bare(words[clocks[-1].end() : found.start()])
        if is_listed or found["lead"] or found["half"] or found["named"] or found["oclock"] or ":" in found[0]:
            clocks.append(found)
    for each in reversed(clocks):
        words = f"{words[: each.start()]} {words[each.end() :]}"
    zones = {each["zone"] for each in clocks if each["zone"]}
    if len(zones) > 1:
        raise ValueError(words)
    zone = "".join(zones)
    _ = zone and upcoming.zone_named(zone)
    times = {upcoming.time_of(each, named) for each in clocks} or {time(PARTS_OF_DAY[each]) for each in [named] if each}
    return words, tuple(sorted(times)), zone


def _bare(words: str) -> str:
    return " ".join(re.sub(r"\b(?:on|the|and)\b|[,/]", " ", words.lower()).split())


def _step(words: str | None) -> int:
    if (step := upcoming.amount(words or "1")) % 1:
        raise InvalidInput('needs a whole number, as in "every 90 minutes"')
    return int(step)


def _weekdays(words: str) -> tuple[int, ...]:
    named, *excepted = re.split(r" (?:except|but not|but) ", words.removeprefix("every "), maxsplit=1)
    days: set[int] = set()
    for each in re.sub(r" ?(?:-|–|\b(?:to|through|thru)\b) ?", "-", named.removeprefix("from ")).split():
        if span := re.fullmatch(rf"({WEEKDAY})s?(?:-({WEEKDAY})s?)?", each):
            first, last = upcoming.weekday(span[1]), upcoming.weekday(span[2] or span[1])
            days |= {(first + ahead) % 7 for ahead in range((last - first) % 7 + 1)}
        else:
            days |= set(
                {"day": EVERY_DAY, "weekday": WORKDAYS, "workday": WORKDAYS, "weekend": WEEKEND}[each.rstrip("s")]
            )
    if not (days := days.difference(*map(_weekdays, excepted))):
        raise ValueError(words)
    return tuple(sorted(days))


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _place(number: int) -> str:
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return "last" if number == LAST else f"{number}{ending}"
