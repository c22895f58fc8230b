"""The skills faculty: offers the skills that have earned their place, and lets those that are not used fade."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from cingulum.attention.protocol import Attending, Moment, Sleep, Step
from cingulum.cognition.faculty import Bid
from cingulum.mind.skills import bundle, document, matching, wording
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.matching import Match
from cingulum.mind.skills.records import Skill
from cingulum.records import SessionOutcome

if TYPE_CHECKING:
    from cingulum.mind.skills.learning import Learning

# A longer body would never fit beside the memories.
BODY_CHARACTERS = 1500


class SkillsFaculty(Attending):
    name = "skills"

    @property
    def _catalogue(self) -> Catalogue:
        return self.reach.part(Catalogue)

    @property
    def _learning(self) -> "Learning":
        from cingulum.mind.skills.learning import Learning

        return self.reach.part(Learning)

    def offer(self, moment: Moment) -> Iterable[Bid]:
        if moment.opening:
            self._catalogue.keeping.refresh()
        if not (skills := self._earned(moment)):
            return ()
        wanted = moment.notes(self.name).pop("wanted", ())
        found = [Match(each, 1.0, strong=True) for each in skills if each.id in wanted]
        if moment.message.strip() and not moment.cues.trivial:
            others = [each for each in skills if each.id not in wanted]
            found += matching.matches(self.reach, others, moment.message, moment.vector)
        return self._bids(found, moment)

    def caution(self, action: str, moment: Moment) -> Iterable[Bid]:
        called = [each for each in self._earned(moment) if matching.calls_for(each, action)]
        return self._bids([Match(each, 1.0, strong=True) for each in called], moment)

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        mended = {step.action for step in steps if step.worked}
        if failed := [step for step in steps if not step.worked and step.action not in mended]:
            moment.notes(self.name)["wanted"] = [
                skill.id
                for skill in self._earned(moment)
                if any(matching.calls_for(skill, step.action, step.output) for step in failed)
            ]
        self._learning.reflect(reply, steps, moment)

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        self._learning.conclude(outcome, moment)

    def sleep(self, night: Sleep) -> Iterator[str]:
        yield from self._catalogue.age(night)
        yield from self._learning.sleep(night)

    def erased(self, ids: Sequence[str]) -> None:
        matching.forget_texts()
        self._catalogue.keeping.erased(ids)

    def _earned(self, moment: Moment) -> list[Skill]:
        return self._catalogue.earned(moment.scope)

    def _bids(self, found: Sequence[Match], moment: Moment) -> list[Bid]:
        # A stale skill must match strongly.
        found = [each for each in found if each.strong or each.skill.state == "active"]
        if not (found := [each for each in found if wording.bid(each).key not in moment.said]):
            return []
        # Its folder may have been edited since it was last looked at.
        sound = {each.id: each for each in self._catalogue.all(moment.scope) if not (each.problem or each.manual)}
        found = [each._replace(skill=sound[each.skill.id]) for each in found if each.skill.id in sound]
        return [wording.bid(each, self._body(each)) for each in found[: matching.MOST_MATCHES]]

    def _body(self, match: Match) -> str:
        if not match.strong or (match.skill.steps and match.skill.check):
            return ""
        body = document.read(self._catalogue.files(match.skill)[bundle.MAIN].data.decode()).body
        return body if len(body) <= BODY_CHARACTERS else ""


FACULTY = SkillsFaculty
