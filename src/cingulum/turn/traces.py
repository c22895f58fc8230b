"""The traces that a memory may have left in a reply, as numbers."""

import re
from collections.abc import Sequence

from cingulum.faculties.control.concepts import concepts, key_concepts
from cingulum.models.entailment import Entailer
from cingulum.records import Embedder

MOST_CHARACTERS = 20_000
LONGEST_PIECE = 240
MOST_PIECES = 10
LONGEST_MEMORY = 400

_PIECE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*(?:[-*]|\d+\.)\s)|```\w*")
_SETS_ASIDE = re.compile(
    r"""(?i)\b(?:(?:does|do|did|is|are)\s?n[o']t\s(?:\w+\s)?(?:appl|relevant|matter|related|affect|needed|the\scase)
    |irrelevant|unrelated|no\slonger|out\sof\sdate|outdated|stale|obsolete|ignor\w+|aside|disregard|overrid|despite
    |(?:al|even\s)though|normally|usually|no\sbearing|anymore|exception|regardless
    |(?:note|memory|notes)\b[^.]*\bbut)""",
    re.VERBOSE,
)


def traces(
    prompt: str, reply: str, memories: Sequence[str], embedder: Embedder, entailer: Entailer
) -> list[dict[str, float]]:
    return [
        {
            "novel": len((key_concepts(m) - concepts(prompt)) & concepts(reply))
            / (1 + len(key_concepts(m) - concepts(prompt)))
        }
        for m in memories
    ]
