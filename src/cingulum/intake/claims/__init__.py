"""What one short English statement means for another: the same fact, a change of mind, or neither. Rules only."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from cingulum.intake.claims.paraphrase import MERGE_COSINE, could_be_paraphrases, paraphrases, swaps_one_thing
    from cingulum.intake.claims.relation import compare, is_heading, may_be_news
    from cingulum.intake.claims.stale import StaleValue, stale_value

Relation = Literal["same", "replaces", "may_replace", "unrelated"]

__all__ = [
    "MERGE_COSINE",
    "Relation",
    "StaleValue",
    "compare",
    "could_be_paraphrases",
    "is_heading",
    "may_be_news",
    "paraphrases",
    "stale_value",
    "swaps_one_thing",
]
_HOMES = dict.fromkeys(("compare", "is_heading", "may_be_news"), "relation") | dict.fromkeys(
    ("StaleValue", "stale_value"), "stale"
)


def __getattr__(name: str) -> Any:
    # Deferred, since the word lists take a while to load and a recall needs none of them.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"{__name__}.{_HOMES.get(name, 'paraphrase')}"), name))
