"""Put what research concluded back into memory, as machine-written."""

import hashlib
import re
from collections.abc import Sequence
from itertools import islice

from cingulum.brain import Brain
from cingulum.chat.citations import Cited, claims
from cingulum.cognition import scopes
from cingulum.cognition.english import BASE_FORMS, FUNCTION_WORDS
from cingulum.intake.screening import screen
from cingulum.models.entailment import Entailer
from cingulum.records import Hit, Link, Saved
from cingulum.research import support
from cingulum.research.library import FINDING
from cingulum.research.listing import said
from cingulum.research.wording import telling

MOST_KEPT, MOST_TRIED = 3, 8
FEWEST_TERMS, LONGEST = 3, 300

# It leans on the sentence before, is the assistant's talk of itself, or is no statement.
_NO_FINDING = re.compile(
    r"^(?i:he|she|it|its|they|his|her|their|this|that|these|those|there|both|but|however|also|then|so|yes|no)\b"
    r"|\b(?:I|[Mm]y|[Ww]e|[Mm]aybe|[Pp]erhaps|[Pp]robably|might|seems?)\b|[?:]$|\|"
)
_YOU = re.compile(r"\byou(?:(rs?)|['’](re|ve|ll|d)|( \w+))?\b", re.IGNORECASE)
_CONTRACTED = {"re": "is", "ve": "has", "ll": "will", "d": "would"}
_THIRD_PERSON = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_UNCHANGING = FUNCTION_WORDS | BASE_FORMS.keys() | {"left", "saw", "put", "set", "read", "now", "still", "never"}


def keep(brain: Brain, question: str, cited: Cited, session: str | None) -> list[Saved]:
    """Store the few cited sentences that follow from their sources and say more than any one memory among them.

    Raises ModelUnavailable, having stored nothing, if the entailment model cannot check them.
    """
    entailer, asked = Entailer(brain.settings.sleep.entailer), telling(question)
    offered = {_of_the_user(claim): sources for claim, sources in claims(cited) if _may_be_kept(claim, sources)}
    tried = sorted(offered, key=lambda claim: -len(asked & telling(claim)))[:MOST_TRIED]
    sound = (each for each in tried if _adds_to(each, offered[each], entailer))
    return [_stored(brain, claim, offered[claim], session) for claim in list(islice(sound, MOST_KEPT))]


def _may_be_kept(claim: str, sources: Sequence[Hit]) -> bool:
    if not sources or len(claim) > LONGEST or len(telling(claim)) < FEWEST_TERMS or _NO_FINDING.search(claim):
        return False
    if any(hit.speaker == "assistant" for hit in sources):  # What it once made up would become a memory.
        return False
    seen = scopes.lineage(_scope(sources))
    return all(hit.scope in seen and not (hit.outdated or hit.newer or screen(said(hit))) for hit in sources)


def _adds_to(claim: str, sources: Sequence[Hit], entailer: Entailer) -> bool:
    memories = [hit for hit in sources if hit.kind]
    if len(sources) == len(memories) == 1 or any(telling(claim) <= telling(hit.text) for hit in memories):
        return False
    return support.follows(claim, sources, entailer) and not any(
        support.follows(claim, [hit], entailer) for hit in memories
    )


def _stored(brain: Brain, claim: str, sources: Sequence[Hit], session: str | None) -> Saved:
    """It is dated by its oldest source and linked to the memories among them, so it replaces none and nothing newer."""
    ids = sorted(hit.id for hit in sources)
    return brain.remember(
        claim,
        kind="fact" if all(hit.kind != "status" for hit in sources) else "status",
        scope=_scope(sources),
        at=min(hit.at for hit in sources),
        links=[Link("related", hit.id) for hit in sources if hit.kind],
        origin="extractor",
        session=session,
        sources=ids,
        key=FINDING + hashlib.sha256(" ".join([*ids, *sorted(telling(claim))]).encode()).hexdigest()[:32],
    )


def _scope(sources: Sequence[Hit]) -> str:
    """The narrowest, so that nobody reads a finding who may not read its sources."""
    return max((hit.scope for hit in sources), key=len)


def _of_the_user(claim: str) -> str:
    """To whoever reads a memory, "you" is the reader."""

    def third_person(match: re.Match[str]) -> str:
        who = "The user" if match.start() == 0 else "the user"
        if match[1] or match[2]:
            return f"{who}'s" if match[1] else f"{who} {_CONTRACTED[match[2].lower()]}"
        verb = (match[3] or "").strip()
        if match.start() == 0 and verb and verb not in _UNCHANGING and not verb.endswith(("ed", "ly", "s")):
            verb = (
                _THIRD_PERSON.get(verb) or re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([cs]h|x)$", r"\1e", verb)) + "s"
            )
        return f"{who} {_THIRD_PERSON.get(verb, verb)}".rstrip()

    return _YOU.sub(third_person, claim)
