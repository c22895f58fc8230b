"""Check and redact what callers hand in, before any of it is written."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from cingulum.cognition.fence import without_fenced
from cingulum.errors import InvalidInput
from cingulum.intake.redaction import redact
from cingulum.records import MAX_BODY_BYTES, MAX_NAME_CHARACTERS, MAX_TITLE_CHARACTERS, ToolCall, ToolResult, Turn
from cingulum.store.rows import digest

T = TypeVar("T")
# The origins that can speak to a goal or a reminder.
Who = Literal["person", "agent"]

# PostgreSQL cannot hold a NUL, and UTF-8 cannot hold half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
NAME_CHARACTERS = 30
# Expiry and retention count this far from a date.
CALENDAR_MARGIN = timedelta(days=366)
# The same few speakers and sessions come by again and again.
_redact_name = lru_cache(maxsize=256)(redact)


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InvalidInput(f"{what} must be text, not {type(value).__name__}")
    return value if value.isascii() and "\0" not in value else _UNSTORABLE.sub("\ufffd", value)


def choice(value: object, choices: Any, what: str) -> Any:
    """The value, if it is one of the `Literal`'s."""
    if value not in get_args(choices):
        raise InvalidInput(f"{what} must be one of {', '.join(get_args(choices))}; not {value!r}")
    return value


def is_person(origin: object) -> bool:
    return bool(choice(origin, Who, "the origin") == "person")


def count(value: object, what: str, least: int = 1) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise InvalidInput(f"{what} must be a whole number, {least} or more; not {value!r}")
    return min(value, 2**31 - 1)


def moment(value: object, what: str) -> datetime:
    """A time without a zone is local time."""
    if not isinstance(value, datetime):
        raise InvalidInput(f"{what} must be a datetime, not {type(value).__name__}")
    try:
        value.astimezone(UTC).astimezone()
        _ = value - CALENDAR_MARGIN, value + CALENDAR_MARGIN
        return value if value.tzinfo else value.astimezone()
    except (OverflowError, ValueError, OSError) as error:
        raise InvalidInput(f"{what} is outside the calendar: {value}") from error


def path(value: object, what: str) -> Path:
    if not isinstance(value, str | PathLike) or not str(value) or "\0" in str(value):
        raise InvalidInput(f"{what} must be a path, not {value!r}")
    try:
        return Path(value).expanduser().absolute()
    except RuntimeError as error:
        raise InvalidInput(f"{what} starts with the home folder of a user that does not exist: {value}") from error


def bounds(since: object, until: object, as_of: object) -> list[int | None]:
    """Each as Unix seconds, or None."""
    given = {"since": since, "until": until, "as_of": as_of}
    first, last, then = (None if at is None else int(moment(at, what).timestamp()) for what, at in given.items())
    if first is not None and last is not None and first > last:
        raise InvalidInput("since is later than until")
    return [first, last, then]


def name(value: object, what: str) -> str:
    """A session's id or a key. One that looks like a secret is swapped for its digest, which keeps it distinct."""
    given = text(value, what)
    if not given.strip():
        raise InvalidInput(f"{what} is empty")
    if len(given) > MAX_NAME_CHARACTERS:
        raise InvalidInput(f"{what} can have {MAX_NAME_CHARACTERS} characters; this one has {len(given)}")
    return digest(given) if _redact_name(given).kinds else given


def _sequence_of(values: object, kind: type[T], what: str) -> Sequence[T]:
    if not isinstance(values, list | tuple) or not all(isinstance(each, kind) for each in values):
        raise InvalidInput(f"{what} must be a list of cingulum.{kind.__name__}")
    return values


class Gate:
    """Cleans the texts of one write, and keeps the kinds of the secrets that it took out."""

    def __init__(self) -> None:
        self.redacted: list[str] = []

    def clean(self, value: object, what: str) -> str:
        if not (given := text(value, what)):
            return given
        cleaned, kinds = (_redact_name if len(given) < NAME_CHARACTERS else redact)(given)
        self.redacted += kinds
        return cleaned

    def clean_value(self, name: str, value: str) -> str:
        """Cleaned with its name, which may be all that shows it to be a secret."""
        cleaned, kinds = redact(json.dumps({name: self.clean(value, name)}, ensure_ascii=False))
        self.redacted += kinds
        return str(*json.loads(cleaned).values())

    def wording(self, title: object, body: object) -> tuple[str, str]:
        title, body = text(title, "the title").strip(), text(body, "the body").strip()
        if not title:
            raise InvalidInput("the title is empty; state the fact in one line")
        if len(title) > MAX_TITLE_CHARACTERS:
            raise InvalidInput(
                f"a title can have {MAX_TITLE_CHARACTERS} characters, and this one has {len(title)}; "
                "put the rest in the body"
            )
        if (size := len(body.encode())) > MAX_BODY_BYTES:
            raise InvalidInput(f"a body can have {MAX_BODY_BYTES // 1000} KB, and this one has {size / 1000:.1f}")
        # Cleaned as one text, since a title can name the secret that the body gives.
        title, _, body = self.clean(f"{' '.join(title.split())}\n{body}", "the memory").partition("\n")
        return title[:MAX_TITLE_CHARACTERS], body

    def turn(self, turn: object) -> Turn:
        if not isinstance(turn, Turn):
            raise InvalidInput(f"a turn must be a cingulum.Turn, not {type(turn).__name__}")
        speaker = self.clean(turn.speaker, "a turn's speaker").strip()
        if not speaker or len(speaker) > MAX_NAME_CHARACTERS:
            raise InvalidInput(f"a turn's speaker must have 1 to {MAX_NAME_CHARACTERS} characters")
        calls = [
            ToolCall(*(self.clean(part, "a tool call") for part in (call.name, call.input, call.id)))
            for call in _sequence_of(turn.tool_calls, ToolCall, "tool_calls")
        ]
        results = [
            ToolResult(
                without_fenced(self.clean(each.output, "a tool result")),
                bool(each.ok),
                self.clean(each.call, "a call's id"),
            )
            for each in _sequence_of(turn.tool_results, ToolResult, "tool_results")
        ]
        return Turn(
            speaker,
            without_fenced(self.clean(turn.text, "a turn's text")),
            None if turn.at is None else moment(turn.at, "a turn's time"),
            self.clean(turn.thinking, "a turn's thinking"),
            calls,
            results,
            None if turn.key is None else name(turn.key, "a turn's key"),
        )
