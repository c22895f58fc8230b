"""Learn what each command does in each project. Warn of one that keeps failing, and tell of a surprise."""

from collections.abc import Iterator, Sequence

from cingulum.attention.protocol import Attending, Moment, Sleep, Step
from cingulum.cognition.faculty import Bid
from cingulum.display.text import plural
from cingulum.mind.world_model import catching_up, wording
from cingulum.mind.world_model.acts import act_of
from cingulum.mind.world_model.habits import Habit
from cingulum.mind.world_model.learning import Lesson, Seen
from cingulum.mind.world_model.trail import Trail
from cingulum.mind.world_model.world import NAME, Forecast, Prediction, World, known, way_round
from cingulum.records import SessionOutcome

__all__ = ["FACULTY", "Forecast", "Prediction", "World"]

MOST_SURPRISES = 2
# After two half-lives without a run, it may well have been mended.
WORTH_A_WARNING = 0.25


class WorldModel(Attending):
    name = NAME

    def offer(self, moment: Moment) -> Iterator[Bid]:
        for key in moment.all_notes.get(NAME, {}).pop("surprises", ()):
            if (habit := known(self.reach, key, moment.scope)).runs:
                doubt = 0.0 if habit.last_worked else 0.5
                line = wording.surprise(habit)
                yield Bid(f"surprise {key} {habit.runs}", line, doubt=doubt, news=0.8, heading=wording.HEADING)

    def caution(self, action: str, moment: Moment) -> Iterator[Bid]:
        failing = self.reach.ledger(Habit).open(moment.scope)
        if failing and (key := act_of(action).key) in [each.key for each in failing]:
            habit = known(self.reach, key, moment.scope)
            if habit.state == "failing" and habit.freshness(moment.now) >= WORTH_A_WARNING:
                line = wording.warning(habit, way_round(self.reach, habit))
                yield Bid(f"keeps failing {key}", line, doubt=0.9, heading=wording.HEADING)

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        if moment.may_keep and any(step.effect != "look" for step in steps):
            with self.reach.ledger(Habit).writing() as page:
                lesson = Lesson(page, self.reach.ledger(Trail), moment.session, moment.scope)
                lesson.learn([Seen(step, moment.now) for step in steps], "live")
            moment.notes(NAME)["surprises"] = list(lesson.surprises)[-MOST_SURPRISES:]

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        if NAME in moment.all_notes:
            catching_up.prune(self.reach, moment.now)

    def sleep(self, night: Sleep) -> Iterator[str]:
        count, is_behind = catching_up.catch_up(self.reach, night)
        if night.dry_run:
            yield from ["Would read new tool results on the shelf."] * bool(count)
            return
        catching_up.prune(self.reach, night.now)
        yield from [f"Learned how {plural(count, 'command')} on the shelf went."] * bool(count)
        yield from ["More tool results wait for another night."] * is_behind


FACULTY = WorldModel
