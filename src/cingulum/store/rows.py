"""Rows to records and back, and the names that rows go by."""

import hashlib
import json
import os
from base64 import b32encode
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from datetime import timedelta, timezone
from typing import Any, TypeVar

from sqlalchemy import Row

from cingulum.cognition.strength import Trace
from cingulum.records import Memory, StoredTurn, ToolCall, ToolResult, Turn

T = TypeVar("T")

MEMORY_FIELDS = tuple(each.name for each in fields(Memory))
# Well under the number of parameters that either engine allows in one statement.
BATCH = 500


def new_id(prefix: str) -> str:
    """95 random bits, after a letter that says what they name."""
    return prefix + b32encode(os.urandom(12)).decode()[:19].lower()


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()


def fingerprint(title: str, body: str) -> str:
    """The same for texts that differ only in spacing, a closing full stop, or the case of all but paths and flags."""
    return digest(*(" ".join(map(_folded, part.split())).rstrip(".") for part in (title, body)))


def _folded(word: str) -> str:
    return word if "/" in word or word.lstrip("`'\"(").startswith("-") else word.casefold()


def batches(values: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def memory_values(memory: Memory) -> dict[str, Any]:
    return {name: getattr(memory, name) for name in MEMORY_FIELDS}


def to_memory(row: Row[Any]) -> Memory:
    values = row._mapping
    return Memory(**{name: values[name] for name in MEMORY_FIELDS})


def to_trace(row: Row[Any]) -> Trace:
    return Trace(*(row._mapping[name] for name in Trace._fields))


def pack_tools(turn: Turn) -> str:
    if not (turn.tool_calls or turn.tool_results):
        return ""
    tools = {"calls": list(map(asdict, turn.tool_calls)), "results": list(map(asdict, turn.tool_results))}
    return json.dumps(tools, ensure_ascii=False)


def to_turn(row: Row[Any]) -> StoredTurn:
    values = row._mapping
    tools = json.loads(values["tools"]) if values["tools"] else {"calls": (), "results": ()}
    return StoredTurn(
        id=values["id"],
        session=values["session"],
        position=values["position"],
        scope=values["scope"],
        state="outdated" if values["newer"] and values["state"] == "current" else values["state"],
        speaker=values["speaker"],
        text=values["text"],
        at=values["at"].astimezone(timezone(timedelta(seconds=values["utc_offset"]))),
        thinking=values["thinking"],
        tool_calls=tuple(ToolCall(**call) for call in tools["calls"]),
        tool_results=tuple(ToolResult(**result) for result in tools["results"]),
        key=values["key"],
        newer=values["newer"],
        until=values["until"],
    )
