"""Whether episodes bear out a summary of them. Each is asked alone, so that one cannot speak for all."""

import re
from collections.abc import Sequence

from cingulum.extraction.grounds import ENTAILED, content, particulars, share
from cingulum.intake.second_opinion import CONTRADICTED
from cingulum.models.entailment import Entailer

# The share of a summary's words that an episode must hold. The entailment model passes too much below it.
SHARED = 0.5
# No number of episodes shows these, so a summary may have one only if the episodes say it themselves.
_QUANTIFIERS = tuple(
    re.compile(rf"\b(?:{each})\b", re.IGNORECASE)
    for each in (
        r"always|every\w*|each|all|whenever|invariably|constantly|daily|weekly",
        r"never|nobody|no one|none|nothing",
        r"only|solely|exclusively",
        r"most|mostly|usually|mainly|generally|typically|normally|majority",
        r"rarely|seldom|hardly",
    )
)
_CAUSE = re.compile(r"\b(?:because|due to|caus\w+|owing to|since|so|as a result|leads? to|led to)\b", re.IGNORECASE)
# That it recurs is shown by counting, and no single episode says so.
_RECURS = re.compile(
    r"\b(?:repeatedly|often|frequently|regularly|sometimes|again(?: and again)?|more than once"
    r"|(?:on )?(?:several|multiple|many) (?:times|occasions|days))\b,?",
    re.IGNORECASE,
)


def bare(summary: str) -> str:
    """What each single episode must bear out."""
    summary = re.sub(r"\b(?:keeps|kept) (?=\w+ing\b)", "was ", summary)
    return " ".join(_RECURS.sub("", summary).split()).replace(" .", ".").rstrip(".")


def adds_nothing(claim: str, text: str) -> bool:
    """No name, number, quantifier or cause of its own. The entailment model lets these pass."""
    marks = (*_QUANTIFIERS, _CAUSE)
    return particulars(claim) <= content(text) and all(each.search(text) for each in marks if each.search(claim))


def bearing_out(summary: str, episodes: Sequence[str], least: int, entailer: Entailer) -> list[int]:
    """The places of the episodes that it follows from, or none if they are fewer than `least`."""
    claim = bare(summary)
    asked = [at for at, each in enumerate(episodes) if share(claim, each) >= SHARED and adds_nothing(claim, each)]
    if len(asked) < least:
        return []
    chances = entailer.entails([(_sentence(episodes[at]), _sentence(claim)) for at in asked])
    found = [at for at, chance in zip(asked, chances, strict=True) if chance >= ENTAILED]
    return found if len(found) >= least else []


def against(belief: str, episodes: Sequence[str], entailer: Entailer) -> list[int]:
    """The places of those that contradict it, newest first, as far back as the last that bears it out."""
    pairs = [(_sentence(each), _sentence(belief)) for each in episodes]
    found = [at for at, chance in enumerate(entailer.contradicts(pairs)) if chance >= CONTRADICTED]
    if not found:
        return []
    agreeing = (at for at, chance in enumerate(entailer.entails(pairs[: found[-1]])) if chance >= ENTAILED)
    last = next(agreeing, len(pairs))
    return [at for at in found if at < last]


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.!')}."
