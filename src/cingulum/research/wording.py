"""Sub-questions and follow-ups from the form of a question and its evidence, with no language model."""

import re
from collections.abc import Collection, Sequence

from cingulum.cognition.entities import NAME, entities, identifiers
from cingulum.index.terms import terms
from cingulum.recall.query import FUNCTION_TERMS
from cingulum.records import Hit
from cingulum.research.listing import said

# Bridges start from this many of the best hits, and cross over this many names from each.
ANCHORS, BRIDGE_NAMES = 3, 4
# A lead-in such as "please research" adds this many words to a question, and no evidence.
LEAD_IN_TERMS = 2

_ASKS = "what|which|who|whom|whose|when|where|why|how"
_CLAUSE_END = re.compile(
    rf"(?<=[?？;；])\s*|\n+|,? (?:and|but|or) (?=(?:{_ASKS}|whether)\b)|, (?=(?:what|why|how)\b)"
    r"|, (?:and|but) (?=(?:is|are|was|were|do|does|did|has|have|can|will|should)\b)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their|there|that|then)\b", re.IGNORECASE)
_JOINT = r",? (?:and|or|versus|vs\.?) "
_SEVERAL_NAMES = re.compile(rf"(?:both |between )?((?:{NAME.pattern}, )*{NAME.pattern}{_JOINT}{NAME.pattern})")
_WORD = re.compile(r"[^\W_][\w-]*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n")


def telling(text: str) -> set[str]:
    return set(terms(text)) - FUNCTION_TERMS


def parts(question: str) -> list[str]:
    """Each clause that asks something, once for each of the names that it joins."""
    clauses = [each.strip(" ,;") for each in _CLAUSE_END.split(question) if each.strip(" ,;")]
    found = []
    for number, clause in enumerate(clauses):
        if number and (_POINTS_BACK.search(clause) or not telling(clause)):
            clause = " ".join([clause, *(_names(clauses[0]) or _words(clauses[0]))])
        several = _SEVERAL_NAMES.search(clause)
        names = re.split(f"{_JOINT}|, ", several[1]) if several else []
        found += [clause[: several.start()] + name + clause[several.end() :] for name in names] if several else [clause]
    return [each for each in found if telling(each)]


def absent_names(question: str, evidence: Sequence[Hit]) -> list[str]:
    """The names in the question that none of the evidence holds."""
    held = {term for hit in evidence for term in _terms_of(hit)}
    return [name for name in _names(question) if not telling(name) & held]


def covers(evidence: Sequence[Hit], question: str) -> bool:
    return telling(question) <= {term for hit in evidence for term in _terms_of(hit)}


def bridges(question: str, evidence: Sequence[Hit], speakers: Collection[str]) -> list[tuple[Hit, str]]:
    """For each good hit that holds only part of the question: the rest of the question, about what that hit names.

    "Where does my sister work?" and "My sister is Ines" give "Ines work".
    """
    asked, found = telling(question), []
    known = asked | telling(" ".join(speakers))
    for hit in evidence[:ANCHORS]:
        held = _terms_of(hit)
        lacking = [word for word in _words(question) if not telling(word) <= held]
        if not lacking or not asked & telling(hit.text):
            continue
        sentences = sorted(_SENTENCE_END.split(hit.excerpt), key=lambda each: -len(asked & telling(each)))
        names = [name for each in sentences for name in _names(each, opening=bool(hit.kind)) if telling(name) - known]
        if names:
            found.append((hit, " ".join([*list(dict.fromkeys(names))[:BRIDGE_NAMES], *lacking])))
    return found


def echoes(hit: Hit, question: str, session: str | None) -> bool:
    """A turn that only asks the question. In another session it must add nothing to it."""
    if hit.session is None:
        return False
    asks, added = hit.text.rstrip().endswith(("?", "？")), telling(hit.text) - telling(question)
    if hit.session != session:
        return asks and not added
    return len(added) <= LEAD_IN_TERMS and (asks or " ".join(terms(question)) in " ".join(terms(hit.text)))


def _terms_of(hit: Hit) -> set[str]:
    return set(terms(said(hit)))


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in _WORD.findall(text) if telling(word)))


def _names(text: str, *, opening: bool = False) -> list[str]:
    """As they are written, since recall knows a name by its capital."""
    named = set(entities(text, opening_words=opening))
    phrases = [" ".join(_words(match[0])) for match in NAME.finditer(text)]
    return [*(each for each in phrases if each.lower().replace("-", " ") in named), *identifiers(text)]
