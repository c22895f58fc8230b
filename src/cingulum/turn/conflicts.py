"""The rules, decisions and scars that a reply or an action goes against."""

from collections.abc import Sequence

from cingulum.attention.reach import Search
from cingulum.cognition.cues import prose
from cingulum.faculties.control import cue
from cingulum.index.sight import Sight
from cingulum.intake.desk import Desk
from cingulum.records import Hit
from cingulum.turn.leads import CANDIDATES

MOST = 2


def of(
    desk: Desk, search: Search, text: str, scope: str, *, is_action: bool
) -> tuple[list[tuple[Hit, str]], Sequence[str]]:
    """Each with the words that go against it, and what the search had to do without."""
    query = (cue(text) if is_action else prose(text) or text).strip()
    if not (query and desk.faculties.is_on("control")):
        return [], ()
    found = search(query, Sight(scope, "memories", kinds=("rule", "decision", "scar")), CANDIDATES, "fast")
    standing = [hit for hit in found.hits if not (hit.outdated or hit.newer)]
    return desk.faculties.conflicts(text, is_action, standing)[:MOST], found.degraded
