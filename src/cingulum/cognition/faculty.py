"""The protocol of a faculty: a small part of the brain with its own state, which can be switched off."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.cues import Cues
from cingulum.records import Hit, Origin, StoredTurn, Tally, Verdict
from cingulum.reports import Tone

State = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The best candidates of a recall, best first, of which `limit` will be shown. It holds no text.

    `alike` is each pair's similarity, and `superseded` how surely one (down) has a newer version in another (across).
    """

    limit: int
    scores: NDArray[np.float32]
    sources: NDArray[np.int64]
    times: NDArray[np.int64]
    alike: NDArray[np.float32]
    superseded: NDArray[np.float32]


class Structure(NamedTuple):
    """Measures of how a recall went, and the way that it searched: "words", "fast" or "thorough"."""

    way: str
    measures: Mapping[str, float]


class Judgement(NamedTuple):
    verdict: Verdict
    confidence: float


class Arrival(NamedTuple):
    """A memory at the gate. `findings` are the reasons for which its text failed screening.

    `rewordings` counts the memories of the past day that say the same, and `written_today` those of its origin.
    """

    origin: Origin
    findings: Sequence[str]
    rewordings: int = 0
    written_today: int = 0
    disputes_verified: bool = False


class Bid(NamedTuple):
    """A line that asks for a place in the prompt. `fuller` takes its place if there is room to spare.

    Three voices weigh it from 0 to 1: what could help, what could go wrong, and what has changed. `by` names the
    faculty that made it.
    """

    key: str
    text: str
    hope: float = 0.0
    doubt: float = 0.0
    news: float = 0.0
    heading: str = ""
    fuller: str = ""
    hit: Hit | None = None
    by: str = ""


class Past(NamedTuple):
    """An earlier session: its first turns, its last, and the tone in which the user left it."""

    opening: Sequence[StoredTurn]
    ending: Sequence[StoredTurn]
    tone: Tone | None = None


class Faculty:
    """Override the steps that the faculty takes part in. Each is pure, and gives None when it has nothing to say."""

    name: ClassVar[str]

    def rebalance(self, shortlist: Shortlist, tally: Tally) -> NDArray[np.float32] | None:
        """What to add to each score."""
        return None

    def judge(self, structure: Structure, state: State) -> Judgement | None:
        """How far the result can be relied on."""
        return None

    def learn(self, confidence: float, answered: bool, state: State) -> State | None:
        """The next state, on hearing whether a recall of this confidence held the answer."""
        return None

    def guard(self, arrival: Arrival) -> str | None:
        """Why a memory must wait in quarantine, as the end of "Quarantined because it …"."""
        return None

    def feel(self, vectors: NDArray[np.float32], embedder: str) -> list[Tone] | None:
        """The tone of the texts that these vectors stand for."""
        return None

    def skips(self, cues: Cues) -> bool:
        """Whether a message needs nothing from the brain."""
        return False

    def escalates(self, judgement: Judgement, lead: float) -> bool:
        """Whether a fast recall is worth doing thoroughly. `lead` is that of the first score over the tenth."""
        return False

    def choose(self, bids: Sequence[Bid], state: State) -> tuple[list[Bid], State] | None:
        """The bids from the most salient to the least, and the next state."""
        return None

    def recount(self, sessions: Sequence[Past]) -> str | None:
        """Where things stand, from the latest sessions, newest first."""
        return None

    def summarise(self, turns: Sequence[StoredTurn], budget: int) -> str | None:
        """What stands in for the turns that have left the window, in at most `budget` tokens."""
        return None

    def conflicts(self, text: str, is_action: bool, memories: Sequence[Hit]) -> list[tuple[Hit, str]]:
        """The memories that a reply or an action goes against, each with the words that do."""
        return []
