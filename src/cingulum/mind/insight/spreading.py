"""Spread activation from each cue: to the memories that hold it, and on through their names, rare words and links."""

import math
import re
from collections.abc import Collection, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.entities import entities
from cingulum.index.terms import code, terms
from cingulum.mind.insight.restating import IDLE
from cingulum.mind.lookout import Lookout
from cingulum.recall import graph, query
from cingulum.records import Memory

# What passes through a name, a plain word and a link of full weight, before it is shared among all that it reaches.
NAME_CARRIES, WORD_CARRIES, LINK_CARRIES = 1.0, 0.6, 1.0
# A memory with more words than this spreads less through each.
USUAL_WORDS = 4
# Each round after the first weakens a path by this much more.
FURTHER = 0.3
READ_CHARACTERS = 500
# A memory stands for a cue that it does not hold from this cosine, and is then worth so much of it.
NEAR, NEAR_WORTH, NEAREST = 0.4, 0.8, 4
LINK = ""

_WORD = re.compile(r"[^\W_]+(?:_[^\W_]+)*")


class Bounds(NamedTuple):
    """For each cue: the memories that it starts from, the words followed in a round, and the memories that go on."""

    seeds: int
    bridges: int
    frontier: int
    rounds: int


WIDE, QUICK = Bounds(200, 40, 8, 2), Bounds(8, 12, 0, 1)


class Trace(NamedTuple):
    """How a cue reached something: the memories on the way, and what led on from each, which is a word or LINK."""

    activation: float
    through: tuple[int, ...] = ()
    by: tuple[str, ...] = ()


class Spread:
    """`memories` and `words` hold, for each cue that found a start, its best trace to each ordinal and each term."""

    def __init__(self, lookout: Lookout, cues: Sequence[str], bounds: Bounds) -> None:
        self._lookout, self._bounds = lookout, bounds
        self._barred = IDLE.union(*map(terms, cues))
        self.read: dict[int, Memory] = {}
        self.memories = {cue: seeds for cue in cues if (seeds := self._seeds(cue))}
        self.words: dict[str, dict[str, Trace]] = {}
        frontiers = {cue: dict(seeds) for cue, seeds in self.memories.items()}
        for number in range(bounds.rounds if len(frontiers) > 1 else 0):
            frontiers = self._round(frontiers, FURTHER**number)

    def _holding(self, sought: Sequence[str], limit: int) -> tuple[list[int], NDArray[np.bool_]]:
        """The memories in sight with any of the terms, and which (across) each (down) holds."""
        view = self._lookout.view
        ordinals = self._lookout.seen(np.union1d(view.words.search(sought, limit, self._lookout.sight), view.tail))
        held = view.columns.marks(view.columns.rows.take(ordinals), np.array(list(map(code, sought)), np.uint32)) > 0
        return ordinals[held.any(axis=1)].tolist(), held[held.any(axis=1)]

    def _seeds(self, cue: str) -> dict[int, Trace]:
        sought = list(dict.fromkeys(terms(cue)))
        ordinals, held = self._holding(sought, 4 * self._bounds.seeds)
        fit = dict(zip(ordinals, (held.sum(axis=1) / held.sum(axis=1).max(initial=1)).tolist(), strict=True))
        if len(fit) < NEAREST:
            fit = {at: NEAR_WORTH * cosine for at, cosine in self._lookout.nearest(cue, NEAREST, NEAR).items()} | fit
        fan = math.sqrt(max(1.0, sum(fit.values())))
        best = nlargest(self._bounds.seeds, fit, key=lambda at: (fit[at], at))
        return {at: Trace(fit[at] / fan) for at in best}

    def _round(self, frontiers: dict[str, dict[int, Trace]], damping: float) -> dict[str, dict[int, Trace]]:
        lookout, every = self._lookout, {at for frontier in frontiers.values() for at in frontier}
        self.read |= lookout.read(list(every - self.read.keys()))
        outlets = {at: self._outlets(self.read[at]) for at in every & self.read.keys()}
        words = {cue: _through_words(frontier, outlets, damping) for cue, frontier in frontiers.items()}
        self.words = self.words or words
        holders = self._holders(words.values())
        links = graph.associates(lookout.store, list(outlets), lookout.reach.desk.clock())
        ends = set(lookout.seen(np.array([other for _, other, _ in links], np.int64)).tolist())
        onward = {}
        for cue, frontier in frontiers.items():
            arrivals = [
                (at, trace._replace(activation=trace.activation * share))
                for term, trace in words[cue].items()
                for at, share in holders.get(term, ())
            ]
            for anchor, other, weight in links:
                if other in ends and (trace := frontier.get(anchor)):
                    activation = trace.activation * damping * LINK_CARRIES * weight
                    arrivals.append((other, Trace(activation, (*trace.through, anchor), (*trace.by, LINK))))
            reached, fresh = self.memories[cue], {}
            for at, trace in arrivals:
                if at not in trace.through and (at not in reached or trace.activation > reached[at].activation):
                    reached[at] = fresh[at] = trace
            onward[cue] = dict(nlargest(self._bounds.frontier, fresh.items(), key=lambda each: each[1].activation))
        return onward

    def _outlets(self, memory: Memory) -> dict[str, tuple[str, float]]:
        """Each term that leads on from a memory, as it is written, and what it carries."""
        text = memory.text[:READ_CHARACTERS]
        named = set(terms(" ".join(entities(text, opening_words=False))))
        written = {found[0]: word for word in _WORD.findall(text) if len(word) > 1 and (found := terms(word))}
        written = {term: word for term, word in written.items() if term not in self._barred and not term.isdecimal()}
        thinning = math.sqrt(min(1.0, USUAL_WORDS / max(1, len(written))))
        return {
            term: (word, thinning * (NAME_CARRIES if term in named else WORD_CARRIES)) for term, word in written.items()
        }

    def _holders(self, words: Collection[dict[str, Trace]]) -> dict[str, list[tuple[int, float]]]:
        """For the most promising terms, each memory that holds one, and its share of the activation."""
        every = list({term: None for reached in words for term in reached})
        counts = query.weigh(every, list(map(code, every)), self._lookout.view).frequency.tolist()
        frequency, followed = dict(zip(every, counts, strict=True)), dict[str, None]()
        for reached in words:
            promise = {
                term: trace.activation / frequency[term] for term, trace in reached.items() if frequency[term] > 1
            }
            followed |= dict.fromkeys(nlargest(self._bounds.bridges, promise, key=promise.__getitem__))
        limit = 3 * self._bounds.bridges * len(words)
        ordinals, held = self._holding(list(followed), limit)
        holders = {}
        for term, column in zip(followed, held.T, strict=True):
            places = np.flatnonzero(column).tolist()
            # The count of the whole index takes in turns and other scopes, so it serves only if the search was cut.
            fan = frequency[term] if len(ordinals) >= limit else len(places)
            holders[term] = [(ordinals[at], 1 / max(1, fan - 1)) for at in places]
        return holders


def _through_words(
    frontier: dict[int, Trace], outlets: dict[int, dict[str, tuple[str, float]]], damping: float
) -> dict[str, Trace]:
    reached: dict[str, Trace] = {}
    for at, trace in frontier.items():
        for term, (word, carried) in outlets.get(at, {}).items():
            activation = trace.activation * carried * damping
            if word not in trace.by and (term not in reached or activation > reached[term].activation):
                reached[term] = Trace(activation, (*trace.through, at), (*trace.by, word))
    return reached
