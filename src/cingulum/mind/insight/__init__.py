"""The insight faculty: when recall stalls on a question, offer the one place where its cues meet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cingulum.attention.protocol import Attending, Moment, Step
from cingulum.cognition.cues import prose
from cingulum.cognition.faculty import Bid
from cingulum.index.terms import code, terms
from cingulum.mind.insight import meeting, wording
from cingulum.mind.insight.meeting import Met
from cingulum.mind.insight.restating import restate
from cingulum.mind.insight.spreading import LINK, QUICK, Spread, Trace
from cingulum.mind.lookout import Lookout
from cingulum.records import Found, Memory
from cingulum.turn import leads

LEAST_CUES = 3
# Whatever the verdict, recall has stalled if no hit holds this share of the question's words.
COVERED = 0.5
# Three paths that each keep a sixth of their activation, and a clear lead over the next meeting point.
STRONG, LEAD = 8.5, 1.5
# In a larger brain it is worked out after the reply, and offered with the next message.
AT_ONCE_ITEMS = 5000


class InsightFaculty(Attending):
    name = meeting.NAME

    def offer(self, moment: Moment) -> Iterable[Bid]:
        notes = moment.notes(self.name)
        if earlier := notes.pop("met", None):
            yield from self._bids(Lookout(self.reach, moment.scope, patient=False), earlier, moment, late=True)
        if not (moment.cues.asks and moment.found and _has_stalled(moment.found)):
            return
        lookout = Lookout(self.reach, moment.scope, patient=False)
        if len(lookout.view.columns.rows) > AT_ONCE_ITEMS:
            notes["stalled"] = moment.number
        elif met := _strong(lookout, moment):
            yield from self._bids(lookout, met, moment, late=False)

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        notes = moment.notes(self.name)
        if notes.pop("stalled", None) == moment.number - 1 and moment.may_keep:
            notes["met"] = _strong(Lookout(self.reach, moment.scope, patient=False), moment)

    def _bids(self, lookout: Lookout, route: Sequence[int], moment: Moment, *, late: bool) -> Iterable[Bid]:
        """The memories are read now, since one may have been changed or erased in the meantime."""
        end, starts = route[0], list(zip(route[1::3], route[2::3], route[3::3], strict=True))
        read = lookout.read([end, *(start for start, _, _ in starts)])
        if end not in read or any(start not in read for start, _, _ in starts):
            return
        traces = {
            _written(read[start], cue): Trace(0, (start,), (_written(read[start], by),)) for start, cue, by in starts
        }
        found = meeting.meeting(read[end], Met(STRONG, traces), read)
        if found and found.hit and leads.key_of(found.hit) not in moment.said:
            heading = wording.LATE if late else wording.HEADING
            # An association must not pass for an answer.
            found = replace(found, hit=replace(found.hit, label="guess"))
            yield Bid(
                f"insight {read[end].id}",
                wording.brief(found),
                hope=0.7,
                heading=heading,
                fuller=wording.whole(found),
                hit=found.hit,
            )


def _has_stalled(found: Found) -> bool:
    return bool(found.hits) and (found.verdict != "answer" or max(hit.coverage for hit in found.hits) < COVERED)


def _strong(lookout: Lookout, moment: Moment) -> list[int]:
    """As numbers, which a session's notes may hold: the meeting point, then each path's memory, cue and bridge."""
    cues = meeting.loosened(lookout, restate(prose(moment.message), moment.now.date())).cues
    if len(cues) < LEAST_CUES:
        return []
    spread = Spread(lookout, cues, QUICK)
    if not (met := meeting.ranked(spread.memories)):
        return []
    (end, best), runner_up = met[0], max((each.strength for _, each in met[1:2]), default=0)
    paths = {cue: trace for cue, trace in best.traces.items() if trace.through}
    if len(paths) < LEAST_CUES or best.strength < max(STRONG, runner_up + LEAD):
        return []
    route = [end]
    for cue, trace in paths.items():
        held = terms(spread.read[trace.through[0]].text)
        cue_term = next((term for term in reversed(terms(cue)) if term in held), "")
        route += [trace.through[0], code(cue_term), code("".join(terms(trace.by[0])[:1]))]
    return route


def _written(memory: Memory, term: int) -> str:
    """The memory's own word for a term."""
    words = (word.strip(".,;:!?()\"'") for word in memory.text.split())
    return next((word for word in words if term in map(code, terms(word))), LINK)


FACULTY = InsightFaculty
