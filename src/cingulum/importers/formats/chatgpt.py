"""ChatGPT's export: each conversation is a tree of messages."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cingulum.importers.branches import kept_branch
from cingulum.importers.items import Conversation, Item
from cingulum.importers.limits import BadRecord
from cingulum.importers.messages import speaker_of, text_of
from cingulum.importers.reading import Format, Record
from cingulum.importers.transcript import Transcript
from cingulum.importers.values import as_dict, as_list, as_text, first, first_text, require_dict
from cingulum.records import ToolCall, ToolResult, Turn

# ChatGPT draws a citation or a widget for what stands between these private characters. An entity shows as its name.
_WIDGET = re.compile(r" ?\ue200(?!entity)[^\ue200\ue201]*\ue201|[\ue203\ue204]")
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"\ue200]*", ?"((?:\\.|[^"\\\ue200])*+)"[^\ue200\ue201]*\ue201')


class ChatGpt(Format):
    @staticmethod
    def recognises(value: Any) -> bool:
        nodes = as_dict(as_dict(value).get("mapping")).values()
        return any("message" in as_dict(node) for node in nodes)

    def read(self, record: Record) -> Iterator[Item]:
        fields = require_dict(record.value)
        nodes = require_dict(fields.get("mapping"), "the conversation's mapping")
        started = yield from self.reading.time(fields.get("create_time"), record.line)
        conversation = Conversation(first_text(fields, "conversation_id", "id"), "chatgpt", first_text(fields, "title"))
        transcript = Transcript(self.reading, conversation, started)
        branch = kept_branch(_parents(nodes), first_text(fields, "current_node"))
        records = (Record(nodes[name], record.line) for name in branch)
        yield from self.reading.each(records, lambda node: self._node(transcript, node))
        yield from transcript.release()

    def _node(self, transcript: Transcript, node: Record) -> Iterator[Item]:
        if require_dict(node.value, "a node of the conversation").get("message") is None:
            return
        message = require_dict(node.value["message"], "a message")
        if not as_dict(message.get("metadata")).get("is_visually_hidden_from_conversation"):
            turn = _turn(message)
            at = yield from self.reading.time(message.get("create_time"), node.line)
            key = first_text(message, "id") or first_text(node.value, "id")
            yield from transcript.add(replace(turn, at=at, key=key), node.line)


def _parents(nodes: Mapping[str, Any]) -> dict[str, str]:
    """Each node's parent, oldest first. An export may give only `parent` or only `children`."""
    listed_under: dict[str, str] = {}
    ages, age = {}, 0.0
    for name, node in nodes.items():
        listed_under |= {as_text(child): name for child in as_list(as_dict(node).get("children"))}
        written = as_dict(as_dict(node).get("message")).get("create_time")
        ages[name] = age = written if isinstance(written, int | float) else age
    in_order = sorted(nodes, key=ages.__getitem__)
    return {name: first_text(as_dict(nodes[name]), "parent") or listed_under.get(name, "") for name in in_order}


def _turn(message: Mapping[str, Any]) -> Turn:
    speaker, content = speaker_of(message.get("author")), require_dict(message.get("content"), "a message's content")
    if not speaker:
        raise BadRecord("a message has no author")
    kind, recipient = content.get("content_type"), first_text(message, "recipient")
    text = text_of(first(content, "parts", "text", "result", "thoughts", "content"))
    if kind in ("thoughts", "reasoning_recap"):
        return Turn("assistant", thinking=text)
    if kind == "user_editable_context":
        return Turn("system", text_of([content.get("user_profile"), content.get("user_instructions")]))
    if speaker == "tool":
        return Turn("tool", tool_results=(ToolResult(text, kind != "system_error"),) if text else ())
    if speaker == "assistant" and recipient not in ("", "all"):
        return Turn("assistant", tool_calls=(ToolCall(recipient, text),))
    return Turn(speaker, _WIDGET.sub("", _ENTITY.sub(r"\1", text)) if speaker == "assistant" else text)
