"""What one short English statement means for another: the same fact, a change of mind, or neither. Rules only."""

from cingulum.intake.claims.paraphrase import MERGE_COSINE, could_be_paraphrases, paraphrases, swaps_one_thing
from cingulum.intake.claims.relation import Relation, compare, may_be_news
from cingulum.intake.claims.stale import StaleValue, stale_value

__all__ = [
    "MERGE_COSINE",
    "Relation",
    "StaleValue",
    "compare",
    "could_be_paraphrases",
    "may_be_news",
    "paraphrases",
    "stale_value",
    "swaps_one_thing",
]
