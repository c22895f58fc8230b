"""The window: what the model still sees of a conversation. Until it is paged it only grows, and stays cached."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from cingulum.models.language.messages import Message
from cingulum.recall.pack import tokens
from cingulum.records import Evidence, StoredTurn

# Paging costs the cache, so it makes room for many turns at once.
KEPT_SHARE = 0.5
EVIDENCE_HELD = 200
# Below this, a message and what memory says of it would not fit.
SMALLEST_WINDOW = 1000


def size(message: Message) -> int:
    parts = [message.text, *(each.input for each in message.calls), *(each.output for each in message.results)]
    return tokens(" ".join(parts))


def fitted(said: str, budget: int, rest: str) -> str:
    """A text's beginning and end. `rest` says where the middle is."""
    if (whole := tokens(said)) <= budget:
        return said
    kept = len(said) * budget // whole
    head, tail = said[: kept * 3 // 4], said[len(said) - kept // 4 :]
    return f"{head}\n[{len(said) - kept:,} characters are left out here. {rest}]\n{tail}"


@dataclass(slots=True)
class Exchange:
    """A message of the user's, at `position` on the shelf, with the fresh block before it and all that followed."""

    position: int
    said: str
    fresh: str = ""
    after: Sequence[Message] = ()

    @property
    def messages(self) -> list[Message]:
        return [Message("user", "\n\n".join(filter(None, [self.fresh, self.said]))), *self.after]


class History:
    """`first` is the position of the oldest turn in the window, and `next` that of the next turn to be said."""

    def __init__(self, budget: int, turns: Iterable[StoredTurn] = ()) -> None:
        self.budget = budget
        self.exchanges: list[Exchange] = []
        self.evidence: deque[Evidence] = deque(maxlen=EVIDENCE_HELD)
        # The memories and turns whose words it holds.
        self.quoted: set[str] = set()
        self.first = self.next = self.depth = 0
        self.last_spoke: datetime | None = None
        for turn in turns:
            self._take_up(turn)

    @property
    def messages(self) -> list[Message]:
        return [message for each in self.exchanges for message in each.messages]

    def add(self, exchange: Exchange, at: datetime) -> None:
        """A provider's signed thinking is valid only while nothing before it changes, so none is kept."""
        exchange.after = [replace(each, thinking="", sealed=None) for each in exchange.after]
        self.exchanges.append(exchange)
        self.depth, self.last_spoke = self.depth + 1, at

    def make_room(self, coming: int) -> None:
        if sum(map(size, self.messages)) + coming > self.budget:
            self._page(coming)

    def _page(self, coming: int) -> None:
        # The notes are a turn's own, and the brain offers again whatever still matters.
        for each in self.exchanges:
            each.fresh = ""
        held = sum(map(size, self.messages))
        while self.exchanges:
            held -= sum(map(size, self.exchanges.pop(0).messages))
            if held + coming <= KEPT_SHARE * self.budget:
                break
        self.first = self.exchanges[0].position if self.exchanges else self.next

    def shrink(self) -> None:
        """To less than it holds now, for good."""
        self.budget = max(SMALLEST_WINDOW, sum(map(size, self.messages)) * 3 // 4)
        self._page(0)

    def _take_up(self, turn: StoredTurn) -> None:
        """Only what was said: an old tool call would need its tool, and its result is on the shelf."""
        self.next = turn.position + 1
        self.quoted.add(turn.id)
        if not turn.text or turn.speaker in ("tool", "system"):
            return
        said = fitted(turn.text, self.budget // 4, f"Read {turn.id} for all of it.")
        if turn.speaker != "assistant":
            self.add(Exchange(turn.position, said), turn.at)
        elif self.exchanges:
            self.exchanges[-1].after = [*self.exchanges[-1].after, Message("assistant", said)]
