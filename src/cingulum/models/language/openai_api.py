"""OpenAI's chat completions, which llama.cpp, Ollama and most other servers speak too."""

import json
from collections.abc import Iterator
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletionChunk

from cingulum.models.language.draft import Draft, Feature, Sealed, Stop, arguments, history, tokens_to_write
from cingulum.models.language.messages import Message, Prompt
from cingulum.models.language.shapes import portable, with_schema
from cingulum.models.language.spec import Spec
from cingulum.records import Piece

# Levels above "high" exist on few models.
_EFFORTS = {"none": "none", "some": "low", "much": "medium", "most": "high"}
_STOPS: dict[str, Stop] = {"length": "length", "content_filter": "refusal"}


def authorization(secret: str) -> dict[str, str]:
    return {"authorization": f"Bearer {secret}"}


def request(spec: Spec, prompt: Prompt, without: frozenset[Feature]) -> dict[str, Any]:
    limit = "max_completion_tokens" if spec.is_makers or "max_tokens" in without else "max_tokens"
    body: dict[str, Any] = {"model": spec.model or "default", limit: tokens_to_write(prompt, without)}
    system = prompt.system
    if "counts" not in without:
        body["stream_options"] = {"include_usage": True}
    if "thinking" not in without:
        depth = "none" if prompt.tools and "thinking_with_tools" in without else prompt.depth
        body["reasoning_effort"] = _EFFORTS[depth]
        # Builds before July 2026 ignore the effort, and the model then thinks away the room for its answer.
        if spec.provider == "llama.cpp" and depth == "none":
            body["extra_body"] = {"chat_template_kwargs": {"enable_thinking": False}}
    if prompt.tools:
        functions = [{"name": t.name, "description": t.description, "parameters": t.schema} for t in prompt.tools]
        body["tools"] = [{"type": "function", "function": function} for function in functions]
        if not prompt.may_call:
            body["tool_choice"] = "none"
    if prompt.schema:
        schema = portable(prompt.schema, bounds=True)
        if "schema" not in without:
            shape = {"name": "answer", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        # A local server holds the model to the schema, and never shows it.
        if "schema" in without or not spec.is_makers:
            system = with_schema(system, schema)
    messages = [{"role": "system", "content": system}] if system else []
    for message in history(prompt):
        _append(messages, spec, message)
    return {**body, "messages": messages}


def _append(messages: list[dict[str, Any]], spec: Spec, message: Message) -> None:
    for result in message.results:
        output = result.output if result.ok else f"Error: {result.output}"
        messages.append({"role": "tool", "tool_call_id": result.call, "content": output})
    if not message.text.strip() and not message.calls:
        return
    role = "assistant" if message.role == "assistant" else "user"
    # Many chat templates insist that the roles alternate.
    if not messages or messages[-1]["role"] != role:
        messages.append({"role": role, "content": message.text})
    elif isinstance(messages[-1]["content"], str):
        messages[-1]["content"] += f"\n\n{message.text}"
    else:
        messages[-1]["content"].append({"type": "text", "text": message.text})
    if message.images:
        said = messages[-1]["content"]
        messages[-1]["content"] = [
            *([{"type": "text", "text": said}] if isinstance(said, str) else said),
            *({"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{each}"}} for each in message.images),
        ]
    if message.calls:
        messages[-1]["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(arguments(call))},
            }
            for call in message.calls
        ]
        messages[-1] |= Sealed.of(message, spec.name) or {}


def stream(spec: Spec, secret: str, body: dict[str, Any], http: httpx2.Client, draft: Draft) -> Iterator[Piece | None]:
    """Fill in the draft. None is a sign of life with nothing to show."""
    client = openai.OpenAI(api_key=secret or "none", base_url=spec.url, max_retries=0, http_client=http)
    has_refused = False
    with client.chat.completions.create(**body, stream=True, timeout=http.timeout) as chunks:
        is_stream = "event-stream" in chunks.response.headers.get("content-type", "event-stream")
        for chunk in chunks if is_stream else _as_chunks(chunks.response.read()):
            if usage := chunk.usage:
                draft.input, draft.output = _count(usage.prompt_tokens), _count(usage.completion_tokens)
                draft.cached = _count(getattr(usage.prompt_tokens_details, "cached_tokens", None)) or 0
                if not chunk.choices and (draft.text or draft.calls):  # The count comes last, so nothing is missing.
                    draft.stop = draft.stop or "done"
            for choice in chunk.choices or ():
                if choice.delta:
                    has_refused = has_refused or bool(choice.delta.refusal)
                    yield from _pieces(spec, choice.delta, draft)
                if choice.finish_reason == "error":
                    return
                if choice.finish_reason:
                    draft.stop = "refusal" if has_refused else _STOPS.get(choice.finish_reason, "done")


def _count(given: object) -> int | None:
    return int(str(given)) if str(given).isdecimal() else None


def _as_chunks(body: bytes) -> list[ChatCompletionChunk]:
    """Some servers cannot stream and send the answer whole, and some stream under another content type."""
    lines = [line.removeprefix(b"data:") for line in body.splitlines() if line.startswith(b"data:")]
    if lines:
        return [ChatCompletionChunk.construct(**json.loads(line)) for line in lines if line.strip() != b"[DONE]"]
    whole = json.loads(body) if body.lstrip().startswith(b"{") else {}
    if not whole.get("choices"):
        raise ValueError(f"it is no chat completion: {body[:200].decode(errors='replace')}")
    choices = [
        {"delta": each.get("message"), "finish_reason": each.get("finish_reason") or "stop"}
        for each in whole["choices"]
    ]
    return [ChatCompletionChunk.construct(choices=choices, usage=whole.get("usage"))]


def _pieces(spec: Spec, delta: Any, draft: Draft) -> Iterator[Piece | None]:
    # Neither field is OpenAI's own: the first is llama.cpp's and DeepSeek's, and the second Ollama's.
    for name in ("reasoning_content", "reasoning"):
        if thought := getattr(delta, name, None):
            yield draft.add("thinking", thought)
            draft.sealed = Sealed(spec.name, {name: draft.thinking})
            break
    if words := delta.content or delta.refusal:
        yield from draft.add_words(words)
    for call in delta.tool_calls or ():
        # Some servers give every call the same index, or none, and tell them apart by their ids.
        latest = next((place for place in reversed(draft.calls) if place[0] == call.index), (call.index, None))
        function = call.function
        is_new = call.id and function and function.name
        place = (call.index, call.id) if is_new else latest
        draft.add_call(place, call.id, function and function.name, function and function.arguments)
        yield None
