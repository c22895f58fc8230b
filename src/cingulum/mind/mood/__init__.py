"""The mood of the affect faculty: read each exchange's tone, and keep a fading sense of how things are going."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from cingulum.attention.protocol import Attending, Moment, Step
from cingulum.cognition.cues import prose
from cingulum.cognition.faculty import Bid
from cingulum.cognition.mood import MARKED
from cingulum.display.text import day
from cingulum.errors import ModelUnavailable
from cingulum.mind.mood.feelings import Feelings, word_for
from cingulum.models.head import EMBEDDER
from cingulum.records import SessionOutcome
from cingulum.reports import Tone
from cingulum.store import memories, needs
from cingulum.store.rows import to_trace

# A text's tone is set by its opening, and the head was fitted on texts of about this length.
READ_CHARACTERS = 160
# What the strongest mood adds to the intensity of a session's events, which then fade 1.8 times more slowly.
DEEPENING = 0.15
RECENT = timedelta(days=2)


class MoodFaculty(Attending):
    name = "affect"

    def offer(self, moment: Moment) -> Iterator[Bid]:
        felt = self.reach.desk.faculties.temper.felt(moment.now)
        if abs(felt) >= MARKED and not moment.cues.trivial:
            word, went = word_for(felt), "well" if felt > 0 else "badly"
            line = f"Mood [the brain's own, {day(moment.now)}]: {word}, as recent goals and sessions have gone {went}."
            yield Bid(f"mood {word}", line, news=0.4 * abs(felt), doubt=0.5 * max(0.0, -felt))

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        texts = [prose(each)[:READ_CHARACTERS] for each in (moment.message, reply)]
        if tones := self._tones([each for each in texts if each]):
            notes = moment.notes(self.name)
            is_new, notes["heard"] = notes.get("heard") != moment.number, moment.number
            message, own = (tones.get(each) for each in texts)
            self.reach.part(Feelings).hear(message, own, moment.now, may_keep=moment.may_keep, is_new=is_new)

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        if not moment.may_keep:
            return
        notes = moment.notes(self.name)
        if notes.get("outcome") != outcome:  # A session that is taken up again ends more than once.
            self.reach.part(Feelings).stir(outcome)
        notes["outcome"] = outcome
        if felt := self.reach.desk.faculties.temper.felt(moment.now):
            notes["deepened"] = self._deepen(moment, abs(felt), notes.get("deepened", 0))

    def _tones(self, texts: Sequence[str]) -> dict[str, Tone]:
        desk = self.reach.desk
        if not (texts and desk.embedder and desk.embedder.name == EMBEDDER):
            return {}
        try:
            return dict(zip(texts, desk.faculties.feel(desk.embedder.embed(texts), EMBEDDER) or (), strict=False))
        except ModelUnavailable:  # Recall says that the model is away.
            return {}

    def _deepen(self, moment: Moment, strength: float, after: int) -> int:
        """Gives the last ordinal that it has done."""
        desk = self.reach.desk
        with desk.writing(desk.operation("feel", deliberate=False)) as write:
            rows = needs.events_of(write, moment.session, moment.now - RECENT, after)
            for row in rows:
                trace = to_trace(row)._replace(intensity=min(1.0, row.intensity + DEEPENING * strength))
                memories.set_trace(write, row.ordinal, trace, undoable=False)
        return max((int(row.ordinal) for row in rows), default=after)


FACULTY = MoodFaculty
