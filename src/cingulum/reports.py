"""What the brain answers when asked about itself, or after a piece of work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from cingulum.records import About, Hit, Kind, Link, Memory, Problem, Saved, Tally, Usage


@dataclass(frozen=True, slots=True, kw_only=True)
class Undone:
    """What `undo` took back. `skipped` are the ids that had changed since, and were left alone."""

    operation: str | None
    undid: str
    action: str
    restored: Sequence[str]
    skipped: Sequence[str] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Erased:
    """What `erase` removed, the turns that still quote an erased memory, and the places that it cannot reach."""

    ids: Sequence[str]
    quoted_by: Sequence[str]
    out_of_reach: Sequence[str]


@dataclass(slots=True, kw_only=True)
class Imported:
    """What an import added. `known` counts the records that the brain already had, or had erased.

    `entries` are goals, reminders and whatever else faculties kept, from a brain's export.
    """

    files: int = 0
    unchanged_files: int = 0
    sessions: int = 0
    turns: int = 0
    memories: int = 0
    entries: int = 0
    quarantined: int = 0
    known: int = 0
    redacted: int = 0
    scopes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    problem_count: int = 0
    operation: str | None = None
    degraded: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    extracted: "Extracted | None" = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that a model proposed, and why it was not kept."""

    text: str
    why: str


@dataclass(slots=True, kw_only=True)
class Extracted:
    """What the extractor made of the `turns` that it read. `waiting` counts the sessions that still have unread ones.

    With no `saved` and no `failures`, there was nothing to keep.
    """

    turns: int = 0
    saved: list[Saved] = field(default_factory=list)
    links: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    degraded: list[str] = field(default_factory=list)
    waiting: int = 0
    operation: str | None = None


@dataclass(frozen=True, slots=True)
class BackedUp:
    """The file that `backup` wrote. `problems` names what it passed over."""

    path: str
    bytes: int
    owners: Sequence[str]
    problems: Sequence[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Restored:
    """`at` is the backup's date, `kept` the copies of what was replaced, and `erased` how many items stayed erased."""

    path: str
    at: datetime
    owners: Sequence[str]
    kept: Sequence[str]
    erased: int
    problems: Sequence[str]


@dataclass(frozen=True, slots=True)
class Exported:
    memories: int
    turns: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """What a brain holds, and what is not working at full strength."""

    path: str
    format: int
    scope: str
    memories: int
    outdated: int
    forgotten: int
    quarantined: int
    sessions: int
    turns: int
    scopes: Mapping[str, int]
    embedder: str | None
    awaiting_vectors: int
    degraded: Sequence[str]
    hints: Sequence[str]
    parts: Mapping[str, Tally]


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """How far a memory is believed, how well it has lasted, and what it is linked to.

    `stability` is the days in which its strength falls to 0.9, or None if it does not fade.
    """

    memory: Memory
    confidence: float
    strength: float
    stability: float | None
    intensity: float
    helped: int
    ignored: int
    links: Sequence[Link]


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """Something for a person to decide. In a conflict or a change, `memory` is the newer, and `other` the older."""

    what: Literal["quarantined", "conflict", "change", "new"]
    memory: Memory
    other: Memory | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    """A live fact or an open thread of one session. `memory` is set once it has been nominated for the long term."""

    text: str
    thread: bool
    strength: float
    times: int
    memory: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """A person or a named thing, as far as one scope sees it."""

    id: str
    names: Sequence[str]
    roles: Sequence[str]
    memories: Sequence[Memory]


@dataclass(frozen=True, slots=True)
class Tone:
    """`valence` runs from -1 to 1, and `intensity` from 0 to 1."""

    emotion: str
    valence: float
    intensity: float


@dataclass(slots=True, kw_only=True)
class Slept:
    """What a night did, or in a dry run would do. `merged` maps each memory to the one that it went into.

    A language model `judged` so many doubtful replacements, and `replaced` maps each that was retired to the newer.
    If `stopped` says why, nothing was changed. `left` names the work that waits for another night.
    `faculties` holds what each of them did, in sentences.
    """

    at: datetime
    dry_run: bool
    compared: int = 0
    expired: list[str] = field(default_factory=list)
    merged: dict[str, str] = field(default_factory=dict)
    judged: int = 0
    replaced: dict[str, str] = field(default_factory=dict)
    replayed: list[str] = field(default_factory=list)
    links_strengthened: int = 0
    links_pruned: int = 0
    logs_archived: list[str] = field(default_factory=list)
    logs_deleted: list[str] = field(default_factory=list)
    faculties: dict[str, list[str]] = field(default_factory=dict)
    stopped: str = ""
    left: list[str] = field(default_factory=list)
    operation: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """A faculty, a signal or a step of the turn loop. `milliseconds` is what one run costs."""

    name: str
    sort: Literal["faculty", "signal", "step"]
    on: bool
    tally: Tally
    milliseconds: float
    flag: Literal["", "never fires", "always fires"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Researched:
    """The evidence on a question, best first. `asked` is every query, and `missing` what is still unanswered.

    It `stopped` because no question remained, a round added nothing, or it reached a cap.
    In `max` mode, `verified_by` is "model" if a language model checked every item, else "local".
    """

    evidence: Sequence[Hit]
    asked: Sequence[str]
    missing: Sequence[str]
    rounds: int
    stopped: Literal["complete", "exhausted", "cap"]
    degraded: Sequence[str] = ()
    verified_by: Literal["model", "local"] | None = None
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True, slots=True, kw_only=True)
class Shared:
    """A memory as another brain is given it. `lineage` names the memories and brains that it descends from."""

    number: int
    title: str
    body: str
    kind: Kind
    about: About
    scope: str
    at: datetime
    lineage: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Changed:
    """One page of changes. `withdrawn` are the numbers that are not shared now, and `next` is the next `since`."""

    memories: tuple[Shared, ...]
    withdrawn: tuple[int, ...]
    next: str
    more: bool
