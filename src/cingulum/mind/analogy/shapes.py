"""Read an account of a problem as its shape: relations, the parts that they hold between, and what causes what."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from cingulum.cognition.cues import sentences
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.terms import terms
from cingulum.intake.claims import grammar
from cingulum.mind.analogy import relations

Link = Literal["cause", "effect", ""]

# A problem is stated at the start, and what follows is detail.
READ_CHARACTERS = 600
MOST_PARTS = 6
LEAST_RELATIONS = 2

_TOKEN = re.compile(r"[^\W_]+(?:[-_./'’][^\W_]+)*|[,;:.!?\n]")
_CAUSES = grammar.listed("because since when whenever if after as")
_EFFECTS = grammar.listed("so therefore hence thus until then leaving causing")
_JOINS = grammar.listed("and but yet while which although though whereas , ; : . ! ? \n")
_DENIALS = grammar.listed("not no never nobody without cannot unable nor")
_OPENS_NOUN = grammar.DETERMINERS | grammar.PREPOSITIONS | grammar.listed("one two some any")
_SMALL = grammar.SMALL_WORDS | FUNCTION_WORDS | frozenset(grammar.NUMBER_WORDS)
_SMALL |= grammar.listed(
    "anyone anybody someone somebody something anything ones others else soon far now ever off away"
)
_FIX = re.compile(
    r"(?:^|(?<=[.;!\n]))\s*(?:the )?(?:fix|solution|workaround|remedy|lesson|resolution)\b(?: was| is)?:?"
    r"|\b(?:(?:we|I) )?(?:fixed|solved|resolved|cured|worked a?round)(?: it| this| that)? (?:by|with)\b",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    """One relation, the word that states it, and whether its clause is a cause or an effect."""

    relation: str
    word: str
    denied: bool
    link: Link


class Part(NamedTuple):
    """A thing, with its roles: each relation of its clause, and on which side of the verb it stands."""

    name: str
    roles: frozenset[str]
    place: float


@dataclass(frozen=True, slots=True)
class Shape:
    """`skeleton` is the account with its nouns abstracted away."""

    claims: tuple[Claim, ...]
    parts: tuple[Part, ...]
    skeleton: str

    @property
    def relations(self) -> frozenset[str]:
        return frozenset(claim.relation for claim in self.claims)

    @property
    def nouns(self) -> frozenset[str]:
        return frozenset(terms(" ".join(part.name for part in self.parts)))


class _Word(NamedTuple):
    text: str
    kind: Literal["small", "noun", "predicate"]
    relations: tuple[str, ...]


def divided(title: str, body: str) -> tuple[str, str]:
    """A memory's problem and its solution. A lone sentence, as a rule often is, is both."""
    whole = f"{title}\n{body}".strip()
    if (fix := _FIX.search(whole)) and whole[: fix.start()].strip():
        return whole[: fix.start()].strip(" ,;\n"), whole[fix.start() :].strip()
    *before, last = re.split(r"(?<=[.;!?])\s+", whole if not body else title)
    return (title, body) if body else (" ".join(before) or last, last)


def is_problem(text: str) -> bool:
    """Whether it tells of trouble, with enough relations to have a shape. It is cheap enough for every message."""
    told = [each for each in sentences(text[:READ_CHARACTERS]) if not _is_request(each)]
    known, stems = relations.by_term(), terms(" ".join(told))
    stated = {name for each in (*stems, *map(" ".join, pairwise(stems))) for name in known.get(each, ())}
    return sum(map(relations.weight, stated)) >= LEAST_RELATIONS and not relations.TROUBLES.isdisjoint(stated)


def _is_request(sentence: str) -> bool:
    """A bare verb and its object: "Delete the logs" is one, and "Log files pile up" is not."""
    first, second, *_ = [*sentence.lower().split(maxsplit=2), "", ""]
    return first == "please" or (grammar.VERB_FORMS.get(first) == (first, "") and second in grammar.DETERMINERS)


def read(text: str) -> Shape:
    claims: dict[str, Claim] = {}
    parts: dict[str, Part] = {}
    skeleton: list[str] = []
    clauses = _clauses(_TOKEN.findall(text[:READ_CHARACTERS]))
    for number, (link, joint, tokens) in enumerate(clauses):
        words, denied = _tagged(tokens, joint == "and"), False
        skeleton += [joint] * bool(joint)
        for at, word in enumerate(words):
            denied |= word.text.lower() in _DENIALS or word.text.endswith(("n't", "n’t"))
            for relation in word.relations:
                claims.setdefault(relation, Claim(relation, word.text.lower(), denied, link))
            if word.kind != "noun" or word.relations:
                skeleton.append(word.text.lower())
            elif not at or words[at - 1].kind != "noun":
                skeleton.append("thing")
        for name, roles in _parts(words, link):
            known = parts.get(key := " ".join(terms(name)), Part(name, frozenset(), number / len(clauses)))
            parts[key] = known._replace(roles=known.roles | roles)
    return Shape(tuple(claims.values()), tuple(parts.values())[:MOST_PARTS], " ".join(skeleton))


def _clauses(tokens: list[str]) -> list[tuple[Link, str, list[str]]]:
    """Each with the word that opened it. An unmarked clause is the other side of its neighbour's link."""
    found: list[tuple[Link, str, list[str]]] = [("", "", [])]
    for token in tokens:
        word = token.lower()
        link: Link = "cause" if word in _CAUSES else "effect" if word in _EFFECTS else ""
        if not (link or word in _JOINS):
            found[-1][2].append(token)
        elif found[-1][2]:
            found.append((link, word, []))
        else:
            found[-1] = (link or found[-1][0], word, [])
    found = [each for each in found if each[2]]
    marks = [link for link, _, _ in found]
    for at, (link, joint, words) in enumerate(found):
        before, after = [each for each in marks[:at] if each], [each for each in marks[at:] if each]
        if not link and after:
            link = "cause" if after[0] == "effect" else "effect"
        elif not link and before:
            link = before[-1] if joint == "and" else "effect"
        found[at] = (link or ("" if len(found) == 1 else "effect" if at else "cause"), joint, words)
    return found


def _tagged(tokens: list[str], follows_and: bool) -> list[_Word]:
    known, words = relations.by_term(), list[_Word]()
    stems = [next(iter(terms(token)), "") for token in tokens]
    phrased: tuple[str, ...] = ()
    for at, token in enumerate(tokens):
        lower, before = token.lower(), tokens[at - 1].lower() if at else ""
        ends_phrase, phrased = bool(phrased), known.get(" ".join(stems[at : at + 2]), ()) if tokens[at + 1 :] else ()
        stated = () if ends_phrase else phrased or known.get(stems[at], ())
        ending = grammar.VERB_FORMS.get(lower, ("", None))[1]
        in_phrase = (before in _OPENS_NOUN and before != "to") or not (at or (stated and follows_and))
        is_verbal = ending is not None or stated or lower.endswith(("ed", "ing")) or before in grammar.AUXILIARIES
        if lower in _SMALL or lower in _DENIALS or lower.isdecimal() or lower.endswith(("n't", "n’t")):
            words.append(_Word(token, "small", stated))
        elif phrased or ends_phrase or lower.endswith("ly") or (is_verbal and not in_phrase):
            words.append(_Word(token, "predicate", stated))
        else:  # After a determiner, a word that states a relation is an adjective if a noun follows.
            is_adjective = stated and tokens[at + 1 :] and tokens[at + 1].lower() not in _SMALL
            words.append(_Word(token, "predicate" if is_adjective else "noun", stated))
    return words


def _parts(words: list[_Word], link: Link) -> list[tuple[str, frozenset[str]]]:
    stated = {relation for word in words for relation in word.relations}
    found: list[tuple[str, frozenset[str]]] = []
    side = "subject"
    for at, word in enumerate(words):
        if word.kind == "noun" and at and words[at - 1].kind == "noun":
            found[-1] = f"{found[-1][0]} {word.text}", found[-1][1]
        elif word.kind == "noun":
            found.append((word.text, frozenset({side, f"{side} {link}", *(f"{side} of {each}" for each in stated)})))
        elif (
            word.text.lower() in grammar.SUBJECT_PRONOUNS
            or (found and word.kind == "predicate")
            or word.text.lower() in grammar.AUXILIARIES
        ):
            side = "object"
    return found
