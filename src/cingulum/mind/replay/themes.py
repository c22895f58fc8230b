"""What there is to dream on: episodes that repeat, beliefs that they may have overtaken, and tensions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from cingulum.cognition import scopes
from cingulum.mind.replay.episodes import Past, Source, days, likenesses
from cingulum.store import links
from cingulum.store.rows import digest
from cingulum.store.store import Store

Sort = Literal["generalisation", "revision", "tension"]

# Twice can be chance. A belief needs less against it, since only a revision is proposed.
REPEATED_DAYS, CONTRADICTED_DAYS = 3, 2
MOST_SOURCES = 6
# Cosines: of two tellings of one thing, and of two things on one subject.
ALIKE, SAME_SUBJECT = 0.65, 0.5
# Two that name the same thing need less.
SAME_NAME = 0.35
# Each costs a search.
EPISODES_TRACED, SCARS_TRACED, DISPUTES_READ = 150, 30, 200
# Until then, review has it as a fresh conflict.
UNRESOLVED_AFTER = timedelta(days=1)


class Theme(NamedTuple):
    """`held` is the belief that the `sources` go against."""

    sort: Sort
    sources: Sequence[Source]
    held: Source | None = None

    @property
    def cited(self) -> list[Source]:
        return [*([self.held] if self.held else []), *self.sources]

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.item.id for each in self.cited))

    @property
    def key(self) -> str:
        return digest(self.sort, *sorted(self.ids), self.sources[0].text)

    @property
    def scope(self) -> str:
        """The narrowest, whose readers see every source."""
        return max((each.item.scope for each in self.cited), key=len)


def generalisations(episodes: Sequence[Source]) -> Iterator[Theme]:
    """The most repeated of each scope first. A theme's first source is its most typical."""
    by_scope = defaultdict(list)
    for each in episodes:
        by_scope[each.item.scope, type(each.item)].append(each)
    for group in (each for each in by_scope.values() if days(each) >= REPEATED_DAYS):
        alike = likenesses(group)
        is_near, free = alike >= ALIKE, np.ones(len(group), np.bool_)
        for centre in np.argsort(-(alike * is_near).sum(axis=1), kind="stable"):
            members = np.flatnonzero(is_near[centre] & free)
            if free[centre] and days(found := [group[at] for at in members]) >= REPEATED_DAYS:
                free[members] = False
                yield Theme("generalisation", _one_a_day([group[centre], *found]))


def revisions(past: Past, episodes: Sequence[Source]) -> Iterator[Theme | None]:
    """The sources are the latest on the belief's subject. None marks each search, where the night may end."""
    if days(episodes) < CONTRADICTED_DAYS:
        return
    seen = set()
    for episode in islice(episodes, EPISODES_TRACED):
        yield None
        for belief in past.nearest(episode, ("fact", "decision", "rule")):
            if (place := (belief.ordinal, episode.item.scope)) in seen or not _bears_on(episode, belief):
                continue
            seen.add(place)
            later = [
                each
                for each in episodes
                if each.item.scope == episode.item.scope and each.day > belief.day
                if _bears_on(each, belief)
            ]
            if days(later) >= CONTRADICTED_DAYS:
                yield Theme("revision", _one_a_day(later), belief)


def tensions(past: Past, store: Store, now: datetime) -> Iterator[Theme | None]:
    for edge in links.disputes(store, DISPUTES_READ):
        if edge.type == "contradicts" and now - edge.at >= UNRESOLVED_AFTER:
            pair = sorted(past.sources(edge[:2]), key=lambda each: (each.item.at, each.ordinal))
            if len(pair) == 2 and _can_meet(*pair):
                yield Theme("tension", pair[1:], pair[0])
    # A decision that came after the scar is its lesson, so only earlier ones are looked for.
    for scar in past.scars()[:SCARS_TRACED]:
        yield None
        for decision in past.nearest(scar, ("decision",))[:1]:
            if _bears_on(scar, decision):
                yield Theme("tension", [scar], decision)


def _bears_on(episode: Source, belief: Source) -> bool:
    """The entailment model has "likes tea" contradict "drank a coffee", so they must share a word too."""
    shared = episode.words & belief.words
    return bool(shared) and episode.likeness(belief) >= (SAME_NAME if shared & belief.names else SAME_SUBJECT)


def _can_meet(one: Source, other: Source) -> bool:
    wider, narrower = sorted((one.item.scope, other.item.scope), key=len)
    return wider in scopes.lineage(narrower)


def _one_a_day(sources: Sequence[Source]) -> list[Source]:
    first = {each.day: each for each in reversed(sources)}
    return [first[day] for day in dict.fromkeys(each.day for each in sources)][:MOST_SOURCES]
