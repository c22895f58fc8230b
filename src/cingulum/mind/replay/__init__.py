"""In sleep, propose generalisations, revisions and questions. All wait in quarantine for a person."""

from collections.abc import Iterator
from datetime import timedelta

from cingulum.attention.protocol import Attending, Moment, Sleep
from cingulum.cognition.faculty import Bid
from cingulum.display.text import day, plural
from cingulum.store import experience

# A person who has let them lie for this long has heard enough of them.
MENTIONED_FOR = timedelta(days=7)


class Replay(Attending):
    name = "replay"

    def offer(self, moment: Moment) -> Iterator[Bid]:
        waiting = (
            experience.dreams(self.reach.desk.store.seen_from(moment.scope), waiting=True) if moment.opening else []
        )
        if waiting and moment.now - (latest := max(each.written_at for each in waiting)) < MENTIONED_FOR:
            count = plural(len(waiting), "proposal")
            yield Bid(
                "dreams", f"As of {day(latest)}, sleep has left {count} for the user in `cingulum review`.", news=0.4
            )

    def sleep(self, night: Sleep) -> Iterator[str]:
        from cingulum.mind.replay.night import Dreaming

        return Dreaming(self.reach, night).run()


FACULTY = Replay
