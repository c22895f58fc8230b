"""What mem0's `get_all` and `search` return, saved as JSON."""

from collections.abc import Iterator
from typing import Any

from cingulum.importers.formats.mcp_memory import relation_sentence
from cingulum.importers.items import Item, Note
from cingulum.importers.limits import BadRecord
from cingulum.importers.notes import state
from cingulum.importers.reading import Format, Record
from cingulum.importers.times import TIME_FIELDS, aware, written_time
from cingulum.importers.values import first_text, plain_fields, require_dict


class Mem0(Format):
    @staticmethod
    def recognises(value: Any) -> bool:
        fields = plain_fields(value)
        return isinstance(fields.get("memory"), str) and not {"content", "messages"} & fields.keys()

    def read(self, record: Record) -> Iterator[Item]:
        fields = plain_fields(require_dict(record.value))
        relation = [first_text(fields, *names) for names in (["source"], ["relationship"], ["target", "destination"])]
        text = relation_sentence(*relation) if all(relation) else first_text(fields, "memory")
        if not text.strip():
            raise BadRecord("the record has no memory text")
        if fields.get("event") == "DELETE":
            return
        at = yield from self.reading.time(written_time(fields, ("updatedat", *TIME_FIELDS)), record.line)
        # mem0 leaves out the subject ("Likes tea"), and one file may hold the memories of several people.
        person = first_text(fields, "userid")
        written = aware(at or self.reading.entry.modified)
        template = Note("", "", about="user" if person else None, at=written, line=record.line)
        yield from state(template, text, heading=person)
