"""A person's decisions on the memories. Each is one operation, and can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, Unpack

from sqlalchemy import Row

from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.intake import changes, gate, linking, merging, stale
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.records import Changes, Link, Saved
from cingulum.reports import Case
from cingulum.store import due, links, memories
from cingulum.store.rows import to_memory
from cingulum.store.store import Store
from cingulum.store.write import Write

Keep = Literal["first", "second", "both"]
Ruling = Literal["verify", "pin", "reject"]
What = Literal["conflict", "quarantined", "change", "new"]

ORDER: tuple[What, ...] = ("conflict", "quarantined", "change", "new")
_VOUCHED = {"standing": "verified", "reason": ""}
_RULINGS: dict[Ruling, dict[str, Any]] = {
    "verify": _VOUCHED,
    "pin": {**_VOUCHED, "pinned": True},
    "reject": {"state": "forgotten"},
}


def waiting(store: Store, what: What, limit: int) -> list[tuple[int, ...]]:
    """The ordinals of each case of one kind, which are cheap enough to count."""
    if what == "quarantined" or what == "new":
        return [(each,) for each in due.to_review(store, what, limit)]
    edges = links.disputes(store, limit, ["contradicts" if what == "conflict" else "replaces"])
    # The gate and a caller may each have linked the same pair.
    return list(dict.fromkeys(edge[:2] for edge in edges))


def cases(store: Store, what: What, wanted: Sequence[tuple[int, ...]]) -> list[Case]:
    rows = memories.with_ordinals(store, {end for ends in wanted for end in ends})
    found = ([to_memory(rows[end]) for end in ends] for ends in wanted if rows.keys() >= {*ends})
    return [Case(what=what, memory=first, other=rest[0] if rest else None) for first, *rest in found]


class Review:
    """Whoever calls these speaks for the person. Do not hand them to an agent."""

    def __init__(self, desk: Desk, keeper: Keeper) -> None:
        self._desk = desk
        self._keeper = keeper

    def queue(self, *, scope: str = scopes.EVERY, limit: int = 100) -> list[Case]:
        """Conflicts, quarantine, possible changes of mind, and then what nobody has checked. Newest first."""
        store, limit = self._desk.store.seen_from(scopes.checked(scope, reading=True)), gate.count(limit, "the limit")
        found: list[Case] = []
        for what in ORDER:
            found += cases(store, what, waiting(store, what, limit - len(found)))
        return found

    def verify(self, id: str) -> str | None:
        """Vouch for a memory as it is worded, which also lets it out of quarantine."""
        return self._rule("verify", id)

    def pin(self, id: str) -> str | None:
        """Verify a memory and make it core: always loaded, and never fading."""
        return self._rule("pin", id)

    def unpin(self, id: str) -> str | None:
        with self._deciding("unpin", id) as (write, (row,)):
            memories.change(write, row, pinned=False)
        return write.operation_id

    def correct(self, id: str, **wanted: Unpack[Changes]) -> Saved:
        """Change a memory. New words are the person's, and so verified."""
        return self._keeper.edit(id, wanted, self._desk.operation("correct"), by_person=True)

    def reject(self, id: str) -> str | None:
        return self._rule("reject", id)

    def merge(self, id: str, *, into: str) -> str | None:
        """Say that two memories are one. `into` stands, and takes the other's links, and its body if it has none."""
        with self._deciding("merge", id, into) as (write, (absorbed, survivor)):
            if survivor.standing == "quarantined":
                raise InvalidInput(f"memory {survivor.id} is in quarantine; verify it first")
            merging.merge(write, absorbed, survivor)
            if absorbed.body and not survivor.body and absorbed.standing != "quarantined":
                memories.change(write, survivor, body=absorbed.body)
        return write.operation_id

    def settle(self, first: str, second: str, *, keep: Keep) -> str | None:
        """Decide between two memories. The one that is kept is verified, and replaces the other."""
        gate.choice(keep, Keep, "keep")
        with self._deciding("settle", first, second) as (write, rows):
            changes.drop_disputes(write, rows[0].ordinal, rows[1].ordinal)
            if keep == "both":
                linking.state(write, rows[0], Link("related", rows[1].id), by_person=True)
            else:
                winner, loser = rows if keep == "first" else rows[::-1]
                memories.change(write, winner, standing="verified", reason="")
                changes.retire(write, loser, winner, winner.at)
                stale.mark_old_turns(self._desk, write, [loser.ordinal])
        return write.operation_id

    def _rule(self, ruling: Ruling, *ids: str) -> str | None:
        with self._deciding(ruling, *ids) as (write, rows):
            for row in rows:
                memories.change(write, row, **_RULINGS[ruling])
        # What leaves quarantine has not yet been set beside its neighbours.
        if released := [row.id for row in rows if row.standing == "quarantined" and ruling != "reject"]:
            self._keeper.compare_these(list(map(self._desk.memory, released)), write.operation)
            self._desk.tell_followers()
        return write.operation_id

    @contextmanager
    def _deciding(self, action: str, *ids: str) -> Iterator[tuple[Write, list[Row[Any]]]]:
        ordinals = [self._desk.memory(id).ordinal for id in ids]
        if len(set(ordinals)) < len(ordinals):
            raise InvalidInput("name two different memories")
        with self._desk.writing(self._desk.operation(action)) as write:
            rows = memories.with_ordinals(write, ordinals)
            for id, ordinal in zip(ids, ordinals, strict=True):
                if ordinal not in rows or rows[ordinal].state != "current":
                    raise InvalidInput(
                        f"memory {id} is {rows[ordinal].state if ordinal in rows else 'erased'}, not current"
                    )
            yield write, [rows[ordinal] for ordinal in ordinals]
