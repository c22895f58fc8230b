"""What is sent to a language model and what comes back, in no provider's terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cingulum.records import Piece, ToolCall, ToolResult, Usage

# How hard the model is asked to think.
Depth = Literal["none", "some", "much", "most"]
Listener = Callable[[Piece], object]


@dataclass(frozen=True, slots=True)
class Message:
    """A "tool" message holds the `results` of the calls just before it.

    `sealed` is a provider's own form of an answer, with its signed thinking. It is valid only while all that came
    before it is unchanged, so a caller keeps it for one turn's tool loop and no longer.
    `images` go with a user's text. Each is a JPEG in base64.
    """

    role: Literal["user", "assistant", "tool"]
    text: str = ""
    calls: Sequence[ToolCall] = ()
    results: Sequence[ToolResult] = ()
    thinking: str = ""
    sealed: Any = None
    images: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    schema: Mapping[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    """`max_tokens` bounds what is said; room to think is added. `schema` asks for JSON of that shape.

    Without `may_call` the tools are still sent, so that the cached prefix holds. `cache` marks that prefix.
    """

    system: str
    messages: Sequence[Message]
    max_tokens: int
    tools: Sequence[ToolSpec] = ()
    may_call: bool = True
    depth: Depth = "none"
    schema: Mapping[str, Any] | None = None
    cache: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """`model` is the one that answered, which after a failure is not the first choice."""

    message: Message
    model: str
    usage: Usage
    stop: Literal["done", "calls", "length", "refusal"]
