"""The analogy faculty: when a message describes a problem, offer a strong twin from another domain."""

from collections.abc import Iterable
from datetime import datetime

from cingulum.attention.protocol import Attending, Moment
from cingulum.cognition.cues import prose
from cingulum.cognition.faculty import Bid
from cingulum.mind.analogy import analogies, episodes, relations, shapes, wording
from cingulum.mind.analogy.catalogue import SOLVED, Catalogue
from cingulum.mind.lookout import Lookout
from cingulum.records import SessionOutcome
from cingulum.turn import leads

# On the tuning cases, no wrong twin was stronger than 0.37.
STRONG = 0.4
# The more problems a brain holds, the more relations a twin must share for it not to be a coincidence.
MOST_BY_CHANCE = 0.5
LEAST_SHARED = 2.0
# A tenth of a second's worth, or so.
ROWS_A_BEAT = 10_000


class AnalogyFaculty(Attending):
    name = analogies.NAME

    def offer(self, moment: Moment) -> Iterable[Bid]:
        if moment.found is None or not shapes.is_problem(problem := prose(moment.message)):
            return
        for twin in analogies.twins(Lookout(self.reach, moment.scope, patient=False, kinds=SOLVED), problem, 1, STRONG):
            is_news = twin.hit.session != moment.session and leads.key_of(twin.hit) not in moment.said
            if is_news and not _is_a_lead(twin.hit.id, moment) and self._is_telling(twin):
                key, hope = f"analogy {twin.hit.id}", min(0.6, twin.hit.score)
                yield Bid(
                    key, wording.brief(twin), hope, heading=wording.HEADING, fuller=wording.whole(twin), hit=twin.hit
                )

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        if moment.may_keep and outcome in ("success", "workaround"):
            episodes.note(self.reach, moment.session)

    def beat(self, now: datetime) -> Iterable[str]:
        self.reach.part(Catalogue).catch_up(self.reach.desk.index.read(0, embed=False), ROWS_A_BEAT)
        return ()

    def _is_telling(self, twin: analogies.Analogy) -> bool:
        is_rich = sum(map(relations.weight, twin.relations)) >= LEAST_SHARED
        return is_rich and self.reach.part(Catalogue).by_chance(twin.relations) <= MOST_BY_CHANCE


def _is_a_lead(id: str, moment: Moment) -> bool:
    """Recall offers it already."""
    hits = moment.found.hits if moment.found else ()
    return any(hit.id == id and leads.bearing(hit) >= leads.BEARS_ON + leads.COMPANY for hit in hits)


FACULTY = AnalogyFaculty
