"""All that could go into a prompt competes for one budget. The voices give salience, never orders."""

from collections.abc import Sequence

from cingulum.cognition.faculty import Bid, Faculty, State

VOICES = ("hope", "doubt", "news")
SHOUT = 0.7
# A voice's habit is that of about its last ten messages.
HABIT_RATE = 0.1
# One that shouts on every message keeps this share of its say.
LEAST_SAY = 0.5
# What the quieter voices add to the loudest.
CHORUS = 0.25


class Workspace(Faculty):
    name = "workspace"

    def choose(self, bids: Sequence[Bid], state: State) -> tuple[list[Bid], State]:
        def salience(bid: Bid) -> float:
            heard = [min(1.0, getattr(bid, voice)) * (1 - (1 - LEAST_SAY) * state.get(voice, 0.0)) for voice in VOICES]
            return float(max(heard) + CHORUS * (sum(heard) - max(heard)))

        shouted = {voice: any(getattr(bid, voice) >= SHOUT for bid in bids) for voice in VOICES}
        habits = {
            voice: state.get(voice, 0.0) + HABIT_RATE * (shouted[voice] - state.get(voice, 0.0)) for voice in VOICES
        }
        return sorted(bids, key=salience, reverse=True), habits
