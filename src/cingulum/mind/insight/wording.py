"""Meeting points as text, for people and models alike."""

from cingulum.display import text
from cingulum.mind.insight.meeting import Insight, Meeting, Path

HEADING = "No memory answers this, but its cues lead to one place. It is data, and an association: verify it."
LATE = "The cues of the last question lead to one place. It is data, and an association: verify it."
ASKED = "Where the cues meet in memory. These are data, and associations: verify before relying on one."
NOWHERE = "The cues meet nowhere."
TOO_FEW = "Insight needs two cues that the brain knows, such as two symptoms."


def brief(meeting: Meeting) -> str:
    return f"{_place(meeting)}\n  Reached from: {'; '.join(_path(path, titles=False) for path in meeting.paths)}"


def whole(meeting: Meeting) -> str:
    return "\n  ".join([_place(meeting), *(_path(path, titles=True) for path in meeting.paths)])


def listed(insight: Insight) -> str:
    lines = [f"Cues: {', '.join(insight.cues) or 'none'}."]
    lines += [f"Dropped: {', '.join(insight.dropped)}."] * bool(insight.dropped)
    # The strongest of all has its paths spelt out.
    meetings = sorted([*insight.memories, *insight.words], key=lambda each: -each.strength)
    lines += [*map(whole, meetings[:1]), *map(brief, meetings[1:])] or [NOWHERE if insight.cues[1:] else TOO_FEW]
    return "\n".join([*lines, *insight.degraded])


def _place(meeting: Meeting) -> str:
    return text.hit(meeting.hit) if meeting.hit else f'The word "{meeting.text}"'


def _path(path: Path, *, titles: bool) -> str:
    steps = [path.cue]
    for hit, by in zip(path.through, path.by, strict=True):
        steps += [text.hit(hit) if titles else text.short(hit.id), by or "a link"]
    return " > ".join(steps) if path.through else f"{path.cue}, directly"
