"""Offer what the user has said of themselves when it bears on a message, and note what they say."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from cingulum.attention.protocol import Attending, Moment, Sleep
from cingulum.attention.reach import Reach
from cingulum.cognition.faculty import Bid
from cingulum.display import text
from cingulum.intake.redaction import redact
from cingulum.intake.screening import screen
from cingulum.mind import own_words
from cingulum.mind.user_model import statements, traits
from cingulum.mind.user_model.relevance import leaves_a_choice
from cingulum.mind.user_model.traits import Upheld
from cingulum.mind.user_model.user import HEADING, NAME, Picture, trait_of
from cingulum.records import Hit, Memory, SessionOutcome
from cingulum.turn import leads

STRAINED = "The user's last few messages sound upset [guess, from their tone]."
MOST_OFFERED = 3
# For this many messages, the model still has a statement in plain view.
IN_VIEW = 4
# The head that reads tone is often wrong about one message, so it takes a run of clear readings.
UPSET_VALENCE, UPSET_INTENSITY, UPSET_RUN = -0.6, 0.6, 2
# Reading on after a session is bounded, since the process may be about to end.
BATCHES_AFTER_A_SESSION = 50


class UserModelFaculty(Attending):
    name = NAME

    def __init__(self, reach: Reach) -> None:
        super().__init__(reach)
        self._picture = reach.part(Picture)

    def offer(self, moment: Moment) -> Iterator[Bid]:
        if moment.cues.trivial or not moment.message.strip():
            self._take_back(moment)
            return
        self._picture.read_latest()
        if moment.may_keep:
            self._take_back(moment)
            self._listen(moment)
            yield from self._strain(moment)
        if not (gallery := self._picture.gallery()).traits:
            return
        in_view = {id for id, number in moment.notes(NAME).get("heard", {}).items() if moment.number - number < IN_VIEW}
        found = self._picture.bearing_on(
            moment.message, moment.vector, moment.scope, is_open=leaves_a_choice(moment.message)
        )
        for upheld, lead in islice(found, MOST_OFFERED):
            if upheld.noted.id not in in_view and upheld.noted.text not in moment.message:
                yield from self._bid(upheld, min(0.8, 0.5 + lead), moment)
        for mood in gallery.moods[-MOST_OFFERED:]:
            if mood.session != moment.session and (felt := self._picture.seen(gallery, mood, moment.scope, moment.now)):
                yield from self._bid(felt, 0.4, moment)

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        left = iter(range(BATCHES_AFTER_A_SESSION))
        self._picture.read_all(lambda: next(left, None) is not None)

    def sleep(self, night: Sleep) -> Iterable[str]:
        if night.dry_run:
            new = self._picture.unread(lambda: night.left() > 0)
        else:
            new = self._picture.read_all(lambda: night.left() > 0)
        return [f"Noted {text.plural(new, 'thing')} that the user said of themselves."] if new else []

    def _listen(self, moment: Moment) -> None:
        notes = moment.notes(NAME)
        if moment.is_playing or not statements.in_message(moment.message):
            return
        said = statements.in_message(redact(moment.message).text)
        drafts = [traits.noted(each, moment.now, moment.scope, moment.session) for each in said]
        self._picture.traits.add(drafts)
        recent = {id: number for id, number in notes.get("heard", {}).items() if moment.number - number < IN_VIEW}
        notes["heard"] = recent | {each.id: moment.number for each in drafts}

    def _take_back(self, moment: Moment) -> None:
        """A "just kidding" drops what the message before it said."""
        last = [id for id, number in moment.notes(NAME).get("heard", {}).items() if number == moment.number - 1]
        ledger = self._picture.traits.ledger
        for trait in (each for id in last for each in ledger.find(id=id)):
            if own_words.stated(trait.text) and not own_words.stated(trait.text, moment.message):
                ledger.put(replace(trait, state=traits.TAKEN_BACK))

    def _strain(self, moment: Moment) -> Iterator[Bid]:
        desk, notes = self.reach.desk, moment.notes(NAME)
        if desk.embedder is None or moment.vector is None:
            return
        tones = desk.faculties.feel(moment.vector[None], desk.embedder.name) or ()
        is_upset = any(each.valence <= UPSET_VALENCE and each.intensity >= UPSET_INTENSITY for each in tones)
        notes["upset"] = notes.get("upset", 0) + 1 if is_upset else 0
        if notes["upset"] >= UPSET_RUN:
            yield Bid("user upset", STRAINED, doubt=0.5, heading=HEADING)

    def _bid(self, upheld: Upheld, hope: float, moment: Moment) -> Iterator[Bid]:
        trait, item = trait_of(upheld), upheld.item
        if screen(trait.text):
            return
        if item is None:
            line = f"{text.short(trait.id)} [{trait.label}, {text.day(trait.at)}] user: {trait.text}"
            yield Bid(trait.id, line, hope, heading=HEADING)
            return
        hit = Hit(
            id=item.id,
            text=item.text,
            excerpt=trait.text,
            label=trait.label,
            at=item.at,
            scope=item.scope,
            score=hope,
            why={NAME: hope},
        )
        if not isinstance(item, Memory):
            hit = replace(hit, text=trait.text, session=item.session, speaker=item.speaker)
            yield Bid(trait.id, text.hit(hit), hope, heading=HEADING, hit=hit)
        elif self.reach.desk.settings.perceive.memories:
            # Under the key that recall gives it, a memory is shown once, whoever bids.
            recalled = next((each for each in moment.found.hits if each.id == item.id), None) if moment.found else None
            if recalled and leads.bearing(recalled) >= leads.BEARS_ON:
                bid = leads.memory_bid(recalled)
            else:
                bid = leads.memory_bid(replace(hit, kind=item.kind, excerpt=item.title), HEADING)
            yield bid._replace(hope=max(hope, bid.hope))
