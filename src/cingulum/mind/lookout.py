"""What analogy and insight share: one look at the index from a scope, and its items as hits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.strength import lapsed_before
from cingulum.errors import InvalidInput
from cingulum.index.rows import Life, life_of
from cingulum.index.sight import Sight
from cingulum.intake import gate
from cingulum.records import Hit, Kind, Label, Memory, StoredTurn
from cingulum.store import feed

Ordinals = NDArray[np.int64]

MOST_RESULTS = 50


class Lookout:
    """It sees only current memories. Unless `patient`, it neither waits for the index nor calls the embedder."""

    def __init__(self, reach: Reach, scope: str, *, patient: bool, kinds: tuple[Kind, ...] = ()) -> None:
        desk = reach.desk
        lapsed = lapsed_before(desk.clock(), desk.settings.lifecycle.status_days)
        self.reach, self.patient = reach, patient
        self.sight = Sight(scope, "memories", kinds=kinds, lapsed_before=int(lapsed.timestamp()) if lapsed else None)
        self.store = desk.store.seen_from(scope)
        self.view = desk.index.read(desk.settings.recall.wait_seconds if patient else 0, embed=False)
        self.degraded: list[str] = []
        if self.view.unindexed:
            self.degraded.append(f"About {self.view.unindexed:,} changes are not indexed yet, and may be missed.")

    def seen(self, ordinals: Ordinals) -> Ordinals:
        every = self.view.columns.rows
        rows = every.take(ordinals := ordinals[ordinals < len(every)])
        return np.asarray(ordinals[self.sight.sees(rows) & ~self.sight.outdated(rows) & ~self.sight.lapsed(rows)])

    def read(self, ordinals: Sequence[int]) -> dict[int, Memory]:
        """From the record, which is checked again, since the index may be behind it."""
        items = ((ordinal, entry.item) for ordinal, entry in feed.entries(self.store, ordinals).items())
        return {ordinal: item for ordinal, item in items if isinstance(item, Memory) and life_of(item) == Life.CURRENT}

    def nearest(self, text: str, limit: int, least: float) -> dict[int, float]:
        """The memories closest in meaning, with their cosines."""
        if not self.patient:
            return {}
        if (vector := self.reach.query(text)) is None or self.view.vectors is None:
            self.degraded = list(dict.fromkeys([*self.degraded, "Worked by words alone: there is no embedder."]))
            return {}
        cosines = self.view.vectors.cosines(vector)
        close = np.flatnonzero(cosines >= least)
        close = close[np.argsort(cosines[close])]
        best = dict(zip(self.view.vectors.pieces["ordinal"][close].tolist(), cosines[close].tolist(), strict=True))
        seen = sorted(self.seen(np.array(list(best), np.int64)).tolist(), key=lambda each: -best[each])
        return {ordinal: best[ordinal] for ordinal in seen[:limit]}


def asked(reach: Reach, faculty: str, problem: str, limit: int, scope: str | None) -> str:
    """Check a caller's request, and give its scope."""
    reach.require(faculty)
    if not gate.text(problem, "the problem").strip():
        raise InvalidInput("describe the problem in a sentence or two")
    if gate.count(limit, "the limit") > MOST_RESULTS:
        raise InvalidInput(f"the limit can be {MOST_RESULTS} at most")
    return reach.desk.store.scope if scope is None else scopes.checked(scope, reading=True)


def hit_of(item: Memory | StoredTurn, excerpt: str, score: float) -> Hit:
    label: Label = "quote"
    if isinstance(item, Memory):
        label = "solid" if item.standing == "verified" else "reconstruction"
    return Hit(
        id=item.id,
        text=item.text,
        excerpt=excerpt,
        label=label,
        at=item.at,
        scope=item.scope,
        score=round(score, 3),
        why={},
        kind=item.kind if isinstance(item, Memory) else None,
        session=None if isinstance(item, Memory) else item.session,
        speaker=None if isinstance(item, Memory) else item.speaker,
    )


def clipped(text: str, characters: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= characters else f"{line[:characters].rpartition(' ')[0] or line[:characters]} …"
