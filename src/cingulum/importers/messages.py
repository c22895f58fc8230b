"""The shapes of a chat message that the formats share: speakers, content blocks and tool calls."""

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from cingulum.importers.values import as_dict, as_json, as_list, as_text, first, first_text, plain_name
from cingulum.records import MAX_NAME_CHARACTERS, ToolCall, ToolResult, Turn

# Field names in their plain spelling, the most telling first.
SPEAKER_FIELDS = (
    *("role", "speaker", "author", "sender", "from", "speakername", "authorname", "sendername"),
    *("name", "username", "user", "who", "participant"),
)
TEXT_FIELDS = ("content", "text", "message", "body", "messagetext", "msg", "utterance", "parts", "value")
_EXCHANGES = (
    *(("user", "assistant"), ("human", "assistant"), ("human", "ai"), ("user", "bot")),
    *(("prompt", "response"), ("prompt", "completion"), ("question", "answer")),
)
ROLES = {
    **dict.fromkeys(("user", "human", "me", "you", "prompter"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "bot", "chatbot", "agent", "gpt", "chatgpt", "llm"), "assistant"),
    **dict.fromkeys(("tool", "toolresult", "function"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
}


def exchange_fields(names: Collection[str]) -> tuple[str, str] | None:
    """The two fields of a record that holds both a prompt and its reply."""
    return next((pair for pair in _EXCHANGES if pair[0] in names and pair[1] in names), None)


def speaker_of(value: object) -> str:
    """A role in its usual spelling, or else the person's name."""
    name = first_text(value, "role", "name", "username", "id") if isinstance(value, dict) else as_text(value)
    return ROLES.get(plain_name(name), name.strip()[:MAX_NAME_CHARACTERS])


def text_of(content: object) -> str:
    """The text in a string, a block or a list of blocks. Images and other media have none."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(first(content, "text", "parts", "content"))
    return as_text(content)


def output_of(result: object) -> str:
    """A tool's output: its text, or its JSON when it is a structure and not content blocks."""
    blocks = result if isinstance(result, list) else [result]
    if all(isinstance(block, str) or {"type", "text"} & as_dict(block).keys() for block in blocks):
        return text_of(result)
    return as_json(result)


def tool_call(call: Mapping[str, Any]) -> ToolCall:
    fields = {**call, **as_dict(call.get("function"))}
    return ToolCall(
        name=first_text(fields, "name", "tool", "type"),
        input=as_json(first(fields, "input", "arguments", "args", "action", "command", "changes")),
        id=first_text(fields, "call_id", "id"),
    )


def turn_of(speaker: str, content: object) -> Turn:
    """A turn from a string or from content blocks. One that holds only results is the tool's."""
    texts, thoughts, calls, results = [], [], [], []
    for block in as_list(content) or [content]:
        kind = plain_name(first_text(as_dict(block), "type"))
        if kind in ("thinking", "reasoning"):
            thoughts.append(first_text(block, "thinking", "text", "reasoning"))
        elif kind.endswith(("tooluse", "toolcall")):
            calls.append(tool_call(block))
        elif kind.endswith("toolresult"):
            output = output_of(first(block, "content", "output", "text"))
            results.append(ToolResult(output, not block.get("is_error"), first_text(block, "tool_use_id")))
        else:
            texts.append(block)
    text = text_of(texts)
    return Turn(
        speaker="tool" if results and not calls and not text.strip() else speaker,
        text=text,
        thinking="\n".join(filter(None, thoughts)),
        tool_calls=tuple(calls),
        tool_results=tuple(results),
    )


def turn_of_message(speaker: str, fields: Mapping[str, Any]) -> Turn:
    """A turn from a message's plain fields, where tool calls and reasoning may stand beside the content."""
    content = first(fields, *TEXT_FIELDS)
    if speaker == "tool":
        result = ToolResult(output_of(content), not fields.get("iserror"), first_text(fields, "toolcallid"))
        return Turn("tool", tool_results=(result,))
    turn = turn_of(speaker, content)
    calls = _calls(first(fields, "toolcalls", "functioncall"))
    thinking = turn.thinking or first_text(fields, "reasoning", "reasoningcontent", "thinking")
    return replace(turn, thinking=thinking, tool_calls=(*turn.tool_calls, *calls))


def without_tags(text: str, tags: Collection[str]) -> str:
    """The text without the tagged passages that a client put before or after it."""
    start, end, before = 0, len(text), None
    while (start, end) != before:
        before = start, end
        for tag in tags:
            opener, closer = f"<{tag}>", f"</{tag}>"
            head, tail = text[start : min(end, start + 100)].lstrip(), text[max(start, end - 100) : end].rstrip()
            if head.startswith(opener) and (found := text.find(closer, start, end)) >= 0:
                start = found + len(closer)
            elif tail.endswith(closer) and (found := text.rfind(opener, start, end)) >= 0:
                end = found
    return text if end - start == len(text) else text[start:end].strip()


def _calls(value: object) -> list[ToolCall]:
    if isinstance(value, str):  # Tables and databases hold the list as JSON text.
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return [ToolCall("unknown", as_text(value))]
    return [tool_call(call) for call in as_list(value) or [value] if as_dict(call)]
