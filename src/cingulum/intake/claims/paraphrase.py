"""Paraphrases that rules cannot be sure of. An entailment model judges them, behind guards for what it overlooks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from cingulum.intake.claims import grammar
from cingulum.intake.claims.frames import outline, same_subject, same_verb
from cingulum.intake.claims.meanings import HOLDING, stems
from cingulum.intake.claims.reading import Claim, read
from cingulum.intake.claims.sameness import same
from cingulum.intake.claims.words import VALUES, Word, Words, key_of, keys

# Paraphrases are seldom further apart than this under the default embedder.
MERGE_COSINE = 0.7
# Needed in each direction. The model is near 1 on plain paraphrases, and must be where the guards know less.
ENTAILED, SURELY_ENTAILED = 0.8, 0.98
# The model misses a swap in a longer sentence, so there the shared words must keep their order.
MAX_REORDERED_WORDS = 7
# With more words of its own than this, a sentence probably says something more.
MAX_UNSHARED_WORDS = 3

_LIGHT = frozenset(map(key_of, HOLDING)) | stems("have do make get take go need")
_LIMITING = grammar.listed(
    """only always usually often sometimes rarely some most mostly before after until since above below under over
    without except unless if or least more less than"""
)
_LINKS = grammar.AUXILIARIES | grammar.CONJUNCTIONS | grammar.ADVERBS | {"by", "from", "to", "for"}
_JOINING = grammar.CONJUNCTIONS | {",", ";", ":", "(", "than"}
# Small words that change what is claimed: all but articles, plain prepositions and the present tense.
_WEIGHTY = grammar.SMALL_WORDS - grammar.listed("the a an of on in at for by 's is are am do does has have there")
_DIRECTIONS = {"from": "from", "to": "to", "into": "to"}


def paraphrases(
    pairs: Sequence[tuple[str, str]], entails: Callable[[Sequence[tuple[str, str]]], list[float]]
) -> list[bool]:
    """Whether each pair states one fact. `entails` gives the probability that a premise entails a hypothesis."""
    bars = [_bar(read(a), read(b)) for a, b in pairs]
    doubtful = {at: bar for at, bar in enumerate(bars) if bar}
    for turned in (False, True):
        if doubtful:
            scores = entails([(pairs[at][turned], pairs[at][not turned]) for at in doubtful])
            doubtful = {at: bar for (at, bar), score in zip(doubtful.items(), scores, strict=True) if score >= bar}
    return [bar == 0 or at in doubtful for at, bar in enumerate(bars)]


def could_be_paraphrases(a: str, b: str) -> bool:
    return _bar(read(a), read(b)) is not None


def swaps_one_thing(a: str, b: str) -> bool:
    """The same but for one word other than the verb. The model can take two things of a kind for one."""
    return _swaps_one_thing(read(a), read(b))


def _swaps_one_thing(a: Claim, b: Claim) -> bool:
    return same_verb(a, b) and len(a.said - b.said) == len(b.said - a.said) == 1


def _label(claim: Claim, other: Claim) -> bool:
    """Its own word says which one is meant. "The photos bucket" need not be "the images bucket"."""
    words = claim.written
    own = [at for at, word in enumerate(words[:-1]) if word.key in claim.said - other.said]
    return any(
        keys([words[at + 1]]) - {key_of(claim.verb.base)}
        and any(word.text == "the" for word in words[max(0, at - 2) : at])
        for at in own
    )


def _bar(a: Claim, b: Claim) -> float | None:
    """How sure the model must be: 0 if the rules are, and None if they rule it out."""
    if same(a, b):
        return 0
    # The model reads English only, and a sentence with no verb found may not be English.
    if not (a.verb.base or b.verb.base) or _differ_in_detail(a, b):
        return None
    if _swaps_one_thing(a, b) and _label(a, b) and _label(b, a):
        return None
    alike = a.verb.base and b.verb.base and _manner(a) == _manner(b) and _moods_agree(a, b)
    if alike and _keeps(a, b) and _keeps(b, a):
        if _roles_agree(a, b):
            return SURELY_ENTAILED if _swaps_one_thing(a, b) else ENTAILED
        if _recast(a, b):
            return SURELY_ENTAILED
    return SURELY_ENTAILED if _rearranged(a, b) else None


def _recast(a: Claim, b: Claim) -> bool:
    """One short clause, built another way round another verb or voice, with no two names to mix up."""
    plain = all(_JOINING.isdisjoint(word.text for word in each.words) for each in (a, b))
    short = max(len(_sequence(each)) for each in (a, b)) <= MAX_REORDERED_WORDS
    names = max(
        sum(word.kind in ("name", "code") or word.written.istitle() for word in each.words if word.kind != "small")
        for each in (a, b)
    )
    rebuilt = [word.text for word in a.words if word.kind == "small" and word.text not in grammar.ARTICLES] != [
        word.text for word in b.words if word.kind == "small" and word.text not in grammar.ARTICLES
    ]
    by_us = a.verb.passive != b.verb.passive and "we" in (a.person, b.person)
    ways = _directions(a.words), _directions(b.words)
    turned_round = any(ways[0][key] != ways[1][key] for key in ways[0].keys() & ways[1].keys())
    return plain and short and names < 2 and rebuilt and not turned_round and (by_us or not same_verb(a, b))


def _rearranged(a: Claim, b: Claim) -> bool:
    """One short clause of the same words in another build. It needs no parse, which is what failed."""
    first, second = ([word.key for word in each.written if keys([word]) - _LIGHT] for each in (a, b))
    if sorted(_split_up(first)) != sorted(_split_up(second)) or len(first) > MAX_REORDERED_WORDS:
        return False
    small = [[word.text for word in each.written if word.kind in ("small", "mark")] for each in (a, b)]
    if not _JOINING.isdisjoint(small[0] + small[1]) or not _WEIGHTY.isdisjoint(set(small[0]) ^ set(small[1])):
        return False
    ways = _directions(a.written), _directions(b.written)
    if any(ways[0][key] != ways[1][key] for key in ways[0].keys() & ways[1].keys()):
        return False
    if ("by" in small[0]) != ("by" in small[1]):
        return (
            bool(first) and first[0] != second[0] and first[-1] != second[-1] and first[0] in second[len(second) // 2 :]
        )
    if same_verb(a, b) and (a.verb.tense, a.verb.passive) != (b.verb.tense, b.verb.passive):
        return False
    if first != second and _skeleton(a) == _skeleton(b):  # Two things have changed places.
        return False
    return _one_move(list(_split_up(first)), list(_split_up(second)))


def _skeleton(claim: Claim) -> list[str]:
    bones = ("" if keys([word]) - _LIGHT else word.key for word in claim.written if word.text not in grammar.ARTICLES)
    return [bone for bone, _ in groupby(bones)]


def _split_up(words: Sequence[str]) -> Iterator[str]:
    return (part for word in words for part in word.split("-"))


def _one_move(first: list[str], second: list[str]) -> bool:
    """Whether moving one phrase turns the first into the second."""
    differing = [at for at, pair in enumerate(zip(first, second, strict=True)) if pair[0] != pair[1]] or [0]
    before, after = (each[differing[0] : differing[-1] + 1] for each in (first, second))
    return any(before[cut:] + before[:cut] == after for cut in range(len(before)))


def _manner(claim: Claim) -> tuple[object, ...]:
    denials = claim.verb.negated + sum(word.text in grammar.NEGATIONS for word in claim.words)
    limits = {word.text for word in claim.written + claim.words} & _LIMITING
    figures = sorted(word.key for word in claim.words if word.kind in VALUES)
    tense = "past" if claim.verb.tense == "perfect" else claim.verb.tense
    return denials, limits, figures, tense, claim.asks, keys(claim.rejected)


def _moods_agree(a: Claim, b: Claim) -> bool:
    return not _moods(a).isdisjoint(_moods(b))


def _moods(claim: Claim) -> set[str]:
    if not claim.subject:
        return {"", "must", "should"}
    obliges = claim.verb.base == "need" or not stems("required mandatory").isdisjoint(claim.content)
    return {claim.verb.modal, "must"} if obliges else {claim.verb.modal}


def _keeps(a: Claim, b: Claim) -> bool:
    """Whether `b` has all the particulars of `a`, and words to stand for its others."""
    # An opening capital may or may not be a name. Before a singular verb, a lone word usually is.
    lone = (
        len(a.subject) == len(b.subject) == 1 and a.subject[0].kind == "plain" and not a.subject[0].text.endswith("s")
    )
    agent = a.subject if lone else ()
    exact = {word.text for word in b.words}
    for before, word in zip((None, *a.words), a.words, strict=False):
        unit = before is not None and before.kind == "number" and word.text in grammar.UNITS
        if (word.kind in ("name", "code") or unit or word in agent) and word.text not in exact:
            return False
    if any(
        word.key in ("i", "he", "she", "they") for word in a.words if word.key not in {each.key for each in b.words}
    ):
        return False
    own, others = a.said - b.said, b.said - a.said
    if own - _LIGHT and not others:
        return False
    return len(own - _LIGHT) <= MAX_UNSHARED_WORDS and len(own - _LIGHT) <= len(others) + 1


def _differ_in_detail(a: Claim, b: Claim) -> bool:
    """Built alike and yet not the same, so a detail differs that the model overlooks: a plural, an article, a sign."""
    if same_subject(a, b) and a.topic == b.topic and a.verb.passive != b.verb.passive and not (a.rest and b.rest):
        return True
    alike = same_subject(a, b) and same_verb(a, b) and a.verb.ongoing == b.verb.ongoing
    return a.symbols != b.symbols or (alike and outline(a.rest) == outline(b.rest) and a.verb.adverbs == b.verb.adverbs)


def _roles_agree(a: Claim, b: Claim) -> bool:
    first, second = _directions(a.words), _directions(b.words)
    if any(first[key] != second[key] for key in first.keys() & second.keys()):
        return False
    compound = any(word.text in grammar.CONJUNCTIONS or word.kind == "mark" for word in a.words + b.words)
    if compound or max(len(_sequence(claim)) for claim in (a, b)) > MAX_REORDERED_WORDS:
        return _aligned(a, b)
    shared = a.content & b.content
    order = [[word.key for word in claim.words if word.key in shared] for claim in (a, b)]
    turned = a.verb.passive != b.verb.passive and any(word.text == "by" for word in a.rest + b.rest)
    if order[0] == order[1]:
        return not (turned and a.verb.base == b.verb.base)
    if sorted(order[0]) != sorted(order[1]) or (same_verb(a, b) and a.content == b.content) or same_subject(a, b):
        return False
    crossed = keys(a.subject) & keys(b.rest) and keys(b.subject) & keys(a.rest)
    if crossed and a.verb.passive == b.verb.passive and "be" not in (a.verb.base, b.verb.base):
        return False
    actors = [[word.key for word in claim.words if _is_particular(word)] for claim in (a, b)]
    both = set(actors[0]) & set(actors[1])
    return [key for key in actors[0] if key in both] == [key for key in actors[1] if key in both] or turned


def _sequence(claim: Claim) -> list[str]:
    subject, rest = ([word.key for word in part if keys([word])] for part in (claim.subject, claim.rest))
    return [*subject, key_of(claim.verb.base), *rest]


def _aligned(a: Claim, b: Claim) -> bool:
    """Word for word, but for one that is put in another's place."""
    first, second = _sequence(a), _sequence(b)
    if len(first) != len(second) or a.verb.passive != b.verb.passive or not same_subject(a, b):
        return False
    links = [[word.text for word in claim.rest if word.text in _LINKS] for claim in (a, b)]
    return sum(x != y for x, y in zip(first, second, strict=True)) <= 1 and links[0] == links[1]


def _is_particular(word: Word) -> bool:
    return word.kind in ("code", "number") or (word.kind != "small" and word.written.istitle())


def _directions(said: Words) -> dict[str, str]:
    words = [word for word in said if word.text not in grammar.DETERMINERS]
    return {word.key: _DIRECTIONS[link.text] for link, word in pairwise(words) if link.text in _DIRECTIONS}
