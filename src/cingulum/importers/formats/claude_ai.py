"""claude.ai's export: conversations, memories and projects."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from cingulum.importers.branches import kept_branch
from cingulum.importers.items import Conversation, Item, Note
from cingulum.importers.limits import BadRecord, Unrecognised
from cingulum.importers.messages import speaker_of, turn_of
from cingulum.importers.notes import split_notes, state
from cingulum.importers.reading import Format, Record
from cingulum.importers.times import aware
from cingulum.importers.transcript import Transcript
from cingulum.importers.values import as_dict, as_list, as_text, first, first_text, require_dict
from cingulum.records import Turn

_MEMORY_FIELDS = frozenset({"conversations_memory", "project_memories", "memory_files"})


class ClaudeAi(Format):
    @staticmethod
    def recognises(value: Any) -> bool:
        fields = as_dict(value)
        return bool({"chat_messages", *_MEMORY_FIELDS} & fields.keys()) or _is_project(fields) or _is_manifest(fields)

    def read(self, record: Record) -> Iterator[Item]:
        fields = require_dict(record.value)
        if isinstance(fields.get("chat_messages"), list):
            yield from self._conversation(fields, record.line)
        elif _is_project(fields):
            yield from self._project(fields, record.line)
        elif _MEMORY_FIELDS & fields.keys():
            yield from self._memories(fields, record.line)
        elif _is_manifest(fields):
            raise Unrecognised("only lists the zips of a claude.ai export; download each export_url, and import those")
        else:
            raise BadRecord("the conversation has no list of chat_messages")

    def _conversation(self, fields: Mapping[str, Any], line: int) -> Iterator[Item]:
        started = yield from self.reading.time(fields.get("created_at"), line)
        conversation = Conversation(first_text(fields, "uuid"), "claude-ai", first_text(fields, "name"))
        transcript = Transcript(self.reading, conversation, started)
        messages = {
            first_text(as_dict(each), "uuid") or f"#{n}": each for n, each in enumerate(fields["chat_messages"])
        }
        parents, previous = {}, ""
        for name, message in messages.items():
            # Older messages name no parent, even in a conversation that went on after branches came.
            parents[name], previous = first_text(as_dict(message), "parent_message_uuid") or previous, name
        branch = kept_branch(parents, first_text(fields, "current_leaf_message_uuid"))
        records = (Record(messages[name], line) for name in branch)
        yield from self.reading.each(records, lambda message: self._message(transcript, message))
        yield from transcript.release()

    def _message(self, transcript: Transcript, record: Record) -> Iterator[Item]:
        message = require_dict(record.value, "a message")
        if not (speaker := speaker_of(message.get("sender"))):
            raise BadRecord("a message has no sender")
        at = yield from self.reading.time(message.get("created_at"), record.line)
        turn, key = turn_of(speaker, message.get("content")), first_text(message, "uuid")
        if not (turn.text or turn.thinking or turn.tool_calls or turn.tool_results):
            turn = Turn(speaker, first_text(message, "text"))
        yield from transcript.add(replace(turn, at=at, key=key), record.line)
        # An uploaded document is not the person speaking.
        for number, upload in enumerate(map(as_dict, as_list(message.get("attachments"))), 1):
            if content := first_text(upload, "extracted_content"):
                text = f"Attached {first_text(upload, 'file_name') or 'text'}:\n{content}"
                yield from transcript.add(Turn("system", text, at, key=key and f"{key}-file-{number}"), record.line)

    def _project(self, fields: Mapping[str, Any], line: int) -> Iterator[Item]:
        if fields.get("is_starter_project"):  # the sample that every account is given
            return
        at = yield from self.reading.time(first(fields, "updated_at", "created_at"), line)
        name = first_text(fields, "name")
        template = Note("", "", about="project", at=aware(at or self.reading.entry.modified), line=line)
        for text in filter(None, (first_text(fields, "description"), first_text(fields, "prompt_template"))):
            yield from state(template, text, heading=name)
        for document in map(as_dict, as_list(fields.get("docs"))):
            if content := document.get("content"):
                subject = f"{name}, {first_text(document, 'filename')}"
                yield from _embedded(replace(template, about="reference"), content, subject)

    def _memories(self, fields: Mapping[str, Any], line: int) -> Iterator[Item]:
        template = Note("", "", at=self.reading.entry.modified, line=line)
        yield from _embedded(replace(template, about="user"), fields.get("conversations_memory"))
        for text in as_dict(fields.get("project_memories")).values():
            yield from _embedded(replace(template, about="project"), text)
        for given in as_list(fields.get("memory_files")) or as_dict(fields.get("memory_files")).values():
            file = as_dict(given) or {"content": given}
            at = yield from self.reading.time(file.get("updated_at"), line)
            # A file is about one person or topic, which its lines need not name again.
            subject = PurePosixPath(first_text(file, "path")).stem
            yield from _embedded(replace(template, at=aware(at)) if at else template, file.get("content"), subject)


def _embedded(template: Note, markdown: object, subject: str = "") -> Iterator[Note]:
    for note in split_notes(template, as_text(markdown).splitlines(), subject=subject):
        yield replace(note, line=template.line)


def _is_project(fields: Mapping[str, Any]) -> bool:
    return {"uuid", "name"} <= fields.keys() and bool({"docs", "prompt_template"} & fields.keys())


def _is_manifest(fields: Mapping[str, Any]) -> bool:
    return any("export_url" in as_dict(each) for each in as_list(fields.get("data_files")))
