"""Anthropic's messages."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import anthropic
import httpx2

from cingulum.models.language.draft import Draft, Feature, Sealed, Stop, arguments, history, tokens_to_write
from cingulum.models.language.messages import Message, Prompt
from cingulum.models.language.shapes import portable, with_schema
from cingulum.models.language.spec import Spec
from cingulum.records import Piece

Block = dict[str, Any]

_EFFORTS = {"none": "low", "some": "medium", "much": "high", "most": "max"}
_STOPS: dict[str, Stop] = {"max_tokens": "length", "model_context_window_exceeded": "length", "refusal": "refusal"}
_MARK = {"cache_control": {"type": "ephemeral"}}


def authorization(secret: str) -> dict[str, str]:
    return {"x-api-key": secret}


def request(spec: Spec, prompt: Prompt, without: frozenset[Feature]) -> dict[str, Any]:
    body: dict[str, Any] = {"model": spec.model, "max_tokens": tokens_to_write(prompt, without)}
    system = prompt.system
    if "thinking" not in without:
        is_off = prompt.depth == "none"
        body["thinking"] = {"type": "disabled"} if is_off else {"type": "adaptive", "display": "summarized"}
    # With thinking off, a low effort would only make the answer worse.
    if "effort" not in without and (prompt.depth != "none" or "thinking" in without):
        body["output_config"] = {"effort": _EFFORTS[prompt.depth]}
    if prompt.tools:
        body["tools"] = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in prompt.tools]
        if not prompt.may_call:
            body["tool_choice"] = {"type": "none"}
    if prompt.schema:
        schema = portable(prompt.schema, bounds=False)
        if "schema" in without:
            system = with_schema(system, schema)
        else:
            body.setdefault("output_config", {})["format"] = {"type": "json_schema", "schema": schema}
    if system.strip():
        body["system"] = [{"type": "text", "text": system, **(_MARK if prompt.cache else {})}]
    return {**body, "messages": _messages(spec, history(prompt), prompt.cache)}


def _messages(spec: Spec, said: Sequence[Message], cache: bool) -> list[dict[str, Any]]:
    # The newest question carries text that the next turn may drop, so the mark that lasts goes just before it.
    # Another at the end serves the rest of a tool loop.
    asked = max((place for place, message in enumerate(said) if message.role == "user"), default=0)
    marked = {asked - 1, len(said) - 1} - {asked} if cache else set()
    messages: list[dict[str, Any]] = []
    for place, message in enumerate(said):
        blocks = _blocks(spec, message)
        if place in marked and "thinking" not in blocks[-1]["type"]:
            blocks[-1] = {**blocks[-1], **_MARK}
        role = "assistant" if message.role == "assistant" else "user"
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += blocks
        else:
            messages.append({"role": role, "content": blocks})
    return messages


def _blocks(spec: Spec, message: Message) -> list[Block]:
    if sealed := Sealed.of(message, spec.name):
        return list(sealed)
    blocks: list[Block] = [
        {"type": "tool_result", "tool_use_id": _id(r.call), "content": r.output or "(nothing)", "is_error": not r.ok}
        for r in message.results
    ]
    blocks += [
        {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": each}}
        for each in message.images
    ]
    blocks += [{"type": "text", "text": message.text}] if message.text.strip() else []
    return blocks + [
        {"type": "tool_use", "id": _id(c.id), "name": c.name, "input": arguments(c)} for c in message.calls
    ]


def _id(id: str) -> str:
    """After a fallback, the id is another provider's."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", id)


def stream(spec: Spec, secret: str, body: dict[str, Any], http: httpx2.Client, draft: Draft) -> Iterator[Piece | None]:
    """Fill in the draft. None is a sign of life with nothing to show."""
    # Given a key, the SDK looks for no other, in the environment or on disk.
    client = anthropic.Anthropic(api_key=secret or "none", base_url=spec.url, max_retries=0, http_client=http)
    blocks: dict[int, Block] = {}
    with client.messages.create(**body, stream=True, timeout=http.timeout) as events:
        for event in events:
            if event.type == "message_start":
                _count_input(event.message.usage, draft)
            elif event.type == "content_block_start":
                block = blocks[event.index] = event.content_block.to_dict()
                if block["type"] == "tool_use":
                    draft.add_call(event.index, block["id"], block["name"], "")
            elif event.type == "content_block_delta":
                yield _piece(event.index, event.delta, blocks[event.index], draft)
            elif event.type == "message_delta" and event.delta.stop_reason:
                _count_input(event.usage, draft)
                draft.output = getattr(event.usage, "output_tokens", None)
                for place, call in draft.calls.items():
                    blocks[place]["input"] = arguments(call)
                kept = [block for block in blocks.values() if block["type"] != "text" or block["text"].strip()]
                draft.sealed = Sealed(spec.name, kept)
                draft.stop = _STOPS.get(event.delta.stop_reason, "done")


def _piece(place: int, delta: Any, block: Block, draft: Draft) -> Piece | None:
    kind = delta.type.removesuffix("_delta")
    if kind == "input_json":
        draft.add_call(place, None, None, delta.partial_json)
    elif kind in ("text", "thinking", "signature") and (words := getattr(delta, kind)):
        block[kind] = block.get(kind, "") + words
        return None if kind == "signature" else draft.add(kind, words)
    return None


def _count_input(usage: Any, draft: Draft) -> None:
    """Here the input leaves out what was read from the cache or written to it."""
    if usage and usage.input_tokens is not None:
        draft.cached = usage.cache_read_input_tokens or draft.cached
        total = usage.input_tokens + draft.cached + (usage.cache_creation_input_tokens or 0)
        draft.input = max(total, draft.input or 0)
