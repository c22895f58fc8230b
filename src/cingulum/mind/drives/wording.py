"""Needs and the mood as text, for people and for models."""

from collections.abc import Sequence

from cingulum.display.text import short
from cingulum.mind.drives.tending import Need
from cingulum.mind.mood.feelings import Mood


def needs(every: Sequence[Need]) -> str:
    return "\n".join(map(_need, every))


def mood(felt: Mood) -> str:
    tones = [(whose, tone) for whose, tone in (("message", felt.message), ("reply", felt.reply)) if tone]
    return " ".join(
        [
            f"Mood: {felt.word} ({felt.valence:+.2f}).",
            *(f"The last {whose}'s tone: {tone.emotion} ({tone.intensity:.2f})." for whose, tone in tones),
        ]
    )


def _need(need: Need) -> str:
    state = f"pressure {need.pressure:.2f}, weight {need.weight:.2f}" if need.pressure else "met"
    causes = f": {'; '.join(need.causes)}" if need.causes else ""
    advice = [*need.remedies, *([f"It has proposed goal {short(need.goal)}."] if need.goal else [])]
    line = f"{need.name} [{need.level:.2f} against {need.set_point:.2f}, {state}]{causes}"
    return f"{line}\n  {' '.join(advice)}" if need.pressure and advice else line
