"""What a reader of an outside format yields."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cingulum.records import About, Kind, Link, Memory, Problem, State, Turn
from cingulum.store.carried import Carried


@dataclass(frozen=True, slots=True)
class Place:
    """Where something belongs: a scope by name, or the project of a working folder or git remote.

    `home` is the project's scope, where a server's client has worked it out.
    """

    folder: str | None = None
    remote: str | None = None
    scope: str | None = None
    home: str | None = None


@dataclass(frozen=True, slots=True)
class Conversation:
    """A session's header. Yielded alone, it gives a title to turns that came before."""

    id: str
    source: str
    title: str = ""
    place: Place = Place()


@dataclass(frozen=True, slots=True)
class Said:
    """One turn. Its `key` is always set, and is the same when a grown file is read again.

    `id` and `state` are set only by Cingulum's own export.
    """

    conversation: Conversation
    turn: Turn
    line: int | None = None
    id: str | None = None
    state: State = "current"


@dataclass(frozen=True, slots=True)
class Note:
    """A memory to be. `key` is the same whenever the same note is read again."""

    key: str
    title: str
    body: str = ""
    kind: Kind | None = None
    about: About | None = None
    at: datetime | None = None
    place: Place = Place()
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Alias:
    """From Cingulum's own export: the scope that a project was known by."""

    alias: str
    scope: str


@dataclass(frozen=True, slots=True)
class Links:
    """From Cingulum's own export: the links of the memory that came just before."""

    source: str
    links: tuple[Link, ...]


@dataclass(frozen=True, slots=True)
class Kept:
    """From Cingulum's own export: something that a faculty kept, such as a goal."""

    id: str
    kind: str
    key: str
    scope: str
    state: str
    at: datetime
    sources: tuple[str, ...]
    data: Mapping[str, Any]
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Remainder:
    """From Cingulum's own export: a line of its record.jsonl."""

    carried: Carried
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """From Cingulum's own export: the identity, or a core document."""

    name: str
    text: str


# A Memory is one of Cingulum's own, from an export, with its id and dates.
Item = Alias | Conversation | Said | Note | Memory | Links | Kept | Remainder | Document | Problem
