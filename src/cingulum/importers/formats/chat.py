"""Plain chat: messages, or conversations that hold messages, under the field names that people commonly use."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from cingulum.importers.items import Conversation, Item, Place
from cingulum.importers.json_records import MESSAGE_LISTS, RECORD_LISTS, elements, is_array
from cingulum.importers.limits import BadRecord
from cingulum.importers.messages import (
    ROLES,
    SPEAKER_FIELDS,
    TEXT_FIELDS,
    exchange_fields,
    speaker_of,
    turn_of,
    turn_of_message,
)
from cingulum.importers.reading import Format, Reading, Record
from cingulum.importers.times import written_time
from cingulum.importers.transcript import Occurrences, Transcript
from cingulum.importers.values import (
    as_dict,
    digest,
    first,
    first_text,
    plain_fields,
    plain_name,
    require_dict,
)
from cingulum.records import Problem, Turn

_SESSION_FIELDS = ("sessionid", "conversationid", "threadid", "chatid", "session", "conversation", "thread", "chat")
# A shorter id is usually a row number, which another file, or this one sorted anew, gives to something else.
_UNIQUE_ID = re.compile(r"\S{16,}")
_ROW_NUMBER = re.compile(r"\d{1,7}")
_OPEN_CONVERSATIONS = 10_000
_MESSAGES_TRIED = 20


class PlainChat(Format):
    source = "chat"

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.occurrences = Occurrences()
        self._open: OrderedDict[str, Transcript] = OrderedDict()

    @staticmethod
    def recognises(value: Any) -> bool:
        return _is_message(value) or bool(_conversations(value))

    def read(self, record: Record) -> Iterator[Item]:
        conversations = [] if _is_message(record.value) else _conversations(record.value)
        for fields, messages in conversations:
            yield from self._conversation(fields, messages, record.line)
        if not conversations:
            fields = plain_fields(require_dict(record.value))
            if not any(fields.get(name) == [] for name in MESSAGE_LISTS):
                yield from self._loose_message(fields, record)

    def finish(self) -> Iterator[Item]:
        for transcript in self._open.values():
            yield from transcript.release()

    def adjust(self, turn: Turn, conversation: Mapping[str, Any]) -> Turn:
        """Lets a format that builds on this one correct a turn."""
        return turn

    def session_of(self, fields: Mapping[str, Any]) -> str:
        return first_text(fields, *_SESSION_FIELDS).strip()

    def _conversation(self, fields: dict[str, Any], messages: object, line: int) -> Iterator[Item]:
        started = yield from self.reading.time(written_time(fields), line)
        name = self.session_of(fields) or first_text(fields, "id", "uuid").strip()
        transcript = self._transcript(name, fields, first_text(fields, "title", "name", "subject"), started)
        yield from self.reading.each(_flat(messages, line), lambda message: self._message(transcript, message, fields))
        yield from transcript.release()

    def _loose_message(self, fields: dict[str, Any], record: Record) -> Iterator[Item]:
        name = self.session_of(fields)
        if name not in self._open:
            self._open[name] = self._transcript(name, fields, first_text(fields, "title", "conversationtitle"), None)
        self._open.move_to_end(name)
        if len(self._open) > _OPEN_CONVERSATIONS:
            yield from self._open.popitem(last=False)[1].release()
        yield from self._message(self._open[name], record, {})

    def _transcript(self, name: str, fields: Mapping[str, Any], title: str, started: datetime | None) -> Transcript:
        label = name if _ROW_NUMBER.fullmatch(name) else ""
        place = Place(folder=first_text(fields, "cwd") or None)
        conversation = Conversation("" if label else name, self.source, title, place)
        return Transcript(self.reading, conversation, started, label=label, occurrences=self.occurrences)

    def _message(self, transcript: Transcript, record: Record, conversation: Mapping[str, Any]) -> Iterator[Item]:
        fields = _message_fields(require_dict(record.value, "the message"))
        turns = _turns(fields)
        at = yield from self.reading.time(written_time(fields), record.line)
        for turn in turns:
            turn = replace(turn, at=at, key=self.key_of(fields, turn, transcript.conversation.id))
            yield from transcript.add(self.adjust(turn, conversation), record.line)

    def key_of(self, fields: Mapping[str, Any], turn: Turn, session: str) -> str | None:
        """The message's own id, if it can be trusted to name this message alone."""
        key = first_text(fields, "messageid", "uuid", "id")
        if not _UNIQUE_ID.fullmatch(key):
            return None
        # An id that comes again with other words names something else, such as the conversation.
        uses = self.occurrences.number(digest(key), timed=True)
        with_these_words = self.occurrences.number(digest(key, turn.speaker, turn.text), timed=True)
        return key if uses == with_these_words else None


def _message_fields(value: object) -> dict[str, Any]:
    """Some logs wrap the message in a record that holds its time."""
    fields = plain_fields(value)
    for wrapper in ("message", "data"):
        inner = plain_fields(fields.get(wrapper))
        if "content" in inner:
            return {name: field for name, field in fields.items() if name != wrapper} | inner
    return fields


def _speaker(fields: Mapping[str, Any]) -> str:
    by_type = ROLES.get(plain_name(first_text(fields, "type")), "")
    named = (speaker for name in SPEAKER_FIELDS if (speaker := speaker_of(fields.get(name))))
    return by_type if by_type and not fields.get("role") else next(named, "")


def _turns(fields: Mapping[str, Any]) -> list[Turn]:
    has_text = any(name in fields for name in (*TEXT_FIELDS, "toolcalls", "functioncall"))
    if not has_text and (pair := exchange_fields(fields)):
        return [turn_of("user", fields[pair[0]]), turn_of("assistant", fields[pair[1]])]
    if not has_text:
        raise BadRecord("the message has no text (a field such as content or text)")
    if not (speaker := _speaker(fields)):
        raise BadRecord("the message has no speaker (a field such as role or speaker)")
    turn = turn_of_message(speaker, fields)
    content = as_dict(first(fields, *TEXT_FIELDS))
    if content and "type" not in content and not (turn.text or turn.tool_results):
        raise BadRecord("the message's content is an object with no text in it")
    return [turn]


def _is_message(value: object) -> bool:
    fields = _message_fields(value)
    if any(is_array(fields.get(name)) for name in MESSAGE_LISTS):
        return False
    if pair := exchange_fields(fields):
        return all(isinstance(fields[name], str) for name in pair)
    return any(name in fields for name in (*TEXT_FIELDS, "toolcalls")) and bool(_speaker(fields))


def _conversations(value: object) -> list[tuple[dict[str, Any], object]]:
    """The conversations in a record, each as its own fields and its messages."""
    if isinstance(value, list):
        return [({}, value)] if _holds_messages(value) else []
    fields = plain_fields(value)
    for name in (*MESSAGE_LISTS, "conversations"):
        if _holds_messages(fields.get(name)):
            return [(fields, fields[name])]
    # Otherwise the messages lie under names of their own, which tell the conversations apart.
    named = [(name, field) for name, field in as_dict(value).items() if plain_name(name) not in RECORD_LISTS]
    return [({"title": name}, field) for name, field in named if _holds_messages(field)]


def _holds_messages(value: object) -> bool:
    tried = zip(range(_MESSAGES_TRIED), _flat(value, 0), strict=False)
    return any(isinstance(record, Record) and _is_message(record.value) for _, record in tried)


def _flat(messages: object, line: int) -> Iterator[Record | Problem]:
    """Messages, also when they are grouped in lists of their own."""
    for record in elements(messages, line):
        if isinstance(record, Record) and isinstance(record.value, list):
            yield from _flat(record.value, record.line)
        else:
            yield record
