"""The review queue in sections, and decisions that hold only for the words that were shown."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Row

from cingulum.attention.reach import Reach
from cingulum.cognition.scopes import EVERY
from cingulum.errors import InvalidInput
from cingulum.intake import review
from cingulum.intake.review import Review, Ruling
from cingulum.mind.routines.entries import Routine
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.records import Skill
from cingulum.records import Saved
from cingulum.reports import Case
from cingulum.store import memories
from cingulum.store.write import Write

# To count further would cost more in a large brain, and tell a person nothing.
MOST_COUNTED = 200
CHANGED = "that memory has changed since it was shown; read it again"


class Queue:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach

    def cases(self, skip: int, limits: Mapping[str, int]) -> dict[str, tuple[int, list[Case]]]:
        """Of each kind, how many wait, up to one more than is counted, and a page of them."""
        store, pages = self._reach.desk.store.seen_from(EVERY), {}
        disputed: set[int] = set()
        for what in review.ORDER:
            # One of a pair is settled there. Among the new, a sweep would verify both rivals.
            apart = disputed if what == "new" else set()
            found = [
                ends for ends in review.waiting(store, what, MOST_COUNTED + 1 + len(apart)) if ends[0] not in apart
            ]
            disputed.update(end for ends in found if ends[1:] for end in ends)
            pages[str(what)] = (
                min(len(found), MOST_COUNTED + 1),
                review.cases(store, what, found[skip:][: limits[what]]),
            )
        return pages

    def skills(self) -> list[Skill]:
        """Those that are cold, and that nobody has read and approved."""
        known = self._reach.part(Catalogue).all() if self._reach.is_on("skills") else []
        cold = [each for each in known if each.state == "cold" and each.source != "built-in"]
        return sorted((each for each in cold if not (each.approved or each.problem)), key=lambda each: each.name)

    def routines(self) -> list[Routine]:
        return [each for each in self._reach.ledger(Routine).open(EVERY) if not each.approved]

    def as_shown(self, versions: Mapping[str, int]) -> "ShownReview":
        return ShownReview(self._reach, versions)


class Ruled(NamedTuple):
    operation: str | None
    decided: int
    passed_over: int


class ShownReview(Review):
    """It decides on a memory only at the version, given by id, that the person had before them."""

    def __init__(self, reach: Reach, versions: Mapping[str, int]) -> None:
        super().__init__(reach.desk, reach.keeper)
        self._versions = versions

    def rule_on_all(self, ruling: Ruling) -> Ruled:
        """In one operation. Whatever has changed or gone is passed over."""
        ids = [id for id in self._versions if self._is_as_shown(id)]
        return Ruled(self._rule(ruling, *ids) if ids else None, len(ids), len(self._versions) - len(ids))

    def reword(self, id: str, title: str, body: str) -> Saved:
        if not self._is_as_shown(id):
            raise InvalidInput(CHANGED)
        return self.correct(id, title=title, body=body)

    def _is_as_shown(self, id: str) -> bool:
        row = memories.visible(self._desk.store.seen_from(EVERY), id)
        return row is not None and (row.state, row.version) == ("current", self._versions.get(id))

    @contextmanager
    def _deciding(self, action: str, *ids: str) -> Iterator[tuple[Write, list[Row[Any]]]]:
        with super()._deciding(action, *ids) as (write, rows):
            if any(row.version != self._versions.get(row.id) for row in rows):
                raise InvalidInput(CHANGED)
            yield write, rows
