"""Whether a claim follows from what it was drawn from."""

from collections.abc import Sequence

from cingulum.cognition.entities import entities
from cingulum.display.text import day
from cingulum.index.terms import terms
from cingulum.models.entailment import Entailer
from cingulum.records import Hit
from cingulum.research.wording import telling

# The model is shy of a claim that joins two sources, and gives a false one next to nothing.
ENTAILED = 0.25
# The entailment model reads 512 tokens, and the claim must fit in too.
PREMISE_CHARACTERS = 1500


def premise(sources: Sequence[Hit]) -> str:
    room = PREMISE_CHARACTERS // max(1, len(sources))
    return " ".join(_stated(hit, room) for hit in sources)


def follows(claim: str, sources: Sequence[Hit], entailer: Entailer) -> bool:
    """A small model lets a changed name or number pass, so those must stand in the sources or their dates."""
    held = {
        term
        for hit in sources
        for term in terms(f"{hit.speaker or ''} {hit.text} {day(hit.at)} {hit.at:%B} {hit.at.day}")
    }
    numbers = {term for term in terms(claim) if term[0].isdigit()}
    if not sources or not numbers | telling(" ".join(entities(claim, opening_words=False))) <= held:
        return False
    return entailer.entails([(premise(sources), claim)])[0] >= ENTAILED


def _stated(hit: Hit, room: int) -> str:
    text = " ".join((hit.excerpt or hit.text)[:room].split())
    text += "" if text.endswith((".", "!", "?")) else "."
    return f'{hit.speaker} said: "{text}"' if hit.speaker else text
