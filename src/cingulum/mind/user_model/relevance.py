"""Which statements about the user bear on a request."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import Reach
from cingulum.cognition.cues.text import either, ends, find, plain, prose
from cingulum.mind import own_words
from cingulum.mind.user_model import areas
from cingulum.mind.user_model.statements import stance
from cingulum.mind.user_model.traits import Noted
from cingulum.mind.vectors import unpacked

# A score is the cosine, to which lying in the same area of life adds up to this much.
AREA_WORTH = 0.35
# A request that leaves a choice to the assistant is shaped by any taste nearby. Another must be about the very thing.
OPEN_BAR, CLOSED_BAR = 0.35, 0.58
# A cosine that is enough by itself, as for a taste in tools, which lies in no area of life.
CLOSE = 0.45
# Those hold among twenty statements. Among ten times more, the best match by chance is this much better.
USUAL_SIZE, PER_DECADE, SMALLEST_SIZE = 20, 0.05, 4
FAR_BEHIND = 0.25
# What the user knows matters when its subject is named, or the request is this like it.
KNOWLEDGE_BAR, NAMED_SHARE = 0.4, 0.5
# The words of a request that are compared.
READ_CHARACTERS = 1000

_LEAVES_A_CHOICE = either(
    r"recommend\w*|suggest\w*|advi[cs]e|ideas?(?! (?:why|what|how))|tips|options|best|ideal|worth|must-\w+",
    r"(?:should|shall|could) (?:i|we)|(?:what|where|which)(?: \w+){0,3} (?:can|do|might) (?:i|we)|how can (?:i|we)",
    r"how do (?:i|we) (?:get (?:from|to|around)|travel)",
    r"what (?:are|is|would be) (?:some|a few|an? (?:good|great|nice|fun))|whats an? (?:good|great|nice|fun)|what to",
    r"(?:any|some) (?:good|great|nice|fun)|help (?:me|us)|looking (?:for|to)|in the (?:market|mood) for",
    r"(?:find|get|give|book|order|buy|make|show) (?:me|us)",
    r"(?:^|you |please )(?:plan|pick|choose|book|order|put together)",
    r"something (?:to|for)|somewhere|whats for|i (?:need|want) (?:an?|some|new)|(?:im|we are) (?:planning|considering)",
)


def leaves_a_choice(message: str) -> bool:
    return any(find(_LEAVES_A_CHOICE, plain(each)) for each in ends(prose(message)))


class Gallery:
    """The statements as they were at one time, laid out for comparing."""

    def __init__(self, reach: Reach, traits: Sequence[Noted]) -> None:
        self._reach = reach
        self.traits = traits
        self.moods = [each for each in traits if each.sort == "mood"]
        by_id = {each.id: each for each in traits}
        self.rivals: defaultdict[str, list[Noted]] = defaultdict(list)
        for trait in traits:
            for rival in filter(None, map(by_id.get, trait.rivals)):
                self.rivals[trait.id].append(rival)
                self.rivals[rival.id].append(trait)

    def bearing_on(
        self, request: str, vector: NDArray[np.float32] | None, *, is_open: bool
    ) -> list[tuple[Noted, float]]:
        """Each with its lead over its bar, the greatest first."""
        bar = OPEN_BAR if is_open else CLOSED_BAR
        chance = PER_DECADE * math.log10(max(len(self.traits), SMALLEST_SIZE) / USUAL_SIZE)
        leads = np.full(len(self.traits), -1.0)
        is_compared = np.zeros(len(self.traits), np.bool_)
        if vector is not None and self._laid_out:
            places, vectors, shares, anchors = self._laid_out
            likeness, overlap = vectors @ vector, shares @ areas.shares(vector[None], anchors)[0]
            of_tastes = np.maximum(likeness + AREA_WORTH * overlap - bar, likeness - CLOSE) - chance
            leads[places] = np.where(self._knows[places], likeness - KNOWLEDGE_BAR, of_tastes)
            is_compared[places] = True
        words = own_words.content(request[:READ_CHARACTERS])
        for place in {place for word in words for place in self._naming.get(word, ())}:
            topic = stance(self.traits[place].text).topic
            share = len(topic & words) / len(topic)
            if self._knows[place] or not is_compared[place]:
                is_enough = share >= NAMED_SHARE or (is_open and not self._knows[place])
                leads[place] = max(leads[place], share * FAR_BEHIND if is_enough else -1)
        order = sorted(np.flatnonzero(leads >= 0).tolist(), key=lambda place: -leads[place])
        return [(self.traits[place], float(leads[place])) for place in order]

    @cached_property
    def _knows(self) -> NDArray[np.bool_]:
        return np.array([each.sort == "knowledge" for each in self.traits], np.bool_)

    @cached_property
    def _naming(self) -> dict[str, list[int]]:
        naming = defaultdict(list)
        for place, trait in enumerate(self.traits):
            for word in () if trait.sort == "mood" else stance(trait.text).topic:
                naming[word].append(place)
        return naming

    @cached_property
    def _laid_out(
        self,
    ) -> tuple[list[int], NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]] | None:
        """Those with a vector from today's embedder. Sleep gives the others one."""
        name = self._reach.desk.embedder and self._reach.desk.embedder.name
        places = [place for place, each in enumerate(self.traits) if each.embedder == name and each.sort != "mood"]
        if not places or (anchors := self._reach.vectors(areas.AREAS)) is None:
            return None
        vectors = unpacked([self.traits[place].vector for place in places])
        return places, vectors, areas.shares(vectors, anchors), anchors
