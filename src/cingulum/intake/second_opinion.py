"""Ask the entailment model about the few neighbours that rules cannot judge."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from statistics import median

from cingulum.cognition.entities import entities, identifiers
from cingulum.errors import ModelUnavailable
from cingulum.intake import claims
from cingulum.intake.neighbours import Near, may_change
from cingulum.models.entailment import Entailer
from cingulum.records import Memory

# A refusal keeps nothing of the new wording, so it asks for more likeness than a merge in sleep, which can be undone.
REFUSING_COSINE = 0.82
MOST_ASKED = 2
NEWS_COSINE, CONTRADICTED = 0.5, 0.9
# Fewer neighbours than this cannot be a flood, and are not worth the model's time.
FLOOD_SUSPECTS, FLOOD_COSINE, FLOOD_ENTAILED = 3, 0.75, 0.9
FLOOD_WITHIN = timedelta(days=1)


def with_rewordings(
    memory: Memory, near: Sequence[Near], distinct: Collection[str | None], entailer: Entailer
) -> list[Near]:
    """The neighbours again, with "same" for those that the model finds to be. Without it, sleep merges them later."""
    asked = [
        each
        for each in near
        if (each.cosine or 0) >= REFUSING_COSINE and each.relation != "replaces" and each.memory.id not in distinct
        if each.memory.scope == memory.scope and memory.body in ("", each.memory.body)
        if claims.could_be_paraphrases(memory.title, each.memory.title)
        and not claims.swaps_one_thing(memory.title, each.memory.title)
    ][:MOST_ASKED]
    if not asked or any(each.relation == "same" for each in near):
        return list(near)
    try:
        verdicts = claims.paraphrases([(memory.title, each.memory.title) for each in asked], entailer.entails)
    except ModelUnavailable:
        return list(near)
    same = {each.ordinal for each, verdict in zip(asked, verdicts, strict=True) if verdict}
    return [each._replace(relation="same") if each.ordinal in same else each for each in near]


def with_news(memory: Memory, near: Sequence[Near], entailer: Entailer) -> list[Near]:
    """The neighbours again, with "may_replace" for a state that a report of something past contradicts."""
    if any(each.relation != "unrelated" for each in near[:1]):
        return list(near)
    pairs = {
        each.ordinal: (older.title, newer.title)
        for each in near[:MOST_ASKED]
        for older, newer in [(memory, each.memory) if each.is_later else (each.memory, memory)]
        if each.relation == "unrelated" and (each.cosine or 0) >= NEWS_COSINE and may_change(older, newer)
        if claims.may_be_news(older.title, newer.title)
    }
    try:
        news = {
            at for at, pair in pairs.items() if max(entailer.contradicts([pair, (pair[1], pair[0])])) >= CONTRADICTED
        }
    except ModelUnavailable:
        return list(near)
    return [each._replace(relation="may_replace") if each.ordinal in news else each for each in near]


def rewordings(memory: Memory, near: Sequence[Near], entailer: Entailer) -> int:
    """How many memories of the past day say what this one does. Facts of one pattern look alike too, and count 0."""
    suspects = [
        each.memory.title
        for each in near
        if (each.cosine or 0) >= FLOOD_COSINE and abs(memory.written_at - each.memory.written_at) < FLOOD_WITHIN
        if each.relation != "replaces" and _particulars(each.memory.title) == _particulars(memory.title)
        if not memory.body or not each.memory.body or memory.body == each.memory.body
    ]
    if len(suspects) < FLOOD_SUSPECTS or any(each.relation == "same" for each in near):
        return 0
    try:
        chances = entailer.entails([(memory.title, each) for each in suspects[:FLOOD_SUSPECTS]])
    except ModelUnavailable:
        return sum(
            claims.could_be_paraphrases(memory.title, each) and not claims.swaps_one_thing(memory.title, each)
            for each in suspects
        )
    return len(suspects) * (median(chances) >= FLOOD_ENTAILED)


def _particulars(title: str) -> set[str]:
    numbered = [word.strip(".,;:()") for word in title.split() if any(map(str.isdigit, word))]
    return {*entities(title, opening_words=False), *identifiers(title), *numbered}
