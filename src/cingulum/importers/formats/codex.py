"""Codex CLI's rollouts, in which one message may be recorded in up to three layers."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cingulum.importers.items import Conversation, Item, Place
from cingulum.importers.limits import BadRecord
from cingulum.importers.messages import output_of, text_of, tool_call, without_tags
from cingulum.importers.own_words import is_own_tool
from cingulum.importers.reading import Format, Reading, Record
from cingulum.importers.transcript import Transcript
from cingulum.importers.values import as_dict, as_json, as_list, digest, first, first_text, plain_name, require_dict
from cingulum.records import ToolCall, ToolResult, Turn

_LAYERS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_SPEAKERS = {"usermessage": "user", "agentmessage": "assistant", "plan": "assistant"}
_ID_IN_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_INJECTED = re.compile(
    r"\s*(# AGENTS\.md instructions|</?image\b|<(skill|INSTRUCTIONS|permissions instructions)>"
    r"|<\w+_(context|instructions|aborted|notification|prompt|command|action|plugins)\b"
    r"|Warning: (apply_patch was requested|The maximum number of unified exec))"
)
_SUMMARY = "Another language model started to solve this problem"
_FAILURE = re.compile(r'(?:^Exit code: |^Process exited with code |"exit_?[cC]ode": ?)-?[1-9]', re.MULTILINE)
_MESSAGES_COMPARED = 200


class Codex(Format):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        in_name = _ID_IN_NAME.search(reading.entry.path.name)
        self._transcript = Transcript(reading, Conversation(in_name[0] if in_name else "", "codex"))
        self._has_header = self._is_subagent = self._records_tool_calls = False
        self._exchange: deque[tuple[str, set[str]]] = deque(maxlen=_MESSAGES_COMPARED)

    @staticmethod
    def recognises(value: Any) -> bool:
        fields = as_dict(value)
        return (fields.get("type") in _LAYERS and "payload" in fields) or _is_early_header(fields)

    def read(self, record: Record) -> Iterator[Item]:
        fields = require_dict(record.value)
        layer = first_text(fields, "type", "record_type")
        # The earliest rollouts hold bare response items.
        payload = require_dict(fields.get("payload"), "the payload") if layer in _LAYERS else fields
        if layer == "session_meta" or _is_early_header(fields):
            yield from self._header(payload, record.line)
        elif not layer:
            raise BadRecord("the record has no type")
        elif payload.get("type") == "thread_name_updated":
            yield from self._transcript.retitle(first_text(payload, "thread_name"))
        elif turn := self._turn(layer, payload):
            at = yield from self.reading.time(fields.get("timestamp"), record.line)
            if turn.speaker == "user" and (self._is_subagent or turn.text.startswith(_SUMMARY)):
                turn = replace(turn, speaker="system")
            yield from self._transcript.add(replace(turn, at=at), record.line)

    def finish(self) -> Iterator[Item]:
        yield from self._transcript.release()

    def _header(self, header: Mapping[str, Any], line: int) -> Iterator[Item]:
        # A fork repeats the header of the session that it came from.
        if self._has_header:
            return
        self._has_header, self._is_subagent = True, "subagent" in as_dict(header.get("source"))
        remote = first_text(as_dict(header.get("git")), "repository_url")
        place = Place(folder=first_text(header, "cwd") or None, remote=remote or None)
        name = first_text(header, "id", "session_id") or self._transcript.conversation.id
        started = yield from self.reading.time(header.get("timestamp"), line)
        yield from self._transcript.release()
        self._transcript = Transcript(self.reading, Conversation(name, "codex", place=place), started)

    def _turn(self, layer: str, payload: Mapping[str, Any]) -> Turn | None:
        if layer == "compacted":
            return Turn("system", first_text(payload, "message"))
        if layer != "event_msg":
            return self._response(payload) if layer == "response_item" or "payload" not in payload else None
        if payload.get("type") == "item_completed":
            layer, payload = "item", as_dict(payload.get("item"))
        kind = plain_name(first_text(payload, "type"))
        if kind in _SPEAKERS:
            return self._message(layer, _SPEAKERS[kind], text_of(first(payload, "message", "content", "text")))
        if kind in ("agentreasoning", "agentreasoningrawcontent", "reasoning"):
            parts = [payload.get("text"), *as_list(payload.get("summary_text")), *as_list(payload.get("raw_content"))]
            return self._thinking(layer, parts)
        # Where the model's own calls are recorded, these only repeat them.
        if kind in ("commandexecution", "mcptoolcall", "filechange") and not self._records_tool_calls:
            call = _call(payload)
            output = output_of(first(payload, "aggregated_output", "result", "stdout"))
            ok = not payload.get("exit_code") and payload.get("status") not in ("failed", "declined")
            return Turn("assistant", tool_calls=(call,), tool_results=(ToolResult(output, ok, call.id),))
        return None

    def _response(self, item: Mapping[str, Any]) -> Turn | None:
        kind, role = first_text(item, "type"), first_text(item, "role")
        if role in ("user", "assistant"):
            texts = map(text_of, as_list(item.get("content")) or [item.get("content")])
            spoken = [text for text in texts if role == "assistant" or not _INJECTED.match(text)]
            return self._message("response", role, text_of(spoken))
        if kind == "agent_message":  # from another agent
            return Turn("system", text_of(item.get("content")))
        if kind == "reasoning":
            return self._thinking("response", [*as_list(item.get("summary")), *as_list(item.get("content"))])
        if kind.endswith("_call"):
            self._records_tool_calls = True
            return Turn("assistant", tool_calls=(_call(item),))
        if kind.endswith(("_output", "_result")):
            result = first(item, "output", "result", "tools")
            output = as_json(result) if "tools" in item else output_of(result)
            ok = not _FAILURE.search(f"{output[:200]}\n{output[-200:]}")
            return Turn("tool", tool_results=(ToolResult(output, ok, first_text(item, "call_id")),))
        return None

    def _message(self, layer: str, speaker: str, text: str) -> Turn | None:
        text = without_tags(text, ("oai-mem-citation",))
        return Turn(speaker, text) if self._is_new(layer, speaker, text) else None

    def _thinking(self, layer: str, parts: list[Any]) -> Turn | None:
        new = [text for text in map(text_of, parts) if self._is_new(layer, "thinking", text)]
        return Turn("assistant", thinking="\n".join(new)) if new else None

    def _is_new(self, layer: str, speaker: str, text: str) -> bool:
        """The first layer to record a message wins, so a rollout that grows never changes a turn.

        The same words again in the same layer, or after the next prompt, were really said again.
        """
        if not text.strip():
            return False
        words = digest(speaker, "".join(text.split()))
        for earlier, layers in self._exchange:
            if earlier == words and layer not in layers:
                layers.add(layer)
                return False
        if speaker == "user":
            self._exchange.clear()
        self._exchange.append((words, {layer}))
        return True


def _call(item: Mapping[str, Any]) -> ToolCall:
    """An MCP tool's server may stand in a field of its own."""
    call, server = tool_call(item), first_text(item, "server", "namespace")
    return replace(call, name=f"{server.rstrip('_')}__{call.name}") if is_own_tool(f"{server}_{call.name}") else call


def _is_early_header(fields: Mapping[str, Any]) -> bool:
    return {"id", "timestamp", "instructions"} <= fields.keys() and "type" not in fields
