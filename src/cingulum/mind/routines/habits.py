"""Find on the shelf what is done at about the same time, on several days or in several weeks."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from statistics import median
from typing import NamedTuple

from cingulum.attention.protocol import Sleep
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes, upcoming
from cingulum.cognition.actions import action_of
from cingulum.cognition.cues import small_talk
from cingulum.cognition.schedules import EVERY_DAY, WORKDAYS, Schedule
from cingulum.importers.own_words import is_own_message
from cingulum.mind.intentions.cues import stems
from cingulum.mind.routines.entries import Routine
from cingulum.records import StoredTurn
from cingulum.store import shelf
from cingulum.store.rows import digest
from cingulum.turn.practice import deeds, hazards

# Room for four rounds of what is done every other week.
LOOKS_BACK = timedelta(weeks=8)
MOST_SESSIONS = 500
NEAR_MINUTES, ROUNDED_MINUTES = 45, 15
FEWEST_DAYS, FEWEST_WEEKS = 4, 3
# Two requests are the same if they share this much of all their words, or if their vectors are this alike.
SAME_WORDS, SAME_MEANING = 0.6, 0.8
LONGEST_REQUEST = 200
# A habit is what a session is opened for. Later messages lean on what came before.
OPENING_REQUESTS = 2
MOST_EMBEDDED = 400
_SKILL_RUN = re.compile(r"\bcingulum skills run ([a-z\d][\w-]*)")


class Sighting(NamedTuple):
    at: datetime
    session: str


class Habit(NamedTuple):
    """`regularity` grows with the share of its days that were kept, of its times that fit, and with their number."""

    regularity: float
    schedule: Schedule
    days: int


def pattern(times: Sequence[datetime], now: datetime) -> Habit | None:
    local, today = sorted(map(upcoming.wall, times)), upcoming.wall(now).date()
    minutes = [each.hour * 60 + each.minute for each in local]
    middle = max(minutes, key=lambda at: sum(abs(at - other) <= NEAR_MINUTES for other in minutes))
    near = [(each, at) for each, at in zip(local, minutes, strict=True) if abs(at - middle) <= NEAR_MINUTES]
    hour = time(*divmod(ROUNDED_MINUTES * int(median(at for _, at in near) // ROUNDED_MINUTES), 60))
    days = [each.date() for each, _ in near]
    usual = tuple(each for each in EVERY_DAY if len({day for day in days if day.weekday() == each}) >= FEWEST_WEEKS)
    ways = [(WORKDAYS, 1), (EVERY_DAY, 1), *[(usual, 1)] * bool(usual), *(((each,), 2) for each in usual)]
    found = []
    for weekdays, step in ways:
        first = min((day for day in days if day.weekday() in weekdays), default=today)
        span = (first + timedelta(ahead) for ahead in range((max(days[-1], today - timedelta(1)) - first).days + 1))
        expected = {day for day in span if day.weekday() in weekdays and (day - first).days // 7 % step == 0}
        kept = expected.intersection(days)
        if len(kept) >= (FEWEST_DAYS if len(weekdays) > 1 else FEWEST_WEEKS):
            share = len(kept) / len(expected) * sum(day in kept for day in days) / len(local)
            found.append(
                Habit(share * len(kept) / (len(kept) + 1), Schedule("week", step, weekdays, times=(hour,)), len(kept))
            )
    return max(found, key=lambda each: each.regularity, default=None)


def noticed(reach: Reach, night: Sleep) -> list[tuple[Habit, Routine]]:
    """The most regular first. Each has a `key` by which the same habit is known on another night."""
    found = []
    for (scope, kind, words), seen in _sightings(reach, night).items():
        if len(seen) >= FEWEST_WEEKS and (habit := pattern([each.at for each in seen], night.now)):
            routine = Routine(
                key=digest(scope, kind, words),
                scope=scope,
                sources=tuple(dict.fromkeys(each.session for each in seen)),
                schedule=str(habit.schedule),
                reason=f"It was done at about that time on {habit.days} days.",
                # What is done every other week goes on from the last time.
                started=max(each.at for each in seen) - timedelta(hours=3),
            )
            found.append((habit, replace(routine, **{kind: words})))  # type: ignore[arg-type]
    # Of those that are about as regular, a skill comes first, and then a command, as either can be run.
    return sorted(found, key=lambda each: (-round(each[0].regularity, 1), not each[1].skill, not each[1].command))


def is_same_request(one: str, other: str) -> bool:
    first, second = stems(one), stems(other)
    return len(first & second) >= SAME_WORDS * len(first | second)


def _sightings(reach: Reach, night: Sleep) -> dict[tuple[str, str, str], list[Sighting]]:
    store, since = reach.desk.store.seen_from(scopes.EVERY), night.now - LOOKS_BACK
    seen: dict[tuple[str, str, str], list[Sighting]] = defaultdict(list)
    for session in shelf.newest(store, MOST_SESSIONS):
        if session.ended_at < since:
            break
        if night.left() <= 0:  # Only the latest days were read whole, and part of a day would look like a habit.
            return {key: [each for each in found if each.at > session.ended_at] for key, found in seen.items()}
        turns = [each for each in shelf.read(store, session.id) if since <= each.at <= night.now]
        for at, kind, words in (*_requests(turns), *_deeds(turns)):
            seen[session.scope, kind, words].append(Sighting(at, session.id))
    _join_paraphrases(reach, seen, night)
    return seen


def _requests(turns: Sequence[StoredTurn]) -> Iterator[tuple[datetime, str, str]]:
    asked = [each for each in turns if each.speaker == "user" and each.text.strip() and not is_own_message(each.text)]
    for each in asked[:OPENING_REQUESTS]:
        if len(each.text) <= LONGEST_REQUEST and len(stems(each.text)) >= 2 and not small_talk.is_all(each.text):
            yield each.at, "task", " ".join(each.text.split()).rstrip(".")


def _deeds(turns: Sequence[StoredTurn]) -> Iterator[tuple[datetime, str, str]]:
    worked = {each.call for turn in turns for each in turn.tool_results if each.ok}
    for turn, call in ((each, made) for each in turns for made in each.tool_calls if made.id in worked):
        action = action_of(call.name, call.input)
        if call.name.lower().endswith("skill"):
            with suppress(ValueError, AttributeError):
                given = json.loads(call.input)
                if given.get("action", "load") in ("load", "run") and (name := given.get("name") or given.get("skill")):
                    yield turn.at, "skill", str(name)
        elif named := _SKILL_RUN.search(action):
            yield turn.at, "skill", named[1]
        elif re.search("bash|shell|command|terminal", call.name.lower()) and len(action) <= deeds.COMMAND_CHARACTERS:
            parts = deeds.parts(action)
            does = any(deeds.kind_of(each) not in ("look", "status", deeds.WRITE) for each in parts)
            if does and "\n" not in action and not any(map(hazards.hazard, parts)):
                yield turn.at, "command", action.strip()


def _join_paraphrases(reach: Reach, seen: dict[tuple[str, str, str], list[Sighting]], night: Sleep) -> None:
    requests = [each for each in seen if each[1] == "task"][:MOST_EMBEDDED]
    vectors = reach.vectors([each[2] for each in requests]) if night.left() > 1 else None
    words = [stems(each[2]) for each in requests]
    alike = None if vectors is None else vectors @ vectors.T
    for at, request in enumerate(requests):
        for place, other in enumerate(requests[:at]):
            is_same = len(words[at] & words[place]) >= SAME_WORDS * len(words[at] | words[place])
            if (
                other in seen
                and other[0] == request[0]
                and (is_same or (alike is not None and alike[at, place] >= SAME_MEANING))
            ):
                seen[other] += seen.pop(request)
                break
