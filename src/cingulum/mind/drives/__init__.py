"""The drives faculty: five needs, of which the greatest proposes a goal. The goals faculty brings that up."""

from collections.abc import Iterable
from dataclasses import replace

from cingulum.attention.protocol import Attending, Moment, Sleep
from cingulum.cognition.faculty import Bid
from cingulum.mind.drives.gauges import Visit
from cingulum.records import SessionOutcome

VISITS_KEPT = 30


class DrivesFaculty(Attending):
    """Goals rank by the gauges and `Tending` writes goals, so it is imported late."""

    name = "drives"

    def offer(self, moment: Moment) -> Iterable[Bid]:
        """It only counts. Nothing is measured while a message waits."""
        if moment.may_keep and (moment.cues.correction or moment.cues.approval):
            notes, verdict = moment.notes(self.name), "corrections" if moment.cues.correction else "approvals"
            notes[verdict] = notes.get(verdict, 0) + 1
        return ()

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        from cingulum.mind.drives.tending import Tending

        if not moment.may_keep:
            return
        with self.reach.ledger(Visit).writing() as page:
            first = Visit(key=moment.session, sources=(moment.session,))
            visit = next(iter(page.find(key=moment.session)), first)
            page.put(replace(visit, state=outcome, **moment.notes(self.name)))
            for old in page.find()[:-VISITS_KEPT]:
                page.drop(old)
        desk = self.reach.desk
        needs, done = self.reach.part(Tending).tend(desk.operation("drives", deliberate=False), moment.now)
        desk.churn.ran((self.name, bool(needs[0].pressure), bool(done)))

    def sleep(self, night: Sleep) -> Iterable[str]:
        from cingulum.mind.drives.tending import Tending

        return self.reach.part(Tending).tend(night.operation, night.now, asleep=True, dry_run=night.dry_run)[1]


FACULTY = DrivesFaculty
