"""Cingulum: a brain for LLM agents. Start with `cingulum.open`."""

from cingulum.errors import Error, InvalidInput, ModelUnavailable, NewerFormat, NotFound, StorageError

# Every hook imports this file, and `typing` would add a quarter to its time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cingulum.brain import Brain, open
    from cingulum.records import (
        Embedder,
        Evidence,
        Found,
        Hit,
        Link,
        Memory,
        Saved,
        Session,
        StoredTurn,
        ToolCall,
        ToolResult,
        Turn,
    )

__all__ = [
    "Brain",
    "Embedder",
    "Error",
    "Evidence",
    "Found",
    "Hit",
    "InvalidInput",
    "Link",
    "Memory",
    "ModelUnavailable",
    "NewerFormat",
    "NotFound",
    "Saved",
    "Session",
    "StorageError",
    "StoredTurn",
    "ToolCall",
    "ToolResult",
    "Turn",
    "open",
]


def __getattr__(name: str) -> "Any":
    # Deferred, so that importing any part of the package does not load the database and the models.
    if name not in __all__:
        raise AttributeError(f"module 'cingulum' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("cingulum.brain" if name in ("Brain", "open") else "cingulum.records"), name)


def __dir__() -> list[str]:
    return __all__
