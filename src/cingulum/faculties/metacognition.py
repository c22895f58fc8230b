"""Say how likely it is that the brain holds the answer, from the shape of the search alone."""

import math
from collections.abc import Mapping

from cingulum.cognition.faculty import Faculty, Judgement, State, Structure
from cingulum.records import Verdict

# The least confidence for each verdict.
VERDICTS: tuple[tuple[float, Verdict], ...] = ((0.65, "answer"), (0.4, "deliberate"), (0.2, "seek"), (0.0, "abstain"))
# Small enough that one outcome changes little, and large enough that some dozens correct a steady bias.
LEARNING_RATE = 0.05
# Learning may flatten or sharpen the confidence, and never turn it upside down.
LEAST_SLOPE, GREATEST_SLOPE = 0.25, 4.0
SUREST_LOG_ODDS = 12.0


class Metacognition(Faculty):
    name = "metacognition"

    def __init__(self, weights: Mapping[str, Mapping[str, float]]) -> None:
        self._weights = weights

    def judge(self, structure: Structure, state: State) -> Judgement:
        fitted = sum(weight * structure.measures[name] for name, weight in self._weights[structure.way].items())
        log_odds = state.get("slope", 1.0) * fitted + state.get("shift", 0.0)
        confidence = 1 / (1 + math.exp(-min(max(log_odds, -SUREST_LOG_ODDS), SUREST_LOG_ODDS)))
        return Judgement(next(verdict for least, verdict in VERDICTS if confidence >= least), confidence)

    def learn(self, confidence: float, answered: bool, state: State) -> State | None:
        """One step of Platt scaling."""
        if not 0 < confidence < 1:
            return None
        slope, shift = state.get("slope", 1.0), state.get("shift", 0.0)
        fitted = (math.log(confidence / (1 - confidence)) - shift) / slope
        step = LEARNING_RATE * (answered - confidence)
        return {"slope": min(max(slope + step * fitted / 4, LEAST_SLOPE), GREATEST_SLOPE), "shift": shift + step}
