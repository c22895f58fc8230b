"""The shelf.jsonl and record.jsonl of Cingulum's own export."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, get_args

from cingulum.files.export import SHELF_MARK
from cingulum.importers.formats.parcel import adapter
from cingulum.importers.items import Alias, Conversation, Item, Kept, Place, Remainder, Said
from cingulum.importers.limits import BadRecord
from cingulum.importers.reading import Format, Reading, Record
from cingulum.importers.times import aware
from cingulum.importers.values import as_dict, as_list, first_text, require_dict
from cingulum.records import State, ToolCall, ToolResult, Turn
from cingulum.store.carried import MARKS


class Shelf(Format):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._conversation = Conversation("", "")
        self._awaits_end = False

    @staticmethod
    def recognises(value: Any) -> bool:
        return as_dict(value).get(SHELF_MARK) in ("export", "session", "turn", "project", "entry", *MARKS)

    def read(self, record: Record) -> Iterator[Item]:
        fields = require_dict(record.value)
        if fields.get(SHELF_MARK) in ("export", "end"):
            self._awaits_end = fields[SHELF_MARK] == "export"
            return
        if self.recognises(fields) and fields[SHELF_MARK] in MARKS:
            yield _remainder(fields, record.line)
            return
        name, place = first_text(fields, "id"), Place(scope=first_text(fields, "scope"))
        if not self.recognises(fields) or not name:
            raise BadRecord("the record is not a session or a turn with an id")
        if fields[SHELF_MARK] == "project":
            yield Alias(name, first_text(fields, "scope"))
            return
        if fields[SHELF_MARK] == "entry":
            kind, key, scope, its_state = (first_text(fields, each) for each in ("kind", "key", "scope", "state"))
            sources = tuple(map(str, as_list(fields.get("sources"))))
            yield Kept(
                name, kind, key, scope, its_state, _time(fields), sources, require_dict(fields.get("data")), record.line
            )
            return
        if fields[SHELF_MARK] == "session":
            self._conversation = Conversation(name, first_text(fields, "source"), first_text(fields, "title"), place)
            return
        session, state = first_text(fields, "session"), fields.get("state")
        if not session or not first_text(fields, "speaker") or state not in get_args(State):
            raise BadRecord("the turn lacks its session, its speaker or its state")
        conversation = self._conversation if self._conversation.id == session else Conversation(session, "cingulum")
        yield Said(replace(conversation, place=place), _turn(fields), record.line, name, fields["state"])

    def finish(self) -> Iterator[Item]:
        if self._awaits_end:
            yield self.reading.problem(None, "is cut short: it lacks the last line that an export writes")


def _remainder(fields: Mapping[str, Any], line: int) -> Remainder:
    from pydantic import ValidationError

    kind: Any = MARKS[fields[SHELF_MARK]]
    try:
        return Remainder(adapter(kind).validate_python(fields), line)
    except ValidationError as error:
        # Only the outermost name is ours; a deeper one may be the file's, and hold a secret.
        raise BadRecord(f"the {fields[SHELF_MARK]}'s {error.errors()[0]['loc'][0]} is missing or wrong") from None


def _time(fields: Mapping[str, Any]) -> datetime:
    try:
        return aware(datetime.fromisoformat(first_text(fields, "at")))
    except (ValueError, OverflowError):
        raise BadRecord(f"the {fields[SHELF_MARK]} has no valid time") from None


def _turn(fields: Mapping[str, Any]) -> Turn:
    calls, results = (map(as_dict, as_list(fields.get(name))) for name in ("tool_calls", "tool_results"))
    return Turn(
        speaker=first_text(fields, "speaker"),
        text=first_text(fields, "text"),
        at=_time(fields),
        thinking=first_text(fields, "thinking"),
        tool_calls=tuple(ToolCall(*(first_text(call, name) for name in ("name", "input", "id"))) for call in calls),
        tool_results=tuple(
            ToolResult(first_text(result, "output"), bool(result.get("ok", True)), first_text(result, "call"))
            for result in results
        ),
        key=first_text(fields, "key", "id"),
    )
