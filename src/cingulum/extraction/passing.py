"""Whether something that is true will matter next month. Small models keep "the weather is nice today"."""

import re
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.cues.text import either, find, plain
from cingulum.cognition.entities import entities
from cingulum.errors import ModelUnavailable
from cingulum.records import Embedder

_NOW = r"today|tonight|right now|at the moment|this (?:morning|afternoon|evening)"
_STATE = r"is|are|am|feels?|looks?"
_TASTE_OR_HABIT = either(
    r"(?:likes|loves|enjoys|hates|dislikes|prefers) (?!that|this|it\b|the (?:answer|idea|joke|weather))\w+",
    r"every|always|never|usually|favou?rite",
)
_ABOUT_THE_TALK = either(
    r"^(?:the )?\w+ (?:\w+ly )?(?:asks|asked|is asking|wants to know|wonders|inquired|greet(?:s|ed)|thank(?:s|ed)"
    r"|(?:said|says) (?:hi|hello|thanks|goodbye|yes|no)|confirm(?:s|ed)\W*$|agree[sd]\W*$)",
    r"^the (?:assistant|conversation) (?:is|was|said|\w+ed)",
    # Out of its conversation, this is about nothing.
    r"^(?:it|its|this(?= is| was)|that|thats|they|these(?= are)|he|she)",
)
# The subject is left off, or every sentence about the user would be like every other.
_SUBJECT = re.compile(r"^(?:the )?user(?:['’]s)? ", re.IGNORECASE)
_PASSING = """
    The weather is lovely | It is raining and cold outside | It is a hot and sunny day | There is snow and wind outside
    is a bit tired | is doing fine | is in a good mood | is bored | is hungry | feels great | is feeling a bit down
    is busy | is relaxing on the sofa | had a long day | is having a nice day | slept badly last night | just woke up
    just had a sandwich for lunch | is having a cup of coffee | is about to eat dinner | is going to bed now
    will be back in a minute | is heading out for a bit | has to go now | is taking a break | is waiting for the bus
    hopes that the assistant is well | is glad to chat | is grateful for the help | is sorry for the late reply
    finds the answer funny | thinks that is interesting | understands the explanation | is confused
    The traffic was slow this morning | has a quick question | needs help with something
    cannot wait for the weekend | is glad that it is Friday
"""
_LASTING = """
    lives in a cold part of Canada | works night shifts as a paramedic | suffers from insomnia | has depression
    does not eat pork | is allergic to milk | favourite food is ramen | always drinks tea without sugar
    never has breakfast | has two children and a dog | name is Priya | goes swimming every weekend | hates hot weather
    loves the snow | usually gets up at six | takes the train to work | prefers short answers | started a new job
    bought a house | got married | travelled to Peru with a friend | father went into hospital | is learning Korean
    has a lesson on Fridays | is on leave until June | is a morning person | is a cook | is pregnant | is retired
    The service runs on PostgreSQL | The staging server is down | The team decided to meet on Mondays
"""
_EXAMPLES = [[each.strip() for each in re.split(r"[|\n]", text.strip())] for text in (_PASSING, _LASTING)]
# Under this cosine, a claim is like none of the passing examples. Small talk seldom names anything.
ALIKE, ALIKE_WITH_A_NAME = 0.45, 0.6
# By how much its cosine with the nearest passing example must beat that with the nearest lasting one.
# Speaking of the present moment is half the case already.
MARGIN, MARGIN_OF_NOW = 0.05, -0.1


class Passing:
    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder

    def is_passing(self, claim: str) -> bool:
        words = plain(claim)
        if find(_ABOUT_THE_TALK, words):
            return True
        is_of_now = bool(find(_NOW, words) and find(_STATE, words))
        if find(_TASTE_OR_HABIT, words) and not find(_NOW, words):
            return False
        with suppress(ModelUnavailable):
            passing, lasting = self._likeness(claim)
            least = ALIKE_WITH_A_NAME if entities(claim, opening_words=False) else ALIKE
            return passing >= (lasting + MARGIN_OF_NOW if is_of_now else max(least, lasting + MARGIN))
        return is_of_now

    def _likeness(self, claim: str) -> list[float]:
        vector = self._unit([_SUBJECT.sub("", claim)])[0]
        return [float((each @ vector).max()) for each in self._examples]

    @cached_property
    def _examples(self) -> list[NDArray[np.float32]]:
        return list(map(self._unit, _EXAMPLES))

    def _unit(self, texts: list[str]) -> NDArray[np.float32]:
        if self._embedder is None:
            raise ModelUnavailable("the embedder is off")
        vectors = self._embedder.embed(texts)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
