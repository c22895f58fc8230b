"""Whether now is a time to speak."""

import re
from datetime import datetime, time, timedelta

from cingulum.cognition import upcoming
from cingulum.errors import InvalidInput
from cingulum.mind.intentions.entries import Intention

# After a sign of an incident, and after a reply that left work failing.
INCIDENT = timedelta(minutes=30)
MID_TASK = timedelta(minutes=10)
# A reminder for a set hour waits no longer than this for a task to end, or it would be of no use.
PATIENCE = timedelta(minutes=10)
# By then a time that was set inside quiet hours belongs to another night.
SAME_NIGHT = timedelta(hours=12)
# A promise that has not come up in this long is no longer worth asking after.
STALE = timedelta(days=30)
# Far longer than choosing a prompt takes. A hold that was never used, as after a crash, then ends.
HOLD = timedelta(seconds=30)

_INCIDENT = (
    r"\b(?:(?:prod(?:uction)?|site|server|service|api|app|database|db|checkout|everything)"
    r"(?: is| went|'s| just went| are)"
    r" (?:down|on fire|broken|failing)|outage|sev ?[-]?[012]|p0|emergency|urgent(?:ly)?|data loss|been hacked"
    r"|(?:active|live|ongoing|an|the) incident(?! report| review)|(?:customers|users) (?:can'?t|cannot))\b"
)
READ_CHARACTERS = 600


def is_incident(message: str) -> bool:
    return bool(re.search(_INCIDENT, message[:READ_CHARACTERS].lower().replace("’", "'")))


def is_quiet(at: datetime, hours: str) -> bool:
    if not hours:
        return False
    try:
        start, end = (time.fromisoformat(each.strip().zfill(5 if ":" in each else 2)) for each in hours.split("-"))
    except ValueError as error:
        raise InvalidInput(f'intentions.quiet must be like "22:00-07:00", or empty; not {hours!r}') from error
    now = upcoming.wall(at).time()
    return start <= now < end if start <= end else not end <= now < start


def lateness(intention: Intention, now: datetime) -> timedelta | None:
    """None until it is due."""
    late = now - upcoming.instant(intention.due) if intention.due else None
    return late if late is not None and late >= timedelta() else None


def may_raise(intention: Intention, now: datetime, quiet: str, *, mid_task: bool) -> bool:
    if (late := lateness(intention, now)) is None or (intention.is_inferred and late > STALE):
        return False
    is_set = intention.timed and not intention.is_inferred
    if mid_task and not (is_set and late >= PATIENCE):
        return False
    return not is_quiet(now, quiet) or (is_set and late < SAME_NIGHT and is_quiet(now - late, quiet))
