"""What the two APIs share: a history that both accept, and an answer while it arrives."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from uuid import uuid4

from cingulum.models.language.messages import Answer, Depth, Message, Prompt
from cingulum.records import Piece, ToolCall, Usage

Stop = Literal["done", "calls", "length", "refusal"]
# What a model may refuse, and a request can do without.
Feature = Literal["thinking", "thinking_with_tools", "effort", "tools", "schema", "counts", "max_tokens", "room"]

# Both APIs count thinking against the limit on output.
_ROOM_TO_THINK: dict[Depth, int] = {"none": 0, "some": 4000, "much": 10_000, "most": 24_000}
_BYTES_A_TOKEN = 3.5
_TOKENS_A_MESSAGE = 4
# About what providers charge for a megapixel.
_TOKENS_AN_IMAGE = 1600


@dataclass(frozen=True, slots=True)
class Sealed:
    """An answer's thinking in the form that its model wants back. It means nothing to another model."""

    model: str
    form: Any

    @staticmethod
    def of(message: Message, model: str) -> Any:
        sealed = message.sealed
        return sealed.form if isinstance(sealed, Sealed) and sealed.model == model else None


@dataclass(slots=True)
class Draft:
    """`stop` stays None if the stream is cut. `input` and `output` stay None if the server gives no count."""

    text: str = ""
    thinking: str = ""
    calls: dict[Any, ToolCall] = field(default_factory=dict)
    sealed: Sealed | None = None
    stop: Stop | None = None
    input: int | None = None
    output: int | None = None
    cached: int = 0
    is_thinking: bool = False

    def add(self, kind: Literal["text", "thinking"], words: str) -> Piece:
        setattr(self, kind, getattr(self, kind) + words)
        return Piece(kind, words)

    def add_words(self, words: str) -> Iterator[Piece]:
        """A server that does not parse a model's thinking passes its tags on, each as one token."""
        if not (self.text.strip() or self.thinking) and words.lstrip().startswith("<think>"):
            self.is_thinking, words = True, words.lstrip().removeprefix("<think>")
        if self.is_thinking:
            thought, closed, words = words.partition("</think>")
            self.is_thinking = not closed
            yield self.add("thinking", thought)
        if words := words if self.text or not self.thinking else words.lstrip():
            yield self.add("text", words)

    def add_call(self, place: object, id: str | None, name: str | None, input: str | None) -> None:
        call = self.calls.get(place, ToolCall(""))
        self.calls[place] = ToolCall(call.name or name or "", call.input + (input or ""), call.id or id or "")

    def usage(self, prompt: Prompt) -> Usage:
        said = self.thinking + self.text + "".join(call.name + call.input for call in list(self.calls.values()))
        return Usage(self.input or tokens_to_read(prompt), self.output or _tokens(said), self.cached)

    def answer(self, prompt: Prompt, model: str) -> Answer:
        assert self.stop
        # Half a call must not be run, and some servers call tools when told not to.
        is_whole = self.stop in ("done", "calls")
        wanted = self.calls.values() if is_whole and prompt.tools and prompt.may_call else ()
        calls = tuple(ToolCall(call.name, call.input or "{}", call.id or uuid4().hex[:9]) for call in wanted)
        sealed = self.sealed if len(calls) == len(self.calls) else None
        message = Message("assistant", self.text, calls, thinking=self.thinking, sealed=sealed)
        stop: Stop = "calls" if calls else "done" if is_whole else self.stop
        return Answer(message=message, model=model, usage=self.usage(prompt), stop=stop)


def _tokens(text: str) -> int:
    return round(len(text.encode(errors="replace")) / _BYTES_A_TOKEN)


def tokens_to_read(prompt: Prompt) -> int:
    parts = [prompt.system, json.dumps(prompt.schema or "", default=dict)]
    parts += [f"{tool.name} {tool.description} {json.dumps(tool.schema, default=dict)}" for tool in prompt.tools]
    parts += [_in_words(message).text for message in prompt.messages]
    images = sum(len(message.images) for message in prompt.messages)
    return _tokens(" ".join(parts)) + _TOKENS_A_MESSAGE * len(prompt.messages) + _TOKENS_AN_IMAGE * images


def tokens_to_write(prompt: Prompt, without: frozenset[Feature]) -> int:
    # A model that takes no depth may think all the same, and an older one may not allow a long output.
    is_modest = "thinking" in without or ("room" in without and prompt.depth != "none")
    return prompt.max_tokens + _ROOM_TO_THINK["some" if is_modest else prompt.depth]


def history(prompt: Prompt) -> Sequence[Message]:
    """The messages without the empty ones. With no tools on offer, earlier calls are told in words."""
    messages = prompt.messages if prompt.tools else map(_in_words, prompt.messages)
    return [message for message in messages if message.text.strip() or message.calls or message.results]


def _in_words(message: Message) -> Message:
    if not message.calls and message.role != "tool":
        return message
    lines = [message.text, *(f"(Called {call.name} with {call.input})" for call in message.calls)]
    lines += [f"(The tool {'gave' if result.ok else 'failed'}: {result.output})" for result in message.results]
    role = "user" if message.role == "tool" else message.role
    return replace(message, role=role, text="\n".join(filter(None, lines)), calls=(), results=(), sealed=None)


def arguments(call: ToolCall) -> dict[str, Any]:
    """A server refuses a history that holds broken arguments, even those that its own model wrote."""
    try:
        parsed = json.loads(call.input)
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


def encodable(body: dict[str, Any]) -> dict[str, Any]:
    """Half of a surrogate pair, as a terminal or a cut string can give, cannot be sent."""
    text = json.dumps(body, ensure_ascii=False, default=dict)
    cleaned: dict[str, Any] = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", text))
    return cleaned
