"""Cingulum: a brain for LLM agents. Start with `cingulum.open`."""

from cingulum.errors import (
    Busy,
    CapReached,
    Error,
    Forbidden,
    InvalidInput,
    ModelUnavailable,
    NewerFormat,
    NotFound,
    StorageError,
    TooLarge,
    Unauthorized,
    UnusableOutput,
)

# Every hook imports this file, and `typing` would add a quarter to its time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cingulum.brain import Brain
    from cingulum.chat.chat import Chat
    from cingulum.chat.reply import Reply
    from cingulum.opening import open, restore
    from cingulum.records import (
        Embedder,
        Evidence,
        Found,
        Hit,
        Link,
        Memory,
        Piece,
        Saved,
        Session,
        StoredTurn,
        ToolCall,
        ToolResult,
        Turn,
        Window,
    )

__all__ = [
    "Brain",
    "Busy",
    "CapReached",
    "Chat",
    "Embedder",
    "Error",
    "Evidence",
    "Forbidden",
    "Found",
    "Hit",
    "InvalidInput",
    "Link",
    "Memory",
    "ModelUnavailable",
    "NewerFormat",
    "NotFound",
    "Piece",
    "Reply",
    "Saved",
    "Session",
    "StorageError",
    "StoredTurn",
    "TooLarge",
    "ToolCall",
    "ToolResult",
    "Turn",
    "Unauthorized",
    "UnusableOutput",
    "Window",
    "open",
    "restore",
]
_HOMES = {"Brain": "brain", "open": "opening", "restore": "opening", "Chat": "chat.chat", "Reply": "chat.reply"}


def __getattr__(name: str) -> "Any":
    # Deferred, so that importing any part of the package does not load the database and the models.
    if name not in __all__:
        raise AttributeError(f"module 'cingulum' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"cingulum.{_HOMES.get(name, 'records')}"), name)


def __dir__() -> list[str]:
    return __all__
