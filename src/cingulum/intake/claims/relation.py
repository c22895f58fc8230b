"""The verdict on a pair, from the most certain to the least."""

from cingulum.intake.claims import Relation
from cingulum.intake.claims.reading import read
from cingulum.intake.claims.replacement import replaces
from cingulum.intake.claims.sameness import same
from cingulum.intake.claims.suspicion import may_replace, reports_on


def compare(older: str, newer: str, cosine: float | None) -> Relation:
    """`cosine` is the default embedder's, or None. It sways only "may_replace": the certain verdicts rest on words."""
    old, new = read(older), read(newer)
    if same(old, new):
        return "same"
    if replaces(old, new):
        return "replaces"
    return "may_replace" if may_replace(old, new, cosine) else "unrelated"


def may_be_news(older: str, newer: str) -> bool:
    """Whether a pair that `compare` finds unrelated is worth asking the entailment model about."""
    return reports_on(read(older), read(newer))


def is_heading(title: str) -> bool:
    claim = read(title)
    capitalised = all(word.written[:1].isupper() for word in claim.written if word.kind in ("plain", "name"))
    return ":" not in title and (capitalised or not claim.verb.base)
