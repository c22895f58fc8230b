"""What the loop knows of one session."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from cingulum.cognition.outcome import Check, Verdict
from cingulum.intake.desk import Desk
from cingulum.records import Hit, SessionOutcome
from cingulum.store.states import States

KEPT = timedelta(days=90)
HELD_SESSIONS = 64
# A session that has been quiet for longer is not the one that a tool call belongs to.
LIVE_WITHIN = timedelta(minutes=45)


@dataclass(slots=True)
class Session:
    """Times are Unix seconds. `reflection` and `workaround` are its only text, and are redacted."""

    id: str
    scope: str
    started: float
    spoke: float = 0.0
    told_time: float = 0.0
    active: float = 0.0
    messages: int = 0
    opened: bool = False
    # How many memories its scope saw when it opened.
    memories: int = 0
    # The keys of the bids that the model has seen, and the digest of each core file as it saw it.
    said: list[str] = field(default_factory=list)
    core: dict[str, str] = field(default_factory=dict)
    # The position at which the model's window starts, and the `Sight.stretch` of what has left it.
    first: int = 0
    left: list[int] = field(default_factory=list)
    habits: dict[str, float] = field(default_factory=dict)
    reflection: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    sent_back: bool = False
    warned: list[str] = field(default_factory=list)
    # How many pieces of work the user has set, and when the agent was last asked to keep something.
    tasks: int = 0
    asked_to_keep: float = 0.0
    corrections: int = 0
    # What was written up to this time followed an approval, and no later correction is about it.
    settled: float = 0.0
    # Whether the last reply ended by asking, and a digest of the evidence that it had.
    asked: bool = False
    trail: str = ""
    verdict: Verdict = ""
    check: Check = ""
    answered: bool = True
    worked: bool = False
    used: list[str] = field(default_factory=list)
    workaround: str = ""
    # A digest of each step in the last evidence, and each attending faculty's scratch.
    steps: list[str] = field(default_factory=list)
    notes: dict[str, dict[str, Any]] = field(default_factory=dict)
    outcome: SessionOutcome | None = None
    # Whether the next session has been told that this one stored nothing.
    followed_up: bool = False


class Exchange(NamedTuple):
    """The message that awaits its reply. It is never written down here."""

    prompts: Sequence[str] = ()
    hits: Sequence[Hit] = ()
    shown: Sequence[str] = ()
    searched: bool = False


def _session(state: dict[str, Any]) -> Session:
    return Session(**{each.name: state[each.name] for each in fields(Session) if each.name in state})


class Sessions:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._states = States(desk.folder, desk.store.owner)
        self._locks = [threading.RLock() for _ in range(HELD_SESSIONS)]
        self._exchanges: OrderedDict[str, Exchange] = OrderedDict()

    @contextmanager
    def changing(self, id: str, scope: str | None, *, is_activity: bool = True) -> Iterator[Session]:
        """With no `scope`, a session keeps the one that it has, and a new one takes the brain's."""
        with self._locks[hash(id) % len(self._locks)]:
            now = self._desk.clock()
            if (session := self.get(id)) is None:
                self._states.drop_before(now - KEPT)
                session = Session(id, self._desk.store.scope, now.timestamp())
            session.scope = session.scope if scope is None else scope
            yield session
            session.active = now.timestamp() if is_activity else session.active
            self._keep(session)

    def get(self, id: str) -> Session | None:
        return next(map(_session, self._states.latest(1, session=id).values()), None)

    def latest(self, scope: str, limit: int) -> list[Session]:
        return list(map(_session, self._states.latest(limit, scope=scope).values()))

    def mark_followed_up(self, id: str) -> None:
        """Without the session's lock, since the caller holds another's."""
        if session := self.get(id):
            self._keep(replace(session, followed_up=True))

    def _keep(self, session: Session) -> None:
        self._states.put(session.id, session.scope, datetime.fromtimestamp(session.active, UTC), asdict(session))

    def live(self, scope: str) -> str | None:
        since = (self._desk.clock() - LIVE_WITHIN).timestamp()
        live = [each.id for each in self.latest(scope, HELD_SESSIONS) if each.active >= since and not each.outcome]
        return live[0] if len(live) == 1 else None

    def exchange(self, id: str) -> Exchange:
        return self._exchanges.get(id, Exchange())

    def set_exchange(self, id: str, exchange: Exchange) -> None:
        self._exchanges.pop(id, None)
        self._exchanges[id] = exchange
        if len(self._exchanges) > HELD_SESSIONS:
            self._exchanges.popitem(last=False)

    def erase_texts(self) -> None:
        """Any of them may quote what is being erased."""
        self._exchanges.clear()
        for id, state in self._states.latest(None).items():
            if state.get("reflection") or state.get("workaround"):
                with self.changing(id, None, is_activity=False) as session:
                    session.reflection, session.workaround = [], ""

    def close(self) -> None:
        self._states.close()
