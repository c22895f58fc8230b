"""Search and browse the whole brain as a person does, under filters that narrow what is ranked."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.strength import lapsed_before
from cingulum.index.index import View
from cingulum.index.sight import Sight
from cingulum.inside.completion import completed
from cingulum.inside.timeline import Key, Timeline
from cingulum.intake import gate
from cingulum.records import Found, Hit, Kind, Label, Memory, Standing, State, Within
from cingulum.store import browsing, wordings
from cingulum.store.store import Store

A_PAGE, MOST_SCOPES = 20, 200
# Whether a hit is a guess is known only once it is ranked, and guesses rank low.
RANKED_FOR_GUESSES = 100
# A page of forgotten memories looks at this many hidden ones, and then offers to go on.
MOST_PASSED_OVER = 200
_STANDINGS: dict[Label | None, tuple[Standing, ...]] = {
    "solid": ("verified",),
    "reconstruction": ("unreviewed", "corroborated"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """A scope is meant exactly, without its ancestors."""

    scope: str = scopes.EVERY
    kind: Kind | None = None
    label: Label | None = None
    since: datetime | None = None
    until: datetime | None = None
    as_of: datetime | None = None


class Item(NamedTuple):
    """A turn has only a `hit`, and a listed memory none. `then` is its wording on the as-of date, if that differs."""

    memory: Memory | None
    hit: Hit | None
    outdated: bool
    then: Memory | None


class Results(NamedTuple):
    """`query` is what was searched for, with its last word finished."""

    items: list[Item]
    found: Found
    query: str


class Listing(NamedTuple):
    items: list[Item]
    next: Key | None
    is_behind: bool


class Finder:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._desk = reach, reach.desk
        self._kept: tuple[Timeline, list[str]] | None = None

    @property
    def _store(self) -> Store:
        return self._desk.store.seen_from(scopes.EVERY)

    def search(self, query: str, filters: Filters) -> Results:
        sight, query = self._sight(filters), gate.text(query, "the query")
        query = self._desk.index.guarded(lambda: completed(query, self._view(), sight, self._store)).strip()
        if filters.kind and filters.label == "quote":
            return Results([], Found(hits=[], verdict="abstain"), query)
        limit = RANKED_FOR_GUESSES if filters.label == "guess" else A_PAGE * (2 if sight.standings else 1)
        found = self._reach.search(query, sight, limit, "fast")
        memories = wordings.by_id(self._store, [hit.id for hit in found.hits if hit.kind])
        # When it abstains, every memory is called a guess, and the nearest are shown all the same.
        labels = {filters.label, "guess"} if found.verdict == "abstain" else {filters.label}
        hits = [hit for hit in found.hits if filters.label is None or hit.label in labels]
        # A replaced memory brings its successor along, which need not pass the filters.
        hits = [hit for hit in hits if not hit.kind or (hit.id in memories and _passes(memories[hit.id], sight))]
        items = [self._item(memories.get(hit.id), hit, hit.outdated, filters) for hit in hits[:A_PAGE]]
        return Results(items, found, query)

    def newest(self, filters: Filters, shown: State, before: Key | None) -> Listing:
        """Only a search makes guesses and quotes, so none is listed."""
        if filters.label in ("guess", "quote"):
            return Listing([], None, False)
        timeline, sight = self._timeline()[0], self._sight(filters)
        most = MOST_PASSED_OVER if shown == "forgotten" else A_PAGE
        keys = timeline.keys(sight, shown, before, most + 1)
        memories = wordings.by_ordinal(self._store, [ordinal for _, ordinal in keys[:most]])
        kept = [key for key in keys if key[1] in memories and _belongs(memories[key[1]], shown)]
        following = kept[A_PAGE - 1] if kept[A_PAGE:] else keys[most - 1] if keys[most:] else None
        items = [self._item(memories[at], None, shown == "outdated", filters) for _, at in kept[:A_PAGE]]
        return Listing(items, following, timeline.view.unindexed > 0)

    def scopes(self) -> list[str]:
        """Of memories and of conversations."""
        return self._timeline()[1]

    def is_empty(self) -> bool:
        talked = any(browsing.page(self._store, 1, None, state=state) for state in ("current", "forgotten"))
        return not (talked or wordings.exist(self._store))

    def _view(self) -> View:
        return self._desk.index.read(self._desk.settings.recall.wait_seconds, embed=False)

    def _timeline(self) -> tuple[Timeline, list[str]]:
        view, kept = self._view(), self._kept
        if kept is None or kept[0].view is not view:
            timeline = self._desk.index.guarded(lambda: Timeline(view))
            named = wordings.by_ordinal(self._store, timeline.one_of_each_scope(MOST_SCOPES)).values()
            talked = browsing.choices(self._store, "scope", "current", MOST_SCOPES)
            kept = self._kept = timeline, sorted({*talked, *(each.scope for each in named)})
        return kept

    def _sight(self, filters: Filters) -> Sight:
        since, until, as_of = gate.bounds(filters.since, filters.until, filters.as_of)
        within: Within = "turns" if filters.label == "quote" else "memories" if filters.kind or filters.label else "all"
        sight = Sight(
            scopes.checked(filters.scope, reading=True),
            within,
            since,
            until,
            as_of,
            kinds=(filters.kind,) if filters.kind else (),
            standings=_STANDINGS.get(filters.label, ()),
            inherits=False,
        )
        now = self._desk.clock()
        then = min(now, gate.moment(filters.as_of or now, "as of"))
        lapsed = lapsed_before(then, self._desk.settings.lifecycle.status_days)
        return replace(sight, lapsed_before=int(lapsed.timestamp())) if lapsed else sight

    def _item(self, memory: Memory | None, hit: Hit | None, outdated: bool, filters: Filters) -> Item:
        if memory and filters.as_of and memory.version > 1:
            then = wordings.then(self._store, memory.id, gate.moment(filters.as_of, "as of"))
            if then and then.text != memory.text:
                return Item(memory, hit, outdated, then)
        return Item(memory, hit, outdated, None)


def _passes(memory: Memory, sight: Sight) -> bool:
    return memory.kind in (sight.kinds or [memory.kind]) and memory.standing in (sight.standings or [memory.standing])


def _belongs(memory: Memory, shown: State) -> bool:
    """The record has the last word, as the index may be behind it."""
    if shown == "forgotten":
        return memory.state == "forgotten"
    return memory.state != "forgotten" and memory.standing != "quarantined"
