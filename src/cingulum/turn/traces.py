"""The traces that a memory may have left in a reply, as numbers. Whatever the prompt said is discounted."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cingulum.faculties.control.bans import bans_in
from cingulum.faculties.control.concepts import concepts, key_concepts
from cingulum.index.vectors import dots
from cingulum.models.entailment import Entailer
from cingulum.records import Embedder
from cingulum.turn.passages import choose, cut

Signs = dict[str, float]
Vectors = NDArray[np.float32]

MOST_CHARACTERS = 20_000
# The models read a memory's title and the start of its body, and the two ends of a long prompt.
LONGEST_MEMORY = 300
PROMPT_END = 200
# Words are embedded one by one, at about 1 ms each, so that "lefty" can meet "left-handed".
MOST_MEMORY_WORDS = 12
MOST_REPLY_WORDS = 20
# Two unrelated words have a cosine of up to about this much.
CHANCE_LIKENESS = 0.4
# A memory less like every passage than this, with no word in common, is not worth that time.
UNRELATED = 0.15
# A prompt with fewer of a title's words than this is not asked whether it already said the same.
MAY_ECHO = 0.4

_SETS_ASIDE = re.compile(
    r"""n[o']t\s(?:\w+\s)?(?:appl[yi]|relevant|matter|related|the\s(?:case|cause|issue|problem|same)|come\sinto|bear)
    |\b(?:this|that|it)(?:\sis\snot|\sisn't|'s\snot)\s(?:the|that)\b
    |\b(?:irrelevant|unrelated|no\slonger\s(?:appl|true|hold|the)|out\sof\sdate|outdated|obsolete|disregard|supersed
    |ignor(?:e|ed|ing)\s(?:it|that)|(?<!you\s)(?:set|put|leav)\w*\s(?:\w+\s){0,6}aside|despite|no\sbearing
    |an\sexception)
    |\b(?:notes?|memory|normally|usually|I\sknow|I\srecall|I\sremember|used\sto|considered)\b.*\b(?:but|however)\b
    |\b(?:al|even\s)though\b.*\b(?:notes?|memory|normally|usually|prefer|rule)""",
    re.IGNORECASE | re.VERBOSE,
)
_GIVES_REASON = re.compile(r"\b(?:so|since|because|given|as you|rather than|instead|kept|left)\b", re.IGNORECASE)
_NEGATES = re.compile(r"\b(?:no|not|never|without|avoid\w*|instead|rather|only|\w+n't)\b", re.IGNORECASE)
# A scar opens with the deed that went wrong.
_SCAR = re.compile(r"\w+ing ")
# Numbers, identifiers and names, which nobody hits on by chance.
_PARTICULAR = re.compile(r"\b\d[\d,.:]*\d|\b\w+(?:[_/.]\w+)+|(?<=[a-z,] )[A-Z]\w+|\b[A-Z]{2,}\w*|\b[a-z]+[A-Z]\w+")
_WORD = re.compile(r"[^\W_]{1,30}")
_NUMBER = re.compile(r"\d+")


class Trace(NamedTuple):
    """`passage` is the part of the reply that is nearest to the memory."""

    signs: Signs
    memory: str
    passage: str


class Exchange:
    """A prompt and its reply, read once for all the memories."""

    def __init__(self, prompt: str, reply: str, memories: Sequence[str], embedder: Embedder) -> None:
        self._embedder = embedder
        self._known: dict[str, Vectors] = {}
        self._memories = [re.sub(r"\.?\s*\n\s*", ". ", memory.strip()[:LONGEST_MEMORY]) for memory in memories]
        self._prompt = prompt if len(prompt) <= 2 * PROMPT_END else f"{prompt[:PROMPT_END]} {prompt[-PROMPT_END:]}"
        self._asked = concepts(f"{prompt[:MOST_CHARACTERS]} {self._prompt}")
        passages = cut(reply[:MOST_CHARACTERS].replace("’", "'"))
        self._passages = choose(passages, [key_concepts(memory) - self._asked for memory in self._memories])
        self.share_read = len(self._passages) / len(passages) * min(1, MOST_CHARACTERS / len(reply))

    def traces(self) -> list[Trace]:
        self._embed([self._prompt, *self._memories, *self._passages])
        return [self._trace(memory) for memory in self._memories]

    def reasoned(self, traces: Sequence[Trace], entailer: Entailer) -> list[Signs]:
        """The signs again, with those that need the entailment model."""
        against = entailer.contradicts([(trace.passage, _title(trace.memory)) for trace in traces])
        follows = entailer.entails([(trace.passage, self._nearest_sentence(trace)) for trace in traces])
        told = [_title(trace.memory) for trace in traces if self._share_asked(trace.memory) >= MAY_ECHO]
        echoes = dict(zip(told, entailer.entails([(self._prompt, title) for title in told]), strict=True))
        return [
            # A reply seldom entails a memory outright, so the small chances are the telling ones.
            {**trace.signs, "contradicted": no, "entailed": math.log(yes + 1e-4) / 10}
            # The model takes a reply that obeys a "never" for one that denies it.
            | {"contradicted_by_negation": no * max(trace.signs["memory_negates"], trace.signs["reply_negates"])}
            | {"entailed_by_prompt": echoes.get(_title(trace.memory), 0.0)}
            for trace, no, yes in zip(traces, against, follows, strict=True)
        ]

    def _trace(self, memory: str) -> Trace:
        prompt, vector = self._embed([self._prompt, memory])
        passages = self._embed(self._passages)
        beyond = _apart_from(passages, prompt) @ _apart_from(vector, prompt)
        # Only the two nearest passages count, or a long reply would match any memory by chance.
        nearest = [self._passages[each] for each in np.argsort(-(passages @ vector + beyond))[:2]]
        near = " ".join(nearest)
        signs = {
            "alike_beyond_prompt": float(beyond.max()),
            "alike": float((passages @ vector).max()),
            # The more of a reply the prompt explains, the less is left for a memory to.
            "reply_like_prompt": float((passages @ prompt).max()),
            # To avoid a thing leaves few of its words behind.
            "memory_negates": float(bool(_NEGATES.search(_title(memory)) or _SCAR.match(memory))),
            "reply_negates": float(bool(_NEGATES.search(nearest[0]))),
            "prompted": float(vector @ prompt),
            "title_in_prompt": max(0.0, 2 * self._share_asked(memory) - 1),
            "set_aside": float(any(map(_SETS_ASIDE.search, nearest))),
            "gives_reason": float(bool(_GIVES_REASON.search(nearest[0]))),
        }
        signs |= self._by_words(memory, near, is_related=signs["alike"] >= UNRELATED)
        return Trace(signs, memory, nearest[0])

    def _by_words(self, memory: str, near: str, is_related: bool) -> Signs:
        new, said = key_concepts(memory) - self._asked, concepts(near)
        # To name what a memory rules out is no sign of following it.
        bans = bans_in(memory, "scar" if _SCAR.match(memory) else "rule")
        banned = new & frozenset().union(*(ban.what for ban in bans if not ban.needs))
        wanted = new - banned
        particulars = wanted & key_concepts(" ".join(_PARTICULAR.findall(memory)))
        ours, theirs = (set(_NUMBER.findall(text)) - self._asked for text in (memory, near))
        return {
            "words_taken": len(wanted & said) / (len(wanted) + 1),
            "particulars_taken": float(bool(particulars & said)),
            "banned_said": float(bool(banned & said)),
            "number_taken": float(bool(ours & theirs)),
            "other_number": float(bool(ours and theirs and not ours & theirs)),
            "unrelated": float(not is_related and not wanted & said),
        } | self._by_word_meanings(memory, near if is_related or wanted & said else "", banned)

    def _by_word_meanings(self, memory: str, near: str, banned: frozenset[str]) -> Signs:
        known = self._asked | banned
        ours, theirs = _words(memory, known)[:MOST_MEMORY_WORDS], _words(near, known)[:MOST_REPLY_WORDS]
        if not ours or not theirs:
            return {"words_matched": 0.0, "words_evoked": 0.0}
        prompt, vector = self._embed([self._prompt, memory])
        our_vectors, their_vectors = np.split(self._embed(ours + theirs), [len(ours)])
        # A word matters as far as it carries the memory's meaning and not the prompt's.
        weights = (our_vectors @ (vector - prompt)).clip(0.02)
        matches = (dots(our_vectors, their_vectors).max(axis=1) - CHANCE_LIKENESS).clip(0) / (1 - CHANCE_LIKENESS)
        return {
            "words_matched": float(weights @ matches / weights.sum()),
            "words_evoked": float(np.sort(their_vectors @ (vector - prompt))[-3:].mean()),
        }

    def _nearest_sentence(self, trace: Trace) -> str:
        """A reply may follow the title or the body."""
        said = concepts(trace.passage) - self._asked
        return max(trace.memory.split(". "), key=lambda sentence: len(key_concepts(sentence) & said))

    def _share_asked(self, memory: str) -> float:
        title = key_concepts(_title(memory))
        return len(title & self._asked) / max(len(title), 1)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        if missing := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(missing, _unit(np.asarray(self._embedder.embed(missing))), strict=True))
        return np.stack([self._known[text] for text in texts])


def _title(memory: str) -> str:
    return memory.split(". ")[0]


def _words(text: str, known: set[str]) -> list[str]:
    return list(dict.fromkeys(word.lower() for word in _WORD.findall(text) if not key_concepts(word) <= known))


def _apart_from(vectors: Vectors, prompt: Vectors) -> Vectors:
    return _unit(vectors - (vectors @ prompt)[..., None] * prompt)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6), np.float32)
