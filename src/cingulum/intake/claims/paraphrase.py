"""Paraphrases that rules cannot be sure of. An entailment model judges them, behind guards for what it overlooks."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from cingulum.intake.claims import grammar
from cingulum.intake.claims.frames import outline, same_subject, same_verb
from cingulum.intake.claims.meanings import HOLDING, stems
from cingulum.intake.claims.reading import Claim, read
from cingulum.intake.claims.sameness import same
from cingulum.intake.claims.words import VALUES, Word, key_of, keys

# Paraphrases are seldom further apart than this under the default embedder.
MERGE_COSINE = 0.7
# Needed in each direction. The model is near 1 on plain paraphrases.
ENTAILED = 0.8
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
_DIRECTIONS = {"from": "from", "to": "to", "into": "to"}


def paraphrases(
    pairs: Sequence[tuple[str, str]], entails: Callable[[Sequence[tuple[str, str]]], list[float]]
) -> list[bool]:
    """Whether each pair states one fact. `entails` gives the probability that a premise entails a hypothesis."""
    verdicts = [same(read(a), read(b)) for a, b in pairs]
    doubtful = [at for at, pair in enumerate(pairs) if not verdicts[at] and could_be_paraphrases(*pair)]
    for direction in (1, -1):
        if doubtful:
            scores = entails(
                [(pairs[at][0], pairs[at][1]) if direction > 0 else (pairs[at][1], pairs[at][0]) for at in doubtful]
            )
            doubtful = [at for at, score in zip(doubtful, scores, strict=True) if score >= ENTAILED]
    for at in doubtful:
        verdicts[at] = True
    return verdicts


def could_be_paraphrases(a: str, b: str) -> bool:
    first, second = read(a), read(b)
    if same(first, second):
        return True
    # The model reads English only, and a sentence with no verb found may not be English.
    if not (first.verb.base and second.verb.base) or _manner(first) != _manner(second):
        return False
    if _differ_in_detail(first, second):
        return False
    return (
        _moods_agree(first, second) and _keeps(first, second) and _keeps(second, first) and _roles_agree(first, second)
    )


def _manner(claim: Claim) -> tuple[object, ...]:
    denials = claim.verb.negated + sum(word.text in grammar.NEGATIONS for word in claim.words)
    limits = {word.text for word in claim.written} & _LIMITING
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
    first, second = _directions(a), _directions(b)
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


def _directions(claim: Claim) -> dict[str, str]:
    words = [word for word in claim.words if word.text not in grammar.DETERMINERS]
    return {word.key: _DIRECTIONS[link.text] for link, word in pairwise(words) if link.text in _DIRECTIONS}
