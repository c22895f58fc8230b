"""Puts one session on the shelf: from its transcript where that can be read, and otherwise from its payloads."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from cingulum.brain import Brain
from cingulum.errors import NotFound, TooLarge
from cingulum.hooks.clients import asks_for_privacy
from cingulum.hooks.events import Event, ends_of
from cingulum.hooks.journal import cause, log
from cingulum.hooks.quarters import Quarters, file_name
from cingulum.importers.following import FORMATS, Follower
from cingulum.importers.items import Said
from cingulum.importers.values import digest
from cingulum.records import Turn

BOOKMARKS = "bookmarks"
# A write of this many turns keeps others waiting for some tens of milliseconds.
BATCH_TURNS = 100
COMPARED_TEXTS = 50
# Fits a request even if every character is escaped.
SHORTENED_CHARACTERS = 1_000_000


@dataclass
class Bookmark:
    """How far a session is captured. It outlives the resident, and holds no text.

    A session is open until it is concluded, and paused from its exclusion until its next prompt that may be kept.
    `stand_ins` maps the likeness of each turn kept from a payload to its id, in case the transcript brings it later.
    """

    client: str = ""
    session: str = ""
    folder: str = ""
    transcript: str = ""
    offset: int = 0
    is_open: bool = False
    is_paused: bool = False
    has_gaps: bool = False
    stand_ins: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, quarters: Quarters, name: str) -> "Bookmark":
        kept, blank = quarters.read(BOOKMARKS, name), cls()
        names = (each.name for each in fields(cls))
        return cls(**{each: kept[each] for each in names if type(kept.get(each)) is type(getattr(blank, each))})


class Recorder:
    """One thread uses it. `pause` is called between batches, and says whether to leave the rest for later."""

    def __init__(self, brain: Brain, quarters: Quarters, session: str, pause: Callable[[], bool]) -> None:
        self._brain = brain
        self._quarters = quarters
        self._pause = pause
        self.bookmark = Bookmark.read(quarters, file_name(session))
        self._saved = asdict(self.bookmark)
        self.bookmark.session = session
        self.heard_at = time.monotonic()
        self.is_at_rest = self.is_caught_up = True
        self._follower: Follower | None = None
        self._awaited: list[Turn] = []
        self._has_grown = False
        self._recent: deque[str] = deque(maxlen=COMPARED_TEXTS)

    def take(self, event: Event) -> None:
        self.follow(event)
        self.is_at_rest = event.kind in ("stop", "end") or (self.is_at_rest and event.kind != "prompt")
        if not self._is_allowed():
            return
        if event.kind == "prompt":
            self.settle()
            self._has_grown = False
            if self.bookmark.is_paused:
                self._resume(event)
        if not self.bookmark.is_paused:
            self._awaited += event.turns()
            if not self._has_transcript() or event.kind == "end":
                self.settle()
            else:
                self.look()
                if self._has_grown:  # No call will be needed from its payload, and a result can be large.
                    self._awaited = [turn for turn in self._awaited if turn.text]

    def follow(self, event: Event) -> None:
        mark, self.heard_at = self.bookmark, time.monotonic()
        mark.client, mark.folder, mark.is_open = event.client, event.folder, True
        if event.transcript and event.transcript != mark.transcript:
            mark.transcript = event.transcript
            self._start_again()
        self.save()

    def look(self) -> None:
        """Capture what the transcript has gained."""
        if not self._is_allowed() or self.bookmark.is_paused:
            return
        try:
            batch: list[Said] = []
            for said in self._unread():
                # No hook saw it if it was typed while the agent worked, or before the client was connected.
                if said.turn.speaker == "user" and asks_for_privacy(said.turn.text):
                    self._shelve(batch, then_exclude=True)
                    return
                batch.append(said)
                if len(batch) >= BATCH_TURNS:
                    self._shelve(batch)
                    if self._pause():
                        self.is_caught_up = False
                        return
            self._shelve(batch)
            self.is_caught_up = True
        except Exception:
            self._follower = None  # It has read past what was stored.
            raise

    def settle(self) -> None:
        """Stop waiting for the transcript, and keep from the payloads what it lacks."""
        self.look()
        awaited, written = self._awaited, "".join(self._recent)
        lacking = [turn for turn in awaited if not turn.text or _squashed(turn.text) not in written]
        # A transcript that is being written has the prompt and the calls, though perhaps in other words.
        if self._has_grown or len(lacking) < len(awaited):
            lacking = [turn for turn in lacking if turn.speaker == "assistant" and turn.text]
        for turn in lacking:
            ids = self._record(self.bookmark.session, [turn], self._scope())
            if ids and self._has_transcript():
                self.bookmark.stand_ins[_likeness(turn)] = ids[0]
        self._awaited = []
        self.save()

    def rely_on_transcript(self) -> None:
        if self._has_transcript():
            self._awaited = []

    def save(self) -> None:
        if (now := asdict(self.bookmark)) != self._saved:
            self._quarters.write(now, BOOKMARKS, file_name(self.bookmark.session))
            self._saved = now

    def _start_again(self) -> None:
        """In a new or rewritten file, there is no telling where an excluded stretch lies."""
        self.bookmark.offset, self._follower = 0, None
        self.bookmark.is_paused |= self.bookmark.has_gaps

    def _has_transcript(self) -> bool:
        return self.bookmark.client in FORMATS and bool(self.bookmark.transcript)

    def _scope(self) -> str:
        return self._brain.scope_of(self.bookmark.folder)

    def _is_allowed(self) -> bool:
        mark = self.bookmark
        if self._quarters.has_mark("private", mark.session) or not self._brain.capture.allows(
            mark.session, self._scope()
        ):
            mark.is_paused, self._awaited = True, []
            self.save()
            return False
        return True

    def _resume(self, prompt: Event) -> None:
        """Pass over all that was said while the session was excluded. The prompt may be written already."""
        last = list(deque(self._unread(until=prompt.written), maxlen=1))
        self._recent.clear()
        if self._follower:  # Now, since the write below may fail.
            self.bookmark.offset = self._follower.offset
        self.bookmark.is_paused, self.bookmark.has_gaps = False, True
        self._shelve([said for said in last if said.turn.speaker == "user" and said.turn.text == prompt.text])

    def _unread(self, until: int | None = None) -> Iterator[Said]:
        """After a restart, what lies before the bookmark is parsed once more, but not redacted or written."""
        mark = self.bookmark
        try:
            if not (self._has_transcript() and (path := Path(mark.transcript)).is_file()):
                return
            if path.stat().st_size < mark.offset or (self._follower and self._follower.was_rewritten()):
                self._start_again()
                if mark.is_paused and until is None:
                    return
            follower = self._follower = self._follower or Follower(mark.client, path)
            for said in follower.read(until):
                if said.turn.text:
                    self._recent.append(_squashed(said.turn.text))
                if follower.offset > mark.offset:
                    yield said
        except OSError as error:
            log.warning("A transcript cannot be read, so the payloads stand in: %s", cause(error))

    def _shelve(self, batch: list[Said], *, then_exclude: bool = False) -> None:
        """Store the batch, empty it, and move the bookmark to where the follower is."""
        for session, group in groupby(batch, lambda said: said.conversation.id):
            turns, scope = self._in_place_of_stand_ins([said.turn for said in group]), self._scope()
            # A fork's transcript may open with the turns of another session.
            if self._brain.capture.allows(session, scope):
                self._record(session, turns, scope)
            self._has_grown = True
        batch.clear()
        if then_exclude:
            self._brain.capture.exclude(session=self.bookmark.session)
            self.bookmark.is_paused, self._awaited = True, []
        if self._follower:
            self.bookmark.offset = self._follower.offset
        self.save()

    def _record(self, session: str, turns: Sequence[Turn], scope: str) -> Sequence[str]:
        """What is over a server's limit goes in halves, and one such turn without the middle of its texts."""
        try:
            return self._brain.record(session, turns, scope=scope)
        except TooLarge:
            if not (half := len(turns) // 2):
                return self._brain.record(session, list(map(_shortened, turns)), scope=scope)
        return [*self._record(session, turns[:half], scope), *self._record(session, turns[half:], scope)]

    def _in_place_of_stand_ins(self, turns: Sequence[Turn]) -> list[Turn]:
        """The transcript's copy wins, since an import knows only its key. What was erased stays so."""
        kept = []
        for turn in turns:
            likeness = _likeness(turn) if self.bookmark.stand_ins else ""
            with suppress(NotFound):
                if id := self.bookmark.stand_ins.get(likeness):
                    self._brain.forget(id)
                kept.append(turn)
            self.bookmark.stand_ins.pop(likeness, None)
        return kept


def _shortened(turn: Turn) -> Turn:
    cut = partial(ends_of, most=SHORTENED_CHARACTERS // (2 + len(turn.tool_calls) + len(turn.tool_results)))
    return replace(
        turn,
        text=cut(turn.text),
        thinking=cut(turn.thinking),
        tool_calls=tuple(replace(each, input=cut(each.input)) for each in turn.tool_calls),
        tool_results=tuple(replace(each, output=cut(each.output)) for each in turn.tool_results),
    )


def _squashed(text: str) -> str:
    return "".join(text.split())


def _likeness(turn: Turn) -> str:
    calls = [*(call.id for call in turn.tool_calls), *(result.call for result in turn.tool_results)]
    return digest(turn.speaker, _squashed(turn.text), *calls)
