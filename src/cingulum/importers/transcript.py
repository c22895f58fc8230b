"""Gives each turn of a conversation its key and its time, and the conversation its id."""

from array import array
from collections import OrderedDict
from dataclasses import replace
from datetime import UTC, datetime

from cingulum.importers.items import Conversation, Said
from cingulum.importers.own_words import OwnWords
from cingulum.importers.reading import Reading
from cingulum.importers.times import aware
from cingulum.importers.values import digest
from cingulum.records import MAX_NAME_CHARACTERS, Turn

_COUNTED_EXACTLY = 50_000
_SHARED_COUNTERS = 1 << 18
# "hi" opens many conversations. A message of this length, or one with a time, opens only one.
_TELLING_CHARACTERS = 20
_LONGEST_OPENING = 20


class Occurrences:
    """Numbers the repeats of a digest in bounded memory, the same way whenever a file is read from its start."""

    def __init__(self) -> None:
        self._recent: OrderedDict[str, int] = OrderedDict()
        self._lasting: dict[str, int] = {}
        self._shared = array("I")

    def number(self, content: str, *, timed: bool) -> int:
        """Repeats that carry the same time lie close together, so those may be forgotten."""
        counts = self._recent if timed else self._lasting
        if timed and len(counts) >= _COUNTED_EXACTLY:
            self._recent.popitem(last=False)
        if content in counts or len(counts) < _COUNTED_EXACTLY:
            counts[content] = counts.get(content, 0) + 1
            return counts[content]
        # A shared counter skips numbers but never gives one twice, which is all that a key needs.
        self._shared = self._shared or array("I", [0]) * _SHARED_COUNTERS
        slot = int(content, 16) % _SHARED_COUNTERS
        self._shared[slot] += 1
        return self._shared[slot]


class Transcript:
    """One conversation being read. One without an id is named after its opening, which is held back until then.

    `label` then becomes part of the name. The conversations of one file may share their `occurrences`.
    """

    def __init__(
        self,
        reading: Reading,
        conversation: Conversation,
        started: datetime | None = None,
        *,
        label: str = "",
        occurrences: Occurrences | None = None,
    ) -> None:
        self.conversation = replace(conversation, id=_bounded(conversation.id), title=_title(conversation.title))
        self._time = aware(started) if started else reading.entry.modified
        self._label, self._started = label, started
        self._occurrences = occurrences or Occurrences()
        self._opening: list[tuple[Turn, int | None]] = []
        self._has_turns = False
        self._own_words = OwnWords()

    def add(self, turn: Turn, line: int | None) -> list[Said]:
        """`turn.at` and `turn.key` are what the source says, if anything. An empty turn is dropped."""
        turn = self._own_words.left_out_of(turn)
        if not (turn.text.strip() or turn.thinking.strip() or turn.tool_calls or turn.tool_results):
            return []
        if self.conversation.id:
            return [self._said(turn, line)]
        self._opening.append((turn, line))
        spoken = sum(held.speaker != "system" for held, _ in self._opening)
        telling = turn.at or self._started or (spoken and len(turn.text) >= _TELLING_CHARACTERS)
        return self.release() if telling or spoken > 1 or len(self._opening) >= _LONGEST_OPENING else []

    def release(self) -> list[Said]:
        """Name the conversation from what is held back. Call it when no more turns may come."""
        opening, self._opening = self._opening, []
        if opening:
            name = digest(self._label, _moment(self._started), *(_content(turn) for turn, _ in opening))
            repeat = self._occurrences.number(name, timed=False)
            parts = (self.conversation.source, self._label, name, str(repeat) if repeat > 1 else "")
            self.conversation = replace(self.conversation, id="-".join(filter(None, parts)))
        return [self._said(turn, line) for turn, line in opening]

    def retitle(self, title: str) -> list[Conversation]:
        """The header to yield, if turns have already gone out under another title."""
        if not title or _title(title) == self.conversation.title:
            return []
        self.conversation = replace(self.conversation, title=_title(title))
        return [self.conversation] if self._has_turns else []

    def _said(self, turn: Turn, line: int | None) -> Said:
        key = _bounded(turn.key or "")
        if not key:
            content = _content(turn)
            key = f"{content}-{self._occurrences.number(digest(self.conversation.id, content), timed=bool(turn.at))}"
        self._time = aware(turn.at) if turn.at else self._time
        self._has_turns = True
        return Said(self.conversation, replace(turn, at=self._time, key=key), line)


def _content(turn: Turn) -> str:
    calls = (part for call in turn.tool_calls for part in (call.name, call.input, call.id))
    results = (part for result in turn.tool_results for part in (result.output, result.call))
    return digest(turn.speaker, turn.text, _moment(turn.at), turn.thinking, *calls, *results)


def _moment(time: datetime | None) -> str:
    """A time without a zone stays so, or keys would change when the computer travels."""
    if time is None:
        return ""
    return (time.astimezone(UTC) if time.tzinfo else time).isoformat()


def _bounded(name: str) -> str:
    return name if len(name) <= MAX_NAME_CHARACTERS else digest(name)


def _title(title: str) -> str:
    return " ".join(title.split())[:MAX_NAME_CHARACTERS]
