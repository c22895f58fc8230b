"""The plain values that cross Cingulum's interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal, Protocol, TypedDict

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Kind = Literal["fact", "event", "procedure", "rule", "decision", "status", "scar"]
About = Literal["user", "workstyle", "project", "reference"]
Origin = Literal["person", "agent", "extractor", "dream", "import", "peer"]
Standing = Literal["quarantined", "unreviewed", "corroborated", "verified"]
State = Literal["current", "outdated", "forgotten"]
Label = Literal["solid", "reconstruction", "guess", "quote"]
Outcome = Literal["stored", "duplicate", "replaced", "quarantined"]
Within = Literal["all", "memories", "turns"]
DateOrder = Literal["day-first", "month-first"]
Effort = Literal["fast", "thorough", "auto"]
Verdict = Literal["answer", "deliberate", "seek", "abstain"]
FindingKind = Literal["claim", "number", "denial", "pattern", "conflict", "praise"]
SessionOutcome = Literal["success", "partial", "workaround", "failure", "abandoned"]
Mode = Literal["auto", "chat", "think", "agent", "research", "deep", "max"]
SpatialLink = Literal["left_of", "above", "inside"]
LinkType = Literal[
    "supports", "contradicts", "causes", "requires", "replaces", "part_of", "mentions", "related", SpatialLink
]
# A caller stated it, the write gate found it, or it grew from use.
LinkMaker = Literal["caller", "gate", "use"]
# Told the name of a stage, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], object]

MAX_TITLE_CHARACTERS = 500
MAX_BODY_BYTES = 100_000
MAX_REQUEST_BYTES = 8_000_000
MAX_IMAGE_BYTES = 50_000_000
MAX_NESTING = 100
MAX_SCOPE_DEPTH = 16
MAX_NAME_CHARACTERS = 500

SHORT_ID_CHARACTERS = 9

# The reasons of an outdated memory that was not replaced.
EXPIRED, MERGED = "expired", "merged"


class RecallOptions(TypedDict, total=False):
    """The options that `brief` and `episode` share with `recall`."""

    scope: str | None
    effort: Effort
    task: str | None
    session: str | None
    now: datetime | None
    since: datetime | None
    until: datetime | None
    as_of: datetime | None


class Embedder(Protocol):
    """Turns texts into vectors, one row each. `name` must change whenever the vectors would."""

    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str], *, query: bool = False) -> "NDArray[np.float32]": ...


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A tool that the speaker invoked. `input` is its arguments as text, usually JSON."""

    name: str
    input: str = ""
    id: str = ""


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What a tool gave back. `call` is the id of the call that it answers."""

    output: str
    ok: bool = True
    call: str = ""


@dataclass(frozen=True, slots=True)
class Turn:
    """One message. `speaker` is "user", "assistant", "tool", "system" or a person's name.

    A turn with a `key` is stored once in its session, however often it is recorded.
    """

    speaker: str
    text: str = ""
    at: datetime | None = None
    thinking: str = ""
    tool_calls: Sequence[ToolCall] = ()
    tool_results: Sequence[ToolResult] = ()
    key: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredTurn:
    """A turn on the shelf. `position` counts from 0 within its session.

    A turn is outdated if it states what a memory said, and the memory `newer` replaced that at `until`.
    """

    id: str
    session: str
    position: int
    scope: str
    state: State
    speaker: str
    text: str
    at: datetime
    thinking: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_results: tuple[ToolResult, ...] = ()
    key: str | None = None
    newer: str | None = None
    until: datetime | None = None

    @property
    def details(self) -> str:
        """All that the turn holds besides what was said."""
        calls = [f"{call.name} {call.input}" for call in self.tool_calls]
        return "\n".join(filter(None, [self.thinking, *calls, *(result.output for result in self.tool_results)]))


class Recorded(list[str]):
    """The ids of the turns that `record` was given, in order."""

    operation: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Session:
    """One conversation on the shelf. `turns` is how many it holds."""

    id: str
    title: str
    scope: str
    source: str
    started_at: datetime
    ended_at: datetime
    turns: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Transcript:
    """A stretch of one session. `next` is the position to read on from, or None at the end."""

    session: Session
    turns: Sequence[StoredTurn]
    next: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    """One chosen fact. It was true from `at` to `until`, and entered the brain at `written_at`.

    `reason` says why it was quarantined or nominated, or is "expired" or "merged". A pinned memory is core.
    `sources` are the ids of the turns or memories from which a machine drew it.
    """

    id: str
    title: str
    body: str = ""
    kind: Kind
    about: About
    origin: Origin
    standing: Standing
    state: State = "current"
    scope: str = ""
    at: datetime
    written_at: datetime
    until: datetime | None = None
    replaced_by: str | None = None
    version: int = 1
    pinned: bool = False
    reason: str = ""
    session: str | None = None
    sources: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}" if self.body else self.title

    @property
    def tier(self) -> Literal["long", "core"]:
        return "core" if self.pinned else "long"


@dataclass(frozen=True, slots=True)
class Link:
    """A typed edge to the memory `target`. The brain fills in `source` and `made_by`.

    `replaces` between two current memories means that it may replace it.
    """

    type: LinkType
    target: str
    weight: float = 1.0
    source: str = ""
    made_by: LinkMaker = "caller"


class Changes(TypedDict, total=False):
    """What an edit may change."""

    title: str
    body: str
    kind: Kind
    about: About
    scope: str
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Version:
    """A memory as one operation left it."""

    memory: Memory
    action: str
    actor: str
    at: datetime
    operation: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Saved:
    """What `remember` or `edit` did. `redacted` names the kind of each secret that was taken out.

    It retired the ids in `replaced`, disputes the verified ones in `conflicts`, and may replace those in `similar`.
    `title` is the one that stands, which for a duplicate may be worded otherwise.
    `reason` says why it was quarantined, and `advice` how to write a better memory.
    """

    id: str
    outcome: Outcome
    scope: str
    operation: str | None
    redacted: Sequence[str] = ()
    similar: Sequence[Memory] = ()
    replaced: Sequence[str] = ()
    conflicts: Sequence[str] = ()
    advice: Sequence[str] = ()
    reason: str = ""
    title: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """One memory or one turn. `why` maps each signal to its share of `score`.

    Unlike the score, these mean the same in any list: `likeness` is its cosine with the query, and `coverage` the share
    of the query's words, by rarity, that it holds. `owner` names the organisation that holds it, if it is not your own.
    """

    id: str
    text: str
    label: Label
    at: datetime
    scope: str
    score: float
    why: Mapping[str, float]
    session: str | None = None
    speaker: str | None = None
    kind: Kind | None = None
    outdated: bool = False
    newer: str | None = None
    excerpt: str = ""
    likeness: float | None = None
    coverage: float = 0.0
    owner: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Found:
    """The answer to a recall. `confidence` is the chance that the brain holds what was asked for.

    `degraded` says, in sentences, what it had to do without, and `hints` what would make it better.
    """

    hits: Sequence[Hit]
    verdict: Verdict
    confidence: float | None = None
    degraded: Sequence[str] = ()
    hints: Sequence[str] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Brief:
    """A few memories as `text` for a prompt, of about `tokens` tokens. `found` holds the hits that are in it."""

    text: str
    tokens: int
    found: Found


@dataclass(frozen=True, slots=True, kw_only=True)
class Episode:
    """A past conversation, opened at the first hit of `found`. `transcript` is None if there are no hits."""

    transcript: Transcript | None
    found: Found


@dataclass(frozen=True, slots=True)
class Evidence:
    """One thing that the agent did, such as "pytest" or "edit src/app.py", and what came of it."""

    action: str
    output: str = ""
    ok: bool = True


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that an audit found in a reply. `quote` is the sentence, and `message` says what is wrong or right."""

    kind: FindingKind
    quote: str
    message: str
    memory: str | None = None


class Findings(list[Finding]):
    """Faults first. In strict mode, `send_back` is what to tell the agent, once for each message of the user's.

    `degraded` says what the search for conflicts had to do without.
    """

    send_back: str = ""
    degraded: Sequence[str] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """`text` goes into the prompt, and is empty if there is nothing to say. `hits` are what it quotes.

    `points_back` is whether the message refers to shared history.
    """

    text: str = ""
    tokens: int = 0
    hits: Sequence[Hit] = ()
    degraded: Sequence[str] = ()
    points_back: bool = False


@dataclass(frozen=True, slots=True)
class Window:
    """For a caller that builds the whole prompt, with the identity and the time in it, and drops old turns itself.

    It holds the session's turns from the position `first`. Those before are summarised in `summary` tokens.
    """

    first: int = 0
    summary: int = 500


@dataclass(frozen=True, slots=True)
class Piece:
    """One step of a reply as it is made.

    "text" and "thinking" are the model's next words. After "restart", all that it has said since the last "tool" is
    void. "mode", "memory", "tool" and "notice" each carry one whole line.
    """

    kind: Literal["text", "thinking", "restart", "mode", "memory", "tool", "notice"]
    text: str = ""


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens. `input` includes the `cached` ones."""

    input: int = 0
    output: int = 0
    cached: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.input + other.input, self.output + other.output, self.cached + other.cached)


@dataclass(frozen=True, slots=True)
class Tally:
    """How often a part ran, had something to say, and changed the answer; how the agent took it; and its whole cost."""

    ran: int = 0
    fired: int = 0
    mattered: int = 0
    obeyed: int = 0
    ignored: int = 0
    microseconds: int = 0


@dataclass(frozen=True, slots=True)
class Problem:
    """A record that could not be imported. `line` counts from 1, and is None for a whole file."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" if self.line else f"{self.file}: {self.message}"
